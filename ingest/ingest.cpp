#include "ingest/ingest.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/format.h>

#include "ingest/detect/detect.hpp"
#include "ingest/hub/hub_source.hpp"
#include "ingest/importers/load_bundled.hpp"
#include "ingest/saved_sources.hpp"
#include "ingest/store/reading.hpp"
#include "schema/catalog/catalog_db.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

// Judgements. A pipe may be fed by a slow program, and the Hub rations its requests.
constexpr double usual_file_seconds = 600;
constexpr double usual_hub_seconds = 7200;

// What a source gave in its time stays, so a large import goes on from there the next night.
void attempt_in_time(Batch& batch, const Source& source, std::optional<double> seconds,
                     const std::function<void()>& step) {
  const bool is_hub = is_hub_source(source.name);
  const double most = seconds.value_or(is_hub ? usual_hub_seconds : usual_file_seconds);
  batch.attempt({source.name}, [&] {
    try {
      const TimeLimit limit(most);
      step();
    } catch (const TimedOut&) {
      const std::string cause = fmt::format("not read within {} s (--source-timeout)", most);
      if (!is_hub) {
        throw FieldError("", cause);
      }
      batch.report.unreachable.push_back(source.name + ": " + cause);
    }
  });
}

// What the Hub lists cannot be mended, and one pipe is not the last, unless each night reads it.
bool can_be_read_again(const Source& source, bool is_nightly) {
  std::error_code absent;
  const std::filesystem::file_status file = std::filesystem::status(source.name, absent);
  return !is_hub_source(source.name) &&
         (is_nightly || (source.name != "-" && (is_regular_file(file) || is_directory(file))));
}

void load_sources(Batch& batch, const std::vector<Source>& sources, const IngestOptions& options,
                  bool is_nightly) {
  std::optional<TurnedDown> turned_down;
  if (options.turned_down) {
    turned_down.emplace(*options.turned_down, *options.published);
  }
  HubSources hub(options.shows_progress);
  std::map<std::string, SourceReading> readings;
  std::vector<std::pair<Job, SourceReading*>> jobs;
  for (const Source& source : sources) {
    SourceReading* reading = nullptr;
    if (can_be_read_again(source, is_nightly)) {
      const std::string path = whole_path(source.name);
      reading = &readings.try_emplace(path, batch, path, turned_down ? &*turned_down : nullptr)
                     .first->second;
    }
    if (is_hub_source(source.name)) {
      jobs.emplace_back(Job{Stage::hub, source, std::bind_front(&HubSources::load, &hub)}, reading);
    } else if (std::error_code absent;
               source.is_refresh && !std::filesystem::exists(source.name, absent)) {
      batch.report.warnings.push_back(
          fmt::format("the saved source {} is gone; what was published of it stays. `fitgrid "
                      "ingest --forget` drops it",
                      source.name));
    } else {
      attempt_in_time(batch, source, options.source_seconds, [&] {
        for (Job& job : plan_path(batch, source)) {
          jobs.emplace_back(std::move(job), reading);
        }
      });
    }
  }
  std::ranges::stable_sort(jobs, {}, [](const auto& job) { return job.first.stage; });
  for (const auto& entry : jobs) {
    const Job& job = entry.first;
    batch.revives_removed = !job.source.is_refresh;
    batch.reading = entry.second;
    attempt_in_time(batch, job.source, options.source_seconds,
                    [&] { job.load(batch, job.source); });
  }
  batch.reading = nullptr;
  for (auto& [path, reading] : readings) {
    reading.finish();
  }
}

// A source that could not be read at all is a mistake, and would fail again every night.
void save_sources(Batch& batch, const std::vector<std::string>& sources,
                  const ReadOptions& options) {
  for (const std::string& source : sources) {
    const bool has_failed = std::ranges::any_of(batch.report.rejected, [&](const Finding& finding) {
      return finding.file == source && finding.line == 0 && finding.record.empty();
    });
    if (has_failed || source == "-") {
      batch.report.warnings.push_back(fmt::format("{} was not saved", source));
    } else {
      save_source(batch, source, options);
    }
  }
}

std::vector<Source> sources_to_refresh(Batch& batch, const std::vector<std::string>& given,
                                       const ReadOptions& tonight) {
  std::vector<Source> sources;
  for (SavedSource& saved : saved_sources(batch.tables.database())) {
    if (std::ranges::find(given, saved.source, saved_name) == given.end()) {
      if (!saved.options.encoding) {
        saved.options.encoding = tonight.encoding;
      }
      sources.push_back(
          {.name = saved.source, .options = std::move(saved.options), .is_refresh = true});
    }
  }
  return sources;
}

// Nothing was ever loaded. A catalog that the user emptied stays empty.
bool is_untouched(CatalogTables& tables) {
  return tables
      .query(
          "SELECT 1 FROM models UNION ALL SELECT 1 FROM hardware UNION ALL SELECT 1 FROM "
          "saved_sources "
          "UNION ALL SELECT 1 FROM removed WHERE kind IN ('models', 'hardware') LIMIT 1")
      .empty();
}

IngestReport run_batch(SQLite::Database& database, const std::vector<std::string>& given,
                       const IngestOptions& options, bool is_nightly) try {
  ensure_base_data(database);
  Batch batch(database);
  batch.strict = options.strict;
  batch.dry_run = options.dry_run;
  batch.revives_removed = !is_nightly;
  const bool is_first_night = is_nightly && given.empty() && is_untouched(batch.tables);
  const bool follows_upgrade = is_nightly && is_bundled_outdated(batch.tables);
  if (options.bundled || is_first_night || follows_upgrade) {
    load_bundled(batch);
  }
  std::vector<Source> sources =
      is_nightly ? sources_to_refresh(batch, given, options.read) : std::vector<Source>();
  for (const std::string& name : given) {
    // What a Hub source lists cannot be edited, so there `remove` must hold from night to night.
    sources.push_back(
        {.name = name, .options = options.read, .is_refresh = is_nightly && is_hub_source(name)});
  }
  load_sources(batch, sources, options, is_nightly);
  if (options.save) {
    save_sources(batch, given, options.read);
  }
  if (is_nightly) {
    batch.report.unrefreshed = std::exchange(batch.report.unreachable, {});
    for (const std::string& problem : batch.report.unrefreshed) {
      batch.report.warnings.push_back(problem + "; going on with the stored catalog");
    }
  }
  return batch.finish();
} catch (const SQLite::Exception& cause) {
  throw_if_stopped();
  throw database_error(cause, database.getFilename(), catalog_format);
}

}  // namespace

IngestReport ingest(SQLite::Database& database, const std::vector<std::string>& sources,
                    const IngestOptions& options) {
  return run_batch(database, sources, options, false);
}

IngestReport nightly_ingest(SQLite::Database& database, const std::vector<std::string>& sources,
                            const IngestOptions& options) {
  return run_batch(database, sources, options, true);
}

void follow_upgrade(SQLite::Database& earlier, SQLite::Database& tonight) {
  ensure_base_data(earlier);
  Batch batch(earlier);
  CatalogTables tonights_tables(tonight);
  if (is_bundled_outdated(batch.tables) && !is_bundled_outdated(tonights_tables)) {
    batch.revives_removed = false;
    load_bundled(batch);
    batch.finish();
  }
}

Catalog bundled_catalog() {
  static const Catalog catalog = [] {
    SQLite::Database database = empty_catalog();
    const IngestReport report = ingest(database, {}, {.bundled = true});
    if (!report.rejected.empty()) {
      throw Error(ExitCode::failed, to_string(report.rejected.front()));
    }
    return read_catalog(database);
  }();
  return catalog;
}

}  // namespace fitgrid
