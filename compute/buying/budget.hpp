#pragma once

// The best that money can buy: the planner for each model, on each outfit that it could improve.
// docs/buying.md states the rules.

#include "compute/buying/outfits.hpp"
#include "compute/what_if/shortlist.hpp"

namespace fitgrid {

struct BudgetQuestion {
  const Workload& workload;
  Launch launch;
  PlanLimits limits;
  int most_listed = 0;
};

struct BudgetPick {
  Outfit outfit;
  Shortlist best;  // of its best model alone
};

// The highest score first. Each scores more than every cheaper outfit, or is the best of its make.
std::vector<BudgetPick> best_outfits(const Catalog& catalog, const std::vector<Outfit>& outfits,
                                     const BudgetQuestion& question);

}  // namespace fitgrid
