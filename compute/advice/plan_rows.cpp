#include "compute/advice/plan_rows.hpp"

namespace fitgrid {

Need need_in_grid(const Dimensions& dimensions, const Demand& demand, int quant_id) {
  Need need = need_row(demand);
  need.quant_id = need.budget_quant_id = quant_id;
  if (quant_id >= std::ssize(dimensions.quants)) {
    need.budget_quant_id = static_cast<int>(
        std::ranges::find(dimensions.quants, demand.quantized.runtime, &GridQuant::swept_runtime)
            ->id);
  }
  return need;
}

PlanRows::PlanRows(const Dimensions& dimensions, ModelBlock& block, FittedOffers& offers,
                   CommandBook& commands)
    : dimensions_(dimensions), block_(block), offers_(offers), commands_(commands) {}

int PlanRows::need_id(const Demand& demand, int quant_id) {
  const auto [entry, is_new] =
      need_ids_.try_emplace(&demand, static_cast<int>(block_.needs.size()));
  if (is_new) {
    Need& need = block_.needs.emplace_back(need_in_grid(dimensions_, demand, quant_id));
    need.id = entry->second;
    commands_.add_recipes(demand.quantized.quant, need);
  }
  return entry->second;
}

Plan PlanRows::plan_of(const FoundPlan& found) {
  ContextRoom room;
  Plan plan{estimate_cell(*found.demand, *found.offer, found.memory, room)};
  plan.need_id = need_id(*found.demand, found.quant_id);
  plan.ease_permille = static_cast<int>(stored_count(1000 * found.ease));
  return plan;
}

void PlanRows::add_command(const FoundPlan& found, Plan& plan, int users, int gpu_memory_mib) {
  commands_.add_machine_words({.setup = offers_.setup(),
                               .offer = *found.offer,
                               .memory = found.memory,
                               .demand = *found.demand,
                               .need = block_.needs[plan.need_id],
                               .users = users,
                               .gpu_memory_mib = gpu_memory_mib},
                              plan);
}

}  // namespace fitgrid
