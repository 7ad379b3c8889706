#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "ingest/architecture/describe.hpp"

namespace fitgrid {
namespace {

// The largest real configs, which list every quantized tensor, take a few megabytes.
constexpr std::size_t max_config_bytes = std::size_t{32} << 20;
constexpr int max_config_depth = 64;

// The length of the string literal that `text` starts with.
std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end + 1, text.size());
}

std::size_t non_finite_length(std::string_view text) {
  for (const std::string_view word : {"-Infinity", "Infinity", "NaN"}) {
    if (text.starts_with(word)) {
      return word.size();
    }
  }
  return 0;
}

std::string strict_json(std::string_view text) {
  std::string strict;
  int depth = 0;
  while (!text.empty()) {
    const char next = text.front();
    const std::size_t word =
        next == '-' || next == 'I' || next == 'N' ? non_finite_length(text) : 0;
    const std::size_t length = next == '"' ? literal_length(text) : std::max<std::size_t>(word, 1);
    strict += word > 0 ? "null" : text.substr(0, length);
    text.remove_prefix(length);
    depth +=
        static_cast<int>(next == '{' || next == '[') - static_cast<int>(next == '}' || next == ']');
    if (depth > max_config_depth) {
      throw Error(ExitCode::bad_input,
                  fmt::format("the JSON is nested more than {} levels deep", max_config_depth));
    }
  }
  return strict;
}

}  // namespace

nlohmann::json parse_config_json(std::string_view text) {
  if (text.size() > max_config_bytes) {
    throw Error(ExitCode::bad_input,
                fmt::format("the JSON is larger than the limit of {} MiB", max_config_bytes >> 20));
  }
  try {
    return nlohmann::json::parse(strict_json(text));
  } catch (const nlohmann::json::exception& problem) {
    std::string_view what = problem.what();
    what.remove_prefix(what.find("] ") + 2);          // the library's own error code
    what = what.substr(0, what.find("; last read"));  // which may be megabytes of anything
    throw Error(ExitCode::bad_input, fmt::format("not valid JSON: {}", what.substr(0, 200)));
  }
}

}  // namespace fitgrid
