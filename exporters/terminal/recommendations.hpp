#pragma once

// What `recommend` prints.

#include <string>

#include "exporters/page/wording.hpp"
#include "exporters/terminal/text.hpp"
#include "schema/grid/result_row.hpp"

namespace fitgrid {

// The row as `best_fits` has it, with the model's name and its plan in words.
Json recommendation(const ResultRow& row);

// A table of one or more of those, and how to run the first.
std::string recommendations_text(const Json& list, const Style& style);

std::string how_to_run_text(const Json& entry, const Style& style);

}  // namespace fitgrid
