#pragma once

// One model's plain results: the grid's quants in each workload, and on the context ladder.

#include <vector>

#include "compute/commands/command_book.hpp"
#include "compute/planner/offers.hpp"
#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// What the sweep of every model shares.
struct GridInputs {
  const Dimensions& dimensions;
  Launch launch;
  std::vector<Quant> quants;  // by id: the grid's, and then the others
  std::vector<std::optional<DeviceOffers>> devices;
  std::vector<std::int64_t> memory_twins;  // for each budget, its quant's first with that memory
  int usual_quant = 0;
};

double quality_for(const GridModel& model, Skill skill);

class ModelStages {
 public:
  // Fills the block's needs.
  ModelStages(const GridInputs& inputs, ModelBlock& block);

  [[nodiscard]] const QuantizedModel& quantized(int quant) const { return quantized_[quant]; }
  [[nodiscard]] const Demand& demand(std::int64_t workload, std::int64_t quant) const {
    return demands_[inputs_.dimensions.shape().need_index(workload, quant)];
  }

  // Fills a device's cells, and the quants of its picks.
  void estimate(std::int64_t device, FittedOffers& offers);

  void add_recipes(CommandBook& commands);
  void add_commands(std::int64_t device, FittedOffers& offers, CommandBook& commands);

 private:
  void pick_quants(std::int64_t device, FittedOffers& offers);

  const GridInputs& inputs_;
  ModelBlock& block_;
  std::vector<QuantizedModel> quantized_;  // by quant, as is the next
  std::vector<double> eases_;
  std::vector<int> truest_first_;
  std::vector<Demand> demands_;     // indexed like the needs
  std::vector<ContextRoom> rooms_;  // indexed like the budgets
};

// How many rungs the model's ladder has.
int rung_count(const Dimensions& dimensions, const Model& model);

// Each rung is the default workload's result at that context, as `explain --context` gives it, with
// the speeds of a full window.
class Ladder {
 public:
  Ladder(const GridInputs& inputs, const ModelStages& stages, ModelBlock& block);

  void climb(std::int64_t device, FittedOffers& offers);

 private:
  struct RungDemand {
    Demand demand;
    ModelWork full_window;
  };

  const GridShape& shape_;
  ModelBlock& block_;
  int rungs_;
  std::vector<RungDemand> demands_;  // by quant, cache kind and rung
};

}  // namespace fitgrid
