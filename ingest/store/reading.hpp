#pragma once

// Lets a user mend a source and run again. What a source has said is noted in the catalog. If
// that catalog is turned down, the next reading starts by taking back whatever was never published.

#include <map>
#include <string>
#include <vector>

#include "ingest/store/tables.hpp"
#include "ingest/validation/draft.hpp"

namespace fitgrid {

class Batch;

// A catalog that was refused or undone, and the one that is published in its place.
struct TurnedDown {
  TurnedDown(SQLite::Database& its_own, SQLite::Database& in_its_place)
      : catalog(its_own), published(in_its_place) {}

  CatalogTables catalog;
  CatalogTables published;
};

// One reading of a file or a folder, from before its first record to after its last.
class SourceReading {
 public:
  // `source` is its whole path.
  SourceReading(Batch& batch, std::string source, TurnedDown* turned_down);

  [[nodiscard]] const std::string& source() const { return source_; }

  void note(const Draft& draft);

  // Once all sources are loaded, since another may now state what this one no longer does.
  void finish();

 private:
  bool withdraw_row(RecordKind kind, const nlohmann::json& row);
  bool withdraw_fields(RecordKind kind, nlohmann::json& said);
  void restore_overruled(nlohmann::json& stated, const nlohmann::json& said);
  void settle(RecordKind kind, const nlohmann::json& said);

  Batch& batch_;
  std::string source_;
  TurnedDown* turned_down_;
  // Both by what they are about.
  std::map<std::string, nlohmann::json> said_;
  std::map<std::string, nlohmann::json> withdrawn_;
  std::vector<std::string> withdrawn_variants_;
};

}  // namespace fitgrid
