#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "schema/records/measurement.hpp"

namespace fitgrid {

// What `calibrate` learned, by name. With no coefficients, speeds follow the physical priors.
struct SpeedModel {
  std::map<std::string, double, std::less<>> coefficients;
};

SpeedModel speed_model(const std::vector<Coefficient>& calibration);

}  // namespace fitgrid
