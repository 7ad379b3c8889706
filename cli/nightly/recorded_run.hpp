#pragma once

#include <functional>
#include <string>

#include "schema/catalog/run_history.hpp"
#include "schema/results/publish.hpp"

namespace fitgrid {

// The frame of every command that replaces results.db: the lock, the open catalog, a clean scratch
// folder, and a row in the run history that says how it ended.
class RecordedRun {
 public:
  RecordedRun(const DataDir& dir, const std::string& command);

  // Runs the job, and records that it published, or else why not.
  void carry_out(const std::function<void()>& job);

  // Runs one part of the job, and records its time.
  void phase(const std::string& name, const std::function<void()>& work);

  void note_results(const RunInfo& results);

  [[nodiscard]] const DataDir& dir() const { return dir_; }
  SQLite::Database& catalog() { return catalog_; }
  RunRecord& record() { return record_; }

 private:
  void record_end(RunStatus status);

  DataDir dir_;
  WriteLock lock_;
  Scratch scratch_;  // first, since what it clears may be what filled the disk
  SQLite::Database catalog_;
  RunRecord record_;
};

}  // namespace fitgrid
