#include "schema/support/text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "schema/support/printable.hpp"
#include "schema/support/sets.hpp"

namespace fitgrid {
namespace {

icu::UnicodeString as_unicode(std::string_view text) {
  return icu::UnicodeString::fromUTF8(text);
}

std::string normalized(const icu::UnicodeString& text,
                       const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  std::string utf8;
  return form(status)->normalize(text, status).toUTF8String(utf8);
}

void for_each_character(std::string_view text, auto visit) {
  const icu::UnicodeString unicode = as_unicode(text);
  for (int at = 0; at < unicode.length(); at = unicode.moveIndex32(at, 1)) {
    visit(unicode.char32At(at));
  }
}

bool drives_a_terminal(UChar32 character) {
  return is_one_of(u_charType(character),
                   {U_CONTROL_CHAR, U_LINE_SEPARATOR, U_PARAGRAPH_SEPARATOR}) ||
         u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL) != 0;
}

std::string with_controls_as(std::string_view text, std::string_view kept, auto stand_in) {
  const auto is_kept = [&](UChar32 character) {
    return character < ' ' && kept.find(static_cast<char>(character)) != std::string_view::npos;
  };
  const auto is_plain = [&](unsigned char byte) {
    return (byte >= ' ' && byte <= '~') || is_kept(byte);
  };
  if (std::ranges::all_of(text, is_plain)) {
    return std::string(text);
  }
  icu::UnicodeString safe;
  for_each_character(text, [&](UChar32 character) {
    if (drives_a_terminal(character) && !is_kept(character)) {
      safe.append(as_unicode(stand_in(character)));
    } else {
      safe.append(character);
    }
  });
  std::string utf8;
  return safe.toUTF8String(utf8);
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lower;
}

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

std::string with_replaced(std::string text, std::string_view part, std::string_view with) {
  for (std::size_t at = text.find(part); at != std::string::npos;
       at = text.find(part, at + with.size())) {
    text.replace(at, part.size(), with);
  }
  return text;
}

std::string squashed(std::string_view text) {
  std::string letters;
  for (const char letter : lower_case(text)) {
    if (is_ascii_letter(letter) || is_ascii_digit(letter) || !is_ascii({&letter, 1})) {
      letters += letter;
    }
  }
  return letters;
}

std::string plain_ascii(std::string_view text) {
  if (is_ascii(text)) {
    return std::string(text);
  }
  icu::UnicodeString plain;
  for_each_character(text, [&](UChar32 character) {
    const bool is_silent = is_one_of(character, {u'™', u'®'}) ||
                           u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
    if (!is_silent) {
      plain.append(u_hasBinaryProperty(character, UCHAR_DASH) != 0 ? UChar32{'-'} : character);
    }
  });
  plain.findAndReplace(u"’", u"'").findAndReplace(u"×", u"x");
  return normalized(plain, icu::Normalizer2::getNFKCInstance);
}

std::string case_folded(std::string_view text) {
  return is_ascii(text)
             ? lower_case(text)
             : normalized(as_unicode(plain_ascii(text)), icu::Normalizer2::getNFKCCasefoldInstance);
}

std::string composed(std::string_view text) {
  return is_ascii(text) ? std::string(text)
                        : normalized(as_unicode(text), icu::Normalizer2::getNFCInstance);
}

std::size_t shown_width(std::string_view text) {
  std::size_t columns = 0;
  for_each_character(text, [&](UChar32 character) {
    if (!is_one_of(u_charType(character), {U_NON_SPACING_MARK, U_ENCLOSING_MARK, U_FORMAT_CHAR})) {
      const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
      columns += is_one_of(width, {U_EA_WIDE, U_EA_FULLWIDTH}) ? 2 : 1;
    }
  });
  return columns;
}

std::string printable(std::string_view text) {
  return printable(text, "");
}

std::string printable(std::string_view text, std::string_view kept) {
  return with_controls_as(text, kept, [](UChar32 /*control*/) { return " "; });
}

std::string with_escaped_controls(std::string json) {
  // The first bytes of those characters. Nearly every document has none, and is not copied.
  if (std::ranges::none_of(std::string_view("\x7f\xc2\xd8\xe2"),
                           [&](char byte) { return json.find(byte) != std::string::npos; })) {
    return json;
  }
  return with_controls_as(json, "\n",
                          [](UChar32 control) { return fmt::format("\\u{:04x}", control); });
}

std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::size_t end = std::min(text.size(), longest);
  while (end > 0 && end < text.size() && (text[end] & 0xc0) == 0x80) {
    --end;  // not inside a character
  }
  const std::string shown = printable(text.substr(0, end));
  return end < text.size() ? shown + "..." : shown;
}

std::string in_quotes(std::string_view text) {
  return "'" + shortened(text) + "'";
}

}  // namespace fitgrid
