#pragma once

// What a command takes from the machine that it runs on, whatever the context.

#include <string>
#include <vector>

#include "compute/estimators/calibrated/calibrated.hpp"

namespace fitgrid {

struct DeviceWords {
  std::string environment;  // before the program's name
  std::string options;      // after the placement
  std::vector<std::string> leading_notes;
  std::vector<std::string> notes;

  auto operator<=>(const DeviceWords&) const = default;
};

CommandVariant command_variant(const Setup& setup, const GridCell& cell);

// Where cards are unlike, each gets its own number of layers, so the words differ with the result.
DeviceWords device_words(const Setup& setup, const Offer& offer, const Demand& demand,
                         const ContextFootprint& context, const GridCell& cell);

}  // namespace fitgrid
