#pragma once

#include <string>

#include "exporters/page/wording.hpp"
#include "exporters/terminal/text.hpp"

namespace fitgrid {

// The objects of `recommend --budget --json`: a table, what the first is made of, and how to run
// it.
std::string purchases_text(const Json& list, bool is_for_owner, const Style& style);

// A member in dollars, marked if the entry's price is an estimate.
std::string marked_usd(const Json& entry, const char* name);

// What that mark means. Empty if no entry has it.
std::string estimate_note(const Json& list, const Style& style);

}  // namespace fitgrid
