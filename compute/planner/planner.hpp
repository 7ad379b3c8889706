#pragma once

// The one search that chooses every set-up. A plan, a rung, a level of users, a step and a
// recommendation are this search under other limits.
//
// It is exact, but tries few of the choices. None can score above its ceiling, and none is faster
// than it was for an easier task, or than the first of its group.

#include <limits>

#include "compute/planner/choices.hpp"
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
  double objective =
      0;  // the share of the quality that it keeps at a cautious pace, times its ease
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

  // Whether memory holds any choice, at whatever speed.
  bool holds(Task& task, const PlanLimits& limits);

 private:
  // How hard a task is. A choice is no faster where each of these is as large.
  struct Load {
    int context_tokens = 0;
    int depth_tokens = 0;
    int prompt_tokens = 0;
    int users = 0;
  };
  // What a choice's last trial says of its speed.
  struct Known {
    int device = 0;
    Load load;
    double decode_tok_s = std::numeric_limits<double>::infinity();  // cautious, as is the next
    double ttft_ms = 0;
    double expected_tok_s = std::numeric_limits<double>::infinity();
    bool is_offloaded = false;
  };
  struct Candidate {
    const ChoiceGroup* group;
    const Offer* offer;
    double ease;  // of its runtime on this device
  };
  class Search;

  Choices& choices_;
  FittedOffers& offers_;
  int device_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<Known> known_;        // for each choice: alone, and then with several users
  std::array<int, 2> last_best_{};  // likewise, a candidate's place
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
