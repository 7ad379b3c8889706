#include "ingest/validation/fields.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "schema/records/catalog.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

template <class Value>
void describe(RecordField& field, const Value& /*tag*/) {
  if constexpr (std::is_same_v<Value, bool>) {
    field.type = FieldType::boolean;
  } else if constexpr (std::is_enum_v<Value>) {
    field.type = FieldType::choice;
    field.choices.assign(names_of<Value>.begin(), names_of<Value>.end());
  } else if constexpr (std::is_integral_v<Value>) {
    field.type = field.name == "parameters" ? FieldType::size : FieldType::integer;
    field.quantity = field.quantity == Quantity::plain ? Quantity::count : field.quantity;
  } else if constexpr (std::is_floating_point_v<Value>) {
    field.type = FieldType::number;
  } else if constexpr (std::is_same_v<Value, std::string>) {
    field.type = is_one_of(field.name, {"released", "build_date", "as_of", "since", "before"})
                     ? FieldType::date
                     : FieldType::text;
  } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
    field.type = is_one_of(field.name, {"aliases", "sources", "cards", "usual_quants"})
                     ? FieldType::names
                     : FieldType::words;
  } else {
    field.type = FieldType::json;
  }
}

template <class Value>
void describe(RecordField& field, const std::optional<Value>& /*tag*/) {
  describe(field, Value{});
}

template <class Record>
std::vector<RecordField> own_fields() {
  std::vector<RecordField> fields;
  const Record blank{};
  Record::fields(blank, [&](const char* name, const auto& value) {
    if (!is_one_of(name, {"origin", "loaded_from", "stated_in"})) {
      describe(fields.emplace_back(RecordField{.name = name, .quantity = quantity_of_field(name)}),
               value);
    }
  });
  return fields;
}

std::vector<RecordField> hardware_fields() {
  std::vector<RecordField> fields = own_fields<Hardware>();
  fields.push_back({.name = "like", .is_column = false});
  return fields;
}

std::vector<RecordField> model_fields() {
  std::vector<RecordField> fields = own_fields<Model>();
  const auto add = [&](FieldType type, Quantity quantity, const WordSet& names) {
    for (const std::string_view name : names) {
      fields.push_back(
          {.name = std::string(name), .type = type, .quantity = quantity, .is_column = false});
    }
  };
  add(FieldType::json, Quantity::plain, {"config", "shape"});
  add(FieldType::json, Quantity::bytes, {"files"});
  add(FieldType::text, Quantity::plain, {"gguf_repo", "lmstudio_repo", "mlx_repo", "ollama"});
  add(FieldType::text, Quantity::plain, {"same_shape_as", "parameters_of", "model_type"});
  add(FieldType::text, Quantity::plain, {"variant_of"});
  add(FieldType::integer, Quantity::count, {"downloads"});
  describe(fields.emplace_back(RecordField{.name = "relation", .is_column = false}), Relation());
  add(FieldType::boolean, Quantity::plain, {"tied_embeddings"});
  add(FieldType::integer, Quantity::count,
      {"hidden", "intermediate", "vocab", "experts", "experts_per_token", "expert_intermediate",
       "shared_expert_intermediate"});
  return fields;
}

std::vector<RecordField> price_fields() {
  std::vector<RecordField> fields = own_fields<Price>();
  // A kind goes by more names than ours.
  std::ranges::find(fields, "kind", &RecordField::name)->type = FieldType::text;
  fields.push_back({"usd_per_hour", FieldType::number, Quantity::usd_per_hour, {}, false});
  fields.push_back({"gpu_count", FieldType::integer, Quantity::count, {}, false});
  fields.push_back({"quantity", FieldType::integer, Quantity::count, {}, false});
  return fields;
}

}  // namespace

const std::vector<RecordField>& fields_of(RecordKind kind) {
  static const std::array all = {own_fields<Credit>(),
                                 own_fields<Quant>(),
                                 own_fields<Workload>(),
                                 own_fields<Mode>(),
                                 own_fields<CostSetting>(),
                                 own_fields<RuntimeSupport>(),
                                 own_fields<RuntimeFlags>(),
                                 own_fields<LongContext>(),
                                 own_fields<Publisher>(),
                                 hardware_fields(),
                                 model_fields(),
                                 own_fields<Measurement>(),
                                 own_fields<ServingMeasurement>(),
                                 own_fields<Build>(),
                                 price_fields(),
                                 own_fields<ApiPrice>()};
  static_assert(all.size() == names_of<RecordKind>.size());
  return all.at(static_cast<std::size_t>(kind));
}

const RecordField* field_named(RecordKind kind, std::string_view name) {
  const std::vector<RecordField>& fields = fields_of(kind);
  const auto found = std::ranges::find(fields, name, &RecordField::name);
  return found == fields.end() ? nullptr : &*found;
}

bool is_numeric(const RecordField& field) {
  return is_one_of(field.type, {FieldType::number, FieldType::integer, FieldType::size});
}

std::optional<std::string_view> price_kind_named(std::string_view text) {
  static const auto kinds = std::to_array<WordSet>({
      {"launch", "msrp"},
      {"new", "retail"},
      {"used", "secondhand", "preowned", "refurbished"},
      {"rent_hour", "renthour", "rent", "rental", "hourly", "ondemand", "secure"},
      {"other_rent", "spot", "preemptible", "community", "serverless", "reserved"},
  });
  const std::string word = squashed(text);
  const auto* const found =
      std::ranges::find_if(kinds, [&](const WordSet& names) { return is_one_of(word, names); });
  return found == kinds.end() ? std::nullopt : std::optional(found->front());
}

std::string singular_name(RecordKind kind) {
  std::string name(name_of(kind));
  std::ranges::replace(name, '_', ' ');
  return name.ends_with('s') ? name.substr(0, name.size() - 1) : name;
}

std::vector<RecordKind> record_kinds() {
  std::vector<RecordKind> kinds;
  kinds.reserve(names_of<RecordKind>.size());
  for (std::size_t index = 0; index < names_of<RecordKind>.size(); ++index) {
    kinds.push_back(static_cast<RecordKind>(index));
  }
  return kinds;
}

}  // namespace fitgrid
