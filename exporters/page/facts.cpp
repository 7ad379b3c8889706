#include "exporters/page/facts.hpp"

#include <algorithm>

namespace fitgrid {
namespace {

Json column_json(const Name& name) {
  return json_or_null(name);
}

template <int Places>
Json column_json(const Decimal<Places>& number) {
  if (!number.known) {
    return nullptr;
  }
  return Places == 0 ? Json(number.units) : Json(number.value());
}

Json column_json(CodeSet<Limit> limits) {
  Json names = Json::array();
  for (const std::string_view name : names_of<Limit>) {
    if (limits.has(stored_enum<Limit>(name))) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace

Json result_columns(const ResultRow& row) {
  // Appending spares the search for each key that an ordered object would make.
  Json::object_t columns;
  constexpr std::size_t room_for_facts = 72;
  columns.reserve(room_for_facts);
  row.columns(
      [&](const char* name, const auto& value) { columns.emplace_back(name, column_json(value)); });
  return columns;
}

Json chosen_columns(const ResultRow& row, std::initializer_list<std::string_view> names) {
  Json::object_t columns;
  columns.reserve(names.size());
  row.columns([&](const char* name, const auto& value) {
    if (std::ranges::find(names, name) != names.end()) {
      columns.emplace_back(name, column_json(value));
    }
  });
  return columns;
}

Json result_facts(const ResultRow& row) {
  Json facts = result_columns(row);
  facts["runtime"] = wording("runtime", name_of(row.quant.swept_runtime));
  facts["fit_text"] = wording("fit", name_of(row.cell.outcome.fit));
  facts["model_name"] = row.model.name;
  facts["hardware_name"] = row.hardware.name;
  facts["workload_name"] = row.workload.name;
  facts["workload_context_tokens"] = row.workload.context_tokens;
  facts["target_decode_tok_s"] = row.workload.target_decode_tok_s;
  facts["target_ttft_ms"] = row.workload.target_ttft_ms;
  facts["context_limit_tokens"] = json_or_null(row.model.context_limit);
  facts["shape_note"] = json_or_null(row.model.shape_note);
  return facts;
}

Json coded(std::string_view group, std::string_view code, const Json& facts) {
  return {{"code", code}, {"text", worded(group, code, facts)}};
}

Json members(const Json& object, std::initializer_list<const char*> names) {
  Json::object_t chosen;
  chosen.reserve(names.size());
  for (const char* name : names) {
    chosen.emplace_back(name, object.at(name));
  }
  return chosen;
}

}  // namespace fitgrid
