#include "compute/advice/upgrades.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "compute/advice/advice.hpp"

namespace fitgrid {
namespace {

// Judgements: the least gain in score that is worth replacing a device for, and one that is no
// reason to pay more.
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

// One thing that an owner could buy.
struct Way {
  int device = 0;
  Purchase purchase = Purchase::device;
  double usd = 0;  // of all that must be bought
  const Plan* plan = nullptr;
  bool is_kin = true;  // of the owner's own make and kind
  bool is_mixed = false;
  bool is_beside = false;
};

// One model's upgrades for one workload. Owners look only through a short list of the market, so
// the work is linear in the devices.
class UpgradeFinder {
 public:
  UpgradeFinder(const AdviceContext& context, const Additions& additions, ModelBlock& block)
      : shape_(context.dimensions.shape()),
        hardware_(context.dimensions.hardware),
        market_(context.market),
        additions_(additions),
        block_(block),
        merits_(shape_.hardware) {}

  void find(std::int64_t workload) {
    workload_ = workload;
    for (int device = 0; device < shape_.hardware; ++device) {
      merits_[device] = is_worth_buying(pick_of(device)) ? plan_of(device).merit : 0;
    }
    for (const auto& [host_usd, for_sale] : market_.by_outlay) {
      make_short_list(for_sale, short_lists_[host_usd]);
    }
    const float top_merit = std::ranges::max(merits_);
    for (int device = 0; device < shape_.hardware; ++device) {
      if (plan_of(device).merit * worthwhile_ratio < top_merit ||
          additions_.contains(index_of(device))) {
        choose_extensions(device);
        choose_ways(device);
        store_ways(device);
      }
    }
  }

 private:
  [[nodiscard]] std::int64_t index_of(int device) const {
    return shape_.pick_index(device, workload_);
  }
  Pick& pick_of(int device) { return block_.picks[index_of(device)]; }
  const Plan& plan_of(int device) { return picked_plan(shape_, block_, device, workload_); }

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
    extensions_.clear();
    for (const auto& [device, purchase, usd] : market_.listings[owner].extensions) {
      if (merits_[device] > 0 && is_worth_adding(plan_of(owner), plan_of(device))) {
        extensions_.push_back(
            {device, purchase, usd, &plan_of(device), true, !hardware_[device].cards.empty()});
      }
    }
    if (const auto found = additions_.find(index_of(owner)); found != additions_.end()) {
      const auto& [card, plan] = found->second;
      const double usd = *market_.listings[card].usd;
      extensions_.insert(std::ranges::upper_bound(extensions_, usd, {}, &Way::usd),
                         {card, Purchase::more_cards, usd, &plan, true, card != owner, true});
    }
    const auto own = std::ranges::find(extensions_, false, &Way::is_mixed);
    const bool has_both = own != extensions_.begin() && own != extensions_.end();
    if (has_both) {
      extensions_[1] = *own;
    }
    extensions_.resize(std::min<std::size_t>(extensions_.size(), has_both ? 2 : 1));
  }

  // Each upgrade must beat every cheaper one that is at least as near of kin. Adding to the owner's
  // machine always has a place, and other makes never take them all.
  void choose_ways(int owner) {
    const MarketEntry& owned = market_.listings[owner];
    const Plan& here = plan_of(owner);
    float kin_bar = here.merit * replacing_ratio;
    float stranger_bar = kin_bar;
    ways_.clear();
    const auto offer = [&](const Way& way) {
      ways_.push_back(way);
      const float bar = way.plan->merit * worthwhile_ratio;
      stranger_bar = std::max(stranger_bar, bar);
      kin_bar = way.is_kin ? std::max(kin_bar, bar) : kin_bar;
    };
    auto extension = extensions_.begin();
    const auto offer_extensions_up_to = [&](double usd) {
      for (; extension != extensions_.end() && extension->usd <= usd; ++extension) {
        offer(*extension);
      }
    };
    int places = most_upgrades - static_cast<int>(extensions_.size());
    int stranger_places = owned.is_card || owned.is_cpu ? places - 1 : 1;
    for (const int device : short_lists_.at(owned.own_host_usd)) {
      if (merits_[device] <= kin_bar) {
        continue;
      }
      const MarketEntry& wanted = market_.listings[device];
      const Plan& there = plan_of(device);
      const double usd = outlay_usd(wanted, owned.own_host_usd);
      offer_extensions_up_to(usd);
      const std::optional<Purchase> purchase = purchase_of(owned, wanted);
      const bool is_kin = purchase == Purchase::first_card ? !wanted.has_narrow_ecosystem
                                                           : wanted.make == owned.make;
      // Only adding to the machine may trade speed for bits.
      if (!purchase || there.decode_centi_tok_s < here.decode_centi_tok_s ||
          merits_[device] <= (is_kin ? kin_bar : stranger_bar) ||
          (!is_kin && stranger_places == 0) || is_extension(owned, device) ||
          gains_of_moving(here, there).empty()) {
        continue;
      }
      offer({device, *purchase, usd, &there, is_kin});
      stranger_places -= static_cast<int>(!is_kin);
      if (--places == 0) {
        break;
      }
    }
    offer_extensions_up_to(std::numeric_limits<double>::max());
  }

  void store_ways(int owner) {
    Pick& pick = pick_of(owner);
    for (const Way& way : ways_) {
      pick.offer_upgrade(way.device, gains_of_moving(plan_of(owner), *way.plan), way.purchase,
                         way.is_beside);
      if (way.is_beside) {
        pick.has_addition = true;
        pick.added_quant_id = block_.needs[way.plan->need_id].quant_id;
        pick.added_fit = way.plan->outcome.fit;
        pick.added_grade = way.plan->outcome.grade;
        pick.added_score = way.plan->score;
        pick.added_centi_tok_s = static_cast<int>(
            std::min<std::int64_t>(way.plan->decode_centi_tok_s, std::numeric_limits<int>::max()));
      }
    }
    if (!ways_.empty() && pick.suitability != Suitability::good) {
      const Way& way = likeliest_way();
      Step& step = block_.steps.emplace_back(step_to(way.device, *way.plan));
      step.id = index_of(owner) * most_steps;
      step.kind = StepKind::other_device;
      step.purchase = way.purchase;
      step.is_beside = way.is_beside;
    }
  }

  // The cheapest of the owner's own kind, unless the cheapest of all costs far less.
  [[nodiscard]] const Way& likeliest_way() const {
    const auto kin = std::ranges::find(ways_, true, &Way::is_kin);
    return kin != ways_.end() && kin->usd / loyalty_ratio <= ways_.front().usd ? *kin
                                                                               : ways_.front();
  }

  static bool is_extension(const MarketEntry& owned, int device) {
    return std::ranges::find(owned.extensions, device, &Extension::device) !=
           owned.extensions.end();
  }

  const GridShape& shape_;
  const std::vector<GridHardware>& hardware_;
  const Market& market_;
  const Additions& additions_;
  ModelBlock& block_;
  std::int64_t workload_ = 0;
  std::vector<float> merits_;  // by device; 0 for one that is not worth buying for this model
  std::map<double, std::vector<int>> short_lists_;  // of the market's, and keyed as they are
  std::vector<Way> extensions_;                     // of the owner in hand, as are the next
  std::vector<Way> ways_;
};

}  // namespace

bool is_worth_adding(const GridCell& here, const GridCell& there) {
  return there.merit > here.merit * worthwhile_ratio && !gains_of_moving(here, there).empty();
}

void find_upgrades(const AdviceContext& context, const Additions& additions, ModelBlock& block) {
  UpgradeFinder finder(context, additions, block);
  for (std::int64_t workload = 0; workload < context.dimensions.shape().workloads; ++workload) {
    finder.find(workload);
  }
}

}  // namespace fitgrid
