#pragma once

#include "compute/sweep/grid_estimator.hpp"
#include "compute/sweep/model_plans.hpp"

namespace fitgrid {

// How much of a block is wanted: a night's; a page's, which needs no ladder; or only a model's
// place in a ranking.
enum class Extent : std::uint8_t { night, page, ranking };

std::unique_ptr<GridEstimator> calibrated_grid(const Catalog& catalog, const Launch& launch = {},
                                               Extent extent = Extent::night, PlanOrder order = {});

}  // namespace fitgrid
