#include "cli/app/options.hpp"

#include <set>

#include <spdlog/spdlog.h>

#include "cli/accuracy/known_runs.hpp"
#include "compute/speed/fitting/calibrate.hpp"
#include "ingest/importers/load_bundled.hpp"
#include "schema/catalog/catalog_db.hpp"
#include "schema/catalog/variants.hpp"
#include "schema/history/published.hpp"
#include "schema/records/rigs.hpp"
#include "schema/support/clock.hpp"

namespace fitgrid {

CLI::Validator as_seconds() {
  const CLI::Validator is_not_negative(
      [](const std::string& time) { return time.starts_with('-') ? "is negative" : ""; }, "");
  const std::map<std::string, double> units = {
      {"s", 1}, {"m", 60}, {"h", 3600}, {"d", seconds_per_day}, {"w", 7 * seconds_per_day}};
  return (is_not_negative & CLI::AsNumberWithUnit(units)).description("");
}

void add_sql_options(CLI::App& command, SqlLimits& limits) {
  add_duration_option(command, "--sql-timeout", limits.most_seconds,
                      "The most processor time that your SQL may take. Default: 10m");
  command
      .add_option("--sql-max-mib", limits.most_mib,
                  "The most disk space that your SQL may take, temporary files included")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
}

SQLite::Database catalog_for_writing(const DataDir& dir, const WriteLock& lock) {
  if (std::filesystem::exists(dir.move() / dir.catalog().filename())) {
    throw Error(ExitCode::failed, "an interrupted rollback has yet to replace " +
                                      dir.catalog().string() + ". `fitgrid status` says why");
  }
  require_catalog_not_lost(dir);
  return open_catalog(dir, lock);
}

bool awaits_refit(SQLite::Database& catalog) {
  return CatalogTables(catalog).state("calibration") == "to_refit";
}

Catalog current_records(SQLite::Database& catalog) {
  ensure_base_data(catalog);
  if (awaits_refit(catalog)) {
    spdlog::warn(
        "your calibration is of an earlier speed model, so it is fitted again first. `fitgrid run` "
        "and `fitgrid calibrate` store the new one");
    store_calibration(catalog, calibrate(KnownRuns(read_catalog(catalog)).usable()));
  }
  return read_catalog(catalog);
}

Catalog catalog_for_reading(const DataDir& dir) {
  bool has_variants = false;
  SQLite::Database copy = copy_without_variants(dir, has_variants);
  Catalog catalog = current_records(copy);
  if (has_variants) {
    catalog.find_variant = variant_finder(dir.catalog(), catalog.quants);
  }
  return catalog;
}

Catalog catalog_with_records(const DataDir& dir) {
  Catalog catalog = catalog_for_reading(dir);
  if (catalog.models.empty() && catalog.hardware.empty()) {
    throw Error(ExitCode::failed,
                "there are no models or hardware in " + dir.catalog().string() +
                    ". Run `fitgrid ingest --bundled` first, or name another directory with --dir");
  }
  return catalog;
}

Hardware typed_hardware(std::string_view typed, const std::vector<Hardware>& known) {
  return named_hardware(typed, Names(known), Wording::partial, ExitCode::usage);
}

void warn_of_rig(const std::vector<Hardware>& cards) {
  static std::set<std::string> said;
  for (const std::string& warning : rig_warnings(cards)) {
    if (said.insert(warning).second) {
      spdlog::warn("{}", warning);
    }
  }
}

}  // namespace fitgrid
