#include "ingest/tables/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "schema/records/names.hpp"

namespace fitgrid {
namespace {

constexpr auto look_alikes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"\u00a0", " "},
    {"\u2009", " "},
    {"\u202f", " "},
    {"\u3000", " "},
    {"\u200b", ""},
    {"\ufeff", ""},
    {"\u2212", "-"},
    {"\u2011", "-"},
    {"\u2013", "-"},
    {"\u2014", "-"},
    {"\u2019", "'"},
    {"\u00d7", "x"},
});

// U+FF01 to U+FF5E are ASCII's "!" to "~" at twice the width. Gives 0 for anything else.
char narrowed(std::string_view text) {
  if (text.size() < 3 || text[0] != '\xef') {
    return 0;
  }
  const int code = 0xf000 | ((text[1] & 0x3f) << 6) | (text[2] & 0x3f);
  return code >= 0xff01 && code <= 0xff5e ? static_cast<char>(code - 0xff01 + '!') : '\0';
}

bool is_ascii(char letter) {
  return (letter & 0x80) == 0;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') {
    text.remove_prefix(1);
  }
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') {
    text.remove_suffix(1);
  }
  return text;
}

std::vector<std::string> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const std::string_view piece = trimmed(text.substr(0, end)); !piece.empty()) {
      pieces.emplace_back(piece);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

bool is_listed(std::string_view word, std::string_view words) {
  if (word.empty() || word.find(' ') != std::string_view::npos) {
    return false;
  }
  for (std::size_t at = words.find(word); at != std::string_view::npos;
       at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

std::string squashed(std::string_view text) {
  std::string letters;
  for (const char letter : lower_case(text)) {
    if (is_ascii_letter(letter) || is_ascii_digit(letter) || !is_ascii(letter)) {
      letters += letter;
    }
  }
  return letters;
}

std::string plain_ascii(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto ascii = std::find_if_not(text.begin(), text.end(), is_ascii) - text.begin();
    plain += text.substr(0, ascii);
    text.remove_prefix(ascii);
    if (text.empty()) {
      break;
    }
    const auto* const known = std::ranges::find_if(
        look_alikes, [&](const auto& pair) { return text.starts_with(pair.first); });
    if (known != look_alikes.end()) {
      plain += known->second;
      text.remove_prefix(known->first.size());
    } else if (const char narrow = narrowed(text)) {
      plain += narrow;
      text.remove_prefix(3);
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::size_t end = std::min(text.size(), longest);
  while (end > 0 && end < text.size() && (text[end] & 0xc0) == 0x80) {
    --end;  // not inside a character
  }
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return end < text.size() ? shown + "..." : shown;
}

std::string in_quotes(std::string_view text) {
  return "'" + shortened(text) + "'";
}

}  // namespace fitgrid
