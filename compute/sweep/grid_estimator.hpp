#pragma once

#include <cstdint>
#include <memory>

#include "schema/results/dimensions.hpp"

namespace fitgrid {

// The seam between the sweep and its two estimators: a pure function from a model to its block.
class GridEstimator {
 public:
  virtual ~GridEstimator() = default;

  [[nodiscard]] const Dimensions& dimensions() const { return dimensions_; }

  // Fills the block's needs and cells. Blocks are reused, and threads call this at the same time.
  virtual void estimate_cells(std::int64_t model_id, ModelBlock& block) const = 0;

  // Fills the picks and steps from the cells.
  virtual void advise(ModelBlock& block) const = 0;

 protected:
  explicit GridEstimator(Dimensions dimensions) : dimensions_(std::move(dimensions)) {}

  Dimensions dimensions_;

  friend std::unique_ptr<GridEstimator> grid_estimator(const Catalog& catalog, Estimator estimator);
};

std::unique_ptr<GridEstimator> grid_estimator(const Catalog& catalog, Estimator estimator);

// For the two implementations: the grid's records, with all that both derive alike.
Dimensions grid_dimensions(const Catalog& catalog, Estimator estimator);

// The ids of the devices whose price is known, the cheapest first.
std::vector<int> devices_by_price(const Dimensions& dimensions);

struct RunRecords {
  const Model& model;
  const Hardware& hardware;
  const Quant& quant;
};

// What a benchmark run was made with, or nothing if one of them has since been removed.
std::optional<RunRecords> records_of(const Catalog& catalog, const auto& run) {
  const Model* model = find_slug(catalog.models, run.model);
  const Hardware* hardware = find_slug(catalog.hardware, run.hardware);
  const Quant* quant = find_slug(catalog.quants, run.quant);
  if (model == nullptr || hardware == nullptr || quant == nullptr) {
    return std::nullopt;
  }
  return RunRecords{*model, *hardware, *quant};
}

void start_block(const GridShape& shape, std::int64_t model_id, ModelBlock& block);

// Points each need to the quant that is next smaller in bytes.
void link_smaller_quants(const Dimensions& dimensions, ModelBlock& block);

}  // namespace fitgrid
