#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include <fmt/format.h>
#include <iconv.h>

#include "ingest/tables/parts.hpp"

namespace fitgrid {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  const char* meaning;
};

constexpr auto byte_order_marks = std::to_array<Signature>({
    {"\xef\xbb\xbf", "UTF-8"},
    {"\xff\xfe\0\0"sv, "UTF-32LE"},
    {"\0\0\xfe\xff"sv, "UTF-32BE"},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
});

constexpr auto other_formats = std::to_array<Signature>({
    {"PK\x03\x04", "an .xlsx workbook or another zip file. Save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "an .xls workbook. Save the sheet as CSV"},
    {"\x1f\x8b", "compressed with gzip. Unpack it first"},
    {"SQLite format 3", "a database. Export its table as CSV"},
    {"%PDF-", "a PDF. Copy its table into a spreadsheet and save that as CSV"},
});

// Nothing if the bytes are not valid in the first encoding.
std::optional<std::string> converted(std::string_view bytes, const char* from, const char* to) {
  iconv_t opened = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw Error(ExitCode::failed, fmt::format("this system's iconv cannot read {}", from));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  std::array<char, 65536> buffer{};
  char* input = const_cast<char*>(bytes.data());  // iconv's interface predates const
  std::size_t input_left = bytes.size();
  while (input_left > 0) {
    char* output = buffer.data();
    std::size_t room = buffer.size();
    const std::size_t status = iconv(opened, &input, &input_left, &output, &room);
    if (status == static_cast<std::size_t>(-1) && errno != E2BIG) {
      return std::nullopt;
    }
    text.append(buffer.data(), output);
  }
  return text;
}

// UTF-32 is the strict target: UTF-8 to itself lets code points past Unicode's last through.
bool is_utf8(std::string_view bytes) {
  return converted(bytes, "UTF-8", "UTF-32LE").has_value();
}

// Takes the mark off `bytes`. UTF-16 without one shows by the zero byte of its first letters.
const char* stated_encoding(std::string_view& bytes) {
  for (const auto& [mark, encoding] : byte_order_marks) {
    if (bytes.starts_with(mark)) {
      bytes.remove_prefix(mark.size());
      return encoding;
    }
  }
  if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
      (bytes[0] == 0) == (bytes[2] == 0) && (bytes[1] == 0) == (bytes[3] == 0)) {
    return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
  }
  return nullptr;
}

void unify_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) {
    return;
  }
  std::size_t kept = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '\r' || text[index + 1] != '\n') {
      text[kept++] = text[index] == '\r' ? '\n' : text[index];
    }
  }
  text.resize(kept);
}

}  // namespace

std::string decoded_text(std::string_view bytes, const std::string& file) {
  for (const auto& [start, format] : other_formats) {
    if (bytes.starts_with(start)) {
      throw table_error(file, 0, fmt::format("this is {}", format));
    }
  }
  const char* encoding = stated_encoding(bytes);
  std::optional<std::string> text;
  if (encoding != nullptr && encoding != "UTF-8"sv) {
    text = converted(bytes, encoding, "UTF-8");
  } else if (is_utf8(bytes)) {
    text = bytes;
  } else if (encoding == nullptr) {
    text = converted(bytes, "WINDOWS-1252", "UTF-8");
  }
  if (!text) {
    throw table_error(file, 0,
                      fmt::format("this is not valid text in {}. Save it as CSV or JSON, in UTF-8",
                                  encoding != nullptr ? encoding : "UTF-8 or Windows-1252"));
  }
  unify_line_ends(*text);
  if (const std::size_t zero = text->find('\0'); zero != std::string::npos) {
    const auto line = 1 + std::ranges::count(std::string_view(*text).substr(0, zero), '\n');
    throw table_error(file, static_cast<int>(line), "a zero byte: this is not a text file");
  }
  return std::move(*text);
}

}  // namespace fitgrid
