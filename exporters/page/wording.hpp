#pragma once

// Codes into sentences. All the words are in wording.json, which exports carry too.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "schema/support/embedded.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {

// wording.json, and the files of exporters/web by their path from there.
EmbeddedFiles wording_files();
EmbeddedFiles web_files();

// All groups, with what `reword` changed.
Json wording_document();

// For the rest of the process. Call it before any other thread starts.
void reword(const std::string& group, const std::string& code, const std::string& text);

bool has_wording(std::string_view group, std::string_view code);
const std::string& wording(std::string_view group, std::string_view code);

// The text with each {name} replaced by that member of `facts`, in one pass, as `shown` puts it.
std::string worded(std::string_view group, std::string_view code, const Json& facts);

// The same for "<code>.<variant>" where the wording has that, and else for the code.
std::string worded_variant(std::string_view group, std::string_view code, std::string_view variant,
                           const Json& facts);

// A value for people, in the unit that ends its name: _gib, _tok_s, _ms, _tokens, _pct or _usd.
// Speeds and waits are rounded to `speed_digits` significant digits, if given.
std::string shown(std::string_view name, const Json& value,
                  std::optional<int> speed_digits = std::nullopt);

// The member of that name in a page or in its facts, which `worded` goes by.
std::optional<int> speed_digits_of(const Json& facts);

// For a number that is not negative.
std::string with_commas(std::int64_t number);

}  // namespace fitgrid
