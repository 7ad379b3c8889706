#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/commands/ingest_options.hpp"
#include "cli/nightly/job.hpp"
#include "cli/nightly/look_back.hpp"
#include "schema/catalog/catalog_db.hpp"
#include "schema/support/clock.hpp"

namespace fitgrid {
namespace {

constexpr std::size_t most_rejections_recorded = 1000;

ExitCode ingest_for_tonight(RecordedRun& run, const IngestArguments& arguments,
                            const Session& session) {
  const IngestReport report = naming_errors(run.dir().catalog(), catalog_format, [&] {
    IngestOptions options = with_turned_down(arguments.options, run.published().history);
    options.shows_progress = !session.quiet;
    return nightly_ingest(run.catalog(), arguments.sources, options);
  });
  run.record().rejected_count = std::ssize(report.rejected);
  for (const Finding& finding : report.rejected) {
    if (run.record().rejected.size() < most_rejections_recorded) {
      run.record().rejected.push_back(to_string(finding));
    }
  }
  if (!report.unrefreshed.empty()) {
    run.record().message = fmt::format("{}", fmt::join(report.unrefreshed, "; "));
  }
  const ExitCode code = print_ingest_report(report, session);
  if (!report.stored) {
    throw Error(ExitCode::bad_input, "nothing was loaded or computed, because of --strict");
  }
  return code;
}

ExitCode run_nightly_job(const IngestArguments& arguments, const JobSettings& settings,
                         const Session& session) {
  const Stopwatch stopwatch;
  RecordedRun run(session.dir, "run");
  ExitCode code = ExitCode::done;
  JobReport report;
  run.carry_out([&] {
    run.phase("ingest", [&] { code = ingest_for_tonight(run, arguments, session); });
    report = compute_and_publish(run, run.catalog(), settings, read_views(settings, session),
                                 session.quiet);
  });
  if (!session.quiet) {
    print_job_report(report, &session.dir, stopwatch.seconds());
  }
  return code;
}

}  // namespace

Command run_command() {
  return {"run", "The nightly job: ingest, compute, and export JSON",
          "fitgrid run --dir /var/lib/fitgrid our-gpus.csv", [](CLI::App& command) -> Action {
            auto arguments = std::make_shared<IngestArguments>();
            auto settings = std::make_shared<JobSettings>(JobSettings{.with_export = true});
            add_ingest_options(command, *arguments);
            add_job_options(command, *settings);
            return [=](const Session& session) {
              return run_nightly_job(*arguments, *settings, session);
            };
          }};
}

}  // namespace fitgrid
