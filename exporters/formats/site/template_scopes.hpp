#pragma once

// What a template's tag stands for. It mirrors views/template.js, and a test holds the two equal.

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "exporters/formats/site/addresses.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {

// A string as it is, and a number as JavaScript prints it.
std::string plain_text(const Json& value);

class TemplateScopes {
 public:
  TemplateScopes(std::vector<const Json*> scopes, const Addresses& addresses, std::string root)
      : scopes_(std::move(scopes)), addresses_(addresses), root_(std::move(root)) {}

  void push(const Json& scope) { scopes_.push_back(&scope); }
  void pop() { scopes_.pop_back(); }

  // A tag is a path, as in "result.quant", or a helper and its arguments, as in "shown ttft_ms".
  // The value lives as long as this object.
  const Json& value_of_tag(const std::string& tag);

 private:
  using Arguments = std::span<const std::string>;

  [[nodiscard]] const Json& at(std::string_view path) const;
  [[nodiscard]] std::string slug_at(std::string_view path) const;
  [[nodiscard]] std::string shown_at(std::string_view path, std::string_view unit) const;
  Json helped(std::string_view helper, Arguments arguments);
  std::string said(Arguments arguments);
  [[nodiscard]] Json link(Arguments arguments) const;
  [[nodiscard]] std::int64_t place(Arguments arguments) const;

  std::vector<const Json*> scopes_;
  const Addresses& addresses_;
  std::string root_;
  std::deque<Json> made_;
};

}  // namespace fitgrid
