#pragma once

#include "schema/grid/dimensions.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {

// The model's most downloaded variants, as rows of the view `variants`.
Json variants_section(const GridModel& model);

// Null, unless the page is a variant's.
Json variant_of_section(const GridModel& model);

}  // namespace fitgrid
