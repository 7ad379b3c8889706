#include "schema/sqlite/table_scan.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <endian.h>
#include <sqlite3.h>

namespace fitgrid {
namespace {

constexpr int deepest_tree = 20;  // as in SQLite
// Past a page's end, so that no record can be read out of bounds, whatever its header says.
constexpr std::size_t page_slack_bytes = 4096;

std::int64_t big_endian_at(const unsigned char* at) {
  std::uint64_t value = 0;
  std::memcpy(&value, at, sizeof value);
  return static_cast<std::int64_t>(be64toh(value));
}

template <int Bytes>
std::uint32_t unsigned_at(const unsigned char* at) {
  return static_cast<std::uint32_t>(static_cast<std::uint64_t>(big_endian_at(at)) >>
                                    (64 - 8 * Bytes));
}

std::int64_t take_varint(const unsigned char*& at) {
  std::uint64_t value = 0;
  for (int place = 0; place < 8; ++place) {
    value = value << 7 | (*at & 127);
    if (*at++ < 128) {
      return static_cast<std::int64_t>(value);
    }
  }
  return static_cast<std::int64_t>(value << 8 | *at++);
}

void require_sound_page(bool is_sound) {
  if (!is_sound) [[unlikely]] {
    throw SQLite::Exception("database disk image is malformed", SQLITE_CORRUPT);
  }
}

}  // namespace

TableScan::TableScan(SQLite::Database& database, const std::string& table,
                     std::span<const std::string> columns)
    : database_(database),
      page_bytes_(database.execAndGet("PRAGMA page_size").getInt()),
      values_(columns.size() + 1, null_number),
      id_place_(std::ranges::find(columns, "id") - columns.begin()) {
  SQLite::Statement stored(database,
                           "SELECT rootpage, c.name FROM sqlite_schema t, "
                           "pragma_table_info(t.name) c WHERE t.name = ? ORDER BY cid");
  stored.bind(1, table);
  while (stored.executeStep()) {
    root_ = stored.getColumn(0).getUInt();
    places_.push_back(std::ranges::find(columns, stored.getColumn(1).getString()) -
                      columns.begin());
  }
  if (places_.size() - std::ranges::count(places_, columns.size()) != columns.size()) {
    throw SQLite::Exception(table + " is missing, or lacks a column", SQLITE_CORRUPT);
  }
}

void TableScan::for_each(std::int64_t first, std::int64_t end, const Visit& visit) {
  visit_page(root_, 0, first, end, visit);
}

// Each byte of the header is a column's serial type, and the values follow.
void TableScan::read_record(const unsigned char* header, std::int64_t rowid) {
  static constexpr std::array<int, 10> widths = {0, 1, 2, 3, 4, 6, 8, -1, 0, 0};
  static constexpr std::array<std::int64_t, 10> constants = {null_number, 0, 0, 0, 0,
                                                             0,           0, 0, 0, 1};
  require_sound_page(*header > 1 && *header <= 1 + places_.size());
  const unsigned char* value = header + *header;
  const std::size_t stored_columns = *header - 1;
  for (const std::size_t place : std::span(places_).subspan(stored_columns)) {
    values_[place] = null_number;
  }
  for (const std::size_t place : std::span(places_).first(stored_columns)) {
    const unsigned char type = *++header;
    require_sound_page(type < widths.size() && widths[type] >= 0);
    const int width = widths[type];
    const std::int64_t stored = big_endian_at(value) >> (-8 * width & 63);
    values_[place] = (stored & -static_cast<std::int64_t>(width > 0)) | constants[type];
    value += width;
  }
  values_[id_place_] = rowid;
}

void TableScan::visit_page(std::uint32_t number, int depth, std::int64_t first, std::int64_t end,
                           const Visit& visit) {
  // Through the connection's own file, which may since have been renamed over.
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database_.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  std::vector<unsigned char> page(page_bytes_ + page_slack_bytes);
  require_sound_page(number > 1 && depth < deepest_tree);
  const int status =
      file->pMethods->xRead(file, page.data(), page_bytes_, std::int64_t{number - 1} * page_bytes_);
  require_sound_page(status != SQLITE_IOERR_SHORT_READ);
  if (status != SQLITE_OK) {
    throw SQLite::Exception(sqlite3_errstr(status), SQLITE_IOERR);
  }
  const bool is_leaf = page[0] == leaf_type;
  const int count = static_cast<int>(unsigned_at<2>(&page[3]));
  require_sound_page((is_leaf || page[0] == interior_type) && 2 * count < page_bytes_);
  const unsigned char* pointer = &page[is_leaf ? leaf_header_bytes : interior_header_bytes];
  for (int cell = 0; cell < count; ++cell, pointer += 2) {
    require_sound_page(static_cast<int>(unsigned_at<2>(pointer)) < page_bytes_);
    const unsigned char* at = &page[unsigned_at<2>(pointer)];
    // A leaf's cell starts with its record's size, and another with the child that ends at the key.
    const std::int64_t lead = is_leaf ? take_varint(at) : unsigned_at<4>(std::exchange(at, at + 4));
    const std::int64_t key = take_varint(at);
    if (key >= first && !is_leaf) {
      visit_page(static_cast<std::uint32_t>(lead), depth + 1, first, end, visit);
    } else if (key >= first && key < end) {
      read_record(at, key);
      visit(values_.data());
    }
    if (key >= end - 1) {
      return;
    }
  }
  if (!is_leaf) {
    visit_page(unsigned_at<4>(&page[leaf_header_bytes]), depth + 1, first, end, visit);
  }
}

}  // namespace fitgrid
