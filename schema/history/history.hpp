#pragma once

// The inputs of each published night. A sweep is quick and deterministic, so no results are kept.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "schema/catalog/changes.hpp"
#include "schema/grid/dimensions.hpp"
#include "schema/sqlite/database.hpp"

namespace fitgrid {

inline constexpr DatabaseFormat history_format{
    .name = "history",
    .application_id = 0x46474853,  // "FGHS"
    .version = 2,
    .remedy = "Restore it from a backup, or move it away to start a new history"};

// The columns are explained in migrations/1/nights.sql.
struct Night {
  std::optional<std::int64_t> id;
  std::optional<std::string> command;
  std::string published_at;
  std::string confirmed_at;
  std::string computed_at;
  std::string fitgrid_version;
  Estimator estimator = Estimator::calibrated;
  std::string inputs_sha256;
  std::string results_checksum;
  bool is_accepted = false;
  std::map<std::string, double> gate_limits;
  std::optional<std::string> views_sql;
  std::vector<std::int64_t> catalog_pages;
  std::optional<std::string> made_from;  // see results_made_from

  // As commands take it.
  [[nodiscard]] std::string name() const { return "night-" + std::to_string(id.value()); }

  [[nodiscard]] bool is_of(const RunInfo& run) const {
    return computed_at == run.computed_at && inputs_sha256 == run.inputs_sha256 &&
           estimator == run.estimator;
  }

  FITGRID_FIELDS(id, command, published_at, confirmed_at, computed_at, fitgrid_version, estimator,
                 inputs_sha256, results_checksum, is_accepted, gate_limits, views_sql,
                 catalog_pages, made_from);
};

FITGRID_ENUM(KeptFor, replaced, refused, undone);

// The columns are explained in migrations/2/going_back.sql.
struct KeptCatalog {
  std::optional<std::int64_t> id;
  std::string kept_at;
  KeptFor reason = KeptFor::replaced;
  bool is_turned_down = false;
  std::vector<std::int64_t> catalog_pages;

  [[nodiscard]] std::string name() const { return "catalog-" + std::to_string(id.value()); }

  FITGRID_FIELDS(id, kept_at, reason, is_turned_down, catalog_pages);
};

// Of results that were published when they were computed.
Night night_of(const RunInfo& run, const std::string& checksum);

void save_database(SQLite::Database& database, const std::filesystem::path& file);

// A private copy in memory. The file is replaced whole, together with the results.
class History {
 public:
  // Empty if there is no such file. Throws DamagedDatabase if it is corrupt.
  explicit History(const std::filesystem::path& file = {});

  // The oldest first.
  [[nodiscard]] const std::vector<Night>& nights() const { return nights_; }

  // What was published at this UTC time, or null if that is before the oldest night.
  [[nodiscard]] const Night* published_at(const std::string& time) const;

  // Throws a usage Error if no such night is kept.
  [[nodiscard]] const Night& named(const std::string& name) const;

  // The oldest first.
  [[nodiscard]] const std::vector<KeptCatalog>& kept_catalogs() const { return kept_catalogs_; }

  // Throws a usage Error if no such catalog is kept.
  [[nodiscard]] const KeptCatalog& named_catalog(const std::string& name) const;

  // Of a night or a kept catalog: in memory, and at the current format.
  SQLite::Database catalog_of(const auto& kept) { return catalog_in(kept.catalog_pages); }

  // Returns its name. Night after night of one refusal keeps one catalog.
  std::string keep(SQLite::Database& catalog, KeptFor reason);

  // The catalog that was last refused or undone, unless one was published or restored since.
  [[nodiscard]] const KeptCatalog* turned_down() const;
  void forget_turning_down();

  // Changes that a rollback took back stay undone until they are accepted. The three take changes
  // with Dates::ignored, since a feed gives a bad price again under each new day.
  void mark_undone(const std::vector<RecordChange>& changes);
  void accept(const std::vector<RecordChange>& changes);
  std::vector<RecordChange> undone_among(std::vector<RecordChange> changes);
  bool has_undone();

  // For a night's `catalog_pages`.
  std::vector<std::int64_t> store_pages(SQLite::Database& catalog);

  // Replaces the night that has this id, or adds one that has none.
  void put(const Night& night);

  // Keeps what was published at that time, all since, and in any case the last two nights.
  // Catalogs that were kept before that time go too, and so do the marks of what was undone.
  void forget_before(const std::string& time);

  // Reads every page. Throws DamagedDatabase.
  void check_pages();

  void save(const std::filesystem::path& file);

 private:
  void read_lists();
  SQLite::Database catalog_in(const std::vector<std::int64_t>& pages);
  std::string page(std::int64_t id);

  std::filesystem::path file_;
  SQLite::Database database_;
  std::vector<Night> nights_;
  std::vector<KeptCatalog> kept_catalogs_;
};

}  // namespace fitgrid
