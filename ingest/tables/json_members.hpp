#pragma once

// One level of a JSON text, with where each value starts. What is nested stays text.

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace fitgrid {

struct JsonMember {
  std::string key;          // empty in an array
  std::string scalar;       // a string's content, or a number or boolean as JSON; empty for null
  std::string_view nested;  // an object's or an array's whole text
  bool is_string = false;
  const char* position = nullptr;  // within the value, on the line where it starts

  [[nodiscard]] bool is_object() const { return nested.starts_with('{'); }
  [[nodiscard]] bool is_array() const { return nested.starts_with('['); }
};

class JsonSyntaxError : public std::runtime_error {
 public:
  JsonSyntaxError(const char* where, const std::string& cause)
      : std::runtime_error(cause), position(where) {}
  const char* position;
};

struct ForgivenJson {
  std::string text;
  int depth = 0;  // of its deepest nesting
};

// Strict JSON from what Python and people write: NaN and Infinity become null, and comments and
// trailing commas go. Lines stay where they are.
ForgivenJson forgiven_json(std::string_view text);

// The members point into `text`. Throws JsonSyntaxError.
std::vector<JsonMember> json_members(std::string_view text);

}  // namespace fitgrid
