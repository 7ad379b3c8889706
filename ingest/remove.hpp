#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/ingest.hpp"

namespace fitgrid {

struct Removal {
  std::map<RecordKind, std::vector<std::string>> records;
  int measurements = 0;
  int variants = 0;  // by their own slugs, or with their models
};

// Deletes the records with these slugs, which may be globs, and with them the rigs and measurements
// that rest on them. Measurements by themselves go by their source. No nightly run brings a removed
// record back. Throws a bad-input Error, and deletes nothing, if a pattern matches none.
Removal remove_records(SQLite::Database& database, const std::vector<std::string>& patterns,
                       std::optional<RecordKind> kind);

// The same for variants alone, which `remove_records` counts among the models.
Removal remove_variants(SQLite::Database& database, const std::vector<std::string>& patterns);

}  // namespace fitgrid
