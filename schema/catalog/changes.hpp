#pragma once

// How two catalogs differ, in whatever tables they have.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>
#include <nlohmann/json.hpp>

#include "schema/support/enum_names.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {

FITGRID_ENUM(ChangeKind, changed, added, removed);

struct RecordChange {
  std::string table;
  std::string key;  // the primary key, or else the records that the row is about
  ChangeKind change = ChangeKind::changed;
  Json fields = Json::object();  // by name, each with "before" and "after"
  std::string source;            // that last changed it, where that is known
  std::string row;               // as it now is, in JSON; empty if it was removed
  std::int64_t count = 1;        // variants change in bulk
};

// Whether a fact that is only stated again on a later day is a change.
enum class Dates : std::uint8_t { compared, ignored };

// Both must be at the current format. What only records where a fact came from is left out.
std::vector<RecordChange> catalog_changes(SQLite::Database& before, SQLite::Database& after,
                                          Dates dates = Dates::compared);

// Of two objects with the same members: those that differ, each with "before" and "after".
Json differing_fields(const Json& before, const Json& after);

// A record that two lists have, by its place in each.
struct Twin {
  std::int64_t before = 0;
  std::int64_t after = 0;
};

template <class Record>
std::vector<Twin> twins(const std::vector<Record>& before, const std::vector<Record>& after) {
  std::map<std::string_view, std::int64_t> places;
  for (const Record& record : before) {
    places.emplace(record.slug, &record - before.data());
  }
  std::vector<Twin> found;
  for (const Record& record : after) {
    if (const auto place = places.find(record.slug); place != places.end()) {
      found.push_back({place->second, &record - after.data()});
    }
  }
  return found;
}

template <class Record>
std::vector<std::string> slugs_only_in(const std::vector<Record>& these,
                                       const std::vector<Record>& others) {
  std::vector<std::string> slugs;
  std::ranges::transform(these, std::back_inserter(slugs), &Record::slug);
  for (const Twin& twin : twins(others, these)) {
    slugs[twin.after].clear();
  }
  std::erase(slugs, "");
  return slugs;
}

// "memory_gib 24.0 -> 48.0, architecture"
std::string field_changes_text(const Json& fields);

// "hardware rtx-4090-24gb: memory_gib 24.0 -> 48.0, from gpus.csv"
std::string to_string(const RecordChange& change);

}  // namespace fitgrid
