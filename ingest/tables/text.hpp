#pragma once

// Small helpers on text. They know ASCII only, whatever the locale.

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

std::string_view trimmed(std::string_view text);

// The trimmed, non-empty pieces between any of the separators.
std::vector<std::string> split_at(std::string_view text, std::string_view separators);

// Whether `word` is one of the space-separated `words`.
bool is_listed(std::string_view word, std::string_view words);

// Letters and digits alone, in lower case.
std::string squashed(std::string_view text);

// With ASCII in place of the wide digits, special spaces and dashes that word processors type.
std::string plain_ascii(std::string_view text);

// For a message: cut short, and with no control characters.
std::string shortened(std::string_view text);
std::string in_quotes(std::string_view text);

}  // namespace fitgrid
