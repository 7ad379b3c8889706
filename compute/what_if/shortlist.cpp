#include "compute/what_if/shortlist.hpp"

#include <algorithm>

#include <oneapi/tbb/parallel_for.h>

namespace fitgrid {
namespace {

// Where no plan meets the limits, the row is one that does not.
bool meets(const ResultRow& row, const Launch& launch, const PlanLimits& limits) {
  const Outcome& outcome = row.outcome;
  return (limits.is_on_device ? is_on_device(outcome.fit) : runs(outcome.fit)) &&
         static_cast<double>(row.cell.decode_centi_tok_s) / 100 >= limits.min_decode_tok_s &&
         !(launch.context_tokens && row.need.context_cut) &&
         !(launch.states_vision && launch.has_vision && !row.need.has_vision);
}

Catalog without_runs(Catalog catalog) {
  catalog.measurements.clear();
  catalog.serving_measurements.clear();
  return catalog;
}

}  // namespace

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
  std::erase_if(list.blocks,
                [&](const ModelBlock& block) { return !meets(list.row(block), launch, limits); });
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
  catalog.hardware.insert(
      std::ranges::lower_bound(catalog.hardware, device.slug, {}, &Hardware::slug), device);
  const std::unique_ptr<GridEstimator> grid =
      calibrated_grid(without_runs(std::move(catalog)), launch, Extent::page, {.scope = scope});
  ModelRow row{grid->dimensions()};
  grid->estimate_block(0, row.block);
  return row;
}

}  // namespace fitgrid
