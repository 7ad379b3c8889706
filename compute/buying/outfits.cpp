#include "compute/buying/outfits.hpp"

#include "schema/records/rigs.hpp"

namespace fitgrid {
namespace {

// A judgement: what one server takes without a special board.
constexpr int most_cards_in_a_host = 4;

class OutfitList {
 public:
  OutfitList(const Shop& shop, double budget_usd)
      : ram_usd_per_gib_(shop.dimensions.assumed.ram_usd_per_gib), budget_usd_(budget_usd) {}

  // As it is, and with each larger kit of RAM.
  void add(Outfit outfit) {
    outfit.rig = ++rigs_;
    const std::vector<int> kits = larger_ram_kits_gib(outfit.hardware);
    keep(outfit);
    outfit.may_offload = true;
    if (!ram_usd_per_gib_) {
      return;
    }
    for (const int gib : kits) {
      if (outfit.hardware.memory_kind == MemoryKind::system) {
        outfit.hardware.memory_gib = gib;
        outfit.rig = ++rigs_;
      } else {
        outfit.hardware.host_ram_gib = gib;
      }
      outfit.ram_usd = gib * *ram_usd_per_gib_;
      keep(outfit);
    }
  }

  void add_in_new_host(Outfit outfit, double host_usd) {
    outfit.host_usd = host_usd;
    outfit.hardware.host_ram_gib = bare_host_ram_gib;
    outfit.may_offload = false;
    add(std::move(outfit));
  }

  std::vector<Outfit> take() { return std::move(outfits_); }

 private:
  void keep(const Outfit& outfit) {
    if (outfit.usd() <= budget_usd_ && outfit.hardware.reserved_gib < outfit.hardware.memory_gib) {
      outfits_.push_back(outfit);
    }
  }

  std::optional<double> ram_usd_per_gib_;
  double budget_usd_;
  int rigs_ = 0;
  std::vector<Outfit> outfits_;
};

std::vector<Hardware> own_cards(const Shop& shop, const Hardware& owned) {
  if (owned.memory_kind == MemoryKind::system) {
    return {};
  }
  if (owned.gpu_count == 1) {
    return {owned};
  }
  return cards_of(owned, {shop.dimensions.hardware.begin(), shop.dimensions.hardware.end()});
}

void add_with_cards(OutfitList& list, const Shop& shop, const Hardware& owned,
                    std::vector<Hardware> cards, const GridHardware& card, int count) {
  cards.insert(cards.end(), count, card);
  Outfit outfit{.hardware = rig_of_cards(std::move(cards)),
                .bought = &card,
                .bought_count = count,
                .bought_usd = count * *shop.market.listings[card.id].usd};
  Hardware& rig = outfit.hardware;
  if ((needs_server(rig) || needs_server(card)) && !needs_server(owned)) {
    list.add_in_new_host(std::move(outfit), shop.dimensions.assumed.server_host_usd.value_or(0));
    return;
  }
  const bool is_cpu = owned.memory_kind == MemoryKind::system;
  rig.host_ram_gib = is_cpu ? owned.memory_gib : host_of(owned).ram_gib;
  rig.host_bandwidth_gb_s = is_cpu ? owned.bandwidth_gb_s : owned.host_bandwidth_gb_s;
  rig.host_cores = owned.host_cores;
  list.add(std::move(outfit));
}

}  // namespace

std::vector<Outfit> whole_machines(const Shop& shop, double budget_usd) {
  OutfitList list(shop, budget_usd);
  for (const int device : shop.market.for_sale()) {
    const MarketEntry& listing = shop.market.listings[device];
    const GridHardware& record = shop.dimensions.hardware[device];
    if (!listing.usd) {
      continue;
    }
    Outfit outfit{.hardware = record,
                  .make = listing.make,
                  .bought = &record,
                  .bought_count = 1,
                  .bought_usd = *listing.usd};
    if (listing.is_card) {
      list.add_in_new_host(std::move(outfit), listing.host_usd);
    } else {
      list.add(std::move(outfit));
    }
  }
  return list.take();
}

std::vector<Outfit> extended_machines(const Shop& shop, const Hardware& owned, double budget_usd) {
  OutfitList list(shop, budget_usd);
  list.add({.hardware = owned});
  const std::vector<Hardware> cards = own_cards(shop, owned);
  const int free_slots = most_cards_in_a_host - static_cast<int>(cards.size());
  const bool is_cpu = owned.memory_kind == MemoryKind::system && owned.gpu_count == 1;
  for (const GridHardware& card : shop.dimensions.hardware) {
    const MarketEntry& listing = shop.market.listings[card.id];
    if (!listing.usd || !listing.is_card || card.gpu_count > 1 ||
        !(is_cpu || may_add_card(cards, card))) {
      continue;
    }
    // An owner may want several more of their own card, however old.
    const bool is_own = find_slug(cards, card.slug) != nullptr;
    const auto on_sale = static_cast<int>(std::ranges::count(shop.market.for_sale(), card.id));
    for (int count = 1; count <= std::min(free_slots, is_own ? free_slots : on_sale); ++count) {
      add_with_cards(list, shop, owned, cards, card, count);
    }
  }
  return list.take();
}

}  // namespace fitgrid
