#pragma once

// Nobody has measured a variant, so it scores no more than its base's plan does for the same
// question. Its plan and its advice are chosen first, by its own files' merits.

#include <memory>

#include "compute/sweep/grid_estimator.hpp"

namespace fitgrid {

// What runs keeps a grade of D, even where its base does not run.
void hold_score(GridCell& cell, int most);

// Holds every score of a variant's block. The base's is for the same devices and workloads.
void hold_to_base(const Dimensions& dimensions, const ModelBlock& base, ModelBlock& block);

// Of a catalog whose models are all variants.
std::unique_ptr<GridEstimator> grid_of_variants(Catalog catalog, Estimator estimator);

}  // namespace fitgrid
