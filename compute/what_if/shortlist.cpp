#include "compute/what_if/shortlist.hpp"

#include <algorithm>

#include <oneapi/tbb/parallel_for.h>

#include "schema/records/with_memory.hpp"

namespace fitgrid {
namespace {

Catalog without_runs(Catalog catalog) {
  catalog.measurements.clear();
  catalog.serving_measurements.clear();
  return catalog;
}

}  // namespace

bool meets(const GridCell& cell, const Need& need, const Launch& launch, const PlanLimits& limits) {
  const bool is_cut = launch.context_tokens && need.context_cut;
  const bool is_blind = launch.states_vision && launch.has_vision && !need.has_vision;
  return (limits.is_on_device ? is_on_device(cell.outcome.fit) : runs(cell.outcome.fit)) &&
         static_cast<double>(cell.decode_centi_tok_s) / 100 >= limits.min_decode_tok_s && !is_cut &&
         !is_blind;
}

Shortlist shortlist(Catalog catalog, const Hardware& device, const Workload& workload,
                    const Launch& launch, const PlanLimits& limits) {
  catalog.hardware = {device};
  catalog.workloads = {workload};
  const std::unique_ptr<GridEstimator> grid = calibrated_grid(
      without_runs(std::move(catalog)), launch, Extent::ranking, {.limits = limits});
  Shortlist list{.dimensions = grid->dimensions()};
  list.blocks.resize(list.dimensions.models.size());
  tbb::parallel_for(std::int64_t{0}, std::ssize(list.blocks),
                    [&](std::int64_t model) { grid->estimate_block(model, list.blocks[model]); });
  std::erase_if(list.blocks, [&](const ModelBlock& block) {
    const ResultRow row = list.row(block);
    return !meets(row.cell, row.need, launch, limits);
  });
  std::ranges::stable_sort(list.blocks, std::greater(), [&](const ModelBlock& block) {
    const GridCell& cell = list.row(block).cell;
    return std::pair(cell.score, cell.decode_centi_tok_s);
  });
  return list;
}

ModelRow model_row(Catalog catalog, const Model& model, const Hardware& device,
                   const Launch& launch, const ChoiceScope& scope) {
  catalog.models = {model};
  std::erase_if(catalog.hardware, [&](const Hardware& other) { return other.slug == device.slug; });
  // What else its owner runs would move with them.
  for (Hardware& other : catalog.hardware) {
    reserve_memory(other, device.reserved_gib);
  }
  catalog.hardware.insert(
      std::ranges::lower_bound(catalog.hardware, device.slug, {}, &Hardware::slug), device);
  const std::unique_ptr<GridEstimator> grid =
      calibrated_grid(without_runs(std::move(catalog)), launch, Extent::page,
                      {.scope = scope, .only_for = device.slug});
  ModelRow row{grid->dimensions()};
  grid->estimate_block(0, row.block);
  return row;
}

}  // namespace fitgrid
