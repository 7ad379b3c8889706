#pragma once

// Stored figures are scaled integers, so they print exactly and without floating point.

#include <charconv>
#include <cstddef>
#include <cstdint>

namespace fitgrid {

inline constexpr std::size_t longest_decimal = 24;

// CSV readers guess a column's type from its first rows, so there a real keeps its ".0".
enum class WholeReal : std::uint8_t { with_point, bare };

// Writes units / 10^Places without trailing zeros, and returns the end.
template <int Places, WholeReal Style>
char* put_decimal(char* cursor, std::int64_t units) {
  constexpr std::uint64_t scale = [] {
    std::uint64_t power = 1;
    for (int place = 0; place < Places; ++place) {
      power *= 10;
    }
    return power;
  }();
  auto size = static_cast<std::uint64_t>(units);
  if (units < 0) {
    *cursor++ = '-';
    size = 0 - size;
  }
  cursor = std::to_chars(cursor, cursor + longest_decimal - 2, size / scale).ptr;
  if constexpr (Places > 0) {
    std::uint64_t fraction = size % scale;
    if (Style == WholeReal::bare && fraction == 0) {
      return cursor;
    }
    *cursor = '.';
    int kept = Places;
    for (int place = Places; place > 0; --place, fraction /= 10) {
      cursor[place] = static_cast<char>('0' + fraction % 10);
      kept -= static_cast<int>(kept == place && place > 1 && fraction % 10 == 0);
    }
    cursor += kept + 1;
  }
  return cursor;
}

}  // namespace fitgrid
