#pragma once

#include "compute/memory/weights.hpp"

namespace fitgrid {

// In billions: as marketed, or else as counted.
inline double params_b(const Model& model) {
  if (model.nominal_params_b) {
    return *model.nominal_params_b;
  }
  return static_cast<double>(model.parameters ? *model.parameters
                                              : parameter_counts(model.architecture).total) /
         1e9;
}

}  // namespace fitgrid
