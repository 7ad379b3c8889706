#pragma once

// Turns what the planner finds into the rows of one model's block.

#include <unordered_map>

#include "compute/commands/command_book.hpp"
#include "compute/planner/planner.hpp"
#include "schema/grid/dimensions.hpp"

namespace fitgrid {

class PlanRows {
 public:
  PlanRows(const Dimensions& dimensions, ModelBlock& block, FittedOffers& offers,
           CommandBook& commands);

  // The place of this demand's need in the block. The demand must outlive these rows.
  int need_id(const Demand& demand, int quant_id);

  // With its longest contexts, but without its id and its command.
  Plan plan_of(const FoundPlan& found);

  void add_command(const FoundPlan& found, Plan& plan, int users = 1, int gpu_memory_mib = 0);

 private:
  const Dimensions& dimensions_;
  ModelBlock& block_;
  FittedOffers& offers_;
  CommandBook& commands_;
  std::unordered_map<const Demand*, int> need_ids_;
};

// The need of a demand, with its quant's ids.
Need need_in_grid(const Dimensions& dimensions, const Demand& demand, int quant_id);

}  // namespace fitgrid
