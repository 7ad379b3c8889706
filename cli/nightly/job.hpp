#pragma once

// What `run` and `compute` share.

#include <filesystem>
#include <optional>

#include "cli/app/session.hpp"
#include "cli/nightly/recorded_run.hpp"
#include "compute/sweep/gate.hpp"
#include "exporters/export.hpp"
#include "schema/results/user_views.hpp"

namespace fitgrid {

struct JobSettings {
  Estimator estimator = Estimator::calibrated;
  int threads = 0;
  bool force = false;
  GateLimits limits;
  std::optional<std::filesystem::path> views;
  SqlLimits sql_limits;
  std::optional<int> keep_days = 90;  // none: forget nothing
  bool with_export = false;
  std::optional<Night> upgraded;  // the published night, if it only gets today's format
};

// For computing a kept night again, past the gate.
JobSettings settings_of(const Night& night, const DataDir& dir);
std::optional<UserViews> views_of(const Night& night);

void add_job_options(CLI::App& command, JobSettings& settings);

struct JobReport {
  RunInfo run;
  std::optional<SweepReport> sweep;  // none: its inputs are those of the published results
  std::optional<ExportReport> exported;
  bool is_unchanged = false;  // the published results were these already
};

std::optional<UserViews> read_views(const JobSettings& settings, const Session& session);

// Applies the gate, sweeps the catalog, checks the results, builds the export, and only then
// publishes whichever of the two has changed. Unless it is forced, it sweeps only new inputs.
JobReport compute_and_publish(RecordedRun& run, SQLite::Database& catalog,
                              const JobSettings& settings, const std::optional<UserViews>& views,
                              bool quiet);

// The sweep alone: it takes no lock and writes nothing.
JobReport compute_dry(const DataDir& dir, const JobSettings& settings, bool quiet);

// What was computed and, if it was stored in `dir`, where it is and what to try next.
void print_job_report(const JobReport& report, const DataDir* dir, double seconds);

}  // namespace fitgrid
