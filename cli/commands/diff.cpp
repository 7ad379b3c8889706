#include <memory>

#include <spdlog/spdlog.h>

#include "cli/app/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/nightly/night_option.hpp"
#include "compute/sweep/sweep.hpp"
#include "exporters/reports/diff_report.hpp"
#include "exporters/reports/night_report.hpp"
#include "schema/history/published.hpp"
#include "schema/results/results_writer.hpp"
#include "schema/results/stored_variants.hpp"

namespace fitgrid {
namespace {

struct DiffArguments {
  std::string format = "table";
  std::optional<std::string> since;
  DiffRequest request;
};

const Night* night_of_file(const History& history, SQLite::Database& results) {
  const RunInfo run = read_run_info(results);
  const auto& nights = history.nights();
  const auto found = std::find_if(nights.rbegin(), nights.rend(),
                                  [&](const Night& night) { return night.is_of(run); });
  return found == nights.rend() ? nullptr : &*found;
}

// Two results files can be compared without it.
Json nights_since(const DataDir& dir, SQLite::Database& results) try {
  History history(dir.history());
  const Night* previous = night_of_file(history, results);
  return previous != nullptr ? nights_after(history, *previous) : Json::array();
} catch (const Error& error) {
  spdlog::debug("{}", error.what());
  return Json::array();
}

void compute_again(History& history, const Night& night, const std::filesystem::path& file) {
  SQLite::Database catalog = history.catalog_of(night);
  Catalog records = current_records(catalog);
  add_file_lists(records, catalog);
  const auto estimator = grid_estimator(records, night.estimator);
  naming_errors(file, results_format, [&] {
    ResultsWriter writer(file, estimator->dimensions());
    sweep(*estimator, &writer, [](std::int64_t /*done*/) {});
    writer.finish(&catalog);
  });
}

ExitCode show_diff(DiffArguments arguments, const DataDir& dir) {
  DiffRequest& request = arguments.request;
  request.before = dir.previous_results();
  request.after = dir.results();
  std::optional<TemporaryPath> folder;
  const auto start_from = [&](History& history, const Night& night) {
    request.before = folder.emplace(make_temporary_directory()).path() / "results.db";
    request.recomputed = night;
    compute_again(history, night, request.before);
  };
  if (!arguments.since) {
    require_previous_results(dir);
    open_results(dir.results());
    SQLite::Database before = open_results_for_sql(request.before);
    request.nights = nights_since(dir, before);
    if (is_outdated(before)) {
      History history(dir.history());
      const StoredResults previous = inspect_results(request.before, history);
      if (previous.damage) {
        throw DamagedDatabase(*previous.damage);
      }
      start_from(history, adopted_night(dir, request.before, previous, history));
    }
  } else {
    open_results(dir.results());
    Published published(dir, History(dir.history()));
    History& history = published.history;
    if (published.current.damage) {
      throw DamagedDatabase(*published.current.damage);
    }
    const Night* night = typed_night(history, *arguments.since);
    if (night == nullptr) {
      night = &history.nights().front();
      spdlog::warn("no night is kept from then, so this starts from the oldest, of {}",
                   night->published_at);
    }
    request.nights = nights_after(history, *night);
    if (night->results_checksum == published.current.checksum) {
      request.before = dir.results();
    } else if (const StoredResults previous = inspect_results(request.before, history);
               previous.is_outdated || previous.checksum != night->results_checksum) {
      start_from(history, *night);
    }
  }
  (arguments.format == "json" ? print_diff_json : print_diff_table)(request);
  return ExitCode::done;
}

Action define_diff(CLI::App& command) {
  auto arguments = std::make_shared<DiffArguments>();
  command
      .add_option("--since", arguments->since,
                  std::string("Start from what was published then: ") + night_forms)
      ->type_name("NIGHT");
  command.add_flag("--pages", arguments->request.with_pages,
                   "Also list every page whose document changed. This builds them all, twice");
  command.add_option("--format", arguments->format, "How to print it")
      ->check(CLI::IsMember({"table", "json"}))
      ->capture_default_str();
  command.add_flag_callback(
      "--json", [=] { arguments->format = "json"; }, "The same as --format json");
  command
      .add_option("--limit", arguments->request.limit,
                  "List at most this many verdicts, and as much advice (table: 40, JSON: all)")
      ->check(CLI::NonNegativeNumber);
  return [=](const Session& session) { return show_diff(*arguments, session.dir); };
}

}  // namespace

Command diff_command() {
  return {"diff", "What changed since the previous results or any kept night, and why",
          "fitgrid diff --since 30d", define_diff};
}

}  // namespace fitgrid
