#include "compute/buying/fleets.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include "schema/grid/cost_columns.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

int divided_up(int users, int parts) {
  return (users + parts - 1) / parts;
}

bool is_on_sale(const Shop& shop, int machine) {
  return std::ranges::count(shop.market.for_sale(), machine) > 0;
}

void add_costs(Fleet& fleet, const Assumptions& assumed) {
  const GridHardware& machine = *fleet.machine;
  const auto of_fleet = [&](const Value<double>& usd) {
    return known_usd(usd * (1.0 * fleet.replicas));
  };
  const auto rent = value_of(machine.rent_usd_per_hour);
  fleet.rent_usd_per_hour = of_fleet(rent);
  fleet.machine_usd = of_fleet(machine_usd(machine));
  fleet.monthly_own_usd =
      of_fleet(monthly_usd(own_usd_per_hour(machine_usd(machine), machine, assumed), assumed));
  fleet.monthly_rent_usd = of_fleet(monthly_usd(rent, assumed));
  fleet.always_on_monthly_rent_usd = of_fleet(always_on_monthly_rent_usd(machine));
  const auto saved_a_day =
      (rent - power_usd_per_hour(machine, assumed)) * value_of(assumed.hours_per_day);
  fleet.break_even_machine_usd =
      of_fleet(at_least_zero(saved_a_day * days_per_year * value_of(assumed.lifetime_years)));
}

auto cost_order(const Fleet& fleet) {
  constexpr double unknown = std::numeric_limits<double>::infinity();
  return std::tuple(fleet.rent_usd_per_hour.value_or(unknown), fleet.machine_usd.value_or(unknown),
                    fleet.replicas * fleet.machine->gpu_count, fleet.replicas,
                    fleet.machine->memory_gib);
}

// The size of the second significant digit.
double second_digit_of(double value) {
  return std::pow(10, std::floor(std::log10(value)) - 1);
}

// Each target is eased, to two digits, only as far as this pace needs.
FleetLoad eased_to(FleetLoad load, const Pace& pace) {
  if (const double tok_s = pace.decode_tok_s / load.margin_ratio(); tok_s < load.min_decode_tok_s) {
    load.min_decode_tok_s = std::floor(tok_s / second_digit_of(tok_s)) * second_digit_of(tok_s);
  }
  if (const double ms = pace.ttft_ms * load.margin_ratio(); ms > load.max_ttft_ms) {
    load.max_ttft_ms = std::ceil(ms / second_digit_of(ms)) * second_digit_of(ms);
  }
  return load;
}

// Missing one target is nearer than missing both.
std::pair<int, double> distance_between(const FleetLoad& asked, const FleetLoad& eased) {
  const double slower = asked.min_decode_tok_s / eased.min_decode_tok_s;
  const double later = eased.max_ttft_ms / asked.max_ttft_ms;
  return {static_cast<int>(slower > 1) + static_cast<int>(later > 1), slower * later};
}

}  // namespace

FleetSizer::FleetSizer(const Catalog& catalog, const Shop& shop, const Case& asked,
                       std::vector<int> machines)
    : catalog_(catalog),
      shop_(shop),
      asked_(asked),
      machines_(std::move(machines)),
      speeds_(speed_model(catalog.calibration)) {}

void FleetSizer::for_each_machine(
    const FleetLoad& load, const std::function<void(ReplicaPlanner&, std::size_t)>& visit) const {
  tbb::enumerable_thread_specific<std::optional<ReplicaPlanner>> planners;
  tbb::parallel_for(std::size_t{0}, machines_.size(), [&](std::size_t place) {
    std::optional<ReplicaPlanner>& planner = planners.local();
    if (!planner) {
      planner.emplace(catalog_, speeds_, asked_, load);
    }
    planner->move_to(shop_.dimensions.hardware[machines_[place]]);
    visit(*planner, place);
  });
}

std::optional<Fleet> FleetSizer::fleet_on(ReplicaPlanner& planner, int machine, int users) const {
  const int most_each = planner.most_users();
  if (most_each == 0) {
    return std::nullopt;
  }
  const int replicas = divided_up(users, most_each);
  const int users_each = divided_up(users, replicas);
  std::optional<Case> plan = planner.plan(users_each);
  if (!plan) {
    return std::nullopt;
  }
  Fleet fleet{.machine = &shop_.dimensions.hardware[machine],
              .replicas = replicas,
              .users_each = users_each,
              .plan = std::move(*plan),
              .is_for_sale = is_on_sale(shop_, machine)};
  add_costs(fleet, shop_.dimensions.assumed);
  return fleet;
}

std::vector<Fleet> FleetSizer::fleets(const FleetLoad& load) const {
  std::vector<std::optional<Fleet>> by_machine(machines_.size());
  for_each_machine(load, [&](ReplicaPlanner& planner, std::size_t place) {
    by_machine[place] = fleet_on(planner, machines_[place], load.users);
  });
  std::vector<Fleet> found;
  for (std::optional<Fleet>& fleet : by_machine) {
    if (fleet) {
      found.push_back(std::move(*fleet));
    }
  }
  std::ranges::stable_sort(found, {}, cost_order);
  return found;
}

std::optional<NearestFleet> FleetSizer::nearest(const FleetLoad& load) const {
  const auto distance = [&](const FleetLoad& eased) { return distance_between(load, eased); };
  std::vector<std::optional<FleetLoad>> by_machine(machines_.size());
  for_each_machine(load, [&](ReplicaPlanner& planner, std::size_t place) {
    for (const Pace& pace : planner.paces_alone()) {
      const FleetLoad eased = eased_to(load, pace);
      by_machine[place] = std::ranges::min(by_machine[place].value_or(eased), eased, {}, distance);
    }
  });
  std::erase_if(by_machine, [](const auto& eased) { return !eased; });
  if (by_machine.empty()) {
    return std::nullopt;
  }
  const FleetLoad eased =
      *std::ranges::min(by_machine, {}, [&](const auto& one) { return distance(*one); });
  std::vector<Fleet> found = fleets(eased);
  if (found.empty()) {
    return std::nullopt;
  }
  return NearestFleet{
      eased.min_decode_tok_s<load.min_decode_tok_s, eased.max_ttft_ms> load.max_ttft_ms, eased,
      std::move(found.front())};
}

std::vector<int> machines_for_fleets(const Shop& shop) {
  std::vector<int> machines;
  for (const GridHardware& device : shop.dimensions.hardware) {
    const auto id = static_cast<int>(device.id);
    const bool is_unpriced = !device.price_usd && device.cards.empty() &&
                             device.segment != "laptop" &&
                             !is_too_old_to_buy(device, shop.dimensions.assumed);
    if ((device.rent_usd_per_hour || is_on_sale(shop, id) || is_unpriced) &&
        device.reserved_gib < device.memory_gib) {
      machines.push_back(id);
    }
  }
  return machines;
}

std::optional<double> monthly_api_usd(const Shop& shop, const FleetLoad& load) {
  constexpr double s_per_hour = 3600;
  constexpr double million = 1e6;
  const double request_s = load.max_ttft_ms / ms_per_s + load.output_tokens / load.min_decode_tok_s;
  const double m_tokens_per_hour =
      s_per_hour / request_s * load.users * load.tokens_each() / million;
  const auto usd_per_m = api_usd_per_m_tokens(shop.dimensions.models.front(),
                                              1.0 * load.input_tokens, load.output_tokens);
  return known_usd(monthly_usd(usd_per_m * m_tokens_per_hour, shop.dimensions.assumed));
}

}  // namespace fitgrid
