#include "schema/history/catalog_of_results.hpp"

#include <set>

#include "schema/catalog/catalog_db.hpp"
#include "schema/catalog/changes.hpp"
#include "schema/catalog/fingerprint.hpp"
#include "schema/history/carried_catalog.hpp"
#include "schema/results/results_db.hpp"
#include "schema/results/stored_variants.hpp"
#include "schema/sqlite/record_io.hpp"
#include "schema/sqlite/record_json.hpp"

namespace fitgrid {
namespace {

// The rest of a rig's fields are its cards'.
const std::set<std::string> fields_of_a_rig = {
    "slug",        "name",       "aliases", "rig_of",      "cards",
    "gpu_count",   "host_cores", "origin",  "loaded_from", "host_bandwidth_gb_s",
    "host_ram_gib"};

// What is known of a record, as a source would state it.
template <class Record>
Json stated_form(const Record& record) {
  const Json all = record_json(record);
  const bool is_rig = !all.value("rig_of", Json()).is_null();
  Json fields;
  for (const auto& [name, value] : all.items()) {
    if (!value.empty() && (!is_rig || fields_of_a_rig.contains(name))) {
      fields[name] = value;
    }
  }
  if constexpr (std::same_as<Record, Model>) {
    fields["architecture"] = nlohmann::json(record.architecture).dump();
    for (const Build& build : record.builds) {
      if (build.stated_in == BuildField::files) {
        Json& file = fields["files"][*build.quant];
        for (const char* name : {"weights_bytes", "repo", "file_name"}) {
          if (const Json value = record_json(build)[name]; !value.is_null()) {
            file[name] = value;
          }
        }
      } else if (build.stated_in) {
        fields[std::string(name_of(*build.stated_in))] = *build.repo;
      }
    }
  }
  return fields;
}

void insert_row(SQLite::Database& catalog, std::string_view table, const Json& row) {
  std::vector<std::string> columns;
  std::vector<std::string> values;
  for (const auto& [name, value] : row.items()) {
    columns.push_back(quoted_identifier(name));
    values.push_back(fmt::format("?1 ->> '{}'", name));
  }
  SQLite::Statement insert(catalog, fmt::format("INSERT OR IGNORE INTO {} ({}) VALUES ({})", table,
                                                fmt::join(columns, ", "), fmt::join(values, ", ")));
  insert.bind(1, row.dump());
  insert.exec();
}

void delete_record(SQLite::Database& catalog, std::string_view table, const std::string& slug) {
  for (const std::string& sql :
       {fmt::format("DELETE FROM {} WHERE slug = ?", table),
        fmt::format("DELETE FROM statements WHERE kind = '{}' AND slug = ?", table),
        fmt::format("DELETE FROM removed WHERE kind = '{}' AND slug = ?", table),
        fmt::format("DELETE FROM builds WHERE '{}' = 'models' AND model = ? AND stated_in NOT NULL",
                    table)}) {
    SQLite::Statement statement(catalog, sql);
    statement.bind(1, slug);
    statement.exec();
  }
}

// Of the one statement that stands for all of a record's.
std::string statement_origin(const std::string& record_origin) {
  return record_origin == "automatic" ? "hub" : record_origin;
}

// Those that the model's fields state, or else the others.
void put_back_builds(SQLite::Database& catalog, const Model& model, bool are_stated) {
  for (Build build : model.builds) {
    if (build.stated_in.has_value() == are_stated) {
      build.origin = are_stated ? statement_origin(model.origin) : build.origin;
      insert_row(catalog, "builds", stated_form(build));
    }
  }
}

// `origin` is for records that have none of their own.
template <class Record>
void put_back(SQLite::Database& catalog, std::string_view table, const std::vector<Record>& now,
              const std::vector<Record>& then, const std::string& origin) {
  std::vector<const Record*> found(then.size());
  for (const Twin& twin : twins(then, now)) {
    found[twin.before] = &now[twin.after];
  }
  for (std::size_t place = 0; place < then.size(); ++place) {
    const Record& record = then[place];
    Json fields = stated_form(record);
    if (found[place] != nullptr &&
        nlohmann::json(stated_form(*found[place])) == nlohmann::json(fields)) {
      continue;
    }
    delete_record(catalog, table, record.slug);
    Json row = fields;
    for (const std::string_view name : names_of<BuildField>) {
      row.erase(std::string(name));
    }
    insert_row(catalog, table, row);
    if constexpr (std::same_as<Record, Model>) {
      put_back_builds(catalog, record, true);
    }
    const std::string stated_by = statement_origin(fields.value("origin", origin));
    const std::string loaded_from = fields.value("loaded_from", "results.db");
    fields.erase("origin");
    fields.erase("loaded_from");
    if (stated_by == "user") {
      fields["stated_by"] = {{"*", loaded_from}};
    }
    insert_row(catalog, "statements",
               {{"kind", table},
                {"slug", record.slug},
                {"origin", stated_by},
                {"loaded_from", loaded_from},
                {"fields", fields}});
  }
  if (table != "quants") {  // results hold only those of their grid
    for (const std::string& slug : slugs_only_in(now, then)) {
      delete_record(catalog, table, slug);
    }
  }
}

// Rows without a slug, each of which names its source.
template <class Row>
void put_back_rows(SQLite::Database& catalog, std::string_view table, const std::vector<Row>& rows,
                   const std::vector<Credit>& credits) {
  for (const Row& stored : rows) {
    Json row = stated_form(stored);
    row.emplace("origin", find_slug(credits, stored.source) != nullptr ? "bundled" : "user");
    insert_row(catalog, table, row);
  }
}

// What names a record that is not there goes, as it does on `remove`. Quants outside the grid come
// back with the base data.
void delete_orphans(SQLite::Database& catalog) {
  std::string deletions;
  for (SQLite::Statement orphan(
           catalog,
           "SELECT \"table\", rowid FROM pragma_foreign_key_check WHERE parent <> 'quants'");
       orphan.executeStep();) {
    deletions += fmt::format("DELETE FROM {} WHERE rowid = {};",
                             quoted_identifier(orphan.getColumn(0).getString()),
                             orphan.getColumn(1).getInt64());
  }
  catalog.exec(deletions);
}

SQLite::Database readable_catalog(const DataDir& dir) {
  try {
    return copy_of_catalog(dir);
  } catch (const DamagedDatabase&) {
    return empty_catalog();
  }
}

}  // namespace

SQLite::Database catalog_of_results(const DataDir& dir, const std::filesystem::path& results) {
  const Catalog then = carried_catalog(results);
  SQLite::Database catalog = readable_catalog(dir);
  const Catalog now = read_catalog(catalog);
  catalog.exec("PRAGMA foreign_keys = OFF");
  const int changes_before = catalog.getTotalChanges();
  put_back(catalog, "credits", now.credits, then.credits, "bundled");
  put_back(catalog, "quants", now.quants, then.quants, "bundled");
  put_back(catalog, "workloads", now.workloads, then.workloads, "user");
  put_back(catalog, "modes", now.modes, then.modes, "user");
  put_back(catalog, "cost_settings", now.cost_settings, then.cost_settings, "user");
  put_back(catalog, "runtime_support", now.facts.runtime_support, then.facts.runtime_support,
           "user");
  put_back(catalog, "runtime_flags", now.facts.runtime_flags, then.facts.runtime_flags, "user");
  put_back(catalog, "long_contexts", now.facts.long_contexts, then.facts.long_contexts, "user");
  put_back(catalog, "publishers", now.facts.publishers, then.facts.publishers, "user");
  put_back(catalog, "hardware", now.hardware, then.hardware, "user");
  put_back(catalog, "models", now.models, then.models, "user");
  if (now.models.empty()) {
    for (const Model& model : then.models) {
      put_back_builds(catalog, model, false);
    }
    put_back_rows(catalog, "measurements", then.measurements, then.credits);
    put_back_rows(catalog, "serving_measurements", then.serving_measurements, then.credits);
    put_back_rows(catalog, "prices", then.prices, then.credits);
    put_back_rows(catalog, "api_prices", then.api_prices, then.credits);
  }
  if (now.models.empty()) {
    SQLite::Database file = open_results_for_sql(results);
    restore_variants(file, catalog);
  }
  delete_orphans(catalog);
  // A model's variants rest on its lists of files.
  catalog.exec(
      "DELETE FROM variants WHERE file_list_id NOT IN (SELECT id FROM file_lists); "
      "DELETE FROM variant_downloads WHERE id NOT IN (SELECT id FROM variants)");
  // What was put back may be of an older bundled catalog, which an upgrade then has to replace.
  if (catalog.getTotalChanges() > changes_before) {
    catalog.exec(
        "INSERT OR REPLACE INTO ingest_state SELECT 'bundled', '' FROM statements "
        "WHERE kind = 'models' AND origin = 'bundled' LIMIT 1; "
        "DELETE FROM ingest_state WHERE name = 'base_data'");
  }
  catalog.exec("DELETE FROM calibration");
  insert_records(catalog, "calibration", then.calibration);
  if (fingerprint(now.calibration) != fingerprint(then.calibration)) {
    catalog.exec("DELETE FROM ingest_state WHERE name IN ('base_data', 'calibration')");
  }
  return catalog;
}

}  // namespace fitgrid
