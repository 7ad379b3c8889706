// A run teaches only what it shows. One that is wholly on a card shows the chip. One that is
// offloaded shows the RAM and the slot. One with drafts, a tensor split or unlike cards mixes too
// much to show either, and one that overfills its card shows only that.

#include <algorithm>
#include <cmath>
#include <map>

#include "compute/speed/fitting/fit.hpp"
#include "compute/speed/fitting/quantile.hpp"

namespace fitgrid {
namespace {

// Further than this from the fit, a run is more likely a fault than a slow machine.
constexpr double wild_ratio = 2.5;
// With less of its time in the host, a run says too little of it.
constexpr double least_host_share = 0.25;

// The costs that a run of some kind can correct, in one scope.
struct Lesson {
  std::string scope;
  std::vector<Cost> costs;

  auto operator<=>(const Lesson&) const = default;
};

Lesson lesson_of(const Observation& run, std::size_t phase) {
  const bool is_decode = phase == decode_phase;
  if (!run.is_offloaded()) {
    return {run.peers.chip, {is_decode ? Cost::decode : Cost::prefill}};
  }
  if (is_decode) {
    return {host_ram_scope(run.peers, run.inputs.peaks),
            {Cost::host_read, Cost::host_peak, Cost::host_core, Cost::host_crowd, Cost::host_hop}};
  }
  return {host_slot_scope(run.peers, run.inputs.peaks), {Cost::pcie, Cost::pcie_copy}};
}

// The factor on those costs with which the run would be predicted. A time is about linear in it.
std::optional<double> factor_shown(const Observation& run, std::size_t phase, const Lesson& lesson,
                                   const SpeedModel& model) {
  Costs costs = fitted_costs(model, run.inputs, run.scopes);
  const double time_s = predicted_s(run, costs).at(phase);
  for (const Cost cost : lesson.costs) {
    costs[cost] *= 2;
  }
  const double part_s = predicted_s(run, costs).at(phase) - time_s;
  const double measured_s = run.measured_s.at(phase).value_or(0);
  if (part_s < least_host_share * time_s || measured_s > wild_ratio * time_s ||
      time_s > wild_ratio * measured_s) {
    return std::nullopt;
  }
  return std::max(1 / wild_ratio, 1 + (measured_s - time_s) / part_s);
}

void follow_runs(Sample sample, bool are_offloaded, SpeedModel& model) {
  constexpr RunTraits mixed = trait_drafting | trait_tensor_split | trait_unlike_cards;
  std::map<Lesson, std::vector<double>> log_factors;
  std::map<Lesson, int> published;
  for (const Observation* run : sample) {
    if (!run->names_device() || (run->traits & mixed) != 0 ||
        run->is_offloaded() != are_offloaded || (run->is_own && overfill_gib(run->run) > 0)) {
      continue;
    }
    for (const std::size_t phase : phases) {
      const Lesson lesson = lesson_of(*run, phase);
      if (!run->is_own) {  // nobody else has the user's host
        published[lesson] += run->measured_s.at(phase) && !are_offloaded ? 1 : 0;
      } else if (const std::optional<double> factor = factor_shown(*run, phase, lesson, model)) {
        log_factors[lesson].push_back(std::log(*factor));
      }
    }
  }
  for (const auto& [lesson, values] : log_factors) {
    // One run hardly moves a chip that has many published ones, but a few that agree do.
    const double weight = std::pow(static_cast<double>(values.size()), 3);
    const double trust = weight / (weight + 1 + published[lesson]);
    for (const Cost cost : lesson.costs) {
      multiply_factor(model, lesson.scope, cost, std::exp(trust * quantile(values, 0.5)));
    }
  }
}

}  // namespace

bool speaks_of_the_card(const Observation& run) {
  return !run.is_own || (!run.is_offloaded() && overfill_gib(run.run) <= 0);
}

void follow_own_runs(Sample sample, SpeedModel& model) {
  follow_runs(sample, false, model);
  follow_runs(sample, true, model);
}

}  // namespace fitgrid
