#include "exporters/formats/csv/csv_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <sqlite3.h>

#include "exporters/formats/decimal_text.hpp"

namespace fitgrid {
namespace {

std::string_view bytes_of(sqlite3_value* value) {
  return {static_cast<const char*>(sqlite3_value_blob(value)),
          static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

void append_csv_value(TextBuffer& out, sqlite3_value* value, CsvReader reader) {
  constexpr std::string_view hex_digits = "0123456789abcdef";
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      out.advance_to(put_decimal<0, WholeReal::bare>(out.room_for(longest_decimal),
                                                     sqlite3_value_int64(value)));
      break;
    case SQLITE_FLOAT:
      append_csv_real(out, sqlite3_value_double(value));
      break;
    case SQLITE_TEXT:
      append_csv_text(out, bytes_of(value), reader);
      break;
    case SQLITE_BLOB:
      for (const char byte : bytes_of(value)) {
        out << hex_digits[(byte >> 4) & 15] << hex_digits[byte & 15];
      }
      break;
    default:
      break;
  }
}

}  // namespace

void append_csv_real(TextBuffer& out, double value) {
  constexpr std::size_t longest_real = 48;
  if (std::isinf(value)) {
    out << (value < 0 ? "-INF" : "INF");  // as Frictionless spells them
    return;
  }
  const bool is_everyday = value == 0 || (std::abs(value) >= 1e-9 && std::abs(value) < 1e15);
  const auto style = is_everyday ? std::chars_format::fixed : std::chars_format::scientific;
  char* start = out.room_for(longest_real);
  out.advance_to(std::to_chars(start, start + longest_real, value, style).ptr);
  if (is_everyday && value == std::trunc(value)) {
    out << ".0";
  }
}

void append_csv_text(TextBuffer& out, std::string_view text, CsvReader reader) {
  constexpr std::string_view formula_starts = "=+-@\t\r";
  const bool could_run = reader == CsvReader::spreadsheet && !text.empty() &&
                         formula_starts.find(text.front()) != std::string::npos;
  const bool needs_quotes = text.empty() || std::ranges::any_of(text, [](char letter) {
                              return letter == ',' || letter == '"' || letter == '\n' ||
                                     letter == '\r' || letter == ';' || letter == '\t';
                            });
  if (!needs_quotes) {
    (could_run ? out << '\'' : out) << text;
    return;
  }
  out << (could_run ? "\"'" : "\"");
  for (const char letter : text) {
    (letter == '"' ? out << '"' : out) << letter;
  }
  out << '"';
}

void append_csv_row(TextBuffer& out, sqlite3_stmt* statement, CsvReader reader) {
  const int columns = sqlite3_column_count(statement);
  for (int column = 0; column < columns; ++column) {
    append_csv_value(out, sqlite3_column_value(statement, column), reader);
    out << ',';
  }
  out.close_list(csv_line_end);
}

}  // namespace fitgrid
