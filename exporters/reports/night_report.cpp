#include "exporters/reports/night_report.hpp"

#include "schema/catalog/changes.hpp"
#include "schema/sqlite/record_json.hpp"

namespace fitgrid {

Json night_json(const Night& night) {
  return {{"night", night.name()},
          {"command", field_json(night.command)},
          {"published_at", night.published_at},
          {"confirmed_at", night.confirmed_at},
          {"fitgrid_version", night.fitgrid_version},
          {"estimator", name_of(night.estimator)},
          {"inputs_sha256", night.inputs_sha256},
          {"passed_gate", !night.is_accepted}};
}

std::string published_by_text(const Json& night) {
  const Json& command = night.at("command");
  if (command.is_null()) {
    return "an unrecorded run";
  }
  const bool is_unchecked =
      !night.at("passed_gate") && command != "rollback" && command != "upgrade";
  return command.get<std::string>() + (is_unchecked ? ", past the gate" : "");
}

Json nights_after(History& history, const Night& since) {
  Json nights = Json::array();
  SQLite::Database before = history.catalog_of(since);
  for (const Night& night : history.nights()) {
    if (night.id <= since.id) {
      continue;
    }
    SQLite::Database after = history.catalog_of(night);
    Json& changes = nights.emplace_back(night_json(night))["changes"] = Json::array();
    for (const RecordChange& change : catalog_changes(before, after)) {
      changes.push_back({{"table", change.table},
                         {"key", change.key},
                         {"change", name_of(change.change)},
                         {"count", change.count},
                         {"fields", change.fields},
                         {"source", change.source.empty() ? Json() : Json(change.source)},
                         {"text", to_string(change)}});
    }
    before = std::move(after);
  }
  return nights;
}

}  // namespace fitgrid
