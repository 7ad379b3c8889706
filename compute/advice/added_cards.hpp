#pragma once

// Plans for an owner's card with another beside it, where the catalog has no such rig.

#include <deque>
#include <mutex>

#include "compute/advice/advice.hpp"
#include "compute/advice/plan_rows.hpp"

namespace fitgrid {

// One model's planner, once the grid's devices are done with it.
struct Planning {
  FittedOffers& offers;
  Planner& planner;
  PlanRows& rows;
  std::vector<Task*> tasks;  // by workload; none where no advice is wanted
};

class AddedCards {
 public:
  // `quants` and `wanted` are as for DeviceOffers, and the first must outlive this.
  AddedCards(const AdviceContext& context, SpeedModel speeds, std::span<const Quant> quants,
             std::vector<bool> wanted, std::optional<SplitMode> split_mode);

  // For each pick that does not hold four bits by itself, the cheapest card that mends that.
  // Threads call this at the same time.
  [[nodiscard]] Additions plan(const Planning& planning, const ModelBlock& block) const;

 private:
  // Its offers are made when a model first needs them.
  struct Rig {
    int card = 0;
    mutable std::once_flag made;
    mutable std::optional<DeviceOffers> offers;
    mutable double usual_ram_gib = 0;  // of such a rig; the offers have the owner's
  };

  [[nodiscard]] const DeviceOffers& offers_of(int owner, const Rig& rig) const;
  void plan_rig(const Planning& planning, const ModelBlock& block, int owner, const Rig& rig,
                Additions& found) const;

  const AdviceContext& context_;
  SpeedModel speeds_;
  std::span<const Quant> quants_;
  std::vector<bool> wanted_;
  std::optional<SplitMode> split_mode_;
  std::vector<std::deque<Rig>> rigs_;  // by owner, the cheapest first
};

}  // namespace fitgrid
