#include "cli/nightly/job.hpp"

#include <spdlog/spdlog.h>

#include "cli/app/config_file.hpp"
#include "cli/app/options.hpp"
#include "cli/nightly/look_back.hpp"
#include "exporters/directory/output_directory.hpp"
#include "schema/catalog/catalog_db.hpp"
#include "schema/results/results_writer.hpp"
#include "schema/results/stored_variants.hpp"
#include "schema/support/progress.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

constexpr std::int64_t most_bytes_per_result = 110;        // with its share of the ladder
constexpr std::int64_t most_bytes_per_variant_plan = 200;  // with its export
constexpr std::int64_t catalog_copy_bytes = 1'000'000;

void check_free_space(const DataDir& dir, const GridShape& shape, std::int64_t file_lists,
                      bool with_export) {
  const std::int64_t needed = catalog_copy_bytes + shape.cells() * most_bytes_per_result +
                              file_lists * shape.picks_per_model() * most_bytes_per_variant_plan +
                              (with_export ? estimated_json_export_bytes(shape) : 0);
  const std::uintmax_t free = std::filesystem::space(dir.root).available;
  if (free < static_cast<std::uintmax_t>(needed)) {
    throw Error(ExitCode::failed,
                fmt::format("not enough free space in {}: this run needs about {} MB, and {} MB "
                            "are free. Free some disk space, or choose another --dir",
                            dir.root.string(), needed / 1'000'000, free / 1'000'000));
  }
}

// A mistake in the user's SQL should show before the sweep, and not after it.
void rehearse_views(const DataDir& dir, const Dimensions& dimensions, const UserViews& views,
                    const SqlLimits& limits) {
  const TemporaryPath rehearsal(dir.scratch() / "rehearsal.db");
  naming_errors(rehearsal.path(), results_format, [&] {
    ResultsWriter(rehearsal.path(), dimensions).finish();
    apply_user_views(rehearsal.path(), views, limits);
  });
}

SweepReport sweep_with_progress(const GridEstimator& estimator, ResultsWriter* writer, int threads,
                                bool quiet) {
  ProgressLine progress("sweep", "results", estimator.dimensions().shape().cells(), !quiet);
  SweepReport report;
  with_threads(threads, [&] {
    report = sweep(estimator, writer, [&](auto done) { progress.update(done); });
  });
  return report;
}

std::unique_ptr<GridEstimator> prepared_estimator(const Catalog& catalog,
                                                  const JobSettings& settings) {
  std::unique_ptr<GridEstimator> estimator;
  with_threads(settings.threads, [&] { estimator = grid_estimator(catalog, settings.estimator); });
  check_sweepable(estimator->dimensions());
  return estimator;
}

bool is_published(const StoredResults& current, const std::optional<std::string>& made_from) {
  return made_from && current.night && current.night->made_from == made_from &&
         !current.is_altered();
}

// Adds the user's views to a fresh file, and returns its checksum.
std::string finish_results(const std::filesystem::path& file, const JobReport& report,
                           const std::optional<UserViews>& views, const SqlLimits& limits) {
  naming_errors(file, results_format, [&] {
    if (views) {
      apply_user_views(file, *views, limits);
    }
    SQLite::Database stored = open_results(file);
    check_results_are_whole(stored, report.sweep.value());
  });
  return results_checksum(file, report.run);
}

// The night that these results make. If they are the published ones, that night goes on.
Night keep_night(RecordedRun& run, SQLite::Database& catalog, const JobReport& report,
                 const std::string& checksum, const JobSettings& settings) {
  Night night =
      report.is_unchanged ? *run.published().current.night : night_of(report.run, checksum);
  if (!report.is_unchanged) {
    night.command = run.record().command;
    night.is_accepted =
        settings.force || (!has_results(run.dir()) && !run.published().history.nights().empty());
    night.gate_limits = named_limits(settings.limits);
  }
  night.confirmed_at = settings.upgraded ? settings.upgraded->confirmed_at : report.run.computed_at;
  night.catalog_pages = naming_errors(run.dir().catalog(), catalog_format,
                                      [&] { return run.published().history.store_pages(catalog); });
  return night;
}

// Returns the file that will be the published results.
std::filesystem::path gather_results(RecordedRun& run, const std::string& checksum,
                                     bool is_unchanged, bool is_upgrade) {
  const DataDir& dir = run.dir();
  std::filesystem::path fresh = run.scratch().next(dir.results());
  const std::optional<Night>& last = run.published().current.night;
  if (is_unchanged) {
    std::filesystem::remove(fresh);
    if (!std::filesystem::exists(dir.previous_results())) {  // `diff` works from the second run on
      run.scratch().copy_as(dir.results(), dir.previous_results());
    }
    return dir.results();
  }
  // Mending the published night's file, or upgrading it, makes no night to go back to.
  const bool is_same_night = (last && last->results_checksum == checksum) ||
                             (is_upgrade && std::filesystem::exists(dir.previous_results()));
  if (!is_same_night) {
    run.replace_results(fresh);
  }
  return fresh;
}

}  // namespace

void add_job_options(CLI::App& command, JobSettings& settings) {
  add_estimator_option(command, settings.estimator);
  command
      .add_option("--threads", settings.threads, "How many threads (default: one for each core)")
      ->check(CLI::Range(1, 1024));
  command
      .add_option("--views", settings.views, "An SQL file of your own views, added to results.db")
      ->type_name("FILE");
  command.add_flag("--force", settings.force,
                   "Publish whatever the gate objects to, or a rollback undid");
  command
      .add_option("--max-shrink", settings.limits.max_shrink_pct,
                  "Refuse if more than this percentage of models, devices, quants, workloads, "
                  "modes or prices is gone")
      ->check(CLI::Range(0.0, 100.0))
      ->capture_default_str();
  command
      .add_option(
          "--max-flipped", settings.limits.max_flipped_pct,
          "Refuse if more than this percentage of fits, verdicts or picks changed. 100 also "
          "lifts the next two limits, unless they are given")
      ->check(CLI::Range(0.0, 100.0))
      ->capture_default_str();
  command
      .add_option("--max-jump", settings.limits.max_jump_pct,
                  "Refuse if a record's memory, speed or quality moved by more than this "
                  "percentage. Default: 40")
      ->check(CLI::NonNegativeNumber.description(""));
  command
      .add_option("--max-price-jump", settings.limits.max_price_jump_pct,
                  "Refuse if a price moved by more than this percentage. Default: 400")
      ->check(CLI::NonNegativeNumber.description(""));
  command.add_option("--keep-days", settings.keep_days, "How long each night's inputs are kept")
      ->check(CLI::NonNegativeNumber.description(""))
      ->default_str(std::to_string(*settings.keep_days));
  add_sql_options(command, settings.sql_limits);
}

std::optional<UserViews> read_views(const JobSettings& settings, const Session& session) {
  if (!settings.views) {
    return std::nullopt;
  }
  return UserViews{*settings.views, read_settings_file(*settings.views, session.settings_limits)};
}

JobSettings settings_of(const Night& night, const DataDir& dir) {
  return {.estimator = night.estimator,
          .force = true,
          .keep_days = std::nullopt,
          .with_export = std::filesystem::exists(dir.json_export())};
}

std::optional<UserViews> views_of(const Night& night) {
  if (!night.views_sql) {
    return std::nullopt;
  }
  return UserViews{"the views of the results of " + night.computed_at, *night.views_sql};
}

JobReport compute_and_publish(RecordedRun& run, SQLite::Database& catalog,
                              const JobSettings& settings, const std::optional<UserViews>& views,
                              bool quiet) {
  const DataDir& dir = run.dir();
  std::filesystem::path results = run.scratch().next(dir.results());
  std::unique_ptr<GridEstimator> estimator;
  std::optional<std::string> made_from;
  JobReport report;

  run.phase("prepare", [&] {
    const Catalog records = naming_errors(dir.catalog(), catalog_format, [&] {
      Catalog read = current_records(catalog);
      add_file_lists(read, catalog);
      return read;
    });
    estimator = prepared_estimator(records, settings);
    report.run = estimator->dimensions().run;
    run.note_results(report.run);
    History& history = run.published().history;
    if (settings.force) {
      accept_undone(history, catalog);
    } else {
      check_not_empty(report.run.shape);
    }
    if (!settings.force && has_results(dir)) {
      with_threads(settings.threads, [&] {
        check_against_history(history, {catalog, records}, settings.estimator, settings.limits);
      });
    }
    if (settings.with_export) {
      check_export_target(dir.json_export());
    }
    check_free_space(dir, report.run.shape, std::ssize(records.file_lists), settings.with_export);
    if (views) {
      rehearse_views(dir, estimator->dimensions(), *views, settings.sql_limits);
    } else {  // a user's SQL may fill a table from the clock
      made_from = results_made_from(estimator->dimensions());
    }
  });
  run.phase("sweep", [&] {
    if (settings.force || !is_published(run.published().current, made_from)) {
      naming_errors(results, results_format, [&] {
        ResultsWriter writer(results, estimator->dimensions());
        report.sweep = sweep_with_progress(*estimator, &writer, settings.threads, quiet);
        writer.finish(&catalog);
      });
    }
    estimator.reset();
  });
  run.phase("check", [&] {
    auto& [history, current, has_adopted] = run.published();
    const std::string checksum = report.sweep
                                     ? finish_results(results, report, views, settings.sql_limits)
                                     : current.checksum;
    report.is_unchanged = checksum == current.checksum && !current.is_altered();
    Night night = keep_night(run, catalog, report, checksum, settings);
    night.views_sql = views ? std::optional(views->sql) : std::nullopt;
    night.made_from = made_from;
    history.put(night);
    if (&catalog == &run.catalog()) {  // and not an earlier night's
      history.forget_turning_down();
    }
    if (settings.keep_days) {
      history.forget_before(utc_before(1.0 * *settings.keep_days * seconds_per_day));
    }
    results = gather_results(run, checksum, report.is_unchanged, settings.upgraded.has_value());
  });
  if (settings.with_export) {
    run.phase("export", [&] {
      StagedExport staged =
          stage_export(results, {.out = dir.json_export(), .threads = settings.threads});
      report.exported = staged.report();
      if (!staged.directory().changes_nothing()) {
        run.scratch().take_export(std::move(staged));
      }
    });
  }
  run.publish();
  return report;
}

JobReport compute_dry(const DataDir& dir, const JobSettings& settings, bool quiet) {
  const auto estimator = prepared_estimator(catalog_for_reading(dir), settings);
  return {.run = estimator->dimensions().run,
          .sweep = sweep_with_progress(*estimator, nullptr, settings.threads, quiet)};
}

}  // namespace fitgrid
