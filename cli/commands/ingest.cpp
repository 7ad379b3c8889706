#include <memory>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "cli/accuracy/were_you_right.hpp"
#include "cli/app/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/ingest_options.hpp"
#include "cli/nightly/look_back.hpp"
#include "ingest/saved_sources.hpp"
#include "schema/catalog/catalog_db.hpp"
#include "schema/support/printable.hpp"

namespace fitgrid {
namespace {

struct IngestRequest {
  IngestArguments arguments;
  bool list_saved = false;
  bool forget = false;
};

void check_ingest_usage(const IngestRequest& request) {
  const auto& [sources, options] = request.arguments;
  if (sources.empty() && (!options.bundled || request.forget || options.save)) {
    throw Error(ExitCode::usage,
                "name a SOURCE, or give --bundled. `fitgrid ingest --help` has examples");
  }
}

// The next run deals with a history that is corrupt.
IngestOptions options_in(const DataDir& dir, const IngestOptions& options) try {
  History history(dir.history());
  return with_turned_down(options, history);
} catch (const DamagedDatabase& damage) {
  spdlog::warn("{}", damage.what());
  return options;
}

// The report, and then each of the user's runs beside its prediction.
ExitCode print_report_and_runs(const IngestReport& report, SQLite::Database& catalog,
                               const Session& session) {
  const ExitCode code = print_ingest_report(report, session);
  if (!session.quiet && report.stored && !report.runs.empty()) {
    fmt::print("\n{}", were_you_right_text(current_records(catalog), report));
  }
  return code;
}

ExitCode show_what_would_change(const Session& session, const IngestArguments& arguments) {
  SQLite::Database catalog = copy_of_catalog(session.dir);
  IngestOptions options = options_in(session.dir, arguments.options);
  options.dry_run = false;  // on a private copy, where even a strict run can show its changes
  options.strict = false;
  const IngestReport report = ingest(catalog, arguments.sources, options);
  for (const Change& change : report.changes) {
    if (change.differences.empty()) {
      fmt::print("would add {}/{}\n", name_of(change.kind), change.slug);
    } else {
      fmt::print("would update {}/{}: {}\n", name_of(change.kind), change.slug,
                 fmt::join(change.differences, "; "));
    }
  }
  const ExitCode code = print_report_and_runs(report, catalog, session);
  if (!session.quiet) {
    fmt::print("a dry run: nothing was stored\n");
  }
  return code;
}

ExitCode run_ingest(const Session& session, const IngestRequest& request) {
  if (request.list_saved) {
    SQLite::Database catalog = copy_of_catalog(session.dir);
    for (const SavedSource& saved : saved_sources(catalog)) {
      fmt::print("{}\n", printable(saved.source));
    }
    return ExitCode::done;
  }
  check_ingest_usage(request);
  const auto& [sources, options] = request.arguments;
  if (options.dry_run) {
    return show_what_would_change(session, request.arguments);
  }
  const WriteLock lock(session.dir);
  SQLite::Database catalog = catalog_for_writing(session.dir, lock);
  if (request.forget) {
    forget_sources(catalog, sources, options_in(session.dir, options));
    return ExitCode::done;
  }
  return print_report_and_runs(ingest(catalog, sources, options_in(session.dir, options)), catalog,
                               session);
}

Action define_ingest(CLI::App& command) {
  const auto request = std::make_shared<IngestRequest>();
  add_ingest_options(command, request->arguments);
  command.add_flag("--dry-run", request->arguments.options.dry_run, "Show what would change");
  command.add_flag("--list-saved", request->list_saved, "List the sources that `run` refreshes")
      ->excludes("SOURCE", "--bundled");
  command
      .add_flag("--forget", request->forget, "Stop refreshing these sources; their records stay")
      ->excludes("--save", "--bundled", "--dry-run");
  return [request](const Session& session) {
    request->arguments.options.shows_progress = !session.quiet;
    return run_ingest(session, *request);
  };
}

}  // namespace

Command ingest_command() {
  return {.name = "ingest",
          .summary = "Add or update models, hardware, settings and measurements in the catalog",
          .example = "fitgrid ingest --bundled my-gpus.csv hf:Qwen/Qwen3-8B",
          .define = define_ingest};
}

}  // namespace fitgrid
