#include "compute/planner/own_files.hpp"

#include <tuple>

namespace fitgrid {

std::optional<FoundPlan> nearest_own_file(Choices& choices, FittedOffers& offers, Task& task,
                                          double ram_gib) {
  const auto rank_of = [&](const ChoiceGroup& group) {
    const Launch& launch = choices[group.first].launch;
    return std::tuple(offers.of(group.quant_id)->unsupported.has_value(), launch.kv_type,
                      launch.speculative,
                      choices.demand(group.first, task).quantized.footprint.total_mgib);
  };
  const ChoiceGroup* nearest = nullptr;
  decltype(rank_of(*nearest)) least;
  for (const ChoiceGroup& group : choices.groups()) {
    if (group.is_by_tensor || offers.of(group.quant_id) == nullptr) {
      continue;
    }
    if (const auto rank = rank_of(group); nearest == nullptr || rank < least) {
      nearest = &group;
      least = rank;
    }
  }
  if (nearest == nullptr) {
    return std::nullopt;
  }
  const Offer* offer = offers.of(nearest->quant_id);
  return FoundPlan{.choice = nearest->first,
                   .quant_id = nearest->quant_id,
                   .demand = &choices.demand(nearest->first, task),
                   .offer = offer,
                   .memory = memory_for_plans(*offer, {.host_ram_gib = ram_gib})};
}

}  // namespace fitgrid
