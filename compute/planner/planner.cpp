#include "compute/planner/planner.hpp"

#include <algorithm>
#include <utility>

#include "compute/planner/search.hpp"

namespace fitgrid {

UsableMemory memory_for_plans(const Offer& offer, const PlanLimits& limits) {
  UsableMemory memory = offer.memory;
  memory.kept_free_mgib = memory.display_mgib;
  if (limits.raises_gpu_share) {
    memory.available_mgib += memory.raisable_mgib;
  }
  if (memory.host_mgib && limits.host_ram_gib) {
    memory.host_mgib = usable_host_mgib(*limits.host_ram_gib);
  }
  if (memory.host_mgib && memory.display_mgib > 0) {
    // A judgement: the desktop's browser and editor, of which a small machine runs less.
    constexpr std::int64_t programs_mgib = 3500;
    *memory.host_mgib -= std::min(programs_mgib, *memory.host_mgib / 8);
  }
  return memory;
}

void Planner::start_device() {
  candidates_.clear();
  trials_.clear();
  last_best_.clear();
  const Setup& setup = offers_.setup();
  const bool is_cluster = setup.card_count() > 1 && is_whole_computer(setup.card());
  for (const ChoiceGroup& group : choices_.groups()) {
    const Offer* offer = offers_.of(group.quant_id, group.is_by_tensor);
    if (offer != nullptr && !offer->unsupported && !(group.is_in_ollama && is_cluster)) {
      candidates_.push_back(candidate_of(group, *offer, ease_of(complications_of(*offer))));
    }
  }
}

int& Planner::last_best_for(const PlanLimits& limits) {
  const Question question{limits.users, limits.host_ram_gib, limits.other_than.has_value()};
  const auto known = std::ranges::find(last_best_, question, &std::pair<Question, int>::first);
  if (known != last_best_.end()) {
    return known->second;
  }
  const int latest = last_best_.empty() ? 0 : last_best_.back().second;
  return last_best_.emplace_back(question, latest).second;
}

std::optional<FoundPlan> Planner::best(Task& task, const PlanLimits& limits) {
  if (candidates_.empty()) {
    return std::nullopt;
  }
  PlanSearch search(choices_, trials_, task, limits);
  // The last answer is often near this one, and so rules out the most.
  int& last_best = last_best_for(limits);
  const int tried_first = last_best;
  if (search.is_worth_trying(candidates_[tried_first])) {
    search.try_group(candidates_[tried_first]);
  }
  // One ahead, so that its demand arrives during this trial.
  for (int next = search.next_to_try(candidates_, 0); next < std::ssize(candidates_);) {
    const int place = std::exchange(next, search.next_to_try(candidates_, next + 1));
    if (place != tried_first && search.try_group(candidates_[place])) {
      last_best = place;
    }
  }
  return search.best();
}

std::optional<FoundPlan> Planner::best_of_all(Task& task, const PlanLimits& limits) {
  if (candidates_.empty()) {
    return std::nullopt;
  }
  PlanSearch search(choices_, trials_, task, limits);
  for (Candidate& candidate : candidates_) {
    const ChoiceGroup& group = *candidate.group;
    for (int choice = group.first; search.allows(group) && choice < group.first + group.count;
         ++choice) {
      if (search.allows(choices_[choice])) {
        search.try_choice(candidate, choice, memory_for_plans(*candidate.offer, limits));
      }
    }
  }
  return search.best();
}

bool Planner::holds(Task& task, const PlanLimits& limits) {
  if (candidates_.empty()) {
    return false;
  }
  const PlanSearch search(choices_, trials_, task, limits);
  return std::any_of(candidates_.rbegin(), candidates_.rend(), [&](const Candidate& candidate) {
    return search.allows(*candidate.group) && search.excess_mgib(candidate) <= 0;
  });
}

std::vector<std::optional<FoundPlan>> plans_by_ram(Planner& planner, Task& task, PlanLimits limits,
                                                   std::span<const double> sizes_gib) {
  const auto is_held = [&](const FoundPlan& plan) {
    return is_on_device(plan.placed.fit) ||
           plan.placed.host_mgib + plan.demand->quantized.footprint.tower_in_ram_mgib <=
               memory_for_plans(*plan.offer, limits).host_mgib;
  };
  const auto score_of = [](const FoundPlan& plan) {
    return estimate_fit_and_speed(*plan.demand, *plan.offer, plan.memory).score;
  };
  limits.host_ram_gib = sizes_gib.back();
  const std::optional<FoundPlan> with_most = planner.best(task, limits);
  std::vector<std::optional<FoundPlan>> plans;
  plans.reserve(sizes_gib.size());
  std::optional<FoundPlan> plan;
  for (const double gib : sizes_gib) {
    limits.host_ram_gib = gib;
    if (with_most && (!plan || plan->choice != with_most->choice)) {
      limits.least_score = plan ? score_of(*plan) : limits.least_score;
      limits.least_objective = plan ? plan->objective : limits.least_objective;
      const bool is_reached =
          is_held(*with_most) && (!plan || score_of(*with_most) >= limits.least_score);
      plan = is_reached ? with_most : planner.best(task, limits);
    }
    if (plan) {
      plan->memory = memory_for_plans(*plan->offer, limits);
    }
    plans.push_back(plan);
  }
  return plans;
}

std::optional<FoundPlan> plan_with_ram(Planner& planner, Task& task, const PlanLimits& limits,
                                       double ram_gib) {
  std::vector<double> sizes;
  std::ranges::copy_if(usual_ram_sizes_gib, std::back_inserter(sizes),
                       [&](double gib) { return gib < ram_gib; });
  sizes.push_back(ram_gib);
  return plans_by_ram(planner, task, limits, sizes).back();
}

}  // namespace fitgrid
