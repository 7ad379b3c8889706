#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>

#include "schema/records/codes.hpp"

namespace fitgrid {

enum class RunStatus : std::uint8_t { running, published, refused, failed, stopped, killed };
constexpr auto enum_names(RunStatus /*tag*/) {
  return name_list("running", "published", "refused", "failed", "stopped", "killed");
}

// The columns are explained in migrations/1/runs.sql.
struct RunRecord {
  std::optional<std::int64_t> id;
  std::string command;
  std::string started_at;
  std::optional<std::string> finished_at;
  RunStatus status = RunStatus::running;
  std::optional<std::string> message;
  std::string fitgrid_version;
  std::optional<Estimator> estimator;
  std::optional<std::string> inputs_sha256;
  std::optional<std::int64_t> model_count;
  std::optional<std::int64_t> hardware_count;
  std::optional<std::int64_t> result_count;
  std::optional<std::int64_t> rejected_count;
  std::vector<std::string> rejected;
  std::map<std::string, double> phase_seconds;

  static void fields(auto& self, auto visit) {
    visit("id", self.id);
    visit("command", self.command);
    visit("started_at", self.started_at);
    visit("finished_at", self.finished_at);
    visit("status", self.status);
    visit("message", self.message);
    visit("fitgrid_version", self.fitgrid_version);
    visit("estimator", self.estimator);
    visit("inputs_sha256", self.inputs_sha256);
    visit("model_count", self.model_count);
    visit("hardware_count", self.hardware_count);
    visit("result_count", self.result_count);
    visit("rejected_count", self.rejected_count);
    visit("rejected", self.rejected);
    visit("phase_seconds", self.phase_seconds);
  }
};

// For the holder of the lock, so any other run still marked as running was killed.
RunRecord record_run_start(SQLite::Database& catalog, const std::string& command);

void record_run_end(SQLite::Database& catalog, RunRecord& run, RunStatus status);

std::optional<RunRecord> last_run(SQLite::Database& catalog);

}  // namespace fitgrid
