// The best hardware for a model: the least that does the job well, then each real step up, and
// then the cheapest of each other make.

#include <algorithm>

#include "compute/advice/advice.hpp"
#include "schema/grid/advice_columns.hpp"

namespace fitgrid {
namespace {

// Judgements: a dearer device must rank this much higher, or as high and write this much faster.
constexpr double higher_ratio = 1.04;
constexpr double as_high_ratio = 0.99;
constexpr double faster_ratio = 1.5;
constexpr std::size_t most_steps_up = 3;  // which leaves places for other makes

struct Buy {
  int device = 0;
  int make = 0;
  const Pick* pick = nullptr;
  const GridCell* cell = nullptr;

  [[nodiscard]] bool is_good() const { return pick->suitability == Suitability::good; }
};

// The cheapest whole machine first. Devices with no price count only where none with a price will
// do.
std::vector<Buy> worth_buying(const AdviceContext& context, const ModelBlock& block,
                              std::int64_t workload) {
  const GridShape& shape = context.dimensions.shape();
  const std::vector<MarketEntry>& listings = context.market.listings;
  std::vector<Buy> buys;
  for (const int device : context.market.for_sale()) {
    if (!listings[device].usd && !buys.empty() && listings[buys.front().device].usd) {
      break;
    }
    const Pick& pick = block.picks[shape.pick_index(device, workload)];
    if (is_worth_buying(pick)) {
      buys.push_back(
          {device, listings[device].make, &pick, &picked_plan(shape, block, device, workload)});
    }
  }
  return buys;
}

std::vector<const Buy*> steps_up(const std::vector<Buy>& buys, const Mode& mode) {
  const bool has_good = std::ranges::any_of(buys, &Buy::is_good);
  std::vector<const Buy*> steps;
  double last_rank = 0;
  double last_speed = 0;
  for (const Buy& buy : buys) {
    const double rank = rank_score(*buy.cell, *buy.pick, mode).value.real();
    const auto speed = static_cast<double>(buy.cell->decode_centi_tok_s);
    const double ratio = speed >= faster_ratio * last_speed ? as_high_ratio : higher_ratio;
    if (buy.is_good() == has_good && rank >= last_rank * ratio) {
      steps.push_back(&buy);
      last_rank = std::max(last_rank, rank);
      last_speed = std::max(last_speed, speed);
    }
    if (steps.size() == most_steps_up) {
      break;
    }
  }
  return steps;
}

void add_other_makes(const std::vector<Buy>& buys, std::vector<const Buy*>& listed) {
  for (const bool is_good : {true, false}) {
    for (const Buy& buy : buys) {
      if (listed.size() < listed_count && buy.is_good() == is_good &&
          std::ranges::find(listed, buy.make, &Buy::make) == listed.end()) {
        listed.push_back(&buy);
      }
    }
  }
}

}  // namespace

void find_best_buys(const AdviceContext& context, ModelBlock& block) {
  const Dimensions& dimensions = context.dimensions;
  for (const GridWorkload& workload : dimensions.workloads) {
    const std::vector<Buy> buys = worth_buying(context, block, workload.id);
    for (const Mode& mode : dimensions.modes) {
      std::vector<const Buy*> listed = steps_up(buys, mode);
      add_other_makes(buys, listed);
      std::ranges::sort(listed, {}, [](const Buy* buy) { return std::pair(!buy->is_good(), buy); });
      std::vector<std::string>& slugs = block.advice.best_buys[workload.slug][mode.slug];
      for (const Buy* buy : listed) {
        slugs.push_back(dimensions.hardware[buy->device].slug);
      }
    }
  }
}

}  // namespace fitgrid
