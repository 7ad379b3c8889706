#pragma once

#include "compute/planner/planner.hpp"

namespace fitgrid {

// For a model that has only its own files, where none runs: the smallest that the device's runtimes
// load, set up as plainly as was asked, says by how much it misses. Nothing if no runtime loads it.
std::optional<FoundPlan> nearest_own_file(Choices& choices, FittedOffers& offers, Task& task,
                                          double ram_gib);

}  // namespace fitgrid
