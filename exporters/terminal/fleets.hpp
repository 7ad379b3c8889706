#pragma once

#include <string>

#include "exporters/page/wording.hpp"
#include "exporters/terminal/text.hpp"

namespace fitgrid {

// One or more objects of `size --json`: the cheapest to rent and to own, each with its command, and
// the API's price.
std::string fleets_text(const Json& list, int most_listed, const Style& style);

}  // namespace fitgrid
