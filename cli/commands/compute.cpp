#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/nightly/job.hpp"
#include "schema/support/clock.hpp"

namespace fitgrid {
namespace {

ExitCode compute_grid(const JobSettings& settings, bool dry_run, const Session& session) {
  const Stopwatch stopwatch;
  JobReport report;
  if (dry_run) {
    report = compute_dry(session.dir, settings, session.quiet);
  } else {
    RecordedRun run(session.dir, "compute");
    run.carry_out([&] {
      report = compute_and_publish(run, run.catalog(), settings, read_views(settings, session),
                                   session.quiet);
    });
  }
  if (report.sweep && report.sweep->contradiction) {
    throw Error(ExitCode::failed, *report.sweep->contradiction);
  }
  if (!session.quiet) {
    print_job_report(report, dry_run ? nullptr : &session.dir, stopwatch.seconds());
  }
  return ExitCode::done;
}

}  // namespace

Command compute_command() {
  return {"compute", "Sweep every model x device x quant x workload into results.db",
          "fitgrid compute --threads 8", [](CLI::App& command) -> Action {
            auto settings = std::make_shared<JobSettings>();
            add_job_options(command, *settings);
            auto dry_run = std::make_shared<bool>(false);
            command.add_flag("--dry-run", *dry_run,
                             "Compute and check every result, but store nothing");
            return
                [=](const Session& session) { return compute_grid(*settings, *dry_run, session); };
          }};
}

}  // namespace fitgrid
