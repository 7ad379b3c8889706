#include "compute/sweep/variant_plans.hpp"

#include <algorithm>
#include <deque>

#include "compute/advice/plan_rows.hpp"
#include "compute/planner/own_files.hpp"

namespace fitgrid {

void plan_file_list(const GridInputs& inputs, const GridModel& base, const FileList& list,
                    ModelBlock& block) {
  const Dimensions& dimensions = inputs.dimensions;
  const Model model = model_of_variant(base, any_variant(), list, inputs.quants);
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
      Plan& plan = block.plans[dimensions.shape().pick_index(device.id, workload)];
      plan = rows.plan_of(found);
      rows.add_command(found, plan);
      plan.id = dimensions.shape().task_index(device.id, workload) * ram_levels;
    }
  }
}

}  // namespace fitgrid
