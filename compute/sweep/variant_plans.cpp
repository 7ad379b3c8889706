#include "compute/sweep/variant_plans.hpp"

#include <algorithm>
#include <deque>

#include "compute/advice/page_decisions.hpp"
#include "compute/advice/plan_rows.hpp"
#include "compute/planner/own_files.hpp"
#include "compute/sweep/variant_scores.hpp"

namespace fitgrid {

void PlanScores::note(const ModelBlock& block) {
  std::vector<std::uint8_t> scores;
  scores.reserve(block.picks.size());
  for (const Pick& pick : block.picks) {
    scores.push_back(block.plans[pick.plan_place].score);
  }
  const std::scoped_lock lock(mutex_);
  scores_[block.model_id] = std::move(scores);
}

std::vector<std::uint8_t> PlanScores::of(std::int64_t model_id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = scores_.find(model_id);
  return found == scores_.end() ? std::vector<std::uint8_t>() : found->second;
}

void plan_file_list(const GridInputs& inputs, const GridModel& base,
                    std::span<const std::uint8_t> base_scores, const FileList& list,
                    ModelBlock& block) {
  const Dimensions& dimensions = inputs.dimensions;
  GridModel model = base;
  static_cast<Model&>(model) = model_of_variant(base, any_variant(), list, inputs.quants);
  model.quality_basis = QualityBasis::estimated;
  Choices choices(model, inputs.quants, inputs.launch);
  if (choices.groups().empty()) {
    return;
  }
  FittedOffers offers(model);
  Planner planner(choices, offers);
  CommandBook commands(model, block);
  PlanRows rows(dimensions, block, offers, commands);
  std::deque<Task> tasks;
  std::vector<std::int64_t> easiest_first;  // which lets the planner prune
  for (const GridWorkload& workload : dimensions.workloads) {
    tasks.push_back({workload, quality_for(base, workload.skill)});
    easiest_first.push_back(workload.id);
  }
  std::ranges::stable_sort(easiest_first, {},
                           [&](std::int64_t id) { return tasks[id].workload.context_tokens; });
  block.plans.resize(dimensions.shape().picks_per_model());
  for (const GridHardware& device : dimensions.hardware) {
    offers.move_to(*inputs.devices[device.id]);
    planner.start_device();
    const double ram_gib = device.installed_ram_gib();
    std::vector<double> sizes_gib = device.ram_sizes_gib();
    std::erase_if(sizes_gib, [&](double gib) { return gib > ram_gib; });
    for (const std::int64_t workload : easiest_first) {
      Task& task = tasks[workload];
      const std::optional<FoundPlan> best = plans_by_ram(planner, task, {}, sizes_gib).back();
      const FoundPlan found =
          best ? *best : nearest_own_file(choices, offers, task, ram_gib).value();
      const std::int64_t pick = dimensions.shape().pick_index(device.id, workload);
      Plan& plan = block.plans[pick] = rows.plan_of(found);
      hold_score(plan, base_scores[pick]);
      rows.add_command(found, plan);
      plan.id = dimensions.shape().task_index(device.id, workload) * ram_levels;
    }
  }
  decide_results(dimensions, model, block);
}

}  // namespace fitgrid
