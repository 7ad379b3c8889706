#pragma once

// A step is the best plan once one limit is lifted. It is an improvement if it raises the score,
// and a trade if it only gains speed or room.

#include <map>

#include "compute/advice/advice.hpp"
#include "compute/advice/plan_rows.hpp"

namespace fitgrid {

class StepFinder {
 public:
  StepFinder(Planner& planner, PlanRows& rows, ModelBlock& block)
      : planner_(planner), rows_(rows), block_(block) {}

  // Adds the steps that keep the device. `found` is nothing where `here` does not run.
  void find(const GridHardware& device, std::int64_t pick, Task& task, const Plan& here,
            const std::optional<FoundPlan>& found);

 private:
  std::optional<Step> step_of(StepKind kind, const std::optional<FoundPlan>& found,
                              int gpu_memory_mib = 0);
  std::optional<Step> with_more_gpu_memory(Task& task, PlanLimits limits);
  std::optional<Step> with_shorter_context(Task& task, const PlanLimits& limits);
  std::optional<Step> with_more_ram(Task& task, PlanLimits limits);

  Planner& planner_;
  PlanRows& rows_;
  ModelBlock& block_;
  std::map<std::pair<const Task*, int>, Task> shorter_tasks_;

  // The pick in hand.
  const GridHardware* device_ = nullptr;
  const Plan* here_ = nullptr;
};

// Once the upgrades are found, puts each pick's steps in their order.
void finish_steps(ModelBlock& block);

}  // namespace fitgrid
