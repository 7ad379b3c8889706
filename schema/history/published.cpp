#include "schema/history/published.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "schema/catalog/catalog_db.hpp"
#include "schema/grid/price_dates.hpp"
#include "schema/history/catalog_of_results.hpp"
#include "schema/results/results_db.hpp"
#include "schema/results/user_views.hpp"
#include "schema/support/checksum.hpp"
#include "schema/support/files.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

// The time of computing shows in one more way: the views mark a price as stale by it.
std::int64_t stale_price_count(const std::filesystem::path& file) {
  SQLite::Database results = open_results_for_sql(file);
  return naming_errors(file, results_format, [&]() -> std::int64_t {
    if (!SQLite::Statement(results, "SELECT 1 FROM sqlite_schema WHERE name = '_prices'")
             .executeStep()) {
      return 0;
    }
    return results
        .execAndGet(
            "SELECT (SELECT total(is_stale) FROM prices) + (SELECT total(is_stale) FROM "
            "api_prices)")
        .getInt64();
  });
}

}  // namespace

std::string results_checksum(const std::filesystem::path& file, const RunInfo& run) {
  const FileDescriptor source(file, O_RDONLY);
  std::vector<char> pages(std::size_t{1}
                          << 18);  // whole ones, so that the time is never cut in two
  const std::string& time = run.computed_at;
  void* time_place = nullptr;
  Checksum hash;
  hash.add(std::to_string(stale_price_count(file)));
  while (const ssize_t count = ::read(source.get(), pages.data(), pages.size())) {
    throw_if_stopped();
    if (count < 0) {
      throw file_error("read", file, errno);
    }
    if (time_place == nullptr) {
      time_place = ::memmem(pages.data(), count, time.data(), time.size());
      if (time_place != nullptr) {
        std::memset(time_place, 0, time.size());
      }
    }
    hash.add(std::string_view(pages.data(), count));
  }
  return hash.hex();
}

std::string results_made_from(const Dimensions& dimensions) {
  const auto is_old = [&](const auto& as_of) { return is_stale(dimensions, as_of); };
  // A launch price is dated by the device's release.
  const auto stale_prices = std::ranges::count_if(dimensions.prices, is_old, &Price::as_of) +
                            std::ranges::count_if(dimensions.api_prices, is_old, &ApiPrice::as_of) +
                            std::ranges::count_if(dimensions.hardware, is_old, &Hardware::released);
  return Checksum()
      .add(program_checksum())
      .add(name_of(dimensions.run.estimator))
      .add(dimensions.run.inputs_sha256)
      .add(std::to_string(stale_prices))
      .hex();
}

StoredResults inspect_results(const std::filesystem::path& file, const History& history) {
  if (!std::filesystem::exists(file)) {
    return {};
  }
  try {
    SQLite::Database results = open_results_for_sql(file);
    StoredResults found{.run = read_run_info(results), .is_outdated = is_outdated(results)};
    found.checksum = results_checksum(file, *found.run);
    for (const Night& night : history.nights()) {
      if (night.is_of(*found.run) &&
          (!found.night || found.is_altered() || night.results_checksum == found.checksum)) {
        found.night = night;
      }
    }
    if (!found.night || found.is_altered()) {
      naming_errors(file, results_format, [&] { check_integrity(results); });
    }
    return found;
  } catch (const DamagedDatabase& damage) {
    return {.damage = damage.what()};
  }
}

Night adopted_night(const DataDir& dir, const std::filesystem::path& file,
                    const StoredResults& found, History& history) {
  Night night = found.night ? *found.night : night_of(found.run.value(), found.checksum);
  if (!found.night) {
    SQLite::Database catalog = catalog_of_results(dir, file);
    night.catalog_pages = history.store_pages(catalog);
    SQLite::Database results = open_results_for_sql(file);
    night.views_sql = naming_errors(file, results_format, [&] { return user_sql_of(results); });
  }
  night.id.reset();
  night.command.reset();
  night.is_accepted = true;
  return night;
}

Published::Published(const DataDir& dir, History kept)
    : history(std::move(kept)), current(inspect_results(dir.results(), history)) {
  if (history.nights().empty()) {
    if (const StoredResults previous = inspect_results(dir.previous_results(), history);
        previous.run) {
      history.put(adopted_night(dir, dir.previous_results(), previous, history));
      has_adopted = true;
    }
  }
  if (current.run && (!current.night || current.night->id != history.nights().back().id)) {
    history.put(adopted_night(dir, dir.results(), current, history));
    current.night = history.nights().back();
    has_adopted = true;
  }
}

void require_previous_results(const DataDir& dir) {
  if (!std::filesystem::exists(dir.previous_results())) {
    throw Error(ExitCode::failed, "there are no previous results in " + dir.root.string() +
                                      ". They are kept from the second run on");
  }
}

bool has_results(const DataDir& dir) {
  return std::filesystem::exists(dir.results()) || std::filesystem::exists(dir.previous_results());
}

void require_catalog_not_lost(const DataDir& dir) {
  if (!has_results(dir)) {
    return;
  }
  const auto lost = [&](std::string_view state) {
    return DamagedDatabase(fmt::format(
        "{} is {}, though results were published from it. {}. To start anew, choose another --dir",
        dir.catalog().string(), state, catalog_format.remedy));
  };
  if (!std::filesystem::exists(dir.catalog())) {
    throw lost("missing");
  }
  naming_errors(dir.catalog(), catalog_format, [&] {
    SQLite::Database catalog = open_database(dir.catalog(), SQLite::OPEN_READWRITE);
    if (checked_format_version(catalog, catalog_format) == 0) {
      throw lost("empty");
    }
    // `remove` leaves a trace, and so does a run that published an empty grid.
    if (!SQLite::Statement(catalog,
                           "SELECT 1 FROM models UNION ALL SELECT 1 FROM hardware UNION ALL "
                           "SELECT 1 FROM removed UNION ALL SELECT 1 FROM runs "
                           "WHERE model_count + hardware_count = 0 AND status = 'published'")
             .executeStep()) {
      throw lost("without models or hardware");
    }
  });
}

}  // namespace fitgrid
