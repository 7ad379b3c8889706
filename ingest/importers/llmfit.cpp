// llmfit's catalog of Hub repos. It was scraped, so each figure is held against the others before
// it is believed: counts may be guesses or packed words, and contexts defaults or multiplied.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "ingest/importers/file_names.hpp"
#include "ingest/importers/folding.hpp"
#include "ingest/importers/foreign_row.hpp"
#include "ingest/importers/hub_record.hpp"
#include "ingest/importers/importers.hpp"
#include "ingest/model_config/config_parts.hpp"
#include "ingest/model_config/named_sizes.hpp"
#include "ingest/store/known_names.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/architecture/tensors.hpp"
#include "schema/records/build_name.hpp"
#include "schema/records/names.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// Longer contexts in the list are mostly a real one times its rope factor.
constexpr double longest_believed_context = 262144;
constexpr double context_when_unknown = 4096;

// Judgements: how far a true count lies from the size in a name, and from the count of a dense
// shape.
constexpr double least_share_of_name = 0.7;
constexpr double most_share_of_name = 1.7;
constexpr double most_off_its_shape = 0.15;

constexpr auto packed_formats = name_list(
    "gguf", "awq", "gptq", "autoround", "mlx", "bnb", "exl2", "exl3", "nvfp4", "mxfp4", "mxfp4a16",
    "fp4", "int4", "w4a16", "w4a8", "2bit", "3bit", "4bit", "5bit", "6bit", "8bit", "quantized");

constexpr auto shape_columns = std::to_array<std::pair<const char*, std::string_view>>({
    {"layers", "num_hidden_layers"},
    {"heads", "num_attention_heads"},
    {"kv_heads", "num_key_value_heads"},
    {"head_dim", "head_dim"},
    {"hidden", "hidden_size"},
    {"vocab", "vocab_size"},
    {"experts", "num_experts"},
    {"experts_per_token", "active_experts"},
    {"intermediate", "moe_intermediate_size"},  // the dense width too, whatever its name
});

struct ListedModel {
  const TableRow* row = nullptr;
  std::string repo;
  nlohmann::json shape;
  double parameters = 0;
  bool is_count_sound = false;
  std::optional<std::int64_t> downloads;
};

bool fits_name(double parameters, const ListedModel& model, bool has_experts) {
  const std::vector<double> sizes = sizes_in_name(model.repo);
  // With experts, some makers name the active size.
  return sizes.empty() || std::ranges::any_of(sizes, [&](double named) {
           return parameters >= least_share_of_name * named &&
                  (has_experts || parameters <= most_share_of_name * named);
         });
}

void skip_other_models(const ForeignColumns& columns, const TableRow& row,
                       const std::string& repo) {
  const std::string task = columns.text(row, "pipeline_tag");
  const std::string family = columns.text(row, "architecture");
  const std::string use = lower_case(columns.text(row, "use_case"));
  if (const std::optional<std::string> reason = why_not_a_real_generator(repo, task)) {
    throw Skip(*reason);
  }
  refuse_other_model_types(lower_case(family));
  if (use.find("embedding") != std::string::npos) {
    throw Skip("not a text generator: the list calls it an embedder");
  }
  if (task.empty() && family.empty() && use.find("chat") == std::string::npos) {
    throw Skip("neither a task nor an architecture shows that it generates text");
  }
}

ListedModel listed_model(const ForeignColumns& columns, const TableRow& row) {
  ListedModel model{&row, columns.text(row, "name"), nlohmann::json::object()};
  if (!is_repo_id(model.repo)) {
    throw FieldError("name", "is not a Hub repo's id");
  }
  skip_other_models(columns, row, model.repo);
  model.parameters = columns.number(row, "parameters_raw").value_or(0);
  if (model.parameters <= 0 || model.parameters > 1e14) {
    throw FieldError("parameters_raw", "is missing or implausible");
  }
  skip_if_tiny(model.parameters);
  for (const auto& [field, column] : shape_columns) {
    if (const double figure = columns.number(row, column).value_or(0); figure > 0) {
      model.shape[field] = static_cast<int>(std::min(figure, 1e9));
    }
  }
  const bool has_experts = model.shape.contains("experts");
  if (!model.shape.contains("layers")) {  // its config was not read, so the rest are defaults
    model.shape = nlohmann::json::object();
  } else if (has_experts) {
    model.shape.erase("intermediate");
  }
  model.shape["model_type"] = lower_case(columns.text(row, "architecture"));
  const bool is_packed =
      std::ranges::any_of(split_at(lower_case(model.repo), "/-_."),
                          [](auto& word) { return is_one_of(word, packed_formats); });
  model.is_count_sound = !is_packed && fits_name(model.parameters, model, has_experts);
  if (const double downloads = columns.number(row, "hf_downloads").value_or(-1);
      downloads >= 0 && downloads < 1e14) {
    model.downloads = static_cast<std::int64_t>(downloads);
  }
  return model;
}

// The count of a dense shape that has every figure, with the embeddings tied or not.
std::optional<double> count_of_shape(nlohmann::json shape, bool tied) {
  if (!std::ranges::all_of(
          name_list("layers", "heads", "kv_heads", "hidden", "vocab", "intermediate"),
          [&](std::string_view figure) { return shape.contains(figure); })) {
    return std::nullopt;
  }
  shape["tied_embeddings"] = tied;
  try {
    return parameter_counts(describe_shape(shape, {}, {}).architecture).total;
  } catch (const Error&) {
    return std::nullopt;  // the record's own check names the figure
  }
}

// Keeps the listed width only where the count bears it out; else the width is fitted to the count.
void reconcile_shape(nlohmann::json& shape, double parameters) {
  const auto error_if = [&](bool tied) {
    return std::abs(count_of_shape(shape, tied).value_or(0) / parameters - 1);
  };
  const double if_tied = error_if(true);
  const double if_untied = error_if(false);
  if (std::min(if_tied, if_untied) <= most_off_its_shape) {
    shape["tied_embeddings"] = if_tied < if_untied;
  } else {
    shape.erase("intermediate");
  }
}

class ListLoader {
 public:
  ListLoader(Batch& batch, const Source& source, const Table& table)
      : batch_(batch), source_(source), table_(table), columns_(table), known_(batch.tables) {}

  void load() {
    std::vector<ListedModel> models;
    for (const TableRow& row : table_.rows) {
      batch_.attempt(place_of(row), [&] { models.push_back(listed_model(columns_, row)); });
    }
    for (const ListedModel& model : models) {
      if (model.is_count_sound && model.shape.contains("hidden")) {
        counts_by_shape_[model.shape.dump()].push_back(model.parameters);
      }
    }
    // The first of an unknown shape becomes the model that the others share.
    std::ranges::stable_sort(models, std::greater(), [](const ListedModel& model) {
      return std::tuple(model.shape.contains("hidden"), model.is_count_sound,
                        build_name(model.repo).label.empty(), model.downloads);
    });
    for (ListedModel& model : models) {
      batch_.attempt(place_of(*model.row), [&] { load_model(model); });
    }
  }

 private:
  [[nodiscard]] Finding place_of(const TableRow& row) const {
    return {table_.file, row.line, shortened(columns_.raw(row, "name"))};
  }

  // A quantized repo's count is that of the plain repos of its shape. Nothing: the shape must do.
  std::optional<double> believed_count(const ListedModel& model) {
    if (model.is_count_sound) {
      return model.parameters;
    }
    const bool has_experts = model.shape.contains("experts");
    if (const auto like = counts_by_shape_.find(model.shape.dump());
        like != counts_by_shape_.end()) {
      std::ranges::sort(like->second);
      if (const double median = like->second[like->second.size() / 2];
          fits_name(median, model, has_experts)) {
        return median;
      }
    }
    if (const auto count = count_of_shape(model.shape, false);
        count && fits_name(*count, model, false)) {
      return std::nullopt;
    }
    if (!sizes_in_name(model.repo).empty() && fits_name(model.parameters, model, has_experts)) {
      return model.parameters;
    }
    throw FieldError(
        "parameters_raw",
        fmt::format("{:.3g}B may be a guess or packed words, and nothing in the list bears "
                    "it out. Ingest hf:{} instead",
                    model.parameters / 1e9, model.repo));
  }

  void state_context(const ListedModel& model, nlohmann::json& fields) const {
    const double context = columns_.number(*model.row, "context_length").value_or(0);
    const bool is_a_default = context == context_when_unknown && !model.shape.contains("layers");
    if (context > 0 && context <= longest_believed_context && !is_a_default) {
      fields["context_limit"] = static_cast<int>(context);
    }
  }

  void load_model(ListedModel& model) {
    if (!seen_.insert(lower_case(model.repo)).second) {
      throw Skip("the list has this repo twice");
    }
    // Even a gap in a better record is not worth filling from here.
    const nlohmann::json known = model_of_repo(batch_.tables, model.repo);
    if (!known.is_null() && known["origin"] == "bundled") {
      batch_.confirm(RecordKind::models, known["slug"]);
      return;
    }
    const ShapeEvidence evidence = evidence_of(model);
    if (!known.is_null() || batch_.shapes.find(slug_from_repo(model.repo)) != nullptr) {
      Draft draft = draft_of(model);
      take_proven_base(batch_, draft, evidence);
      batch_.put(std::move(draft));
    } else if (!fold(model, evidence)) {
      batch_.put(draft_of(model));
    }
  }

  [[nodiscard]] ShapeEvidence evidence_of(const ListedModel& model) const {
    nlohmann::json fields = nlohmann::json::object();
    state_context(model, fields);
    ShapeEvidence evidence = evidence_in({.fields = std::move(fields)});
    evidence.name = model.repo;
    evidence.family = model.shape["model_type"];
    evidence.parameters = model.parameters;
    evidence.is_count_sound = model.is_count_sound;
    evidence.figures = model.shape;
    return evidence;
  }

  bool fold(const ListedModel& model, ShapeEvidence evidence) {
    const nlohmann::json stored = batch_.variants.of_repo(model.repo);
    if (!stored.is_null() && stored["origin"] != name_of(Origin::list)) {
      batch_.variants.confirm(stored, std::nullopt);
      return true;
    }
    if (batch_.variants.is_held_back(slug_from_repo(model.repo))) {
      return true;
    }
    evidence.takes_inferred = true;
    const std::optional<ProvenBase> base = batch_.shapes.base_of(evidence);
    // A model that is loaded after it may be as good a base, and it should not move each night.
    const KnownShape* before = stored.is_null() ? nullptr : batch_.shapes.find(stored["model"]);
    if (!base && before == nullptr) {
      return false;
    }
    const bool stays = before != nullptr && (!base || !base->model.is_vouched);
    VariantDraft draft =
        variant_of_repo(batch_, model.repo, stays ? *before : base->model, "", Origin::list);
    draft.downloads = model.downloads;
    draft.files = presumed_files(batch_, known_.quants(), model.repo);
    batch_.variants.put(std::move(draft));
    return true;
  }

  Draft draft_of(ListedModel& model) {
    const TableRow& row = *model.row;
    Draft draft = draft_for_repo(batch_.tables, model.repo, Origin::list, source_.loaded_from());
    nlohmann::json& fields = draft.fields;
    if (const std::optional<double> count = believed_count(model)) {
      fields["parameters"] = static_cast<std::int64_t>(*count);
      reconcile_shape(model.shape, *count);
      const std::optional<double> active = columns_.number(row, "active_parameters");
      if (active && *active > 0 && *active < *count && !model.shape.contains("layers")) {
        fields["active_params_b"] = *active / 1e9;
      }
    }
    state_context(model, fields);
    fields["shape"] = std::move(model.shape);
    fields["sources"] = {"llmfit"};
    fields["unverified"] = {"context_limit", "parameters", "shape"};
    if (const std::optional<std::string> day = columns_.date(row, "release_date")) {
      fields["released"] = *day;
    }
    for (const auto& [listed, capability] :
         {std::pair("tool_use", "tools"), {"vision", "vision"}}) {
      if (columns_.raw(row, "capabilities").find(listed) != std::string_view::npos) {
        fields["capabilities"].push_back(capability);
      }
    }
    return draft;
  }

  Batch& batch_;
  const Source& source_;
  const Table& table_;
  ForeignColumns columns_;
  KnownNames known_;
  std::map<std::string, std::vector<double>> counts_by_shape_;
  std::set<std::string> seen_;
};

}  // namespace

void load_llmfit(Batch& batch, const Source& source, const Table& table) {
  ListLoader(batch, source, table).load();
}

}  // namespace fitgrid
