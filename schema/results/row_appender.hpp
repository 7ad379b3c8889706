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
  // Ids that count up without a gap can be left to SQLite, which then need not search for each.
  enum class Ids : std::uint8_t { consecutive, with_gaps };

  // A row has a value for each of the table's columns, the first being its id; packed_null is NULL.
  RowAppender(SQLite::Database& database, const std::string& table, Ids ids);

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
  SQLite::Statement with_ids_;
  SQLite::Statement without_ids_;
  Ids ids_;
  bool has_rows_ = false;
};

}  // namespace fitgrid
