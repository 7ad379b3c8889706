#pragma once

// What money can buy, whatever the model: a machine, with each size of RAM that it could have.

#include "compute/buying/shop.hpp"

namespace fitgrid {

// What the price of a new host includes. It is the system's, and takes no offload.
inline constexpr double bare_host_ram_gib = 16;

struct Outfit {
  Hardware hardware;  // with its RAM
  int rig = 0;        // equal for neighbours that differ only in their host's RAM, the least first
  int make = 0;
  bool may_offload = true;
  const GridHardware* bought = nullptr;  // the device or the cards; none: the owner keeps theirs
  int bought_count = 0;
  double bought_usd = 0;
  double host_usd = 0;
  double ram_usd = 0;  // of a whole kit, which replaces the RAM that was there

  [[nodiscard]] double usd() const { return bought_usd + host_usd + ram_usd; }
};

// For one who owns nothing.
std::vector<Outfit> whole_machines(const Shop& shop, double budget_usd);

// The machine as it is, and with more cards, more RAM or both.
std::vector<Outfit> extended_machines(const Shop& shop, const Hardware& owned, double budget_usd);

}  // namespace fitgrid
