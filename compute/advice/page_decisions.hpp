#pragma once

#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// Decides what the pages of a block whose picks are made will say: marks, lists and the
// variants of sentences. The page builders then only look these up.
void decide_pages(const Dimensions& dimensions, ModelBlock& block);

// Only what each result says of itself, for a block that may have nothing but plans.
void decide_results(const Dimensions& dimensions, const GridModel& model, ModelBlock& block);

}  // namespace fitgrid
