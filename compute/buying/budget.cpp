#include "compute/buying/budget.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <oneapi/tbb/parallel_for.h>

#include "compute/scoring/quality.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

// No build that a plan may use is narrower.
constexpr double least_bits_per_weight = 1;

PlanLimits limits_for(const Outfit& outfit, PlanLimits limits) {
  limits.is_on_device = limits.is_on_device || !outfit.may_offload;
  return limits;
}

double ram_gib_of(const Outfit& outfit) {
  const Hardware& hardware = outfit.hardware;
  return hardware.memory_kind == MemoryKind::discrete ? host_of(hardware).ram_gib : 0;
}

// Models come in the order of their quality, which no score passes. So most are never planned, and
// the rest only where they could beat every cheaper outfit of the same make.
class BudgetSearch {
 public:
  struct Best {
    const Model* model = nullptr;
    int score = 0;
    std::int64_t decode_centi_tok_s = 0;
  };

  BudgetSearch(const Catalog& catalog, const std::vector<Outfit>& outfits,
               const BudgetQuestion& question)
      : catalog_(catalog),
        outfits_(outfits),
        question_(question),
        by_price_(outfits.size()),
        best_(outfits.size()),
        bars_(outfits.size()) {
    std::iota(by_price_.begin(), by_price_.end(), 0);
    std::ranges::stable_sort(by_price_, {}, [&](int id) { return outfits[id].usd(); });
    for (int id = 0; id < std::ssize(outfits); ++id) {
      if (id == 0 || outfits[id].rig != outfits[id - 1].rig) {
        rigs_.push_back({.first = id});
      }
      rigs_.back().last = id;
    }
    const SpeedModel speeds = speed_model(catalog.calibration);
    tbb::parallel_for(std::size_t{0}, rigs_.size(), [&](std::size_t rig) {
      Setup setup = setup_of(outfits[rigs_[rig].first].hardware);
      setup.split_mode = question.launch.split_mode;
      rigs_[rig].offers.emplace(speeds, std::move(setup), catalog.quants);
    });
  }

  [[nodiscard]] const Best& best(int outfit) const { return best_[outfit]; }

  void try_model(const Model& model, double quality) {
    const auto most_score = static_cast<int>(stored_count(quality));
    const double least_gib = static_cast<double>(parameter_counts(model.architecture).total) *
                             least_bits_per_weight / 8 / bytes_per_gib;
    std::vector<const Rig*> hopeful;
    for (const Rig& rig : rigs_) {
      const Outfit& largest = outfits_[rig.last];
      if (most_score > bars_[rig.first] && most_score >= best_[rig.first].score &&
          least_gib <
              largest.hardware.memory_gib * largest.hardware.gpu_count + ram_gib_of(largest)) {
        hopeful.push_back(&rig);
      }
    }
    if (hopeful.empty()) {
      return;
    }
    Choices choices(model, catalog_.quants, question_.launch);
    FittedOffers offers(model);
    Planner planner(choices, offers);
    Task task{question_.workload, quality, question_.launch.context_tokens};
    for (const Rig* rig : hopeful) {
      offers.move_to(*rig->offers);
      planner.start_device();
      plan_rig(*rig, planner, task, most_score);
    }
    raise_bars();
  }

  [[nodiscard]] std::vector<int> listed() const {
    std::map<int, int> best_of_make;
    for (const int id : by_price_) {
      int& leader = best_of_make.try_emplace(outfits_[id].make, id).first->second;
      leader = best_[id].score > best_[leader].score ? id : leader;
    }
    std::vector<int> kept;
    int bar = 0;
    for (const int id : by_price_) {
      const int score = best_[id].score;
      if (score > bar && !kept.empty() && outfits_[kept.back()].usd() == outfits_[id].usd() &&
          outfits_[kept.back()].make == outfits_[id].make) {
        kept.pop_back();  // the same money buys more
      }
      if (score > bar || (score > 0 && best_of_make[outfits_[id].make] == id)) {
        kept.push_back(id);
      }
      bar = std::max(bar, score);
    }
    std::ranges::stable_sort(kept, std::greater(), [&](int id) { return best_[id].score; });
    kept.resize(std::min<std::size_t>(kept.size(), question_.most_listed));
    return kept;
  }

 private:
  // The outfits from `first` to `last`, which differ only in their host's RAM.
  struct Rig {
    int first = 0;
    int last = 0;
    std::optional<DeviceOffers> offers;
  };

  void plan_rig(const Rig& rig, Planner& planner, Task& task, int most_score) {
    PlanLimits roomiest = limits_for(outfits_[rig.last], question_.limits);
    roomiest.host_ram_gib = ram_gib_of(outfits_[rig.last]);
    const std::optional<FoundPlan> with_most = planner.best(task, roomiest);
    for (int id = rig.first; with_most && id <= rig.last && most_score > bars_[id]; ++id) {
      const std::optional<FoundPlan> plan =
          is_on_device(with_most->placed.fit)
              ? with_most
              : plan_with_ram(planner, task, limits_for(outfits_[id], question_.limits),
                              ram_gib_of(outfits_[id]));
      if (plan) {
        weigh(id, *plan);
      }
      if (plan && plan->choice == with_most->choice) {
        return;  // more RAM changes nothing
      }
    }
  }

  void weigh(int outfit, const FoundPlan& plan) {
    const GridCell cell = estimate_fit_and_speed(*plan.demand, *plan.offer, plan.memory);
    Best& best = best_[outfit];
    if (std::pair<int, std::int64_t>(cell.score, cell.decode_centi_tok_s) >
            std::pair(best.score, best.decode_centi_tok_s) &&
        meets(cell, need_row(*plan.demand), question_.launch, question_.limits)) {
      best = {&plan.demand->quantized.model, cell.score, cell.decode_centi_tok_s};
    }
  }

  void raise_bars() {
    std::map<int, int> by_make;
    for (const int id : by_price_) {
      int& bar = by_make[outfits_[id].make];
      bars_[id] = bar;
      bar = std::max(bar, best_[id].score);
    }
  }

  const Catalog& catalog_;
  const std::vector<Outfit>& outfits_;
  const BudgetQuestion& question_;
  std::vector<Rig> rigs_;
  std::vector<int> by_price_;
  std::vector<Best> best_;  // by outfit, as is the next
  std::vector<int> bars_;   // the best score of the cheaper ones of its make
};

}  // namespace

std::vector<BudgetPick> best_outfits(const Catalog& catalog, const std::vector<Outfit>& outfits,
                                     const BudgetQuestion& question) {
  std::vector<std::pair<double, const Model*>> models;
  models.reserve(catalog.models.size());
  for (const Model& model : catalog.models) {
    models.emplace_back(quality_of(model).of(question.workload.skill), &model);
  }
  std::ranges::stable_sort(models, std::greater(), [](const auto& rated) { return rated.first; });
  BudgetSearch search(catalog, outfits, question);
  for (const auto& [quality, model] : models) {
    const std::vector<int> listed = search.listed();
    if (std::ssize(listed) == question.most_listed &&
        stored_count(quality) < search.best(listed.back()).score) {
      break;
    }
    search.try_model(*model, quality);
  }
  // The sweep's own code words each, so that it is what `recommend` says of that machine.
  std::vector<BudgetPick> picks;
  for (const int id : search.listed()) {
    const Outfit& outfit = outfits[id];
    Shortlist best = shortlist({.models = {*search.best(id).model},
                                .quants = catalog.quants,
                                .modes = catalog.modes,
                                .calibration = catalog.calibration,
                                .facts = catalog.facts},
                               outfit.hardware, question.workload, question.launch,
                               limits_for(outfit, question.limits));
    if (!best.blocks.empty()) {
      picks.push_back({outfit, std::move(best)});
    }
  }
  return picks;
}

}  // namespace fitgrid
