#pragma once

#include "exporters/page/facts.hpp"

namespace fitgrid {

// The commands that run a result, the surest first.
Json commands_section(const ResultRow& row);

}  // namespace fitgrid
