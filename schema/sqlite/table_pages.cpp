#include "schema/sqlite/table_pages.hpp"

#include <array>
#include <bit>
#include <cstring>

#include <endian.h>
#include <fcntl.h>

namespace fitgrid {
namespace {

// All from the file format.
constexpr int longest_varint = 9;
constexpr int page_count_offset = 28;
constexpr std::int64_t lock_byte_offset = 1 << 30;  // SQLite leaves the page there unused

// A record of this many columns has a header of under 128 bytes, and never overflows a page.
constexpr std::size_t most_columns = 48;

template <int Bytes>
void put_big_endian(char* at, std::uint64_t value) {
  const std::uint64_t swapped = htobe64(value << (64 - 8 * Bytes));
  std::memcpy(at, &swapped, Bytes);
}

// Cells fill a page from its end, so these write backwards from `end`, and return the start.

// Seven bits to a byte, the highest first. A ninth byte holds eight.
char* prepend_varint(char* end, std::uint64_t value) {
  const bool is_longest = value >> 56 != 0;
  const char* longest_start = end - longest_varint;
  *--end = static_cast<char>(is_longest ? value : value & 127);
  for (value >>= is_longest ? 8 : 7; value != 0 || (is_longest && end != longest_start);
       value >>= 7) {
    *--end = static_cast<char>(value | 128);
  }
  return end;
}

// In as few bytes as it takes. It scribbles on the rest of the eight bytes before `end`.
char* prepend_value(char* end, std::int64_t value, char& serial_type) {
  // By how many whole bytes lie below the sign, and then for 0, for 1 and for null.
  static constexpr std::array<char, 11> types = {1, 2, 3, 4, 5, 5, 6, 6, 8, 9, 0};
  static constexpr std::array<char, 11> widths = {1, 2, 3, 4, 6, 6, 8, 8, 0, 0, 0};
  const auto bits = static_cast<std::uint64_t>(value);
  std::uint64_t form = std::bit_width((bits ^ value >> 63) | 1) / 8;
  form = bits <= 1 ? 8 + bits : form;
  form = value == null_number ? 10 : form;
  put_big_endian<8>(end - 8, bits);
  serial_type = types[form];
  return end - widths[form];
}

// Puts a cell before the others' content, and lists it after their pointers.
void add_cell(char* page, int header_bytes, int count, int content_start) {
  put_big_endian<2>(page + header_bytes + std::ptrdiff_t{2} * (count - 1), content_start);
  put_big_endian<2>(page + 3, count);
  put_big_endian<2>(page + 5, content_start);
}

}  // namespace

void Leaves::add_page() {
  pages_.resize(last_rowids_.size() * page_bytes_);
  pages_.append(1, leaf_type).append(page_bytes_ - 1, '\0');
  last_rowids_.emplace_back();
  cell_count_ = 0;
  content_start_ = page_bytes_;
}

void Leaves::add_row(std::int64_t rowid, std::span<const std::int64_t> values) {
  if (values.size() > most_columns) {
    throw Error(ExitCode::failed, "a table has too many columns. Please report this fault");
  }
  // SQLite reads the columns past a record's end as NULL.
  while (values.size() > 1 && values.back() == null_number) {
    values = values.first(values.size() - 1);
  }
  const int header_bytes = 1 + static_cast<int>(values.size());
  const int most_bytes = 2 + longest_varint + 9 * header_bytes;
  if (last_rowids_.empty() ||
      most_bytes > content_start_ - leaf_header_bytes - 2 * (cell_count_ + 1)) {
    add_page();
  }
  char* const page = pages_.data() + pages_.size() - page_bytes_;
  char* const end = page + content_start_;
  char* start = end;
  std::array<char, most_columns> serial_types;
  for (std::size_t column = values.size(); column-- > 0;) {
    start = prepend_value(start, values[column], serial_types[column]);
  }
  for (std::size_t column = values.size(); column-- > 0;) {
    *--start = serial_types[column];
  }
  *--start = static_cast<char>(header_bytes);
  start = prepend_varint(prepend_varint(start, rowid), end - start);
  content_start_ = static_cast<int>(start - page);
  add_cell(page, leaf_header_bytes, ++cell_count_, content_start_);
  last_rowids_.back() = rowid;
}

PageAppender::PageAppender(const std::filesystem::path& path, int page_bytes)
    : file_(path, O_WRONLY),
      page_bytes_(page_bytes),
      page_count_(static_cast<std::uint32_t>(std::filesystem::file_size(path) / page_bytes)) {}

void PageAppender::write_page(std::uint32_t number, std::string_view page) const {
  file_.write_at(std::int64_t{number - 1} * page_bytes_, page);
}

std::uint32_t PageAppender::append_page(std::string_view page) {
  page_count_ += page_count_ == lock_byte_offset / page_bytes_ ? 2 : 1;
  write_page(page_count_, page);
  return page_count_;
}

void PageAppender::append(std::uint32_t root, const Leaves& leaves) {
  Tree& tree = trees_[root];
  for (std::size_t index = 0; index < leaves.last_rowids_.size(); ++index) {
    const auto page = std::string_view(leaves.pages_).substr(index * page_bytes_, page_bytes_);
    if (tree.leaves.empty()) {
      tree.first_leaf = page;
    }
    tree.leaves.push_back(
        {tree.leaves.empty() ? 0 : append_page(page), leaves.last_rowids_[index]});
  }
}

// The last child is named in the header, and each other in a cell, with its last rowid.
std::string PageAppender::interior_page(std::span<const Child> children) const {
  std::string page(page_bytes_, '\0');
  page[0] = interior_type;
  put_big_endian<4>(&page[leaf_header_bytes], children.back().page);
  char* start = page.data() + page_bytes_;
  int count = 0;
  for (const Child& child : children.first(children.size() - 1)) {
    start = prepend_varint(start, child.last_rowid) - 4;
    put_big_endian<4>(start, child.page);
    add_cell(page.data(), interior_header_bytes, ++count, static_cast<int>(start - page.data()));
  }
  return page;
}

void PageAppender::finish() {
  const std::size_t most_children = (page_bytes_ - interior_header_bytes) / (6 + longest_varint);
  for (auto& [root, tree] : trees_) {
    std::vector<Child> level = std::move(tree.leaves);
    if (level.size() <= 1) {
      write_page(root, tree.first_leaf);  // nothing, for a table that stays empty
      continue;
    }
    level.front().page = append_page(tree.first_leaf);
    while (level.size() > most_children) {
      // Shared out evenly, since a page may not have only one child.
      const std::size_t pages = (level.size() + most_children - 1) / most_children;
      std::vector<Child> above;
      for (std::size_t page = 0; page < pages; ++page) {
        const std::span children(level.data() + page * level.size() / pages,
                                 level.data() + (page + 1) * level.size() / pages);
        above.push_back({append_page(interior_page(children)), children.back().last_rowid});
      }
      level = std::move(above);
    }
    write_page(root, interior_page(level));
  }
  std::array<char, 4> count{};
  put_big_endian<4>(count.data(), page_count_);
  file_.write_at(page_count_offset, {count.data(), count.size()});
}

}  // namespace fitgrid
