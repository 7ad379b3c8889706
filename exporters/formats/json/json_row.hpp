#pragma once

// Rows as JSON arrays, written without a document tree: an export has millions of them.

#include <bit>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <unordered_map>

#include "exporters/directory/text_buffer.hpp"
#include "exporters/formats/decimal_text.hpp"
#include "exporters/reader/export_source.hpp"
#include "schema/grid/advice_columns.hpp"

namespace fitgrid {

// Enough for any row but its list of modes: a few slugs, fifty numbers and every code of a set.
inline constexpr std::size_t longest_json_row = 4 * longest_exported_slug + 3072;

// Writes a value and a comma. Text is a slug or a code, which needs no escaping.
template <class T>
char* put_json(char* cursor, const T& value) {
  if constexpr (IsTerm<T>) {
    return value.known ? put_json(cursor, value.value) : put_text(cursor, "null,");
  } else if constexpr (std::is_enum_v<T>) {
    return put_json(cursor, name_of(value));
  } else if constexpr (IsCodeSet<T>) {
    *cursor++ = '[';
    value.for_each_name([&](std::string_view name) { cursor = put_json(cursor, name); });
    return put_text(value.empty() ? cursor : cursor - 1, "],");
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    *cursor++ = '"';
    return put_text(put_text(cursor, value), "\",");
  } else {
    return put_text(put_number<WholeReal::bare>(cursor, value), ",");
  }
}

// Appends the values, each with a comma.
void append_json(TextBuffer& out, const auto&... values) {
  char* cursor = out.room_for(longest_json_row);
  ((cursor = put_json(cursor, values)), ...);
  out.advance_to(cursor);
}

// A visitor that so appends each column of a description.
inline auto json_appender(TextBuffer& out) {
  return [&out](const Column& /*column*/, const auto& term) { append_json(out, term); };
}

// Appends `"name":`.
inline TextBuffer& append_key(TextBuffer& out, std::string_view name) {
  return out << '"' << name << "\":";
}

// The distinct rows of a table, which other rows name by their place in it.
class SharedRows {
 public:
  // `values` is what append_json wrote.
  std::int64_t place_of(std::string_view values) {
    auto found = places_.find(values);
    if (found == places_.end()) {
      found = places_.emplace(values, add(values)).first;
    }
    return found->second;
  }

  // For a caller who knows that the row is new.
  std::int64_t add(std::string_view values) {
    rows_ << '[' << values;
    rows_.close_list("],");
    return count_++;
  }

  void append_to(TextBuffer& out, std::string_view name) const {
    append_key(out << '\n', name) << '[' << rows_.view();
    out.close_list("],");
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::pmr::string, std::int64_t, Hash, std::equal_to<>> places_{&arena_};
  TextBuffer rows_;
  std::int64_t count_ = 0;
};

}  // namespace fitgrid
