#pragma once

// A page's published files. client/builds.js mirrors it.

#include "schema/grid/result_row.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {

// The file that the row is for. Null if it has to be made, or is the checkpoint.
Json build_section(const ResultRow& row);

// A line for each label, on the row's device.
Json builds_section(const ResultRow& row);

}  // namespace fitgrid
