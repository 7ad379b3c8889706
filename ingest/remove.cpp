#include "ingest/remove.hpp"

#include <set>

#include <fmt/format.h>

#include "ingest/store/batch.hpp"
#include "ingest/validation/fields.hpp"
#include "schema/records/names.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

using Doomed = std::map<RecordKind, std::set<std::string>>;

std::vector<std::string> slugs_like(CatalogTables& tables, RecordKind kind,
                                    const std::string& pattern) {
  const char* query =
      has_slug(kind)
          ? "SELECT slug FROM {} WHERE lower(slug) GLOB lower(?) ORDER BY slug"
          : "SELECT DISTINCT source AS slug FROM {} WHERE origin = 'user' AND source GLOB ?";
  if (kind == RecordKind::builds) {
    query =
        "SELECT DISTINCT lower(repo) AS slug FROM {} WHERE lower(repo) GLOB lower(?) ORDER BY slug";
  }
  std::vector<std::string> slugs;
  for (const nlohmann::json& row :
       tables.query(fmt::format(fmt::runtime(query), name_of(kind)), {pattern})) {
    slugs.push_back(row["slug"]);
  }
  return slugs;
}

// A glob reaches the settings only where the user names their kind.
std::vector<RecordKind> kinds_to_search(const std::string& pattern,
                                        std::optional<RecordKind> kind) {
  if (kind) {
    return {*kind};
  }
  std::vector<RecordKind> kinds = {RecordKind::models, RecordKind::hardware};
  if (pattern.find_first_of("*?[") == std::string::npos) {
    kinds.insert(kinds.end(), {RecordKind::quants, RecordKind::workloads, RecordKind::modes});
  }
  return kinds;
}

constexpr std::string_view variants_like =
    "FROM variants WHERE slug GLOB lower(?1) OR lower(repo) GLOB lower(?1)";

bool has_variants_like(CatalogTables& tables, const std::string& pattern) {
  return !tables.query(fmt::format("SELECT 1 {} LIMIT 1", variants_like), {pattern}).empty();
}

// Within the database, since they may be half a million.
void drop_variants(Batch& batch, const std::string& pattern) {
  batch.change(
      fmt::format("INSERT OR IGNORE INTO removed SELECT 'variants', slug {}", variants_like),
      {pattern});
  batch.change(fmt::format("DELETE {}", variants_like), {pattern});
  batch.change("DELETE FROM file_lists WHERE id NOT IN (SELECT file_list_id FROM variants)");
}

int variant_count(CatalogTables& tables) {
  return tables.query("SELECT count(*) AS variants FROM variants").front()["variants"];
}

void find_doomed(CatalogTables& tables, const std::string& pattern, std::optional<RecordKind> only,
                 bool matches_variants, Doomed& doomed) {
  std::vector<std::string_view> matched_kinds;
  std::vector<std::string> all_slugs;
  for (const RecordKind kind : kinds_to_search(pattern, only)) {
    const std::vector<std::string> slugs = slugs_like(tables, kind, pattern);
    if (!slugs.empty() || (kind == RecordKind::models && matches_variants)) {
      matched_kinds.push_back(name_of(kind));
      doomed[kind].insert(slugs.begin(), slugs.end());
    }
    std::ranges::copy(slugs_like(tables, kind, "*"), std::back_inserter(all_slugs));
  }
  if (matched_kinds.empty()) {
    throw Error(ExitCode::usage,
                unknown_name_message(only ? singular_name(*only) : "record", pattern, all_slugs));
  }
  if (matched_kinds.size() > 1) {
    throw Error(ExitCode::usage, fmt::format("'{}' matches both {}. Choose with --kind", pattern,
                                             fmt::join(matched_kinds, " and ")));
  }
}

int measurement_count(CatalogTables& tables) {
  return tables
      .query(
          "SELECT (SELECT count(*) FROM measurements) + (SELECT count(*) FROM "
          "serving_measurements) AS runs")
      .front()["runs"];
}

void remove_record(Batch& batch, RecordKind kind, const std::string& slug, Removal& removal) {
  if (kind == RecordKind::hardware) {
    for (const nlohmann::json& rig : batch.tables.rigs_with(slug)) {
      remove_record(batch, kind, rig["slug"], removal);
    }
  } else if (kind == RecordKind::cost_settings) {
    throw Error(ExitCode::usage, fmt::format("costs need {}. Ingest another value for it", slug));
  } else if (kind == RecordKind::quants) {
    const auto users =
        batch.tables.query("SELECT slug FROM models WHERE reference_default_quant = ?", {slug});
    if (!users.empty()) {
      throw Error(ExitCode::bad_input,
                  fmt::format("{} is the reference_default_quant of {}. Change that first", slug,
                              users.front().value("slug", "")));
    }
  }
  if (!batch.tables.row(kind, slug).is_null()) {  // a rig may have gone with its device
    batch.drop(kind, slug);
    batch.change("INSERT OR IGNORE INTO removed VALUES (?, ?)", {name_of(kind), slug});
    removal.records[kind].push_back(slug);
  }
}

}  // namespace

Removal remove_records(SQLite::Database& database, const std::vector<std::string>& patterns,
                       std::optional<RecordKind> kind) {
  Batch batch(database);
  Doomed doomed;
  Removal removal{.measurements = measurement_count(batch.tables),
                  .variants = variant_count(batch.tables)};
  for (const std::string& pattern : patterns) {
    const bool is_for_models = kind.value_or(RecordKind::models) == RecordKind::models;
    find_doomed(batch.tables, pattern, kind,
                is_for_models && has_variants_like(batch.tables, pattern), doomed);
  }
  for (const std::string& pattern : patterns) {
    if (kind.value_or(RecordKind::models) == RecordKind::models) {
      drop_variants(batch, pattern);
    }
  }
  for (const auto& [each_kind, slugs] : doomed) {
    for (const std::string& slug : slugs) {
      if (has_slug(each_kind)) {
        remove_record(batch, each_kind, slug, removal);
      } else if (each_kind == RecordKind::builds) {
        // What a model's own fields state stays, and is passed over while the repo is removed.
        batch.change("DELETE FROM builds WHERE repo = ? AND stated_in IS NULL", {slug});
        batch.change("INSERT OR IGNORE INTO removed VALUES ('builds', ?)", {slug});
        removal.records[each_kind].push_back(slug);
      } else {
        batch.change(
            fmt::format("DELETE FROM {} WHERE origin = 'user' AND source = ?", name_of(each_kind)),
            {slug});
        if (is_a_price(each_kind)) {
          removal.records[each_kind].push_back(slug);
        }
      }
    }
  }
  removal.measurements -= measurement_count(batch.tables);
  removal.variants -= variant_count(batch.tables);
  batch.finish();
  return removal;
}

Removal remove_variants(SQLite::Database& database, const std::vector<std::string>& patterns) {
  Batch batch(database);
  Removal removal{.variants = variant_count(batch.tables)};
  for (const std::string& pattern : patterns) {
    if (!has_variants_like(batch.tables, pattern)) {
      throw Error(ExitCode::usage,
                  fmt::format("no variant has a slug or a repo like {}", in_quotes(pattern)));
    }
  }
  for (const std::string& pattern : patterns) {
    drop_variants(batch, pattern);
  }
  removal.variants -= variant_count(batch.tables);
  batch.finish();
  return removal;
}

}  // namespace fitgrid
