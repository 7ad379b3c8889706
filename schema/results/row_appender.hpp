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
  // A row has `width` values, the first being its id; packed_null is NULL.
  RowAppender(SQLite::Database& database, const std::string& table, int width);

  template <std::size_t Width>
  void append(const std::vector<std::array<std::int64_t, Width>>& rows) {
    append_bytes(std::as_bytes(std::span(rows)));
  }

  struct Batch {
    int width = 0;
    std::span<const std::byte> rows;
  };

 private:
  void append_bytes(std::span<const std::byte> rows);

  std::unique_ptr<Batch> batch_;
  SQLite::Statement insert_;
};

}  // namespace fitgrid
