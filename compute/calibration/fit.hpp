#pragma once

#include <span>

#include "compute/calibration/observations.hpp"

namespace fitgrid {

using Sample = std::span<const Observation* const>;

// The most probable factors given these runs, and the counts of the runs. It has no bands yet.
// The same runs in the same order give the same result.
SpeedModel fit_speed_model(Sample sample);

}  // namespace fitgrid
