#include "compute/planner/search.hpp"

#include <algorithm>
#include <utility>

#include "compute/scoring/score.hpp"
#include "compute/speed/levers.hpp"

namespace fitgrid {
namespace {

constexpr double usual_batch = traits_of(Runtime::llama_cpp).micro_batch_tokens;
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

PlanSearch::PlanSearch(Choices& choices, std::vector<Trials>& trials, Task& task,
                       const PlanLimits& limits)
    : choices_(choices),
      trials_(trials),
      task_(task),
      limits_(limits),
      needs_(choices.needs(task)),
      any_(choices.demand(0, task)),
      load_{any_.context_tokens, any_.request.depth_tokens, any_.request.prompt_tokens,
            limits.users},
      host_mgib_(limits.host_ram_gib ? std::optional(usable_host_mgib(*limits.host_ram_gib))
                                     : std::nullopt),
      bar_(limits.least_objective),
      batches_spared_(1 - usual_batch / std::clamp<double>(load_.prompt_tokens, usual_batch,
                                                           larger_micro_batches.back())),
      batch_exposure_(
          micro_batch_exposure(usual_batch, larger_micro_batches.front(), load_.prompt_tokens)) {}

bool PlanSearch::could_win(double ceiling) const {
  return ceiling * any_.context_factor * rounding_allowance >= bar_;
}

bool PlanSearch::could_win(double ceiling, const PaceBound& bound, double ttft_ms) const {
  constexpr double least_token_ms = 1e-9;
  const double token_ms = std::max(bound.token_ms, least_token_ms);
  const double wait_ms = ttft_ms + thinking_wait_share * any_.thinking_tokens * token_ms;
  const double speed = speed_factor(1000 / (token_ms * task_.workload.target_decode_tok_s),
                                    wait_ms * any_.wait_ratio_per_ms);
  const double offload = bound.is_offloaded ? offload_ease_ * fit_factor(Fit::offload) : 1;
  return bound.expected_tok_s >= limits_.min_decode_tok_s && could_win(ceiling * speed * offload);
}

bool PlanSearch::allows(const ChoiceGroup& group) const {
  return (limits_.users == 1 || group.serves_several) && group.runtime != limits_.other_than;
}

// The gain of a larger micro-batch has been measured with one request alone.
bool PlanSearch::allows(const Choice& choice) const {
  return limits_.users == 1 || !choice.has_larger_batch;
}

std::int64_t PlanSearch::excess_mgib(const Candidate& candidate) const {
  const GroupNeed& need = need_of(candidate);
  const std::int64_t cache_mgib = std::max(
      need.context.cache_mgib, limits_.tokens_each ? 0 : limits_.users * need.each_user_mgib);
  return need.weights_mgib - (candidate.embedding_on_host ? need.host_part_mgib : 0) +
         cache_mgib * candidate.cache_copies + need.context.compute_mgib * candidate.gpu_count -
         candidate.room_mgib -
         (limits_.raises_gpu_share ? candidate.offer->memory.raisable_mgib : 0);
}

bool PlanSearch::is_worth_trying(Candidate& candidate) {
  if (!could_win(candidate.ceiling) || !allows(*candidate.group)) {
    return false;
  }
  const std::int64_t excess = excess_mgib(candidate);
  if (excess > 0 && (!may_offload() || !candidate.can_offload ||
                     excess > (host_mgib_ ? *host_mgib_ : *candidate.offer->memory.host_mgib))) {
    return false;
  }
  PaceBound bound = trials_of(candidate).bound_under(load_);
  bound.is_offloaded = excess > 0;
  return could_win(candidate.ceiling, bound, std::min(bound.ttft_ms, bound.batched_ttft_ms));
}

[[gnu::flatten]] int PlanSearch::next_to_try(std::span<Candidate> candidates, int place) {
  for (; place < std::ssize(candidates) && could_win(candidates[place].group->ceiling); ++place) {
    if (is_worth_trying(candidates[place])) {
      prefetch(*need_of(candidates[place]).first);
      return place;
    }
  }
  return static_cast<int>(candidates.size());
}

[[gnu::flatten]] bool PlanSearch::try_group(Candidate& candidate) {
  const ChoiceGroup& group = *candidate.group;
  if (limits_.users > 1 && !could_serve(candidate)) {
    return false;
  }
  const UsableMemory memory = memory_for_plans(*candidate.offer, limits_);
  const Trial first = try_choice(candidate, group.first, memory);
  // The others take more memory, unless it is the host's that lacks room for a tower.
  if (first == Trial::does_not_run && !choices_[group.first].launch.is_tower_in_ram) {
    return false;
  }
  bool has_won = first == Trial::won;
  const PaceBound bound = trials_of(candidate).bound_under(load_);
  for (int id = group.first + 1; id < group.first + group.count; ++id) {
    const Choice& choice = choices_[id];
    if (allows(choice) &&
        could_win(choice.ceiling * candidate.ease, bound,
                  choice.has_larger_batch ? bound.batched_ttft_ms : bound.ttft_ms)) {
      has_won = try_choice(candidate, id, memory) == Trial::won || has_won;
    }
  }
  return has_won;
}

PlanSearch::Trial PlanSearch::try_choice(Candidate& candidate, int choice,
                                         const UsableMemory& memory) {
  const bool is_first = choice == candidate.group->first;
  const Demand& demand = is_first ? *need_of(candidate).first : choices_.demand(choice, task_);
  prefetch(demand);
  const Offer& offer = *candidate.offer;
  const Placed placed = place(demand.quantized.footprint, context_of(demand), memory);
  const bool is_offloaded = !is_on_device(placed.fit);
  const bool takes_yarn = demand.context_limit != demand.quantized.model.context_limit;
  if (!runs(placed.fit) || (is_offloaded && !may_offload()) || why_not_run(demand, offer) ||
      (takes_yarn && candidate.group->is_in_ollama)) {
    return Trial::does_not_run;
  }
  const Pace pace = expected_pace(candidate, demand, placed, is_first && !is_offloaded);
  PaceBound bound{.load = load_, .expected_tok_s = pace.decode_tok_s, .is_offloaded = is_offloaded};
  const double speed = cautious_speed_factor(demand, offer, placed.placement, pace, bound);
  if (is_first) {
    Trials& trials = trials_of(candidate);
    (limits_.users > 1 ? trials.several : trials.alone_at(load_)) = bound;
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
    return Trial::lost;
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
  return Trial::won;
}

const GroupNeed& PlanSearch::need_of(const Candidate& candidate) const {
  return needs_[candidate.group - choices_.groups().data()];
}

Trials& PlanSearch::trials_of(Candidate& candidate) {
  if (candidate.trials_place < 0) {
    candidate.trials_place = static_cast<int>(trials_.size());
    trials_.emplace_back();
  }
  return trials_[candidate.trials_place];
}

ContextFootprint PlanSearch::context_of(const Demand& demand) const {
  if (limits_.users == 1 && !limits_.tokens_each) {
    return demand.context;
  }
  return loaded_context(demand, limits_.users, limits_.tokens_each.value_or(demand.context_tokens));
}

Pace PlanSearch::expected_pace(Candidate& candidate, const Demand& demand, const Placed& placed,
                               bool is_kept) {
  Trials& trials = trials_of(candidate);
  const DeviceRates& rates = candidate.offer->rates;
  if (is_kept && std::exchange(trials.paced, &task_) != &task_) {
    trials.pace = predict_pace(rates, demand.work, placed.placement);
  }
  return pace_of_each(rates, demand.work, placed.placement,
                      is_kept ? trials.pace : predict_pace(rates, demand.work, placed.placement),
                      limits_.users);
}

// Most groups lose even at their expected pace, which is far less work than a trial.
bool PlanSearch::could_serve(Candidate& candidate) {
  const Demand& first = *need_of(candidate).first;
  const Pace pace = expected_pace(candidate, first, {}, true);
  PaceBound& several = trials_of(candidate).several;
  several = {.load = load_,
             .expected_tok_s = pace.decode_tok_s,
             .token_ms = 1000 / (pace.decode_tok_s * first.quantized.speed_credit),
             .ttft_ms = pace.ttft_ms,
             .batched_ttft_ms = pace.ttft_ms};
  return could_win(candidate.ceiling, several, pace.ttft_ms);
}

// With each lever at the low end of its gain.
double PlanSearch::cautious_speed_factor(const Demand& demand, const Offer& offer,
                                         const Placement& placement, const Pace& expected,
                                         PaceBound& bound) const {
  bound.token_ms = bound.ttft_ms = bound.batched_ttft_ms = std::numeric_limits<double>::max();
  double factor = 0;
  const auto weigh = [&](const DeviceRates& rates, const Pace& pace) {
    const Pace cautious = cautious_pace(rates, demand.work, pace);
    factor = std::max(factor, speed_factor_of(demand, cautious.decode_tok_s, cautious.ttft_ms));
    bound.token_ms =
        std::min(bound.token_ms, 1000 / (cautious.decode_tok_s * demand.quantized.speed_credit));
    bound.ttft_ms = std::min(bound.ttft_ms, cautious.ttft_ms);
    const double doubt = rates.bands.by_lever[static_cast<int>(Lever::micro_batch)][prefill_phase];
    bound.batched_ttft_ms = std::min(
        bound.batched_ttft_ms, (pace.ttft_ms - 1000 * pace.times.per_batch_s * batches_spared_) *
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

}  // namespace fitgrid
