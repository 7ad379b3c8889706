#include <cmath>

#include <fmt/format.h>

#include "ingest/importers/prepare.hpp"
#include "ingest/model_config/describe.hpp"
#include "ingest/tables/encoding.hpp"
#include "ingest/validation/rules.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/names.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

nlohmann::json config_in_file(const std::string& name, const Source& source) {
  std::filesystem::path path = std::filesystem::path(source.name).parent_path() / name;
  std::error_code absent;
  if (source.options.config_dir &&
      (std::filesystem::exists(*source.options.config_dir / name, absent) ||
       !std::filesystem::exists(path, absent))) {
    path = *source.options.config_dir / name;
  }
  if (std::filesystem::is_directory(path, absent)) {
    path /= "config.json";
  }
  if (!std::filesystem::is_regular_file(path, absent)) {
    throw FieldError("config", fmt::format("there is no file {}. Name its folder with --config-dir",
                                           path.string()));
  }
  return parse_config_json(decoded_text(read_input(path), path, source.options.encoding));
}

void describe_from_config(nlohmann::json& fields, nlohmann::json config, const Source& source) {
  if (config.is_string()) {
    config = config_in_file(config, source);
  }
  // A relative's config gives the shape, and nothing that the two may differ in.
  const bool is_a_relatives = fields.contains("base_model") || fields.contains("same_shape_as");
  if (is_a_relatives && config.is_object()) {
    config.erase("quantization_config");
  }
  ModelDescription description = describe_config(config);
  if (is_a_relatives) {
    description.context_limit.reset();
    description.architecture.published_quant.reset();
    description.architecture.published_millibits.reset();
  }
  state_description(fields, description);
}

// Reports a fault in an object under the name of the field that holds it.
void within_field(const std::string& field, const std::function<void()>& step) {
  try {
    step();
  } catch (const NotATextGenerator&) {
    throw;
  } catch (const Error& error) {
    throw FieldError(field, error.what());
  } catch (const nlohmann::json::exception& error) {
    throw FieldError(field, fmt::format("{:.200}", error.what()));
  }
}

std::int64_t stated_bytes(const std::string& label, nlohmann::json size) try {
  constexpr double most_bytes = 1e15;
  if (size.is_string()) {
    size = cell_number({size.get<std::string>()}, {}, Quantity::bytes).value_or(0);
  }
  if (!size.is_number() || size <= 0 || size > most_bytes ||
      size != std::round(size.get<double>())) {
    throw FieldError(
        "files", fmt::format("{} needs its size, in bytes or as in \"4.92 GB\"", in_quotes(label)));
  }
  return std::llround(size.get<double>());
} catch (const CellError& error) {
  throw FieldError("files", fmt::format("{}: {}", in_quotes(label), error.what()));
}

nlohmann::json checked_files(const nlohmann::json& files, KnownNames& known) {
  nlohmann::json checked = nlohmann::json::object();
  for (auto file = files.begin(); file != files.end(); ++file) {
    nlohmann::json entry = file_entry(file.key(), *file);
    entry.erase("has_mtp");
    checked[known.quant(file.key(), "files").slug] = std::move(entry);
  }
  return checked;
}

void find_model_slug(Draft& draft, KnownNames& known) {
  nlohmann::json& fields = draft.fields;
  if (!fields.contains("name")) {
    const std::string repo = fields.value("hf_repo", "");
    if (!is_repo_id(repo)) {
      throw FieldError("slug", "missing: a model needs a slug, a name or an hf_repo");
    }
    fields["slug"] = slug_from_repo(repo);
    draft.defaults["name"] = repo;
    return;
  }
  const std::string name = fields["name"];
  const nlohmann::json key = take_field(draft.defaults, "slug");
  // Not by its bare words: "Llama 3.1 8B Base" may be meant as a record of its own.
  std::vector<const Model*> namesakes = known.model_names().find(name, Wording::own);
  std::erase_if(namesakes, [&](const Model* model) {
    return key_of(spelling_of(model->name).words) != key_of(spelling_of(name).words);
  });
  const std::string new_slug = key.is_string() ? key.get<std::string>() : slug_from_name(name);
  fields["slug"] = namesakes.size() == 1 ? namesakes.front()->slug : new_slug;
  draft.defaults["name"] = take_field(fields, "name");
}

}  // namespace

// "files": {"Q4_K_M": 4920739232}, or with {"weights_bytes", "repo", "file_name"} for the number.
nlohmann::json file_entry(const std::string& label, const nlohmann::json& stated) {
  nlohmann::json kept = {
      {"weights_bytes",
       stated_bytes(
           label, stated.is_object() ? stated.value("weights_bytes", nlohmann::json()) : stated)}};
  for (const char* name : {"repo", "file_name"}) {
    if (stated.contains(name) && stated[name].is_string()) {
      kept[name] = stated[name];
    }
  }
  if (stated.contains("has_mtp") && stated["has_mtp"] == true) {
    kept["has_mtp"] = true;
  }
  return kept;
}

void prepare_model(Draft& draft, const Source& source, KnownNames& known) {
  nlohmann::json& fields = draft.fields;
  fields.erase("relation");  // these two say something only of a variant
  fields.erase("downloads");
  if (!fields.contains("slug")) {
    find_model_slug(draft, known);
  }
  if (nlohmann::json config = take_field(fields, "config"); !config.is_null()) {
    within_field("config", [&] { describe_from_config(fields, std::move(config), source); });
  } else if (nlohmann::json stated = take_field(fields, "architecture"); stated.is_object()) {
    within_field("architecture", [&] { stated.get<Architecture>(); });
    fields["architecture"] = stated.dump();
  } else if (stated.is_string()) {  // a spreadsheet's word for the family, such as "llama"
    fields.emplace("model_type", lower_case(stated.get<std::string>()));
  }
  normalize_model(fields);
  if (fields.contains("files")) {
    fields["files"] = checked_files(fields["files"], known);
  }
  if (const auto quant = fields.find("reference_default_quant"); quant != fields.end()) {
    *quant = known.quant(quant->get<std::string>(), quant.key()).slug;
  }
}

}  // namespace fitgrid
