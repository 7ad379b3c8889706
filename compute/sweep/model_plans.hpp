#pragma once

// One model's plans on one device after another: for each task and size of RAM, for several users,
// and with each limit lifted.

#include <memory>

#include "compute/advice/added_cards.hpp"
#include "compute/advice/steps.hpp"
#include "compute/sweep/model_stages.hpp"

namespace fitgrid {

// What a grid's plans are to be.
struct PlanOrder {
  ChoiceScope scope;
  PlanLimits limits;
  bool is_brief = false;                // only the picks' own plans, with no rungs, users or steps
  std::optional<std::string> only_for;  // a page's device: no other needs rungs, more RAM or steps
};

class ModelPlans {
 public:
  ModelPlans(const GridInputs& inputs, const PlanOrder& order, const ModelStages& stages,
             FittedOffers& offers, CommandBook& commands, ModelBlock& block);

  // Once the offers have moved to the device, and its cells are estimated.
  void add(const GridHardware& device);

  // For rigs that the grid lacks.
  [[nodiscard]] Planning planning();

 private:
  struct Errand {
    PlanTask row;
    Task task;
    std::vector<std::unique_ptr<Demand>> plain;  // by quant, for where nothing runs
  };

  [[nodiscard]] bool is_in_full(const GridHardware& device) const;
  void list_errands();
  void add_plans(const GridHardware& device, std::span<const double> ram_sizes_gib, Errand& errand);
  FoundPlan nearest_miss(const GridHardware& device, Errand& errand, double ram_gib);
  void finish_pick(const GridHardware& device, Errand& errand, const Plan& plan,
                   const std::optional<FoundPlan>& found);
  void add_serving(std::int64_t pick, Task& task, const Plan& alone);

  const GridInputs& inputs_;
  const PlanOrder& order_;
  const ModelStages& stages_;
  FittedOffers& offers_;
  ModelBlock& block_;
  Choices choices_;
  Planner planner_;
  PlanRows rows_;
  StepFinder steps_;
  bool has_only_own_files_;
  std::vector<std::unique_ptr<Errand>> errands_;  // the easiest first, which lets the planner prune
};

}  // namespace fitgrid
