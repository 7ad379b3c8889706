#pragma once

// What follows from the plans: which devices suit a model, and what an owner could buy.
// docs/advice.md states the rules.

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "compute/advice/market.hpp"
#include "compute/planner/ease.hpp"
#include "schema/grid/result_row.hpp"

namespace fitgrid {

// What the advice for every model shares.
struct AdviceContext {
  const Dimensions& dimensions;
  Market market;
};

// The best of a pair's plain results, by the planner's objective. Where none runs, it is the one
// whose page says why. `eases` are 0 for a quant that is never advised.
int recommended_quant(std::span<const GridCell> cells, std::span<const double> eases, int usual);

// The llama.cpp quant nearest to Q4_K_M's width.
int usual_quant(std::span<const Quant> quants);

// Fills in what the modes and the lists go by.
void judge_pick(const Plan& plan, const Workload& workload, Pick& pick);

// A card to put beside the owner's, and the plan for the two.
struct Addition {
  int card = 0;
  Plan plan;
};
using Additions = std::unordered_map<std::int64_t, Addition>;  // by the pick's index

// The passes over a block whose plans are made, in their order. The first also adds the steps that
// are purchases.
void find_upgrades(const AdviceContext& context, const Additions& additions, ModelBlock& block);
void find_best_buys(const AdviceContext& context, ModelBlock& block);

// Wholly on the device, at four bits or more.
inline bool is_sound(const GridCell& cell) {
  return is_on_device(cell.outcome.fit) && !cell.outcome.limits.has(Limit::heavy_quantization);
}

inline bool is_worth_buying(const Pick& pick) {
  return pick.suitability != Suitability::poor;
}

}  // namespace fitgrid
