#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "schema/grid/dimensions.hpp"
#include "schema/sqlite/database.hpp"
#include "schema/sqlite/table_scan.hpp"

namespace fitgrid {

inline constexpr DatabaseFormat results_format{
    .name = "results",
    .application_id = 0x46475253,  // "FGRS"
    .version = 3,
    .remedy = "Move it away, and run `fitgrid compute` to make a new one"};

// Only today's format has a reader. An earlier one is computed again from the catalog that it
// holds.
class OutdatedResults : public Error {
 public:
  explicit OutdatedResults(const std::string& message) : Error(ExitCode::failed, message) {}
};

// Read-only, and taking no locks, since a published file is never written again. The connection
// stays with the file that it opened, even if a newer one is renamed over it.
SQLite::Database open_results(const std::filesystem::path& path);

// The same for a file of any format, whose views and `_run` can be read.
SQLite::Database open_results_for_sql(const std::filesystem::path& path);
bool is_outdated(SQLite::Database& results);

RunInfo read_run_info(SQLite::Database& results);
Dimensions read_dimensions(SQLite::Database& results);

// By model, a digest of its results and of the records that they refer to. It stays the same when
// other models change.
std::vector<std::string> model_digests(SQLite::Database& results, const Dimensions& dimensions);

// Reads whole models from one connection, and so serves one thread.
class BlockReader {
 public:
  explicit BlockReader(SQLite::Database& results);

  // Fills `block`, reusing its memory.
  void read(const Dimensions& dimensions, std::int64_t model_id, ModelBlock& block);
  // Only its needs, tasks, plans and picks, which is a fraction of the work.
  void read_plans(const Dimensions& dimensions, std::int64_t model_id, ModelBlock& block);
  // Adds the rungs and their needs, which `read` leaves out, to a block that it has filled.
  void read_ladder(const GridShape& shape, ModelBlock& block);
  // The block of some variants' files, which has only needs, plans and commands.
  void read_file_list(const Dimensions& dimensions, std::int64_t id, ModelBlock& block);

 private:
  void read_sparse_tables(const GridShape& shape, ModelBlock& block, bool of_ladder);
  void scan_plans(const GridShape& shape, std::int64_t model_id, ModelBlock& block);
  void find_outcome(GridCell& cell) const;
  void scan(std::string_view table, std::int64_t first_id, std::int64_t count,
            const TableScan::Visit& visit);

  SQLite::Database& results_;
  std::vector<Outcome> outcomes_;
  std::map<std::string_view, TableScan> scans_;
};

}  // namespace fitgrid
