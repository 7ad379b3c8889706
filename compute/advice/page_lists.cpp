#include "compute/advice/page_lists.hpp"

#include <algorithm>
#include <tuple>

#include "compute/advice/advice.hpp"
#include "schema/grid/advice_columns.hpp"

namespace fitgrid {
namespace {

// A device that runs the model, with what each list orders it by: the most first, and none for a
// list that leaves it out.
struct Contender {
  const GridHardware* device = nullptr;
  const Pick* pick = nullptr;
  const GridCell* cell = nullptr;
  std::optional<double> per_dollar;
  std::optional<double> per_watt;
  std::optional<double> cheapness_to_rent;
  std::optional<double> rank;  // in one mode
};

std::optional<double> known_figure(const auto& term) {
  return term.known ? std::optional(term.value.real()) : std::nullopt;
}

Contender contender_of(const GridHardware& device, const Pick& pick, const GridCell& cell,
                       const Assumptions& assumed) {
  Contender contender{.device = &device, .pick = &pick, .cell = &cell};
  if (!is_on_device(cell.outcome.fit) || pick.suitability == Suitability::poor) {
    return contender;
  }
  if (!is_too_old_to_buy(device, assumed)) {
    contender.per_dollar = known_figure(
        tok_s_per_machine_usd(device, static_cast<double>(cell.decode_centi_tok_s) / 100));
  }
  contender.per_watt = known_figure(tok_s_per_watt(device, cell));
  if (device.rent_usd_per_hour && pick.suitability == Suitability::good) {
    contender.cheapness_to_rent = -*device.rent_usd_per_hour;
  }
  return contender;
}

std::vector<Contender> contenders_for(const Dimensions& dimensions, const ModelBlock& block,
                                      std::int64_t workload) {
  const GridShape& shape = dimensions.shape();
  std::vector<Contender> contenders;
  for (const GridHardware& device : dimensions.hardware) {
    const GridCell& cell = picked_plan(shape, block, device.id, workload);
    if (cell.outcome.grade != Grade::f) {
      contenders.push_back(contender_of(device, block.picks[shape.pick_index(device.id, workload)],
                                        cell, dimensions.assumed));
    }
  }
  return contenders;
}

// Those that tie come in the order of the `rankings` view.
std::vector<std::string> leaders_by(const std::vector<Contender>& contenders,
                                    std::optional<double> Contender::* figure) {
  std::vector<std::tuple<double, double, std::int64_t, const GridHardware*>> order;
  order.reserve(contenders.size());
  for (const Contender& contender : contenders) {
    if (const std::optional<double>& value = contender.*figure) {
      order.emplace_back(-*value, -contender.rank.value_or(0), -contender.cell->decode_centi_tok_s,
                         contender.device);
    }
  }
  std::vector<std::string> slugs(std::min(order.size(), listed_count));
  std::ranges::partial_sort(order, order.begin() + std::ssize(slugs));
  for (std::size_t place = 0; place < slugs.size(); ++place) {
    slugs[place] = std::get<const GridHardware*>(order[place])->slug;
  }
  return slugs;
}

// Where nothing is worth buying, or nothing was judged, the best ranked stand in.
std::vector<std::string> best_listed(const ModelAdvice& advice, const Workload& workload,
                                     const Mode& mode, const std::vector<Contender>& contenders) {
  const auto buys = advice.best_buys.find(workload.slug);
  if (buys == advice.best_buys.end() || buys->second.at(mode.slug).empty()) {
    return leaders_by(contenders, &Contender::rank);
  }
  return buys->second.at(mode.slug);
}

CodeSet<AlternativeKind> alternatives_to(const Pick& pick, const GridCell& cell, bool is_for_rent) {
  const bool is_poor = pick.suitability == Suitability::poor;
  // Renting does nothing for a model that is merely weak.
  const bool is_held_back = !cell.has_speed || cell.outcome.standpoint == Standpoint::set_up;
  CodeSet<AlternativeKind> alternatives;
  alternatives.add(AlternativeKind::smaller_model,
                   is_poor || pick.suitability == Suitability::adequate);
  alternatives.add(AlternativeKind::rent, is_for_rent && is_poor && is_held_back);
  return alternatives;
}

}  // namespace

std::string lineage_of(const Model& model) {
  return model.slug.substr(0, model.slug.find_first_of("0123456789-._", 1)) + ' ' +
         model.organization.value_or("");
}

void decide_lists(const Dimensions& dimensions, ModelBlock& block) {
  const GridShape& shape = dimensions.shape();
  for (const GridWorkload& workload : dimensions.workloads) {
    std::vector<Contender> contenders = contenders_for(dimensions, block, workload.id);
    for (const Mode& mode : dimensions.modes) {
      for (Contender& contender : contenders) {
        contender.rank = known_figure(rank_score(*contender.cell, *contender.pick, mode));
      }
      block.advice.hardware_lists[workload.slug][mode.slug] = {
          {"best", best_listed(block.advice, workload, mode, contenders)},
          {"per_dollar", leaders_by(contenders, &Contender::per_dollar)},
          {"per_watt", leaders_by(contenders, &Contender::per_watt)},
          {"to_rent", leaders_by(contenders, &Contender::cheapness_to_rent)}};
    }
    const bool is_for_rent = !leaders_by(contenders, &Contender::cheapness_to_rent).empty();
    for (std::int64_t device = 0; device < shape.hardware; ++device) {
      Pick& pick = block.picks[shape.pick_index(device, workload.id)];
      pick.alternatives =
          alternatives_to(pick, picked_plan(shape, block, device, workload.id), is_for_rent);
    }
  }
}

}  // namespace fitgrid
