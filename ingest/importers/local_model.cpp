// A model on disk: a config.json with or without its safetensors, or a GGUF.

#include <fmt/format.h>

#include "ingest/checkpoints/gguf.hpp"
#include "ingest/checkpoints/mapped_prefix.hpp"
#include "ingest/checkpoints/safetensors.hpp"
#include "ingest/importers/file_names.hpp"
#include "ingest/importers/folding.hpp"
#include "ingest/importers/importers.hpp"
#include "ingest/model_config/named_sizes.hpp"
#include "ingest/store/known_names.hpp"
#include "ingest/validation/rules.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/names.hpp"
#include "schema/support/sets.hpp"

namespace fitgrid {
namespace {

// After the file; config.json after its folder, or after the repo in the Hub client's cache.
std::string name_of_config(const std::filesystem::path& given) {
  if (given.filename() != "config.json") {
    return given == "-" ? "" : given.stem().string();
  }
  const std::filesystem::path folder =
      std::filesystem::absolute(given).lexically_normal().parent_path();
  if (folder.parent_path().filename() == "snapshots") {
    const std::string cached = folder.parent_path().parent_path().filename();
    return cached.substr(cached.starts_with("models--") ? cached.rfind("--") + 2 : 0);
  }
  return folder.filename();
}

bool has_same_outline(const Architecture& one, const Architecture& other) {
  return one.layer_count == other.layer_count && one.hidden_size == other.hidden_size;
}

Draft local_draft(Batch& batch, const Source& source, const std::string& own_name,
                  const ModelDescription& description) {
  const ReadOptions& options = source.options;
  if (own_name.empty() && !options.slug && !options.name) {
    throw FieldError("slug", "missing, as the file's name gives none. Give --slug or --name");
  }
  Draft draft{RecordKind::models, source.origin, source.loaded_from()};
  const std::string name = options.name.value_or(own_name);
  const std::string slug = options.slug ? lower_case(*options.slug) : slug_from_name(name);
  draft.fields["slug"] = slug;
  if (!name.empty()) {
    (options.name ? draft.fields : draft.defaults)["name"] = name;
  }
  state_description(draft.fields, description);
  // A file's name is too little to go on for replacing some other model.
  const nlohmann::json taken = batch.tables.row(RecordKind::models, slug);
  if (!options.slug && !taken.is_null() && taken["loaded_from"] != draft.loaded_from) {
    const Architecture known = stored_architecture(taken);
    if (known.basis != ShapeBasis::inferred && !has_same_outline(known, description.architecture)) {
      throw FieldError("slug", fmt::format("{} is a model of another shape. Give --slug", slug));
    }
    if (taken["origin"] == "bundled") {  // which keeps what it states, and gains the file's size
      draft.fields = {{"slug", slug}};
    }
  }
  return draft;
}

void state_file(Draft& draft, const std::string& quant, std::int64_t bytes,
                const std::string& name) {
  draft.fields["files"][quant] = {{"weights_bytes", bytes}};
  if (!name.empty()) {
    draft.fields["files"][quant]["file_name"] = name;
  }
}

// The header has no code for mixes such as Q4_K_XL, so the name may choose among those of its
// width.
std::optional<std::string> quant_of_gguf(Batch& batch, const Source& source, const GgufModel& model,
                                         KnownNames& known) {
  const std::optional<std::string> in_name = gguf_name(source.name).quant;
  const Quant* named = find_quant(known.quants(), in_name.value_or(""));
  const Quant* stated = find_quant(known.quants(), model.quant.value_or(""));
  if (named != nullptr && stated != nullptr && named->bits != stated->bits) {
    batch.report.warnings.push_back(
        fmt::format("{}: its header says {}, and is believed over its name; --quant overrides",
                    source.name, stated->slug));
    return model.quant;
  }
  return named != nullptr || !model.quant ? in_name : model.quant;
}

}  // namespace

void load_config(Batch& batch, const Source& source, std::string_view text) {
  const std::filesystem::path path = source.name;
  nlohmann::json config = parse_config_json(text);
  const std::filesystem::path modelopt = path.parent_path() / modelopt_file;
  if (std::error_code absent;
      path.filename() == "config.json" && std::filesystem::is_regular_file(modelopt, absent)) {
    naming_file(modelopt, [&] { add_modelopt_settings(config, read_input(modelopt)); });
  }
  const ModelDescription description = describe_config(config);
  Draft draft = local_draft(batch, source, name_of_config(path), description);
  const std::optional<CheckpointSize> size =
      path.filename() == "config.json"
          ? read_safetensors_directory(std::filesystem::absolute(path).parent_path(), config)
          : std::nullopt;
  if (size && size->parameters > 0) {
    draft.fields["parameters"] = size->parameters;
    KnownNames known(batch.tables);
    const Quant* quant = find_quant(known.quants(), description.quantization.value_or(""));
    if (quant != nullptr && size->text_bytes > 0 && !reads_gguf(quant->runtime)) {
      state_file(draft, quant->slug, size->text_bytes, "");
    }
  }
  ShapeEvidence evidence = evidence_in(draft);
  if (const nlohmann::json source_of_weights = config.value("_name_or_path", nlohmann::json());
      source_of_weights.is_string()) {
    evidence.bases.push_back(source_of_weights);
  }
  take_proven_base(batch, draft, std::move(evidence));
  batch.put(std::move(draft));
}

void load_gguf(Batch& batch, const Source& source) {
  const GgufModel model = read_gguf_file(source.name);
  const GgufName name = gguf_name(source.name);
  if (!source.options.slug && !source.options.name) {
    refuse_drafter(name.model, static_cast<double>(model.parameters));
  }
  KnownNames known(batch.tables);
  const std::optional<std::string> quant =
      source.options.quant ? source.options.quant : quant_of_gguf(batch, source, model, known);
  if (!quant) {
    throw FieldError("quant", "neither the header nor the file's name gives it. Give --quant");
  }
  const bool is_unnamed =
      is_one_of(lower_case(name.model), {"model", "ggml-model"}) || name.model.empty();
  Draft draft = local_draft(
      batch, source, is_unnamed ? model.name.value_or(name.model) : name.model, model.description);
  if (model.license) {
    draft.defaults["license"] = *model.license;
  }
  if (model.base_repo) {
    draft.defaults["base_model"] = *model.base_repo;
  }
  if (model.has_every_split && model.tensor_bytes > 0) {
    (draft.fields.contains("architecture") ? draft.fields : draft.defaults)["parameters"] =
        model.parameters;
    state_file(draft, known.quant(*quant, "quant").slug, model.tensor_bytes, source.loaded_from());
  } else {
    batch.report.warnings.push_back(
        fmt::format("{}: not all of its parts are here, so its size is not stored", source.name));
  }
  take_proven_base(batch, draft, evidence_in(draft));
  batch.put(std::move(draft));
}

}  // namespace fitgrid
