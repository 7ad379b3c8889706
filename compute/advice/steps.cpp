#include "compute/advice/steps.hpp"

#include <algorithm>
#include <cmath>

namespace fitgrid {
namespace {

// These are judgements, as ratios of scores.
constexpr double noticeable_ratio = 1.015;  // so that rounding alone makes no step
constexpr double worth_a_setting_ratio = 1.04;
constexpr double worth_more_ram_ratio = 1.08;
constexpr double fair_trade_ratio = 0.8;
constexpr double most_of_the_gain = 0.9;

constexpr int least_cache_parts = 25;  // of the memory; a smaller cache is not worth cutting
constexpr int shortest_useful_context_tokens = 2048;
constexpr int tolerable_speed_permille = 400;

bool is_usable(const GridCell& cell) {
  return cell.max_users > 0 && cell.outcome.verdict != Verdict::slow &&
         cell.outcome.verdict != Verdict::barely;
}

bool is_fair_trade(const GridCell& from, const GridCell& to) {
  const bool gains = 4 * to.decode_centi_tok_s >= 5 * from.decode_centi_tok_s ||
                     (is_on_device(to.outcome.fit) && !is_on_device(from.outcome.fit));
  return gains && to.merit >= fair_trade_ratio * from.merit;
}

GridCell cell_of(const FoundPlan& found) {
  return estimate_fit_and_speed(*found.demand, *found.offer, found.memory);
}

PlanLimits times(PlanLimits limits, double ratio) {
  limits.least_objective *= ratio;
  return limits;
}

}  // namespace

void StepFinder::find(const GridHardware& device, std::int64_t pick, Task& task, const Plan& here,
                      const std::optional<FoundPlan>& found) {
  device_ = &device;
  here_ = &here;
  const auto add = [&](std::optional<Step> step) {
    if (step) {
      step->id = pick * most_steps;
      block_.steps.push_back(*step);
    }
  };
  const PlanLimits as_good{.least_objective = found ? found->objective : 0};
  if (device.memory_kind == MemoryKind::unified) {
    add(with_more_gpu_memory(task, times(as_good, worth_a_setting_ratio)));
  }
  if (found) {
    PlanLimits limits = times(as_good, fair_trade_ratio);
    limits.other_than = found->offer->runtime;
    limits.is_on_device = true;
    // Nobody changes tools in order to make a build, or to go under four bits.
    const std::function<bool(int, const Pace&)> is_ready = [&](int choice, const Pace& /*pace*/) {
      const QuantizedModel& build = planner_.demand(choice, task).quantized;
      return build.supply <= Supply::presumed && !build.is_heavily_quantized;
    };
    limits.accepts = &is_ready;
    add(step_of(StepKind::other_runtime, planner_.best(task, limits)));
  }
  if (!is_sound(here)) {
    add(with_shorter_context(task, times(as_good, fair_trade_ratio)));
    add(with_more_ram(task, times(as_good, worth_more_ram_ratio)));
  }
}

std::optional<Step> StepFinder::step_of(StepKind kind, const std::optional<FoundPlan>& found,
                                        int gpu_memory_mib) {
  if (!found) {
    return std::nullopt;
  }
  Plan plan{cell_of(*found)};
  const bool raises = plan.score > here_->score;
  const bool is_noticeable = raises && plan.merit >= noticeable_ratio * here_->merit;
  if (!is_usable(plan) || !(is_noticeable || is_fair_trade(*here_, plan))) {
    return std::nullopt;
  }
  plan.need_id = rows_.need_id(*found->demand, found->quant_id);
  rows_.add_command(*found, plan, 1, gpu_memory_mib);
  Step step = step_to(device_->id, plan);
  step.kind = kind;
  step.is_trade = !raises;
  step.gpu_memory_mib = gpu_memory_mib;
  return step;
}

// The GPU is given what the plan needs, to the next half GiB, and no more.
std::optional<Step> StepFinder::with_more_gpu_memory(Task& task, PlanLimits limits) {
  constexpr std::int64_t half_gib_mgib = 500;
  constexpr double mib_per_mgib = 1.024;
  limits.raises_gpu_share = true;
  std::optional<FoundPlan> found = planner_.best(task, limits);
  if (!found || found->placed.required_mgib <= found->offer->memory.available_mgib) {
    return std::nullopt;
  }
  std::int64_t& available = found->memory.available_mgib;
  available =
      std::min(available, (found->placed.required_mgib / half_gib_mgib + 1) * half_gib_mgib);
  return step_of(StepKind::more_gpu_memory, found,
                 static_cast<int>(std::ceil(static_cast<double>(available) * mib_per_mgib)));
}

// The longest halving that gains something.
std::optional<Step> StepFinder::with_shorter_context(Task& task, const PlanLimits& limits) {
  const Need& need = block_.needs[here_->need_id];
  if (need.kv_cache_mgib * least_cache_parts < here_->required_mgib) {
    return std::nullopt;
  }
  for (int tokens = need.context_tokens / 2; tokens >= shortest_useful_context_tokens;
       tokens /= 2) {
    Task& shorter =
        shorter_tasks_.try_emplace({&task, tokens}, Task{task.workload, task.quality, tokens})
            .first->second;
    if (auto step = step_of(StepKind::shorter_context, planner_.best(shorter, limits))) {
      return step;
    }
  }
  return std::nullopt;
}

// The least RAM that brings most of what any could.
std::optional<Step> StepFinder::with_more_ram(Task& task, PlanLimits limits) {
  const std::vector<int> kits = larger_ram_kits_gib(*device_);
  if (kits.empty() || !device_->used_host_ram_gib) {
    return std::nullopt;
  }
  limits.host_ram_gib = kits.back();
  const std::optional<FoundPlan> with_most = planner_.best(task, limits);
  if (!with_most || cell_of(*with_most).speed_factor_permille < tolerable_speed_permille) {
    return std::nullopt;
  }
  limits.least_objective =
      std::max(limits.least_objective, most_of_the_gain * with_most->objective);
  for (const int gib : kits) {
    limits.host_ram_gib = gib;
    if (planner_.best(task, limits)) {
      std::optional<Step> step =
          step_of(StepKind::more_ram, plan_with_ram(planner_, task, {}, gib));
      if (!step || step->is_trade) {
        break;
      }
      step->host_ram_gib = gib;
      return step;
    }
  }
  return std::nullopt;
}

void finish_steps(ModelBlock& block) {
  // The kinds are in the order of what they cost: a setting, some effort, context, money.
  std::ranges::sort(block.steps, {},
                    [](const Step& step) { return std::tuple(step.id, step.is_trade, step.kind); });
  for (std::size_t place = 1; place < block.steps.size(); ++place) {
    std::int64_t& id = block.steps[place].id;
    id = std::max(id, block.steps[place - 1].id + 1);
  }
}

}  // namespace fitgrid
