#pragma once

// Small helpers on UTF-8 text. None depends on the locale.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace fitgrid {

constexpr bool is_ascii_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

constexpr bool is_ascii_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_ascii(std::string_view text);

// Of the ASCII letters only.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text);

// The trimmed, non-empty pieces between any of the separators.
std::vector<std::string> split_at(std::string_view text, std::string_view separators);

// With `with` in place of each `part`, which is not empty.
std::string with_replaced(std::string text, std::string_view part, std::string_view with);

// Letters and digits alone, in lower case.
std::string squashed(std::string_view text);

// With ASCII in place of the wide digits, special spaces and dashes that word processors type, and
// without trademark signs. Other scripts stay.
std::string plain_ascii(std::string_view text);

// As `plain_ascii`, and in the lower case of every script.
std::string case_folded(std::string_view text);

// With each accent joined to its letter, as macOS does not store it. Stray bytes become U+FFFD.
std::string composed(std::string_view text);

// In a terminal's columns.
std::size_t shown_width(std::string_view text);

// For a message: cut short, and with no control characters.
std::string shortened(std::string_view text);
std::string in_quotes(std::string_view text);

}  // namespace fitgrid
