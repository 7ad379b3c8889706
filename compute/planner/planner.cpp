#include "compute/planner/planner.hpp"

#include <algorithm>

#include "compute/scoring/score.hpp"
#include "compute/speed/levers.hpp"

namespace fitgrid {
namespace {

constexpr double rounding_allowance = 1 + 1e-9;  // a bound is summed in another order

double fit_factor(Fit fit) {
  return fit_factor_pct(fit) / 100.0;
}

}  // namespace

UsableMemory memory_for_plans(const Offer& offer, const PlanLimits& limits) {
  UsableMemory memory = offer.memory;
  memory.kept_free_mgib = memory.display_mgib;
  if (limits.raises_gpu_share) {
    memory.available_mgib += memory.raisable_mgib;
  }
  if (memory.host_mgib && limits.host_ram_gib) {
    memory.host_mgib = usable_host_mgib(*limits.host_ram_gib);
  }
  return memory;
}

class Planner::Search {
 public:
  Search(Planner& planner, Task& task, const PlanLimits& limits)
      : planner_(planner),
        choices_(planner.choices_),
        task_(task),
        limits_(limits),
        any_(choices_.demand(0, task)),
        load_{any_.context_tokens, any_.request.depth_tokens, any_.request.prompt_tokens,
              limits.users},
        bar_(limits.least_objective) {}

  [[nodiscard]] const std::optional<FoundPlan>& best() const { return best_; }

  [[nodiscard]] bool could_win(double ceiling) const {
    return ceiling * any_.context_factor * rounding_allowance >= bar_;
  }

  [[nodiscard]] bool allows(const ChoiceGroup& group) const {
    return (limits_.users == 1 || group.serves_several) && group.runtime != limits_.other_than;
  }

  [[nodiscard]] bool may_fit(const Demand& demand, const UsableMemory& memory) const {
    return required_mgib(demand.quantized.footprint, context_of(demand), memory) <=
           memory.available_mgib +
               (may_offload() ? memory.host_mgib.value_or(0) : -memory.kept_free_mgib);
  }

  // True if one of them is now the best.
  bool try_group(const Candidate& candidate) {
    const ChoiceGroup& group = *candidate.group;
    const int last = group.first + group.count - 1;
    if (!allows(group) || !could_win(group.ceiling * candidate.ease)) {
      return false;
    }
    Known leanest = known_of(group.first);
    if (!could_win(candidate, group.ceiling, in_larger_batches(leanest, group.first, last))) {
      return false;
    }
    const UsableMemory memory = memory_for_plans(*candidate.offer, limits_);
    if (!may_fit(choices_.demand(group.first, task_), memory)) {
      return false;
    }
    bool has_won = false;
    for (int choice = group.first; choice <= last; ++choice) {
      const Known bound =
          tighter(in_larger_batches(leanest, group.first, choice), known_of(choice));
      if (could_win(candidate, choices_[choice].ceiling, bound)) {
        has_won = try_choice(candidate, choice, memory) || has_won;
        leanest = known_of(group.first);
      }
    }
    return has_won;
  }

  bool try_choice(const Candidate& candidate, int choice, const UsableMemory& memory) {
    const Demand& demand = choices_.demand(choice, task_);
    const Offer& offer = *candidate.offer;
    const Placed placed = place(demand.quantized.footprint, context_of(demand), memory);
    const bool is_offloaded = !is_on_device(placed.fit);
    if (!runs(placed.fit) || (is_offloaded && !may_offload()) || why_not_run(demand, offer) ||
        (candidate.group->is_in_ollama &&
         demand.context_limit != demand.quantized.model.context_limit)) {
      return false;
    }
    const Pace pace = pace_of_each(offer.rates, demand.work, placed.placement, limits_.users);
    const double speed = cautious_speed_factor(choice, demand, offer, placed, pace);
    const Fit fit =
        is_offloaded && !is_usable_speed(demand, pace.decode_tok_s) ? Fit::compromised : placed.fit;
    const double ease = candidate.ease * (is_offloaded ? offload_ease_ : 1);
    const double objective = choices_[choice].ceiling * ease * demand.cache_factor *
                             demand.context_factor * speed * fit_factor(fit);
    if (objective < bar_ || (best_ && objective == bar_ && choice >= best_->choice) ||
        pace.decode_tok_s < limits_.min_decode_tok_s || pace.ttft_ms > limits_.max_ttft_ms ||
        (limits_.least_score > 0 &&
         estimate_fit_and_speed(demand, offer, memory).score < limits_.least_score)) {
      return false;
    }
    bar_ = objective;
    best_ = {choice,
             candidate.group->quant_id,
             &demand,
             &offer,
             memory,
             placed,
             pace.decode_tok_s,
             pace.ttft_ms,
             choices_[choice].ease * ease,
             objective};
    return true;
  }

 private:
  [[nodiscard]] ContextFootprint context_of(const Demand& demand) const {
    if (limits_.users == 1 && !limits_.tokens_each) {
      return demand.context;
    }
    return loaded_context(demand, limits_.users,
                          limits_.tokens_each.value_or(demand.context_tokens));
  }

  [[nodiscard]] bool may_offload() const { return !limits_.is_on_device && limits_.users == 1; }

  // With each lever at the low end of its gain. It also notes the pace, for later bounds.
  double cautious_speed_factor(int choice, const Demand& demand, const Offer& offer,
                               const Placed& placed, const Pace& expected) {
    Known& known = planner_.known_[2 * choice + (limits_.users > 1 ? 1 : 0)] = {
        .device = planner_.device_,
        .load = load_,
        .decode_tok_s = 0,
        .ttft_ms = std::numeric_limits<double>::infinity(),
        .expected_tok_s = expected.decode_tok_s,
        .is_offloaded = !is_on_device(placed.fit)};
    double factor = 0;
    const auto weigh = [&](const DeviceRates& rates, const Pace& pace) {
      const Pace cautious = cautious_pace(rates, demand.work, pace);
      factor = std::max(factor, speed_factor_of(demand, cautious.decode_tok_s, cautious.ttft_ms));
      known.decode_tok_s =
          std::max(known.decode_tok_s, cautious.decode_tok_s * demand.quantized.speed_credit);
      known.ttft_ms = std::min(known.ttft_ms, cautious.ttft_ms);
    };
    weigh(offer.rates, expected);
    if (limits_.users == 1) {
      for_each_narrower_split(demand, offer, [&](const DeviceRates& rates) {
        weigh(rates, predict_pace(rates, demand.work, placed.placement));
      });
    }
    return factor;
  }

  // As much of a trial as holds for this search.
  [[nodiscard]] Known still_true(Known known) const {
    const Load& was = known.load;
    const bool is_deeper = load_.depth_tokens >= was.depth_tokens;
    const bool reads_more = load_.prompt_tokens >= was.prompt_tokens;
    // Several users wait for each other's prompts and tokens.
    if (known.device != planner_.device_ || load_.context_tokens < was.context_tokens ||
        load_.users < was.users || (was.users > 1 && !(is_deeper && reads_more))) {
      return {};
    }
    if (!is_deeper) {
      known.decode_tok_s = known.expected_tok_s = Known{}.decode_tok_s;
    }
    known.ttft_ms = reads_more ? known.ttft_ms : 0;
    return known;
  }

  static Known tighter(const Known& one, const Known& other) {
    return {.decode_tok_s = std::min(one.decode_tok_s, other.decode_tok_s),
            .ttft_ms = std::max(one.ttft_ms, other.ttft_ms),
            .expected_tok_s = std::min(one.expected_tok_s, other.expected_tok_s),
            .is_offloaded = one.is_offloaded || other.is_offloaded};
  }

  [[nodiscard]] Known known_of(int choice) const {
    const Known alone = still_true(planner_.known_[2 * choice]);
    return limits_.users == 1 ? alone : tighter(alone, still_true(planner_.known_[2 * choice + 1]));
  }

  // At best, a prompt's time falls with the number of its micro-batches. Among several users, so
  // does that of a token.
  [[nodiscard]] Known in_larger_batches(Known known, int from, int to) const {
    const int most = limits_.users == 1 ? load_.prompt_tokens : std::numeric_limits<int>::max();
    const double ratio = 1.0 * std::min(most, choices_[to].micro_batch_tokens) /
                         std::min(most, choices_[from].micro_batch_tokens);
    known.ttft_ms /= ratio;
    if (limits_.users > 1) {
      known.decode_tok_s *= ratio;
      known.expected_tok_s *= ratio;
    }
    return known;
  }

  [[nodiscard]] bool could_win(const Candidate& candidate, double ceiling,
                               const Known& known) const {
    constexpr double fastest_tok_s = 1e12;
    const double tok_s = std::min(known.decode_tok_s, fastest_tok_s);
    const double wait_ms =
        known.ttft_ms + thinking_wait_share * 1000 * any_.thinking_tokens / tok_s;
    const double speed =
        speed_factor(tok_s / task_.workload.target_decode_tok_s, wait_ms * any_.wait_ratio_per_ms);
    const double offload = known.is_offloaded ? offload_ease_ * fit_factor(Fit::offload) : 1;
    return known.expected_tok_s * rounding_allowance >= limits_.min_decode_tok_s &&
           could_win(ceiling * candidate.ease * speed * offload);
  }

  Planner& planner_;
  Choices& choices_;
  Task& task_;
  const PlanLimits& limits_;
  const Demand& any_;  // for what all choices have alike
  Load load_;
  double offload_ease_ = ease_line(Complication::offload).ease;
  double bar_;
  std::optional<FoundPlan> best_;
};

void Planner::start_device() {
  ++device_;
  known_.resize(2 * static_cast<std::size_t>(choices_.size()));
  candidates_.clear();
  last_best_ = {};
  const Setup& setup = offers_.setup();
  const bool is_cluster = setup.card_count() > 1 && is_whole_computer(setup.card());
  for (const ChoiceGroup& group : choices_.groups()) {
    const Offer* offer = offers_.of(group.quant_id, group.is_by_tensor);
    if (offer != nullptr && !offer->unsupported && !(group.is_in_ollama && is_cluster)) {
      candidates_.push_back({&group, offer, ease_of(complications_of(*offer))});
    }
  }
}

std::optional<FoundPlan> Planner::best(Task& task, const PlanLimits& limits) {
  if (candidates_.empty()) {
    return std::nullopt;
  }
  Search search(*this, task, limits);
  // The last search's answer is often near this one's, and so rules out the most.
  int& last_best = last_best_[limits.users > 1 ? 1 : 0];
  const int tried_first = last_best;
  search.try_group(candidates_[tried_first]);
  for (int place = 0;
       place < std::ssize(candidates_) && search.could_win(candidates_[place].group->ceiling);
       ++place) {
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
  Search search(*this, task, limits);
  for (const Candidate& candidate : candidates_) {
    const ChoiceGroup& group = *candidate.group;
    for (int choice = group.first; search.allows(group) && choice < group.first + group.count;
         ++choice) {
      search.try_choice(candidate, choice, memory_for_plans(*candidate.offer, limits));
    }
  }
  return search.best();
}

bool Planner::holds(Task& task, const PlanLimits& limits) {
  if (candidates_.empty()) {
    return false;
  }
  const Search search(*this, task, limits);
  return std::any_of(candidates_.rbegin(), candidates_.rend(), [&](const Candidate& candidate) {
    return search.allows(*candidate.group) &&
           search.may_fit(choices_.demand(candidate.group->first, task),
                          memory_for_plans(*candidate.offer, limits));
  });
}

std::vector<std::optional<FoundPlan>> plans_by_ram(Planner& planner, Task& task, PlanLimits limits,
                                                   std::span<const double> sizes_gib) {
  const auto holds = [](const FoundPlan& plan, double ram_gib) {
    return is_on_device(plan.placed.fit) ||
           plan.placed.host_mgib + plan.demand->quantized.footprint.tower_in_ram_mgib <=
               usable_host_mgib(ram_gib);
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
    if (with_most && !(plan && plan->choice == with_most->choice)) {
      limits.least_score = plan ? score_of(*plan) : limits.least_score;
      limits.least_objective = plan ? plan->objective : limits.least_objective;
      const bool is_reached =
          holds(*with_most, gib) && (!plan || score_of(*with_most) >= limits.least_score);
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
