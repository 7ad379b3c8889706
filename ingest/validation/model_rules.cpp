#include <algorithm>

#include <fmt/format.h>

#include "ingest/model_config/describe.hpp"
#include "ingest/tables/table.hpp"
#include "ingest/validation/draft.hpp"
#include "ingest/validation/rules.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

constexpr std::array headline_figures = {"layers", "heads", "kv_heads", "head_dim"};
constexpr std::array other_shape_fields = {"model_type",
                                           "hidden",
                                           "intermediate",
                                           "vocab",
                                           "tied_embeddings",
                                           "experts",
                                           "experts_per_token",
                                           "expert_intermediate",
                                           "shared_expert_intermediate"};

// A judgement: a marketed size may be this much under the true one.
constexpr double rounding_of_sizes = 1.2;

std::optional<double> number_at(const nlohmann::json& record, const char* field) {
  return record.contains(field) ? std::optional(record[field].get<double>()) : std::nullopt;
}

void check_heads(const nlohmann::json& figures) {
  const auto heads = figures.find("heads");
  const auto kv_heads = figures.find("kv_heads");
  if (heads != figures.end() && kv_heads != figures.end() && heads->is_number() &&
      kv_heads->is_number() && *kv_heads > *heads) {
    throw FieldError("kv_heads",
                     fmt::format("{} is more than the {} heads", kv_heads->dump(), heads->dump()));
  }
}

// Some programs write every number in quotes.
void unquote_numbers(nlohmann::json& fields, const char* name, Quantity quantity) {
  nlohmann::json& object = fields[name];
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (!item->is_string() || is_one_of(item.key(), {"model_type", "tied_embeddings"})) {
      continue;
    }
    try {
      const std::optional<double> number = cell_number({*item}, {}, quantity);
      *item = number ? nlohmann::json(*number) : nlohmann::json();
    } catch (const CellError& error) {
      throw FieldError(name, fmt::format("{}: {}", shortened(item.key()), error.what()));
    }
  }
}

void check_benchmarks(nlohmann::json& benchmarks) {
  for (auto score = benchmarks.begin(); score != benchmarks.end();) {
    if (score->is_null()) {
      score = benchmarks.erase(score);
    } else if (score->is_number()) {
      *score = score->get<double>();
      ++score;
    } else {
      throw FieldError("benchmarks", fmt::format("{} is not a number", in_quotes(score.key())));
    }
  }
}

// A described model's figures, as a shape would state them.
nlohmann::json outline_of(const Architecture& architecture, const nlohmann::json& record) {
  nlohmann::json shape = {{"model_type", architecture.family},
                          {"layers", architecture.layer_count},
                          {"hidden", architecture.hidden_size},
                          {"vocab", architecture.vocabulary},
                          {"tied_embeddings", architecture.tied_embeddings}};
  for (const char* figure : headline_figures) {
    if (record.contains(figure)) {
      shape[figure] = record[figure];
    }
  }
  for (const LayerGroup& group : architecture.groups) {
    if (group.experts) {
      shape["experts"] = group.experts->count;
      shape["experts_per_token"] = group.experts->active;
      shape["expert_intermediate"] = group.experts->width;
    }
    if (group.ffn) {
      shape[group.experts ? "shared_expert_intermediate" : "intermediate"] = group.ffn->width;
    }
  }
  return shape;
}

ModelDescription description_from(const nlohmann::json& shape, const nlohmann::json& record) {
  std::optional<double> size_b = number_at(record, "nominal_params_b");
  if (const std::optional<double> count = number_at(record, "parameters"); count && !size_b) {
    size_b = *count / 1e9;
  }
  if (shape.is_null() && !size_b) {
    throw FieldError(
        "nominal_params_b",
        std::string("missing: a model needs it, a config or a shape") +
            (record.contains("base_model") ? ". For a fine-tune of a known model, give variant_of"
                                           : ""));
  }
  check_heads(shape);
  try {
    return describe_shape(shape, size_b, number_at(record, "active_params_b"));
  } catch (const NotATextGenerator&) {
    throw;
  } catch (const Error& error) {
    throw FieldError(shape.is_null() ? "nominal_params_b" : "shape", error.what());
  }
}

// A shape over a described model replaces it if it is whole, and else edits the figures it names.
std::optional<ModelDescription> redescribed(const nlohmann::json& shape,
                                            const nlohmann::json& record) {
  const Architecture known = stored_architecture(record);
  const bool is_whole =
      std::ranges::all_of(std::array{"layers", "hidden", "heads", "vocab"},
                          [&](const char* figure) { return shape.contains(figure); });
  const nlohmann::json outline = outline_of(known, record);
  nlohmann::json edited = outline;
  edited.update(shape);
  if (edited == outline) {
    return std::nullopt;
  }
  if (is_whole || known.basis == ShapeBasis::inferred) {
    return description_from(shape, record);
  }
  ModelDescription description = description_from(edited, record);
  mark_basis(description.architecture, ShapeBasis::approximate, "its shape was edited in part");
  return description;
}

}  // namespace

Architecture stored_architecture(const nlohmann::json& model) {
  return nlohmann::json::parse(model["architecture"].get_ref<const std::string&>());
}

void state_description(nlohmann::json& fields, const ModelDescription& description) {
  // As text, which is how it is stored, and which merges whole and not key by key.
  fields["architecture"] = nlohmann::json(description.architecture).dump();
  const auto state = [&](const char* field, std::optional<int> figure) {
    if (figure) {
      fields.emplace(field, *figure);
    }
  };
  state("context_limit", description.context_limit);
  state("layers", description.layers);
  state("heads", description.heads);
  state("kv_heads", description.kv_heads);
  state("head_dim", description.head_dim);
}

void normalize_model(nlohmann::json& fields) {
  for (const char* field : {"shape", "benchmarks", "files"}) {
    if (fields.contains(field) && !fields[field].is_object()) {
      throw FieldError(field, "must be a JSON object");
    }
  }
  if (fields.contains("shape")) {
    unquote_numbers(fields, "shape", Quantity::count);
  }
  if (fields.contains("benchmarks")) {
    unquote_numbers(fields, "benchmarks", Quantity::plain);
    check_benchmarks(fields["benchmarks"]);
  }
  const auto move_into_shape = [&](const char* name) {
    if (nlohmann::json value = take_field(fields, name); !value.is_null()) {
      fields["shape"][name] = std::move(value);
    }
  };
  std::ranges::for_each(other_shape_fields, move_into_shape);
  if (fields.contains("architecture")) {
    fields.erase("shape");
  } else {
    std::ranges::for_each(headline_figures, move_into_shape);
  }
}

void complete_model(nlohmann::json& record) {
  const std::optional<double> total_b = number_at(record, "nominal_params_b");
  const std::optional<double> active_b = number_at(record, "active_params_b");
  if (total_b && active_b && *total_b > 0 && *active_b > *total_b * rounding_of_sizes) {
    throw FieldError("active_params_b",
                     fmt::format("{} is more than the {} billion in all", *active_b, *total_b));
  }
  const nlohmann::json shape = take_field(record, "shape");
  std::optional<ModelDescription> description;
  if (!record.contains("architecture")) {
    description = description_from(shape, record);
  } else if (!shape.is_null()) {
    description = redescribed(shape, record);
  }
  if (description) {
    for (const char* figure : headline_figures) {
      record.erase(figure);
    }
    state_description(record, *description);
  }
  check_heads(record);
}

}  // namespace fitgrid
