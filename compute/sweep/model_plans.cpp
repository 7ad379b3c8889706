#include "compute/sweep/model_plans.hpp"

#include <algorithm>
#include <utility>

#include "compute/builds/supply.hpp"
#include "compute/planner/own_files.hpp"

namespace fitgrid {
namespace {

void time_full_window(const FoundPlan& found, Plan& plan) {
  const Pace full =
      predict_pace(found.offer->rates, full_window_work(*found.demand), placement_of(plan));
  plan.has_full_window = true;
  plan.full_decode_centi_tok_s = stored_count(100 * full.decode_tok_s);
  plan.full_prompt_ms = stored_count(full.ttft_ms);
}

void time_crowd(const FoundPlan& found, const Plan& plan, Pick& pick) {
  constexpr double most_stored = 1e9;
  const DeviceRates& rates = found.offer->rates;
  const Pace alone = predict_pace(rates, found.demand->work, placement_of(plan));
  const Pace each =
      pace_of_each(rates, found.demand->work, placement_of(plan), alone, plan.max_users);
  pick.has_crowd = true;
  pick.crowd_centi_tok_s =
      static_cast<int>(stored_count(std::min(100 * each.decode_tok_s, most_stored)));
  pick.crowd_ttft_ms = static_cast<int>(stored_count(std::min(each.ttft_ms, most_stored)));
}

template <class Row>
void sort_from(std::vector<Row>& rows, std::size_t first) {
  std::ranges::sort(std::span(rows).subspan(first), {}, &Row::id);
}

}  // namespace

ModelPlans::ModelPlans(const GridInputs& inputs, const PlanOrder& order, const ModelStages& stages,
                       FittedOffers& offers, CommandBook& commands, ModelBlock& block)
    : inputs_(inputs),
      order_(order),
      stages_(stages),
      offers_(offers),
      block_(block),
      choices_(inputs.dimensions.models[block.model_id], inputs.quants, inputs.launch, order.scope),
      planner_(choices_, offers),
      rows_(inputs.dimensions, block, offers, commands),
      steps_(planner_, rows_, block),
      has_only_own_files_(has_only_own_files(inputs.dimensions.models[block.model_id])) {
  list_errands();
}

void ModelPlans::list_errands() {
  const Dimensions& dimensions = inputs_.dimensions;
  const GridModel& model = dimensions.models[block_.model_id];
  const auto add = [&](std::int64_t slot, const GridWorkload& workload, int tokens,
                       std::optional<int> asked_tokens) {
    const PlanTask row{.slot = static_cast<int>(slot),
                       .workload_id = static_cast<int>(workload.id),
                       .context_tokens = tokens,
                       .is_rung = slot != workload.id};
    errands_.push_back(std::make_unique<Errand>(
        Errand{row, {workload, quality_for(model, workload.skill), asked_tokens}}));
  };
  for (const GridWorkload& workload : dimensions.workloads) {
    add(workload.id, workload, stages_.demand(workload.id, 0).context_tokens,
        inputs_.launch.context_tokens);
  }
  const GridWorkload& usual = default_workload(dimensions);
  PlanTask& own = errands_[usual.id]->row;
  for (int rung = 0; !order_.is_brief && rung < rung_count(dimensions, model); ++rung) {
    if (const int tokens = lowest_rung_tokens << rung; tokens != own.context_tokens) {
      add(std::ssize(dimensions.workloads) + rung, usual, tokens, tokens);
    } else {
      own.is_rung = true;
    }
  }
  std::ranges::sort(errands_, {}, [](const auto& errand) {
    return std::pair(errand->row.workload_id, errand->row.context_tokens);
  });
  for (const auto& errand : errands_) {
    errand->row.id = std::ssize(block_.tasks);
    block_.tasks.push_back(errand->row);
  }
  std::ranges::stable_sort(errands_, {}, [](const auto& errand) {
    const Workload& workload = errand->task.workload;
    return std::pair(errand->row.context_tokens,
                     1.0 * workload.depth_tokens / workload.context_tokens);
  });
}

Planning ModelPlans::planning() {
  std::vector<Task*> tasks(order_.is_brief ? 0 : inputs_.dimensions.workloads.size());
  for (const auto& errand : errands_) {
    if (errand->row.slot < std::ssize(tasks)) {
      tasks[errand->row.slot] = &errand->task;
    }
  }
  return {offers_, planner_, rows_, std::move(tasks)};
}

bool ModelPlans::is_in_full(const GridHardware& device) const {
  return !order_.is_brief && (!order_.only_for || order_.only_for == device.slug);
}

void ModelPlans::add(const GridHardware& device) {
  planner_.start_device();
  std::vector<double> sizes_gib = device.ram_sizes_gib();
  const bool is_full = is_in_full(device);
  std::erase_if(sizes_gib,
                [&](double gib) { return !is_full && gib > device.installed_ram_gib(); });
  const std::size_t first_plan = block_.plans.size();
  const std::size_t first_served = block_.serving.size();
  for (const auto& errand : errands_) {
    if (is_full || errand->row.slot == errand->row.workload_id) {
      add_plans(device, sizes_gib, *errand);
    }
  }
  sort_from(block_.plans, first_plan);
  sort_from(block_.serving, first_served);
}

void ModelPlans::add_plans(const GridHardware& device, std::span<const double> ram_sizes_gib,
                           Errand& errand) {
  const std::int64_t first_id =
      inputs_.dimensions.shape().task_index(device.id, errand.row.slot) * ram_levels;
  const auto by_ram = plans_by_ram(planner_, errand.task, order_.limits, ram_sizes_gib);
  Plan plan;
  const Demand* last_demand = nullptr;
  for (std::size_t level = 0; level < by_ram.size(); ++level) {
    FoundPlan found =
        by_ram[level] ? *by_ram[level] : nearest_miss(device, errand, ram_sizes_gib[level]);
    // What is wholly on the device differs with the RAM only in its command.
    if (std::exchange(last_demand, found.demand) != found.demand ||
        !is_on_device(plan.outcome.fit)) {
      const std::int64_t id = plan.id;
      plan = rows_.plan_of(found);
      plan.id = id;
      if (errand.row.is_rung && plan.has_speed) {
        time_full_window(found, plan);
      }
    }
    if (ram_sizes_gib[level] == 0) {  // its host has some all the same
      found.memory = memory_for_plans(*found.offer, {.host_ram_gib = usual_ram_sizes_gib[1]});
    }
    rows_.add_command(found, plan);
    if (level == 0 || plan != block_.plans.back()) {
      plan.id = first_id + static_cast<std::int64_t>(level);
      block_.plans.push_back(plan);
    }
    if (errand.row.slot == errand.row.workload_id &&
        ram_sizes_gib[level] == device.installed_ram_gib()) {
      finish_pick(device, errand, plan, by_ram[level]);
    }
  }
}

// The recommended quant, set up plainly, says by how much it misses.
FoundPlan ModelPlans::nearest_miss(const GridHardware& device, Errand& errand, double ram_gib) {
  if (has_only_own_files_) {
    if (const auto own = nearest_own_file(choices_, offers_, errand.task, ram_gib)) {
      return *own;
    }
  }
  const GridShape& shape = inputs_.dimensions.shape();
  const int quant = block_.picks[shape.pick_index(device.id, errand.row.workload_id)].quant_id;
  errand.plain.resize(shape.quants);
  if (!errand.plain[quant]) {
    Launch launch = inputs_.launch;
    launch.context_tokens = errand.task.context_tokens;
    errand.plain[quant] = std::make_unique<Demand>(
        demand_of(stages_.quantized(quant), errand.task.workload, errand.task.quality, launch));
  }
  const Offer* offer = offers_.of(quant);
  return {.quant_id = quant,
          .demand = errand.plain[quant].get(),
          .offer = offer,
          .memory = memory_for_plans(*offer, {.host_ram_gib = ram_gib})};
}

void ModelPlans::finish_pick(const GridHardware& device, Errand& errand, const Plan& plan,
                             const std::optional<FoundPlan>& found) {
  const std::int64_t index =
      inputs_.dimensions.shape().pick_index(device.id, errand.row.workload_id);
  Pick& pick = block_.picks[index];
  pick.ram_level = static_cast<int>(plan.id % ram_levels);
  judge_pick(plan, errand.task.workload, pick);
  if (order_.is_brief) {
    return;
  }
  if (found && plan.max_users > 1) {
    time_crowd(*found, plan, pick);
  }
  add_serving(index, errand.task, plan);
  if (is_in_full(device)) {
    steps_.find(device, index, errand.task, plan, found);
  }
}

void ModelPlans::add_serving(std::int64_t pick, Task& task, const Plan& alone) {
  const Verdict verdict = alone.outcome.verdict;
  ServingLimit& limit = block_.picks[pick].serving_limit;
  if (!alone.has_speed || verdict == Verdict::slow || verdict == Verdict::barely) {
    limit = alone.has_speed ? ServingLimit::speed : ServingLimit::none;
    return;
  }
  block_.serving.push_back({pick * user_levels, 1, alone.need_id, alone.machine_words_id,
                            alone.decode_centi_tok_s, alone.ttft_ms, alone.host_ram_mgib});
  for (int level = 1; level < user_levels; ++level) {
    const std::optional<FoundPlan> found =
        planner_.best(task, {.users = user_counts[level],
                             .min_decode_tok_s = task.workload.min_decode_tok_s,
                             .max_ttft_ms = hopeless_wait_ratio * task.workload.target_ttft_ms});
    if (!found) {
      limit = planner_.holds(task, {.users = user_counts[level]}) ? ServingLimit::speed
                                                                  : ServingLimit::memory;
      return;
    }
    Plan plan{{.outcome = {.fit = found->placed.fit, .placement = PlacementKind::device}}};
    plan.need_id = rows_.need_id(*found->demand, found->quant_id);
    rows_.add_command(*found, plan, user_counts[level]);
    block_.serving.push_back({pick * user_levels + level, user_counts[level], plan.need_id,
                              plan.machine_words_id, stored_count(100 * found->decode_tok_s),
                              stored_count(found->ttft_ms)});
  }
}

}  // namespace fitgrid
