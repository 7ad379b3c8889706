#include "compute/planner/planner.hpp"

#include <algorithm>
#include <utility>

#include "compute/scoring/score.hpp"
#include "compute/speed/levers.hpp"

namespace fitgrid {
namespace {

constexpr double rounding_allowance = 1 + 1e-6;  // a bound is summed in another order

double fit_factor(Fit fit) {
  return fit_factor_pct(fit) / 100.0;
}

// A model's demands far outgrow the processor's cache, so a trial mostly waits for memory.
void prefetch(const Demand& demand) {
  constexpr std::size_t line_bytes = 64;
  const auto bytes = std::as_bytes(std::span(&demand, 1));
  for (std::size_t place = 0; place < bytes.size(); place += line_bytes) {
    __builtin_prefetch(&bytes[place]);
  }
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
  if (memory.host_mgib && memory.display_mgib > 0) {
    // A judgement: the desktop's browser and editor, of which a small machine runs less.
    constexpr std::int64_t programs_mgib = 3500;
    *memory.host_mgib -= std::min(programs_mgib, *memory.host_mgib / 8);
  }
  return memory;
}

class Planner::Search {
 public:
  Search(Choices& choices, Task& task, const PlanLimits& limits)
      : choices_(choices),
        task_(task),
        limits_(limits),
        needs_(choices.needs(task)),
        any_(choices.demand(0, task)),
        load_{any_.context_tokens, any_.request.depth_tokens, any_.request.prompt_tokens,
              limits.users},
        host_mgib_(limits.host_ram_gib ? std::optional(usable_host_mgib(*limits.host_ram_gib))
                                       : std::nullopt),
        bar_(limits.least_objective) {}

  [[nodiscard]] const std::optional<FoundPlan>& best() const { return best_; }

  [[nodiscard]] bool could_win(double ceiling) const {
    return ceiling * any_.context_factor * rounding_allowance >= bar_;
  }

  [[nodiscard]] bool allows(const ChoiceGroup& group) const {
    return (limits_.users == 1 || group.serves_several) && group.runtime != limits_.other_than;
  }

  // The gain of a larger micro-batch has been measured with one request alone.
  [[nodiscard]] bool allows(const Choice& choice) const {
    return limits_.users == 1 || !choice.has_larger_batch;
  }

  // By how much the group's first choice overfills the device, at the least.
  [[nodiscard]] std::int64_t excess_mgib(const Candidate& candidate) const {
    const GroupNeed& need = need_of(candidate);
    const UsableMemory& memory = candidate.offer->memory;
    const std::int64_t cache_mgib = std::max(
        need.context.cache_mgib, limits_.tokens_each ? 0 : limits_.users * need.each_user_mgib);
    return need.weights_mgib - (memory.embedding_on_host ? need.host_part_mgib : 0) +
           cache_mgib * memory.cache_copies + need.context.compute_mgib * memory.gpu_count +
           memory.overhead_mgib + memory.display_mgib - memory.available_mgib -
           (limits_.raises_gpu_share ? memory.raisable_mgib : 0);
  }

  // Whether its bounds leave the group a chance.
  [[nodiscard]] bool is_worth_trying(Candidate& candidate) const {
    if (!could_win(candidate.ceiling) || !allows(*candidate.group)) {
      return false;
    }
    const std::int64_t excess = excess_mgib(candidate);
    const UsableMemory& offered = candidate.offer->memory;
    const bool offloads = may_offload() && offered.can_offload();
    if (excess > (offloads ? host_mgib_.value_or(*offered.host_mgib) : 0)) {
      return false;
    }
    Known known = known_of(candidate);
    known.is_offloaded = excess > 0;
    return could_win(candidate.ceiling, known, std::min(known.ttft_ms, known.batched_ttft_ms));
  }

  // The first from `place` on that is worth trying, or else the end. It sends for its demand.
  [[nodiscard]] int next_to_try(std::span<Candidate> candidates, int place) const {
    for (; place < std::ssize(candidates) && could_win(candidates[place].group->ceiling); ++place) {
      if (is_worth_trying(candidates[place])) {
        prefetch(*need_of(candidates[place]).first);
        return place;
      }
    }
    return static_cast<int>(candidates.size());
  }

  // True if one of its choices is now the best.
  bool try_group(Candidate& candidate) {
    const ChoiceGroup& group = *candidate.group;
    if (limits_.users > 1 && !could_serve(candidate)) {
      return false;
    }
    const UsableMemory memory = memory_for_plans(*candidate.offer, limits_);
    bool has_won = try_choice(candidate, group.first, memory);
    const Known known = known_of(candidate);
    for (int id = group.first + 1; id < group.first + group.count; ++id) {
      const Choice& choice = choices_[id];
      if (allows(choice) &&
          could_win(choice.ceiling * candidate.ease, known,
                    choice.has_larger_batch ? known.batched_ttft_ms : known.ttft_ms)) {
        has_won = try_choice(candidate, id, memory) || has_won;
      }
    }
    return has_won;
  }

  bool try_choice(Candidate& candidate, int choice, const UsableMemory& memory) {
    const bool is_first = choice == candidate.group->first;
    const Demand& demand = is_first ? *need_of(candidate).first : choices_.demand(choice, task_);
    prefetch(demand);
    const Offer& offer = *candidate.offer;
    const Placed placed = place(demand.quantized.footprint, context_of(demand), memory);
    const bool is_offloaded = !is_on_device(placed.fit);
    const bool takes_yarn = demand.context_limit != demand.quantized.model.context_limit;
    if (!runs(placed.fit) || (is_offloaded && !may_offload()) || why_not_run(demand, offer) ||
        (takes_yarn && candidate.group->is_in_ollama)) {
      return false;
    }
    const Pace pace = expected_pace(candidate, demand, placed, is_first && !is_offloaded);
    Known known{.load = load_, .expected_tok_s = pace.decode_tok_s, .is_offloaded = is_offloaded};
    const double speed = cautious_speed_factor(demand, offer, placed.placement, pace, known);
    if (is_first) {
      (limits_.users > 1 ? candidate.several : alone_of(candidate)) = known;
    }
    const bool is_compromised = is_offloaded && !is_usable_speed(demand, pace.decode_tok_s);
    const double ease = candidate.ease * (is_offloaded ? offload_ease_ : 1);
    const double objective = choices_[choice].ceiling * ease * demand.cache_factor *
                             demand.context_factor * speed *
                             fit_factor(is_compromised ? Fit::compromised : placed.fit);
    if (objective < bar_ || (best_ && objective == bar_ && choice >= best_->choice) ||
        pace.decode_tok_s < limits_.min_decode_tok_s || pace.ttft_ms > limits_.max_ttft_ms ||
        (limits_.least_score > 0 &&
         estimate_fit_and_speed(demand, offer, memory).score < limits_.least_score) ||
        (limits_.accepts != nullptr && !(*limits_.accepts)(choice, pace))) {
      return false;
    }
    bar_ = objective;
    best_ = {.choice = choice,
             .quant_id = candidate.group->quant_id,
             .demand = &demand,
             .offer = &offer,
             .memory = memory,
             .placed = placed,
             .decode_tok_s = pace.decode_tok_s,
             .ttft_ms = pace.ttft_ms,
             .ease = choices_[choice].ease * ease,
             .objective = objective};
    return true;
  }

 private:
  [[nodiscard]] const GroupNeed& need_of(const Candidate& candidate) const {
    return needs_[candidate.group - choices_.groups().data()];
  }

  [[nodiscard]] bool may_offload() const { return !limits_.is_on_device && limits_.users == 1; }

  [[nodiscard]] ContextFootprint context_of(const Demand& demand) const {
    if (limits_.users == 1 && !limits_.tokens_each) {
      return demand.context;
    }
    return loaded_context(demand, limits_.users,
                          limits_.tokens_each.value_or(demand.context_tokens));
  }

  Pace expected_pace(Candidate& candidate, const Demand& demand, const Placed& placed,
                     bool is_kept) const {
    const DeviceRates& rates = candidate.offer->rates;
    if (is_kept && std::exchange(candidate.paced, &task_) != &task_) {
      candidate.pace = predict_pace(rates, demand.work, placed.placement);
    }
    return pace_of_each(
        rates, demand.work, placed.placement,
        is_kept ? candidate.pace : predict_pace(rates, demand.work, placed.placement),
        limits_.users);
  }

  // Most groups lose even at their expected pace, which is far less work than a trial.
  bool could_serve(Candidate& candidate) const {
    const Demand& first = *need_of(candidate).first;
    const Pace pace = expected_pace(candidate, first, {}, true);
    candidate.several = {.load = load_,
                         .expected_tok_s = pace.decode_tok_s,
                         .token_ms = 1000 / (pace.decode_tok_s * first.quantized.speed_credit),
                         .ttft_ms = pace.ttft_ms,
                         .batched_ttft_ms = pace.ttft_ms};
    return could_win(candidate.ceiling, candidate.several, pace.ttft_ms);
  }

  // With each lever at the low end of its gain.
  double cautious_speed_factor(const Demand& demand, const Offer& offer, const Placement& placement,
                               const Pace& expected, Known& known) const {
    known.token_ms = known.ttft_ms = known.batched_ttft_ms = std::numeric_limits<double>::max();
    double factor = 0;
    const auto weigh = [&](const DeviceRates& rates, const Pace& pace) {
      const Pace cautious = cautious_pace(rates, demand.work, pace);
      factor = std::max(factor, speed_factor_of(demand, cautious.decode_tok_s, cautious.ttft_ms));
      known.token_ms =
          std::min(known.token_ms, 1000 / (cautious.decode_tok_s * demand.quantized.speed_credit));
      known.ttft_ms = std::min(known.ttft_ms, cautious.ttft_ms);
      const double doubt =
          rates.bands.by_lever[static_cast<int>(Lever::micro_batch)][prefill_phase];
      known.batched_ttft_ms = std::min(
          known.batched_ttft_ms, (pace.ttft_ms - 1000 * pace.times.per_batch_s * batches_spared_) *
                                     (1 + doubt * batch_exposure_));
    };
    weigh(offer.rates, expected);
    if (limits_.users == 1) {
      for_each_narrower_split(demand, offer, [&](const DeviceRates& rates) {
        weigh(rates, predict_pace(rates, demand.work, placement));
      });
    }
    return factor;
  }

  [[nodiscard]] Known& alone_of(Candidate& candidate) const {
    return load_.context_tokens < candidate.alone.load.context_tokens ? candidate.shorter
                                                                      : candidate.alone;
  }

  // As much of its trials as holds for this search.
  [[nodiscard]] Known known_of(Candidate& candidate) const {
    // Several users wait for each other's prompts and tokens, so all of such a load counts.
    if (const Load& was = candidate.several.load; was.users > 1 && was.users <= load_.users &&
                                                  was.depth_tokens <= load_.depth_tokens &&
                                                  was.prompt_tokens <= load_.prompt_tokens) {
      return candidate.several;
    }
    Known known = alone_of(candidate);
    if (known.is_offloaded && load_.context_tokens < known.load.context_tokens) {
      return {};
    }
    if (load_.depth_tokens < known.load.depth_tokens) {
      known.expected_tok_s = Known{}.expected_tok_s;
      known.token_ms = 0;
    }
    if (load_.prompt_tokens < known.load.prompt_tokens) {
      known.ttft_ms = known.batched_ttft_ms = 0;
    }
    return known;
  }

  [[nodiscard]] bool could_win(double ceiling, const Known& known, double ttft_ms) const {
    constexpr double least_token_ms = 1e-9;
    const double token_ms = std::max(known.token_ms, least_token_ms);
    const double wait_ms = ttft_ms + thinking_wait_share * any_.thinking_tokens * token_ms;
    const double speed = speed_factor(1000 / (token_ms * task_.workload.target_decode_tok_s),
                                      wait_ms * any_.wait_ratio_per_ms);
    const double offload = known.is_offloaded ? offload_ease_ * fit_factor(Fit::offload) : 1;
    return known.expected_tok_s >= limits_.min_decode_tok_s && could_win(ceiling * speed * offload);
  }

  static constexpr double usual_batch = traits_of(Runtime::llama_cpp).micro_batch_tokens;

  Choices& choices_;
  Task& task_;
  const PlanLimits& limits_;
  const std::vector<GroupNeed>& needs_;
  const Demand& any_;  // for what all choices have alike
  Load load_;
  std::optional<std::int64_t> host_mgib_;
  double bar_;
  double offload_ease_ = ease_line(Complication::offload).ease;
  // The most that a larger micro-batch spares of a prompt's, and the least doubt that it brings.
  double batches_spared_ = 1 - usual_batch / std::clamp<double>(load_.prompt_tokens, usual_batch,
                                                                larger_micro_batches.back());
  double batch_exposure_ =
      micro_batch_exposure(usual_batch, larger_micro_batches.front(), load_.prompt_tokens);
  std::optional<FoundPlan> best_;
};

void Planner::start_device() {
  candidates_.clear();
  last_best_.clear();
  const Setup& setup = offers_.setup();
  const bool is_cluster = setup.card_count() > 1 && is_whole_computer(setup.card());
  for (const ChoiceGroup& group : choices_.groups()) {
    const Offer* offer = offers_.of(group.quant_id, group.is_by_tensor);
    if (offer != nullptr && !offer->unsupported && !(group.is_in_ollama && is_cluster)) {
      const double ease = ease_of(complications_of(*offer));
      candidates_.push_back({&group, offer, ease, ease * group.ceiling});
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
  Search search(choices_, task, limits);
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
  Search search(choices_, task, limits);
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
  const Search search(choices_, task, limits);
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
