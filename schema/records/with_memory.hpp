#pragma once

#include <fmt/format.h>

#include "schema/records/hardware.hpp"

namespace fitgrid {

// The same chip with other memory, under a slug of its own, since no price of the first is its.
inline Hardware with_memory(Hardware device, double gib) {
  const std::string suffix = fmt::format("-with-{}gib", gib);
  device.memory_gib = gib;
  device.usable_memory_gib.reset();
  device.launch_price_usd.reset();
  device.slug += suffix;
  device.name += fmt::format(" with {} GiB", gib);
  return device;
}

// With so much of each GPU taken by other programs.
inline void reserve_memory(Hardware& device, double gib) {
  device.reserved_gib = gib;
  for (Hardware& card : device.unlike_cards) {
    card.reserved_gib = gib;
  }
}

}  // namespace fitgrid
