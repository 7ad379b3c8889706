#pragma once

// Values as RFC 4180 fields.

#include <cstdint>
#include <string_view>

#include "exporters/directory/text_buffer.hpp"

struct sqlite3_stmt;

namespace fitgrid {

inline constexpr std::string_view csv_line_end = "\r\n";

// For a spreadsheet, text that it would run as a formula gets an apostrophe first.
enum class CsvReader : std::uint8_t { spreadsheet, program };

// The shortest digits that read back as the same number.
void append_csv_real(TextBuffer& out, double value);

// Quoted where needed.
void append_csv_text(TextBuffer& out, std::string_view text,
                     CsvReader reader = CsvReader::spreadsheet);

// A statement's current row, as a whole line. NULL is an empty field, empty text is "", and a blob
// is hexadecimal.
void append_csv_row(TextBuffer& out, sqlite3_stmt* statement,
                    CsvReader reader = CsvReader::spreadsheet);

}  // namespace fitgrid
