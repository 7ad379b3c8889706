#include "compute/advice/market.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <tuple>

#include "compute/placement/usable_memory.hpp"
#include "schema/grid/prices.hpp"
#include "schema/records/names.hpp"
#include "schema/records/rigs.hpp"

namespace fitgrid {
namespace {

// A judgement, for cards that fewer tools support.
constexpr double least_gib_worth_a_rig = 20;

bool predates(const Hardware& hardware, std::optional<double> year) {
  return hardware.released && year && *hardware.released < std::to_string(static_cast<int>(*year));
}

// Unlike cards are what an owner ends up with, and not what anyone sets out to buy.
bool is_for_sale(const GridHardware& device, const MarketEntry& listing,
                 const Assumptions& assumed) {
  const bool is_discontinued = device.memory_kind == MemoryKind::unified &&
                               device.price_kind == PriceKind::launch &&
                               predates(device, assumed.oldest_computer_in_shops_year);
  const bool is_odd_rig =
      !device.cards.empty() || (device.gpu_count > 1 && listing.has_narrow_ecosystem &&
                                device.memory_gib < least_gib_worth_a_rig);
  return (listing.usd || listing.is_server) && !is_too_old_to_buy(device, assumed) &&
         !is_discontinued && !is_odd_rig;
}

// An owner may want more of their own card, however old, but no other old card.
bool adds_old_card(const Dimensions& dimensions, const Hardware& owned, const Hardware& wanted) {
  return std::ranges::any_of(wanted.cards, [&](const std::string& slug) {
    const GridHardware* card = find_slug(dimensions.hardware, slug);
    return card != nullptr && is_too_old_to_buy(*card, dimensions.assumed) &&
           std::ranges::count(card_slugs(owned), slug) == 0;
  });
}

std::vector<std::string> sorted_cards(const Hardware& hardware) {
  std::vector<std::string> slugs = card_slugs(hardware);
  std::ranges::sort(slugs);
  return slugs;
}

std::optional<Purchase> extension_by(const Hardware& owned, const Hardware& wanted) {
  if (owned.memory_kind == MemoryKind::system) {
    const bool is_same_pc =
        wanted.memory_kind == MemoryKind::system && owned.bandwidth_gb_s == wanted.bandwidth_gb_s;
    return is_same_pc && wanted.memory_gib > owned.memory_gib ? std::optional(Purchase::more_ram)
                                                              : std::nullopt;
  }
  const bool adds_cards = wanted.gpu_count > owned.gpu_count &&
                          std::ranges::includes(sorted_cards(wanted), sorted_cards(owned));
  return adds_cards ? std::optional(Purchase::more_cards) : std::nullopt;
}

std::vector<Extension> extensions_of(const Dimensions& dimensions, const GridHardware& owned,
                                     const std::vector<const GridHardware*>& rigs_and_cpus,
                                     const std::vector<MarketEntry>& listings) {
  std::vector<Extension> extensions;
  for (const GridHardware* wanted : rigs_and_cpus) {
    if (const std::optional<Purchase> purchase = extension_by(owned, *wanted);
        purchase && !adds_old_card(dimensions, owned, *wanted)) {
      const bool needs_host = wanted->host_usd > owned.host_usd;
      const auto usd = total_usd(purchase_usd(value_of(*purchase), value_of(false), owned, *wanted),
                                 value_of(needs_host), *wanted);
      extensions.push_back({static_cast<int>(wanted->id), *purchase, usd.known ? usd.value : 0});
    }
  }
  std::ranges::stable_sort(extensions, {}, [&](const Extension& extension) {
    return std::pair(extension.usd, listings[extension.device].memory_gib);
  });
  return extensions;
}

MarketEntry listing_of(const GridHardware& hardware, int make, const Assumptions& assumed) {
  // A CPU-only machine is as good a host as a desktop.
  const bool is_cpu = hardware.memory_kind == MemoryKind::system;
  return {.make = make,
          .is_card = hardware.memory_kind == MemoryKind::discrete && hardware.segment != "laptop",
          .is_cpu = is_cpu,
          .is_consumer = hardware.segment == "consumer",
          // The older server cards, without bf16, are a hobbyist's bargain.
          .is_server = hardware.segment == "datacenter" && hardware.has_format("bf16"),
          .has_narrow_ecosystem = vendor_of(hardware).has_narrow_ecosystem,
          .memory_gib = of_all_cards<&Hardware::memory_gib>(hardware).value,
          .bandwidth_gb_s = hardware.bandwidth_gb_s,
          .usd = known_usd(going_usd(hardware)),
          .host_usd = hardware.host_usd.value_or(0),
          .own_host_usd = (is_cpu ? assumed.desktop_host_usd : hardware.host_usd).value_or(0)};
}

}  // namespace

Market market_of(const Dimensions& dimensions) {
  Market market{.by_outlay = {{0, {}}}};
  std::vector<int> for_sale;
  std::map<std::pair<std::string, MemoryKind>, int> makes;
  std::vector<const GridHardware*> rigs_and_cpus;
  for (const GridHardware& device : dimensions.hardware) {
    const int make = makes
                         .try_emplace({device.vendor.value_or(""), device.memory_kind},
                                      static_cast<int>(makes.size()))
                         .first->second;
    const MarketEntry& listing =
        market.listings.emplace_back(listing_of(device, make, dimensions.assumed));
    market.by_outlay.try_emplace(listing.own_host_usd);
    if (is_for_sale(device, listing, dimensions.assumed)) {
      for_sale.push_back(static_cast<int>(device.id));
    }
    if (device.gpu_count > 1 || listing.is_cpu) {
      rigs_and_cpus.push_back(&device);
    }
  }
  for (const GridHardware& device : dimensions.hardware) {
    market.listings[device.id].extensions =
        extensions_of(dimensions, device, rigs_and_cpus, market.listings);
  }
  for (auto& [host_usd, devices] : market.by_outlay) {
    const auto order = [&, own_host_usd = host_usd](int device) {
      const MarketEntry& listing = market.listings[device];
      const int gpus = dimensions.hardware[device].gpu_count;
      const double all_gb_s = listing.bandwidth_gb_s * gpus;
      return std::tuple(outlay_usd(listing, own_host_usd), listing.usd.value_or(all_gb_s), gpus,
                        -all_gb_s, -listing.memory_gib);
    };
    devices = for_sale;
    std::ranges::stable_sort(devices, {}, order);
  }
  return market;
}

double outlay_usd(const MarketEntry& wanted, double own_host_usd) {
  if (!wanted.usd) {
    return std::numeric_limits<double>::max();
  }
  return *wanted.usd + (wanted.host_usd > own_host_usd ? wanted.host_usd : 0);
}

bool is_too_old_to_buy(const Hardware& hardware, const Assumptions& assumed) {
  return predates(hardware, assumed.oldest_to_buy_year);
}

bool may_add_card(const std::vector<Hardware>& own, const Hardware& card) {
  const auto is_a_card = [](const Hardware& device) {
    return device.memory_kind == MemoryKind::discrete && device.segment != "laptop" &&
           device.gpu_count == 1;
  };
  std::vector<Hardware> cards = own;
  cards.push_back(card);
  return !own.empty() && std::ranges::all_of(cards, is_a_card) && !why_no_rig(cards) &&
         rig_warnings(cards).empty();
}

std::vector<int> larger_ram_kits_gib(const Hardware& hardware) {
  // Judgements: the usual kits, up to what two slots, four slots and a server's channels take.
  constexpr std::array kits_gib = {32, 64, 96, 128, 192, 256, 384, 512, 768, 1024};
  constexpr double most_dual_channel_gb_s = 130;
  const bool is_cpu = hardware.memory_kind == MemoryKind::system;
  const Host host =
      is_cpu ? Host{.ram_gib = hardware.memory_gib, .bandwidth_gb_s = hardware.bandwidth_gb_s}
             : host_of(hardware);
  const int desktop_or_server_gib = host.bandwidth_gb_s > most_dual_channel_gb_s ? 1024 : 256;
  const int most_gib = hardware.segment == "laptop" ? 96 : desktop_or_server_gib;
  std::vector<int> kits;
  std::ranges::copy_if(kits_gib, std::back_inserter(kits), [&](int gib) {
    return hardware.memory_kind != MemoryKind::unified && gib > host.ram_gib && gib <= most_gib;
  });
  return kits;
}

}  // namespace fitgrid
