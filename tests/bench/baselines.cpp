#include <ctime>

#include <fmt/format.h>

#include "schema/results/block_encoding.hpp"
#include "schema/sqlite/database.hpp"
#include "schema/support/clock.hpp"
#include "schema/support/files.hpp"
#include "tests/bench/bench.hpp"

namespace fitgrid::bench {
namespace {

// The textbook writer gets every tenth model. Its index stays small, which flatters it.
constexpr std::int64_t textbook_stride = 10;

// As quick as the product's own settings, and never synced to the disk.
SQLite::Database scratch_database(const std::filesystem::path& file) {
  SQLite::Database database = open_database(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  database.exec(
      "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  return database;
}

// Calls `write` on blocks, and counts only its time and the commit's.
double writing_rate(const GridEstimator& estimator, std::int64_t stride, SQLite::Database& database,
                    const std::function<void(const ModelBlock&, PackedBlock&)>& write) {
  const GridShape& shape = estimator.dimensions().shape();
  ModelBlock block;
  PackedBlock packed;
  double seconds = 0;
  double rows = 0;
  for (std::int64_t model = 0; model < shape.models; model += stride) {
    with_advice ? estimator.estimate_block(model, block) : estimator.estimate_cells(model, block);
  }
  return static_cast<double>(results) * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start);
}

double textbook_writer_rate(const GridEstimator& estimator, const std::filesystem::path& file) {
  const TemporaryPath removed(file);
  SQLite::Database database = scratch_database(file);
  std::string columns;
  std::string marks;
  for (std::size_t column = 0; column < Packed<GridCell>{}.size(); ++column) {
    columns += fmt::format("value_{} REAL, ", column);
    marks += ", ?";
  }
  database.exec("CREATE TABLE results (model TEXT, hardware TEXT, quant TEXT, workload TEXT, " +
                columns + "PRIMARY KEY (model, hardware, quant, workload))");
  SQLite::Statement insert(database, "INSERT INTO results VALUES (?, ?, ?, ?" + marks + ")");
  const Dimensions& dimensions = estimator.dimensions();
  const GridShape& shape = dimensions.shape();
  return writing_rate(estimator, textbook_stride, database, [&](auto& block, PackedBlock& packed) {
    for (std::int64_t index = 0; index < std::ssize(packed.cells); ++index) {
      insert.bind(1, dimensions.models[block.model_id].slug);
      insert.bind(2, dimensions.hardware[index / shape.quants / shape.workloads].slug);
      insert.bind(3, dimensions.quants[index % shape.quants].slug);
      insert.bind(4, dimensions.workloads[index / shape.quants % shape.workloads].slug);
      int parameter = 4;
      for (const std::int64_t value : packed.cells[index]) {
        if (value == null_number) {
          insert.bind(++parameter);
        } else {
          insert.bind(++parameter, static_cast<double>(value) / 1000);
        }
      }
      insert.exec();
      insert.reset();
    }
  });
}

}  // namespace fitgrid::bench
