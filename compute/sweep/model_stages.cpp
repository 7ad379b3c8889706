#include "compute/sweep/model_stages.hpp"

#include "compute/advice/advice.hpp"
#include "compute/advice/plan_rows.hpp"
#include "compute/scoring/score.hpp"
#include "compute/sweep/grid_estimator.hpp"

namespace fitgrid {

double quality_for(const GridModel& model, Skill skill) {
  const std::array qualities = {std::optional(model.quality), model.coding_quality,
                                model.reasoning_quality};
  return qualities[static_cast<std::size_t>(skill)].value_or(model.quality);
}

ModelStages::ModelStages(const GridInputs& inputs, ModelBlock& block)
    : inputs_(inputs), block_(block), rooms_(inputs.memory_twins.size()) {
  const Dimensions& dimensions = inputs.dimensions;
  const GridModel& model = dimensions.models[block.model_id];
  quantized_.reserve(dimensions.quants.size());
  for (const GridQuant& quant : dimensions.quants) {
    const QuantizedModel& build =
        quantized_.emplace_back(quantized_model(model, quant, quant.runtime, inputs.launch));
    const bool is_advised = build.supply != Supply::withheld;
    eases_.push_back(is_advised ? ease_of(complications_of(build, inputs.launch)) : 0);
    if (is_advised) {
      truest_first_.push_back(static_cast<int>(quant.id));
    }
  }
  std::ranges::stable_sort(truest_first_, {},
                           [&](int id) { return quality_loss(dimensions.quants[id]); });
  demands_.reserve(block.needs.size());
  for (const GridWorkload& workload : dimensions.workloads) {
    for (int quant = 0; quant < std::ssize(quantized_); ++quant) {
      const std::int64_t id = std::ssize(demands_);
      demands_.push_back(demand_of(quantized_[quant], workload, quality_for(model, workload.skill),
                                   inputs.launch));
      block.needs[id] = need_in_grid(dimensions, demands_.back(), quant);
      block.needs[id].id = id;
    }
  }
  link_smaller_quants(dimensions, block);
}

void ModelStages::estimate(std::int64_t device, FittedOffers& offers) {
  const GridShape& shape = inputs_.dimensions.shape();
  for (int quant = 0; quant < shape.quants; ++quant) {
    const Offer& offer = *offers.of(quant);
    ContextRoom own_room;
    ContextRoom& room = offer.memory.cache_copies == 1
                            ? rooms_[inputs_.memory_twins[shape.budget_index(device, quant)]]
                            : own_room;
    for (std::int64_t workload = 0; workload < shape.workloads; ++workload) {
      // Built in place: copying a cell whose fields were just written stalls the processor.
      new (&block_.cells[shape.cell_index(device, workload, quant)])
          GridCell(estimate_cell(demand(workload, quant), offer, room));
    }
  }
  pick_quants(device, offers);
}

void ModelStages::pick_quants(std::int64_t device, FittedOffers& offers) {
  const GridShape& shape = inputs_.dimensions.shape();
  const double offload_ease = ease_line(Complication::offload).ease;
  const double snug_ease = ease_line(Complication::no_room_for_display).ease;
  std::vector<double> on_device = eases_;
  for (int quant = 0; quant < shape.quants; ++quant) {
    on_device[quant] *= ease_of(complications_of(*offers.of(quant)));
  }
  std::vector<double> eases(on_device.size());
  for (std::int64_t workload = 0; workload < shape.workloads; ++workload) {
    const std::int64_t index = shape.pick_index(device, workload);
    const auto cells = std::span(block_.cells).subspan(index * shape.quants, shape.quants);
    std::ranges::transform(cells, on_device, eases.begin(), [&](const GridCell& cell, double ease) {
      return ease * (cell.host_ram_mgib > 0 ? offload_ease : 1) * (cell.is_snug ? snug_ease : 1);
    });
    const int quant = recommended_quant(cells, eases, inputs_.usual_quant);
    const auto highest = std::ranges::find_if(
        truest_first_, [&](int other) { return is_on_device(cells[other].outcome.fit); });
    const bool has_highest = highest != truest_first_.end();
    block_.picks[index] = {.quant_id = quant,
                           .summary_quant_id = quant,
                           .has_highest_quant = has_highest,
                           .highest_quant_id = has_highest ? *highest : 0};
  }
}

void ModelStages::add_recipes(CommandBook& commands) {
  for (std::size_t id = 0; id < demands_.size(); ++id) {
    commands.add_recipes(demands_[id].quantized.quant, block_.needs[id]);
  }
}

void ModelStages::add_commands(std::int64_t device, FittedOffers& offers, CommandBook& commands) {
  const GridShape& shape = inputs_.dimensions.shape();
  for (int quant = 0; quant < shape.quants; ++quant) {
    const Offer& offer = *offers.of(quant);
    for (std::int64_t workload = 0; workload < shape.workloads; ++workload) {
      commands.add_machine_words({offers.setup(), offer, offer.memory, demand(workload, quant),
                                  block_.needs[shape.need_index(workload, quant)]},
                                 block_.cells[shape.cell_index(device, workload, quant)]);
    }
  }
}

}  // namespace fitgrid
