#include "compute/advice/added_cards.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "compute/advice/upgrades.hpp"
#include "schema/records/rigs.hpp"

namespace fitgrid {
namespace {

// Judgements: a smaller card is not worth its slot, and each card on the list costs the night time.
constexpr double least_added_gib = 12;
constexpr std::size_t most_cards_to_add = 3;

// Of one make: the card with most memory for the money, then the same of the larger ones, and so
// on.
std::vector<int> most_memory_for_the_money(const AdviceContext& context, int make) {
  const std::vector<MarketEntry>& listings = context.market.listings;
  std::vector<int> cards;
  std::ranges::copy_if(context.market.for_sale(), std::back_inserter(cards), [&](int device) {
    const MarketEntry& card = listings[device];
    const Hardware& record = context.dimensions.hardware[device];
    return card.make == make && card.is_card && card.usd && card.memory_gib >= least_added_gib &&
           record.gpu_count == 1 && !needs_server(record);
  });
  std::ranges::stable_sort(
      cards, {}, [&](int card) { return *listings[card].usd / listings[card].memory_gib; });
  std::vector<int> listed;
  for (const int card : cards) {
    if (listed.size() < most_cards_to_add &&
        (listed.empty() || listings[card].memory_gib > listings[listed.back()].memory_gib)) {
      listed.push_back(card);
    }
  }
  return listed;
}

bool has_rig(const AdviceContext& context, const GridHardware& owned, const Hardware& card) {
  const std::vector<std::string> both = {owned.slug, card.slug};
  return std::ranges::any_of(context.market.listings[owned.id].extensions,
                             [&](const Extension& rig) {
                               return std::ranges::is_permutation(
                                   card_slugs(context.dimensions.hardware[rig.device]), both);
                             });
}

// The least that the model could take in four bits. Some builds are smaller than the grid's.
double least_sound_gib(const Dimensions& dimensions, const ModelBlock& block) {
  constexpr double leanest_share = 0.95;
  double gib = std::numeric_limits<double>::infinity();
  for (const GridQuant& quant : dimensions.quants) {
    const Need& need = block.needs[dimensions.shape().need_index(0, quant.id)];
    if (quant.bits >= 4 && reads_gguf(quant.runtime)) {
      gib = std::min(gib,
                     leanest_share * static_cast<double>(need.weights_less_embedding_mgib) / 1000);
    }
  }
  return gib;
}

}  // namespace

AddedCards::AddedCards(const AdviceContext& context, SpeedModel speeds,
                       std::span<const Quant> quants, std::vector<bool> wanted,
                       std::optional<SplitMode> split_mode)
    : context_(context),
      speeds_(std::move(speeds)),
      quants_(quants),
      wanted_(std::move(wanted)),
      split_mode_(split_mode),
      rigs_(context.dimensions.hardware.size()) {
  std::map<int, std::vector<int>> cards_by_make;
  for (const GridHardware& owned : context.dimensions.hardware) {
    const MarketEntry& listing = context.market.listings[owned.id];
    if (!listing.is_card || needs_server(owned)) {
      continue;
    }
    if (!cards_by_make.contains(listing.make)) {
      cards_by_make[listing.make] = most_memory_for_the_money(context, listing.make);
    }
    for (const int card : cards_by_make[listing.make]) {
      const Hardware& record = context.dimensions.hardware[card];
      if (may_add_card({owned}, record) && !has_rig(context, owned, record)) {
        rigs_[owned.id].emplace_back().card = card;
      }
    }
  }
}

const DeviceOffers& AddedCards::offers_of(int owner, const Rig& rig) const {
  std::call_once(rig.made, [&] {
    const Hardware& owned = context_.dimensions.hardware[owner];
    Setup setup = setup_of(rig_of_cards({owned, context_.dimensions.hardware[rig.card]}));
    rig.usual_ram_gib = std::exchange(setup.host, host_of(owned)).ram_gib;
    setup.split_mode = split_mode_;
    rig.offers.emplace(speeds_, std::move(setup), quants_, wanted_);
  });
  return *rig.offers;
}

void AddedCards::plan_rig(const Planning& planning, const ModelBlock& block, int owner,
                          const Rig& rig, Additions& found) const {
  const GridShape& shape = context_.dimensions.shape();
  bool has_moved = false;
  for (std::int64_t workload = 0; workload < std::ssize(planning.tasks); ++workload) {
    Task& task = *planning.tasks[workload];
    const Plan& here = picked_plan(shape, block, owner, workload);
    const std::int64_t pick = shape.pick_index(owner, workload);
    if (is_sound(here) || here.merit * worthwhile_ratio >= task.quality || found.contains(pick)) {
      continue;
    }
    if (!std::exchange(has_moved, true)) {
      planning.offers.move_to(offers_of(owner, rig));
      planning.planner.start_device();
    }
    const double own_objective = here.merit / task.quality * here.ease_permille / 1000;
    const std::optional<FoundPlan> best =
        planning.planner.best(task, {.is_on_device = true, .least_objective = own_objective});
    if (!best || best->demand->quantized.is_heavily_quantized) {
      continue;
    }
    Plan there{estimate_fit_and_speed(*best->demand, *best->offer, best->memory)};
    Pick judged;
    judge_pick(there, task.workload, judged);
    if (!is_worth_buying(judged) || !is_worth_adding(here, there)) {
      continue;
    }
    // As for a rig of the catalog, it must be the plan that the rig's own page gives.
    const std::optional<FoundPlan> on_its_page =
        plan_with_ram(planning.planner, task, {}, rig.usual_ram_gib);
    if (on_its_page && on_its_page->choice == best->choice) {
      there.need_id = planning.rows.need_id(*best->demand, best->quant_id);
      planning.rows.add_command(*best, there);
      found.emplace(pick, Addition{rig.card, there});
    }
  }
}

Additions AddedCards::plan(const Planning& planning, const ModelBlock& block) const {
  const std::vector<MarketEntry>& listings = context_.market.listings;
  const double least_gib = least_sound_gib(context_.dimensions, block);
  Additions found;
  for (int owner = 0; owner < std::ssize(rigs_); ++owner) {
    for (const Rig& rig : rigs_[owner]) {
      if (least_gib < listings[owner].memory_gib + listings[rig.card].memory_gib) {
        plan_rig(planning, block, owner, rig, found);
      }
    }
  }
  return found;
}

}  // namespace fitgrid
