#pragma once

// What-ifs that need a row or a column of the grid. The sweep's own code makes them, in memory.

#include <vector>

#include "compute/sweep/calibrated_grid.hpp"
#include "schema/grid/result_row.hpp"

namespace fitgrid {

// Every model on one device for one workload.
struct Shortlist {
  Dimensions dimensions;
  std::vector<ModelBlock> blocks;  // of the models that have a plan, the best first

  [[nodiscard]] ResultRow row(const ModelBlock& block) const {
    return result_row(dimensions, block, 0, 0);
  }
};

// If the launch states a context, a plan must hold all of it, and if images, it must read them.
bool meets(const GridCell& cell, const Need& need, const Launch& launch, const PlanLimits& limits);

// Of the models whose plans meet what was asked.
Shortlist shortlist(Catalog catalog, const Hardware& device, const Workload& workload,
                    const Launch& launch, const PlanLimits& limits = {});

// One model on every device.
struct ModelRow {
  Dimensions dimensions;
  ModelBlock block;
};

// `device` joins the catalog's, in place of any with its slug.
ModelRow model_row(Catalog catalog, const Model& model, const Hardware& device,
                   const Launch& launch, const ChoiceScope& scope);

}  // namespace fitgrid
