#pragma once

// What an owner could buy, whatever the model.

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// A device that its owner gets to by adding cards or RAM to what they have.
struct Extension {
  int device = 0;
  Purchase purchase = Purchase::more_cards;
  double usd =
      0;  // with any host; 0 where it is not known, since adding is usually the cheapest way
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
  std::optional<double> usd;          // today
  double host_usd = 0;                // of the PC that a card needs
  double own_host_usd = 0;            // of the PC that its owner has for a card; 0: none
  std::vector<Extension> extensions;  // the cheapest first
};

struct Market {
  std::vector<MarketEntry> listings;  // by device
  // For each host that a buyer may have, by its price: what is on sale, by all that they must buy.
  // Servers that are sold by quotation come last, the least powerful first.
  std::map<double, std::vector<int>> by_outlay;

  // For one who owns nothing.
  [[nodiscard]] const std::vector<int>& for_sale() const { return by_outlay.at(0); }
};

Market market_of(const Dimensions& dimensions);

// With the host, unless the buyer has one that is as dear. The most there is if it has no price.
double outlay_usd(const MarketEntry& wanted, double own_host_usd);

bool is_too_old_to_buy(const Hardware& hardware, const Assumptions& assumed);

// Whether one computer and one build of llama.cpp can drive them all.
bool may_add_card(const std::vector<Hardware>& own, const Hardware& card);

// The amounts of RAM that a card's host, or a CPU, could be given, the least first.
std::vector<int> larger_ram_kits_gib(const Hardware& hardware);

}  // namespace fitgrid
