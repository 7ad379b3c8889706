#pragma once

// What one machine of a fleet can serve. It is the planner, held to a load's targets and to what
// `estimate` says of the same load.

#include <map>

#include "compute/planner/planner.hpp"
#include "compute/speed/runs.hpp"
#include "compute/what_if/case_estimator.hpp"

namespace fitgrid {

// Users who each always have one request under way.
struct FleetLoad {
  int users = 1;
  int input_tokens = 0;
  int output_tokens = 0;
  double min_decode_tok_s = 0;  // for each user, as is the next
  double max_ttft_ms = 0;
  double margin_pct = 0;  // by which an estimate must beat both

  [[nodiscard]] int tokens_each() const { return input_tokens + output_tokens; }
  [[nodiscard]] double margin_ratio() const { return 1 + margin_pct / 100; }
};

class ReplicaPlanner {
 public:
  // `asked` has the model, the workload and the launch. What it points to must outlive this.
  ReplicaPlanner(const Catalog& catalog, const SpeedModel& speeds, const Case& asked,
                 const FleetLoad& load);

  void move_to(const Hardware& machine);

  // The best set-up in which so many users all fit and meet the targets, as a case for `estimate`.
  std::optional<Case> plan(int users);

  // The most users that have a plan, up to the load's.
  int most_users();

  // What one user alone gets in each set-up that fits, whatever the targets.
  std::vector<Pace> paces_alone();

 private:
  struct Timed {
    StatedRun run;
    DeviceRates rates;
  };
  using Judge = std::function<bool(const Pace&)>;

  std::optional<FoundPlan> search(int users, const Judge& is_quick_enough, double min_decode_tok_s);
  std::optional<FoundPlan> search(int users);
  [[nodiscard]] Case case_of(int choice, int users) const;
  Pace estimated_pace(int choice, int users);

  const Catalog& catalog_;
  const SpeedModel& speeds_;
  FleetLoad load_;
  Case asked_;
  Model model_;
  Workload workload_;
  Task task_;
  Choices choices_;
  std::vector<bool> is_allowed_;  // by choice
  std::vector<bool> is_wanted_;   // by quant
  FittedOffers offers_;
  Planner planner_;

  // Of the machine in hand.
  std::optional<DeviceOffers> device_;
  std::map<int, Timed> timed_;  // by choice
};

}  // namespace fitgrid
