#include <algorithm>
#include <cmath>
#include <random>

#include <fcntl.h>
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

}  // namespace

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
  ModelBlock block;
  PackedBlock packed;
  double seconds = 0;
  double rows = 0;
  for (std::int64_t model = 0; model < shape.models; model += textbook_stride) {
    estimator.estimate_cells(model, block);
    pack_block(shape, block, packed);
    const Stopwatch stopwatch;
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
    seconds += stopwatch.seconds();
    rows += static_cast<double>(packed.cells.size());
  }
  const Stopwatch commit;
  database.exec("COMMIT");
  return rows / (seconds + commit.seconds());
}

double plain_write_seconds(double bytes, const std::filesystem::path& file) {
  constexpr std::size_t piece_bytes = 1 << 20;
  std::string piece(piece_bytes, ' ');
  std::ranges::generate(
      piece, [random = std::minstd_rand()]() mutable { return static_cast<char>(random()); });
  const TemporaryPath removed(file);
  const Stopwatch stopwatch;
  const FileDescriptor out(file, O_WRONLY | O_CREAT | O_EXCL);
  for (auto pieces = std::llround(bytes / piece_bytes); pieces > 0; --pieces) {
    out.write(piece);
  }
  out.sync();
  return stopwatch.seconds();
}

}  // namespace fitgrid::bench
