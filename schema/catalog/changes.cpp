#include "schema/catalog/changes.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "schema/catalog/catalog_db.hpp"
#include "schema/catalog/variants.hpp"
#include "schema/support/sha256.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

// The records that readers know come first.
constexpr const char* compared_tables = R"(
  SELECT name,
    (SELECT group_concat(quote(name) || ', "' || name || '"') FROM pragma_table_info(t.name)
     WHERE name NOT IN ('origin', 'loaded_from', ?1, ?2)),
    (SELECT group_concat('"' || name || '"', ' || '' '' || ') FROM pragma_table_info(t.name)
     WHERE pk AND name NOT IN ('origin', ?1, ?2)),
    (SELECT group_concat('ifnull("' || name || '", '''')', ' || '' '' || ') FROM pragma_table_info(t.name)
     WHERE name IN ('model', 'hardware', 'quant', 'repo', 'label'))
  FROM sqlite_schema t
  WHERE type = 'table' AND name NOT GLOB 'sqlite_*'
    AND name NOT IN ('runs', 'statements', 'removed', 'hub_repos', 'ingest_state', 'readings',
                     'saved_sources', 'variants', 'variant_downloads', 'file_lists')
  ORDER BY name NOT IN ('hardware', 'models'), name NOT IN ('quants', 'workloads', 'modes'), name)";

using KeyedRows = std::set<std::pair<std::string, std::string>>;  // a key, and the row as JSON

KeyedRows keyed_rows(SQLite::Database& catalog, const std::string& sql) {
  KeyedRows rows;
  for (SQLite::Statement row(catalog, sql); row.executeStep();) {
    rows.emplace(row.getColumn(0).getString(), row.getColumn(1).getString());
  }
  return rows;
}

std::multimap<std::string, std::string> rows_only_in(const KeyedRows& these,
                                                     const KeyedRows& others) {
  std::multimap<std::string, std::string> rows;
  std::set_difference(these.begin(), these.end(), others.begin(), others.end(),
                      std::inserter(rows, rows.end()));
  return rows;
}

// By what each states, where it was loaded from.
std::map<std::string, std::string> statements_of(SQLite::Database& catalog,
                                                 const std::string& table,
                                                 const std::string& slug) {
  SQLite::Statement row(catalog,
                        "SELECT fields, loaded_from FROM statements WHERE kind = ? AND slug = ?");
  row.bind(1, table);
  row.bind(2, slug);
  std::map<std::string, std::string> sources;
  while (row.executeStep()) {
    sources.emplace(row.getColumn(0).getString(), row.getColumn(1).getString());
  }
  return sources;
}

// None if the record only followed another, such as the device that it is like.
std::string changing_source(SQLite::Database& before, SQLite::Database& after,
                            const std::string& table, const std::string& slug) {
  const auto earlier = statements_of(before, table, slug);
  std::set<std::string> sources;
  for (const auto& [fields, source] : statements_of(after, table, slug)) {
    if (!earlier.contains(fields)) {
      sources.insert(source);
    }
  }
  return fmt::format("{}", fmt::join(sources, " and "));
}

}  // namespace

Json differing_fields(const Json& before, const Json& after) {
  Json fields = Json::object();
  for (const auto& [name, value] : after.items()) {
    if (value != before.at(name)) {
      fields[name] = {{"before", before.at(name)}, {"after", value}};
    }
  }
  return fields;
}

std::vector<RecordChange> catalog_changes(SQLite::Database& before, SQLite::Database& after,
                                          Dates dates) {
  std::vector<RecordChange> changes;
  // An empty catalog names the tables and columns, since a user may have added others.
  SQLite::Database blank = empty_catalog();
  SQLite::Statement tables(blank, compared_tables);
  tables.bind(1, dates == Dates::ignored ? "as_of" : "");
  tables.bind(2, dates == Dates::ignored ? "source" : "");  // often a file's name, with its day
  while (tables.executeStep()) {
    throw_if_stopped();
    const std::string table = tables.getColumn(0).getString();
    const char* key = tables.getColumn(2).getText(tables.getColumn(3).getText("''"));
    const std::string sql = fmt::format("SELECT {}, json_object({}) FROM \"{}\"", key,
                                        tables.getColumn(1).getText(), table);
    const KeyedRows old_rows = keyed_rows(before, sql);
    const KeyedRows new_rows = keyed_rows(after, sql);
    if (table == "calibration") {  // its coefficients mean nothing apart
      if (old_rows != new_rows) {
        changes.push_back({.table = table,
                           .key = "of the speed model",
                           .row = sha256_hex(Json(new_rows).dump())});
      }
      continue;
    }
    std::multimap<std::string, std::string> gone = rows_only_in(old_rows, new_rows);
    for (const auto& [name, row] : rows_only_in(new_rows, old_rows)) {
      RecordChange& change = changes.emplace_back(RecordChange{table, name, ChangeKind::added});
      change.row = row;
      change.source = changing_source(before, after, table, name);
      if (const auto old = gone.extract(name)) {
        change.change = ChangeKind::changed;
        change.fields = differing_fields(Json::parse(old.mapped()), Json::parse(row));
      }
    }
    for (const auto& [name, row] : gone) {
      changes.push_back({table, name, ChangeKind::removed});
    }
  }
  std::ranges::move(variant_changes(before, after), std::back_inserter(changes));
  return changes;
}

std::string field_changes_text(const Json& fields) {
  constexpr std::size_t longest_shown = 40;
  std::vector<std::string> parts;
  for (const auto& [name, change] : fields.items()) {
    const std::string before = json_text(change.at("before"));
    const std::string after = json_text(change.at("after"));
    const bool is_short = std::max(before.size(), after.size()) <= longest_shown;
    parts.push_back(is_short ? fmt::format("{} {} -> {}", name, before, after) : name);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string to_string(const RecordChange& change) {
  return fmt::format("{} {}: {}{}", change.table, change.key,
                     !change.fields.empty() ? field_changes_text(change.fields)
                                            : std::string(name_of(change.change)),
                     change.source.empty() ? "" : ", from " + change.source);
}

}  // namespace fitgrid
