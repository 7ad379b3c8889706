#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>

namespace fitgrid {

// Appends rows of whole numbers to a table, a batch to a statement. SQLite reads them from a
// virtual table, which is faster than binding each value.
class RowAppender {
 public:
  // A row has a value for each of the table's columns; packed_null is NULL.
  RowAppender(SQLite::Database& database, const std::string& table);

  template <std::size_t Width>
  void append(const std::vector<std::array<std::int64_t, Width>>& rows) {
    append_bytes(std::as_bytes(std::span(rows)));
  }

  struct Batch {
    std::vector<std::string> columns;
    std::span<const std::byte> rows;
  };

 private:
  void append_bytes(std::span<const std::byte> rows);

  std::unique_ptr<Batch> batch_;
  SQLite::Statement insert_;
};

}  // namespace fitgrid
