#pragma once

// A verdict for each label that a model is published in, on each device.

#include <deque>

#include "compute/sweep/model_stages.hpp"

namespace fitgrid {

class PublishedBuilds {
 public:
  // Fills the labels of the block's advice. It needs the block's needs.
  PublishedBuilds(const GridInputs& inputs, ModelBlock& block);

  // Adds the device's `build_results`.
  void estimate(std::int64_t device, FittedOffers& offers);

 private:
  struct Label {
    int quant_id;
    Demand demand;
  };

  ModelBlock& block_;
  std::deque<QuantizedModel> builds_;
  std::vector<Label> labels_;
};

}  // namespace fitgrid
