#include "compute/advice/upgrades.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "compute/advice/advice.hpp"

namespace fitgrid {
namespace {

// Judgements: the least gain in score that is worth more money, or worth replacing a device for,
// and one that is no reason to pay more.
constexpr float worthwhile_ratio = 1.08F;
constexpr float replacing_ratio = 1.12F;
constexpr float negligible_ratio = 1.02F;
// An owner would pay up to this many times the cheapest upgrade to stay with their own make.
constexpr double loyalty_ratio = 2;

// Nothing if it writes more slowly, unless that is the price of getting to four bits.
CodeSet<UpgradeReason> gains_of_moving(const GridCell& here, const GridCell& there) {
  const bool adds_bits = here.outcome.limits.has(Limit::heavy_quantization);
  if (there.score <= here.score ||
      (there.decode_centi_tok_s < here.decode_centi_tok_s && !adds_bits)) {
    return {};
  }
  CodeSet<UpgradeReason> reasons = upgrade_reasons(here, there);
  reasons.add(UpgradeReason::more_bits, adds_bits);
  reasons.add(UpgradeReason::starts_sooner, here.outcome.limits.has(Limit::slow_first_token) &&
                                                2 * there.ttft_ms <= here.ttft_ms);
  return reasons;
}

// Nothing where the owner would not think of it.
std::optional<Purchase> purchase_of(const MarketEntry& owned, const MarketEntry& wanted) {
  if (owned.is_cpu && wanted.is_card) {
    return wanted.usd ? std::optional(Purchase::first_card) : std::nullopt;
  }
  const bool suits_server =
      wanted.is_server ? wanted.make == owned.make && wanted.bandwidth_gb_s >= owned.bandwidth_gb_s
                       : wanted.is_card && !wanted.is_consumer;
  if (wanted.memory_gib < owned.memory_gib ||
      !(owned.is_server ? suits_server : bool(wanted.usd))) {
    return std::nullopt;
  }
  return wanted.is_card && !owned.is_card ? Purchase::card_and_pc : Purchase::device;
}

// Whether whoever could buy `dear` could buy `cheap`, and would count it as near of kin.
bool stands_in_for(const MarketEntry& cheap, const MarketEntry& dear) {
  return cheap.make == dear.make && cheap.memory_gib >= dear.memory_gib &&
         cheap.is_card == dear.is_card && cheap.is_consumer == dear.is_consumer &&
         cheap.is_server == dear.is_server &&
         (!cheap.is_server || cheap.bandwidth_gb_s >= dear.bandwidth_gb_s);
}

// One model's upgrades for one workload. Owners look only through a short list of the market, so
// the work is linear in the devices.
class UpgradeFinder {
 public:
  UpgradeFinder(const AdviceContext& context, ModelBlock& block)
      : shape_(context.dimensions.shape()),
        hardware_(context.dimensions.hardware),
        market_(context.market),
        block_(block),
        merits_(shape_.hardware) {}

  void find(std::int64_t workload) {
    workload_ = workload;
    for (int device = 0; device < shape_.hardware; ++device) {
      merits_[device] = is_worth_buying(pick_of(device)) ? cell_of(device).merit : 0;
    }
    make_short_list(market_.for_sale, for_pc_owners_);
    make_short_list(market_.as_machines, for_others_);
    const float top_merit = std::ranges::max(merits_);
    for (int device = 0; device < shape_.hardware; ++device) {
      if (cell_of(device).merit * worthwhile_ratio < top_merit) {
        offer_to(device);
      }
    }
  }

 private:
  Pick& pick_of(int device) { return block_.picks[shape_.pick_index(device, workload_)]; }
  const GridCell& cell_of(int device) { return picked_plan(shape_, block_, device, workload_); }

  void make_short_list(const std::vector<int>& for_sale, std::vector<int>& short_list) const {
    short_list.clear();
    for (const int device : for_sale) {
      const auto does_as_well = [&](int cheaper) {
        return merits_[cheaper] * negligible_ratio >= merits_[device] &&
               stands_in_for(market_.listings[cheaper], market_.listings[device]);
      };
      if (merits_[device] > 0 &&
          std::none_of(short_list.rbegin(), short_list.rend(), does_as_well)) {
        short_list.push_back(device);
      }
    }
  }

  // The cheapest that helps and, if that mixes cards, the cheapest of the owner's own card too.
  void choose_extensions(int owner) {
    const GridCell& here = cell_of(owner);
    extensions_.clear();
    for (const Extension& extension : market_.listings[owner].extensions) {
      const bool is_mixed = !hardware_[extension.device].cards.empty();
      if ((extensions_.empty() || !is_mixed) &&
          merits_[extension.device] > here.merit * worthwhile_ratio &&
          !gains_of_moving(here, cell_of(extension.device)).empty()) {
        extensions_.push_back(extension);
        if (!is_mixed) {
          return;
        }
      }
    }
  }

  // Each upgrade must beat every cheaper one that is at least as near of kin. Adding to the owner's
  // machine always has a place, and other makes never take them all.
  void offer_to(int owner) {
    const MarketEntry& owned = market_.listings[owner];
    const GridCell& here = cell_of(owner);
    Pick& pick = pick_of(owner);
    float kin_bar = here.merit * replacing_ratio;
    float stranger_bar = kin_bar;
    double least_usd = unpriced;
    const auto offer = [&](int device, Purchase purchase, double usd, bool is_kin) {
      const CodeSet<UpgradeReason> reasons = gains_of_moving(here, cell_of(device));
      if (reasons.empty()) {
        return 0;
      }
      least_usd = usd > 0 ? std::min(least_usd, usd) : least_usd;
      pick.offer_upgrade(device, reasons, purchase, is_kin && usd / loyalty_ratio <= least_usd);
      const float bar = merits_[device] * worthwhile_ratio;
      stranger_bar = std::max(stranger_bar, bar);
      kin_bar = is_kin ? std::max(kin_bar, bar) : kin_bar;
      return 1;
    };
    const bool has_pc = owned.is_card || owned.is_cpu;
    choose_extensions(owner);
    auto extension = extensions_.begin();
    const auto offer_extensions_up_to = [&](double usd) {
      for (; extension != extensions_.end() && extension->usd <= usd; ++extension) {
        offer(extension->device, extension->purchase, extension->usd, true);
      }
    };
    int places = most_upgrades - static_cast<int>(extensions_.size());
    int stranger_places = has_pc ? places - 1 : 1;
    for (const int device : has_pc ? for_pc_owners_ : for_others_) {
      if (merits_[device] <= kin_bar) {
        continue;
      }
      const MarketEntry& wanted = market_.listings[device];
      const double usd = outlay_usd(wanted, has_pc);
      offer_extensions_up_to(usd);
      const std::optional<Purchase> purchase = purchase_of(owned, wanted);
      const bool is_kin = purchase == Purchase::first_card ? !wanted.has_narrow_ecosystem
                                                           : wanted.make == owned.make;
      // Only adding to the machine may trade speed for bits.
      if (!purchase || cell_of(device).decode_centi_tok_s < here.decode_centi_tok_s ||
          merits_[device] <= (is_kin ? kin_bar : stranger_bar) ||
          (!is_kin && stranger_places == 0) || is_extension(owned, device)) {
        continue;
      }
      const int offered = offer(device, *purchase, usd, is_kin);
      stranger_places -= is_kin ? 0 : offered;
      places -= offered;
      if (places == 0) {
        break;
      }
    }
    offer_extensions_up_to(unpriced);
  }

  static constexpr double unpriced = std::numeric_limits<double>::max();

  static double outlay_usd(const MarketEntry& wanted, bool has_pc) {
    return wanted.usd ? *wanted.usd + (has_pc ? 0 : wanted.host_usd) : unpriced;
  }

  static bool is_extension(const MarketEntry& owned, int device) {
    return std::ranges::find(owned.extensions, device, &Extension::device) !=
           owned.extensions.end();
  }

  const GridShape& shape_;
  const std::vector<GridHardware>& hardware_;
  const Market& market_;
  ModelBlock& block_;
  std::int64_t workload_ = 0;
  std::vector<float> merits_;  // by device; 0 for one that is not worth buying for this model
  // The short lists: the cheapest first, by its own price and as a whole machine.
  std::vector<int> for_pc_owners_;
  std::vector<int> for_others_;
  std::vector<Extension> extensions_;  // of the owner in hand
};

}  // namespace

void find_upgrades(const AdviceContext& context, ModelBlock& block) {
  UpgradeFinder finder(context, block);
  for (std::int64_t workload = 0; workload < context.dimensions.shape().workloads; ++workload) {
    finder.find(workload);
  }
}

}  // namespace fitgrid
