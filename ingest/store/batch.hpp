#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "ingest/store/known_shapes.hpp"
#include "ingest/store/overruling.hpp"
#include "ingest/store/tables.hpp"
#include "ingest/store/variant_store.hpp"
#include "ingest/validation/draft.hpp"

namespace SQLite {
class Transaction;
}

namespace fitgrid {

class SourceReading;

// One ingest: a transaction on the catalog, and its report. Unless `finish` stores it, the catalog
// stays as it was.
class Batch {
 public:
  explicit Batch(SQLite::Database& database);
  ~Batch();

  // Runs `step`, and reports what it throws about its input as rejected or skipped at `place`.
  // Returns whether it ran through.
  bool attempt(Finding place, const std::function<void()>& step);

  // Merges the draft into its record, or adds its measurement. Throws FieldError.
  void put(Draft draft);

  // At the place of the running `attempt`.
  void warn(const std::string& field, const std::string& cause);

  // Counts a record that a source names, but has nothing new to say of.
  void confirm(RecordKind kind, const std::string& slug);

  // Writes a record anew from its statements. False if they no longer make a whole one.
  bool merge_again(RecordKind kind, const std::string& slug);

  // Deletes a record, with the rigs that are built of it.
  void drop(RecordKind kind, const std::string& slug);

  [[nodiscard]] bool is_held_back(RecordKind kind, const std::string& slug);

  // For a write that is not to a record.
  void change(const std::string& sql, const std::vector<nlohmann::json>& values = {});

  void note_change() { has_other_changes_ = true; }

  // Once `change` has written, stores all so far, unless the whole may yet be discarded.
  void checkpoint();

  // A batch that changed nothing in the end leaves the file's bytes as they were.
  IngestReport finish();

  CatalogTables tables;
  KnownShapes shapes{tables};
  VariantStore variants{*this};
  IngestReport report;
  bool strict = false;
  bool dry_run = false;
  bool revives_removed = true;       // a refresh leaves out what the user removed
  SourceReading* reading = nullptr;  // is told of each draft that is stored

 private:
  struct Snapshot {
    nlohmann::json row;  // null: there is no such record
    nlohmann::json build_fields;
    std::string statements;
  };
  struct History {
    Snapshot before;
    Snapshot after;
  };

  void put_record(Draft& draft);
  bool admits_build(const Draft& draft);
  Snapshot snapshot(RecordKind kind, const std::string& slug, const Statements& statements);
  Snapshot write_merger(RecordKind kind, const Statements& statements, const Snapshot& before,
                        const Draft* cause = nullptr);
  void follow_likenesses();
  void refuse_contradiction(const Draft& draft, const std::string& slug);

  std::unique_ptr<SQLite::Transaction> transaction_;
  Finding place_;
  Overrulings overrulings_;
  bool has_other_changes_ = false;
  std::map<std::pair<RecordKind, std::string>, History> touched_;
  // What each file has said of each record so far, and first on which line.
  std::map<std::tuple<std::string, RecordKind, std::string>, std::pair<int, nlohmann::json>> said_;
};

}  // namespace fitgrid
