#pragma once

#include <cstdint>
#include <memory>

#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// The seam between the sweep and its two estimators: a pure function from a model to its block.
class GridEstimator {
 public:
  virtual ~GridEstimator() = default;

  [[nodiscard]] const Dimensions& dimensions() const { return dimensions_; }

  // The models', and then one for each of the variants' lists of files.
  [[nodiscard]] virtual std::int64_t block_count() const { return dimensions_.shape().models; }

  // Blocks are reused, and threads call these at the same time.
  virtual void estimate_block(std::int64_t model_id, ModelBlock& block) const = 0;

  // Only the needs, the cells and the recommended quants.
  virtual void estimate_cells(std::int64_t model_id, ModelBlock& block) const = 0;

 protected:
  explicit GridEstimator(Dimensions dimensions) : dimensions_(std::move(dimensions)) {}

  Dimensions dimensions_;

  friend std::unique_ptr<GridEstimator> grid_estimator(const Catalog& catalog, Estimator estimator);
};

std::unique_ptr<GridEstimator> grid_estimator(const Catalog& catalog, Estimator estimator);

std::vector<Quant> swept_quants(std::vector<Quant> quants, Estimator estimator);

// For the two implementations: the grid's records, with all that both derive alike.
Dimensions grid_dimensions(const Catalog& catalog, Estimator estimator);

// The ids of the devices whose price is known, the cheapest first.
std::vector<int> devices_by_price(const Dimensions& dimensions);

void start_block(const GridShape& shape, std::int64_t model_id, ModelBlock& block);

// Points each need to the quant that is next smaller in bytes.
void link_smaller_quants(const Dimensions& dimensions, ModelBlock& block);

}  // namespace fitgrid
