#pragma once

// What an owner could buy, whatever the model.

#include <cstdint>
#include <optional>
#include <vector>

#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// A device that its owner gets to by adding cards or RAM to what they have.
struct Extension {
  int device = 0;
  Purchase purchase = Purchase::more_cards;
  double usd = 0;  // 0 where it is not known, since adding is usually the cheapest way
};

// What a buyer looks at in a device.
struct MarketEntry {
  int make = 0;  // equal for devices of one vendor and one kind of memory
  bool is_card = false;
  bool is_cpu = false;
  bool is_consumer = false;
  bool is_server = false;
  bool has_narrow_ecosystem = false;
  double memory_gib = 0;
  double bandwidth_gb_s = 0;
  std::optional<double> usd;
  double host_usd = 0;                // of the PC that a card needs
  std::vector<Extension> extensions;  // the cheapest first
};

struct Market {
  std::vector<MarketEntry> listings;  // by device
  // The cheapest first; then servers, which are sold by quotation, the least powerful first.
  std::vector<int> for_sale;
  std::vector<int> as_machines;  // the same for one who owns nothing, and so needs a host too
};

Market market_of(const Dimensions& dimensions);

// The amounts of RAM that a card's host could be given, the least first.
std::vector<int> larger_ram_kits_gib(const Hardware& hardware);

}  // namespace fitgrid
