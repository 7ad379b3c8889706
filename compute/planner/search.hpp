#pragma once

// One question put to the candidates of one device. It keeps the best choice so far, whose
// objective is the bar that any other must be able to reach.

#include "compute/planner/planner.hpp"

namespace fitgrid {

class PlanSearch {
 public:
  PlanSearch(Choices& choices, std::vector<Trials>& trials, Task& task, const PlanLimits& limits);

  [[nodiscard]] const std::optional<FoundPlan>& best() const { return best_; }

  [[nodiscard]] bool could_win(double ceiling) const;
  [[nodiscard]] bool allows(const ChoiceGroup& group) const;
  [[nodiscard]] bool allows(const Choice& choice) const;

  // By how much the group's first choice overfills the device, at the least.
  [[nodiscard]] std::int64_t excess_mgib(const Candidate& candidate) const;

  // Whether its bounds leave the group a chance.
  bool is_worth_trying(Candidate& candidate);

  // The first from `place` on that is worth trying, or else the end. It sends for its demand.
  int next_to_try(std::span<Candidate> candidates, int place);

  // True if one of its choices is now the best.
  bool try_group(Candidate& candidate);

  enum class Trial : std::uint8_t { does_not_run, lost, won };
  Trial try_choice(Candidate& candidate, int choice, const UsableMemory& memory);

 private:
  [[nodiscard]] const GroupNeed& need_of(const Candidate& candidate) const;
  Trials& trials_of(Candidate& candidate);
  [[nodiscard]] bool may_offload() const { return !limits_.is_on_device && limits_.users == 1; }
  [[nodiscard]] ContextFootprint context_of(const Demand& demand) const;
  Pace expected_pace(Candidate& candidate, const Demand& demand, const Placed& placed,
                     bool is_kept);
  bool could_serve(Candidate& candidate);
  double cautious_speed_factor(const Demand& demand, const Offer& offer, const Placement& placement,
                               const Pace& expected, PaceBound& bound) const;
  [[nodiscard]] bool could_win(double ceiling, const PaceBound& bound, double ttft_ms) const;

  Choices& choices_;
  std::vector<Trials>& trials_;
  Task& task_;
  const PlanLimits& limits_;
  const std::vector<GroupNeed>& needs_;
  const Demand& any_;  // for what all choices have alike
  TaskLoad load_;
  std::optional<std::int64_t> host_mgib_;
  double bar_;
  double offload_ease_ = ease_line(Complication::offload).ease;
  // The most that a larger micro-batch spares of a prompt's, and the least doubt that it brings.
  double batches_spared_;
  double batch_exposure_;
  std::optional<FoundPlan> best_;
};

}  // namespace fitgrid
