#pragma once

// The one search that chooses every set-up. A plan, a rung, a level of users, a step and a
// recommendation are this search under other limits.
//
// It is exact, but tries few of the choices. None can score above its ceiling, and none is faster
// than it was for an easier task, or than the first of its group.

#include <functional>
#include <limits>

#include "compute/planner/candidate.hpp"
#include "compute/planner/offers.hpp"

namespace fitgrid {

struct PlanLimits {
  int users = 1;                            // several must all be held by the device itself
  std::optional<std::int64_t> tokens_each;  // of their requests; none: a whole context
  std::optional<double> host_ram_gib;       // none: the machine's own
  bool raises_gpu_share = false;
  bool is_on_device = false;
  double min_decode_tok_s = 0;
  double max_ttft_ms = std::numeric_limits<double>::infinity();
  std::optional<Runtime> other_than;
  int least_score = 0;
  double least_objective = 0;
  // Asked last, and only of a choice that would be the best so far. None: any will do.
  const std::function<bool(int choice, const Pace& of_each)>* accepts = nullptr;
};

// It holds until the planner moves to another device.
struct FoundPlan {
  int choice = 0;
  int quant_id = 0;
  const Demand* demand = nullptr;
  const Offer* offer = nullptr;
  UsableMemory memory;      // as the limits leave it
  Placed placed;            // with all its users' caches
  double decode_tok_s = 0;  // for each user, as is the next
  double ttft_ms = 0;
  double ease = 1;
  // The share of the quality that it keeps at a cautious pace, times its ease.
  double objective = 0;
};

class Planner {
 public:
  Planner(Choices& choices, FittedOffers& offers) : choices_(choices), offers_(offers) {}

  // Call it after the offers have moved.
  void start_device();

  // Nothing if no choice meets the limits. Of two that tie, the earlier.
  std::optional<FoundPlan> best(Task& task, const PlanLimits& limits = {});

  // The same by trying every choice, for tests to hold `best` to.
  std::optional<FoundPlan> best_of_all(Task& task, const PlanLimits& limits = {});

  const Demand& demand(int choice, Task& task) { return choices_.demand(choice, task); }

  // Whether memory holds any choice, at whatever speed.
  bool holds(Task& task, const PlanLimits& limits);

 private:
  // Searches that ask the same of another task often have the same answer.
  struct Question {
    int users = 0;
    std::optional<double> host_ram_gib;
    bool is_for_other_runtime = false;

    bool operator==(const Question&) const = default;
  };

  int& last_best_for(const PlanLimits& limits);

  Choices& choices_;
  FittedOffers& offers_;
  std::vector<Candidate> candidates_;  // the groups that the device can run
  std::vector<Trials> trials_;
  std::vector<std::pair<Question, int>> last_best_;  // a candidate's place
};

// The plan for each of some sizes of RAM, the least first. More RAM changes a plan only for one
// that is better by the objective, and scores no less.
std::vector<std::optional<FoundPlan>> plans_by_ram(Planner& planner, Task& task, PlanLimits limits,
                                                   std::span<const double> sizes_gib);

// The last of those, for the usual sizes up to this one.
std::optional<FoundPlan> plan_with_ram(Planner& planner, Task& task, const PlanLimits& limits,
                                       double ram_gib);

// What a plan may use of an offer's memory.
UsableMemory memory_for_plans(const Offer& offer, const PlanLimits& limits);

}  // namespace fitgrid
