#pragma once

// The cheapest fleets for a load: like machines, with the users shared evenly among them.
// docs/buying.md states the rules.

#include "compute/buying/replica.hpp"
#include "compute/buying/shop.hpp"

namespace fitgrid {

// Money is for the whole fleet, and none where something in it is unknown.
struct Fleet {
  const GridHardware* machine = nullptr;
  int replicas = 0;
  int users_each = 0;
  Case plan;  // of one replica
  bool is_for_sale = false;
  std::optional<double> rent_usd_per_hour;
  std::optional<double> machine_usd;
  std::optional<double> monthly_own_usd;  // for the busy hours, as is the next
  std::optional<double> monthly_rent_usd;
  std::optional<double> always_on_monthly_rent_usd;
  std::optional<double> break_even_machine_usd;  // below which owning beats renting
};

// Where no machine meets the targets even for one user.
struct NearestFleet {
  bool misses_speed = false;
  bool misses_wait = false;
  FleetLoad load;  // with the targets that it does meet
  Fleet fleet;
};

class FleetSizer {
 public:
  // The shop has the one model that is `asked`, and `machines` are its devices. All must outlive
  // this.
  FleetSizer(const Catalog& catalog, const Shop& shop, const Case& asked,
             std::vector<int> machines);

  // For each machine that has one, the fleet of fewest replicas. The cheapest to rent come first,
  // then the cheapest to buy, and then those with no price, the fewest GPUs first.
  [[nodiscard]] std::vector<Fleet> fleets(const FleetLoad& load) const;

  // Nothing if no machine holds the model and one request.
  [[nodiscard]] std::optional<NearestFleet> nearest(const FleetLoad& load) const;

 private:
  void for_each_machine(const FleetLoad& load,
                        const std::function<void(ReplicaPlanner&, std::size_t)>& visit) const;
  std::optional<Fleet> fleet_on(ReplicaPlanner& planner, int machine, int users) const;

  const Catalog& catalog_;
  const Shop& shop_;
  const Case& asked_;
  std::vector<int> machines_;
  SpeedModel speeds_;
};

// What can be rented or bought, and what is recent but has no price on record.
std::vector<int> machines_for_fleets(const Shop& shop);

// For the requests that the users make in a month's busy hours, at just the targets' pace.
std::optional<double> monthly_api_usd(const Shop& shop, const FleetLoad& load);

}  // namespace fitgrid
