#pragma once

// The calibrated estimator. What does not vary from cell to cell is worked out first, in stages;
// `estimate_cell` then allocates nothing. The sweep, `estimate` and `explain` all end in it.

#include <optional>
#include <vector>

#include "compute/builds/families.hpp"
#include "compute/placement/footprint.hpp"
#include "compute/speed/drafting.hpp"
#include "compute/speed/serving.hpp"
#include "schema/grid/rows.hpp"
#include "schema/records/catalog.hpp"

namespace fitgrid {

// One model in one quant.
struct QuantizedModel {
  const Model& model;
  const Quant& quant;
  Runtime runtime = Runtime::llama_cpp;
  const Build* build = nullptr;
  WeightSizes weights;
  WeightFootprint footprint;
  ModelWork work;  // before any request
  double load_ms = 0;
  double quant_factor = 1;
  double speed_credit = 1;
  bool is_heavily_quantized = false;
  bool drops_vision = false;
  Supply supply = Supply::published;
  std::optional<Unsupported> unsupported;  // on any device
  Drafting drafting;
};

// Any published build is estimated by giving it here, through `with_companions`.
QuantizedModel quantized_model(const Model& model, const BuildChoice& choice, Runtime runtime,
                               const Launch& launch = {});

// In the build that stands for the quant.
QuantizedModel quantized_model(const Model& model, const Quant& quant, Runtime runtime,
                               const Launch& launch = {});

// That model at one workload, on any device.
struct Demand {
  const QuantizedModel& quantized;
  const Workload& workload;
  CacheProfile profile;
  int context_tokens = 0;
  bool context_cut = false;
  std::optional<int> context_limit;        // with YaRN, if this context takes it
  std::optional<Unsupported> unsupported;  // on any device
  ContextFootprint context;
  Request request;
  ModelWork work;
  double quality = 0;
  double context_factor = 1;
  double cache_factor = 1;
  double best_score = 0;  // on ideal hardware
  double credit_per_tok_s = 0;
  double wait_ratio_per_ms = 0;
  int thinking_tokens = 0;
  CodeSet<Limit> limits;
  std::optional<SplitMode> split_mode;  // none: the runtime's own
};

Demand demand_of(const QuantizedModel& quantized, const Workload& workload, double quality,
                 const Launch& launch = {});

// With a cache for each of so many requests of this length, and never less than one whole context.
ContextFootprint loaded_context(const Demand& demand, int requests, std::int64_t tokens_each);
Demand under_load(Demand demand, int requests, std::int64_t tokens_each);

// Reading a whole window at once, and then decoding with it full.
ModelWork full_window_work(const Demand& demand);

// Some of a rig's cards working on each layer, with the groups taking turns.
struct Split {
  int gpus = 1;
  DeviceRates rates;
  // A faster card by itself counts only for what it holds: this much of what the rig requires.
  std::optional<std::int64_t> most_mgib;
};

// One set-up running one quant.
struct Offer {
  Runtime runtime = Runtime::llama_cpp;
  std::optional<Unsupported> unsupported;
  UsableMemory memory;
  DeviceRates rates;
  std::vector<Split> narrower_splits;  // of a rig, the narrowest first
  MemoryKind memory_kind = MemoryKind::discrete;
  bool has_slow_pcie = false;
  bool has_scale_blocks = false;
  bool is_in_a_server = false;
  bool emulates_format = false;
  std::vector<GpuNames> gpus;            // one of each kind
  std::optional<SplitMode> asked_split;  // none: whichever the model allows
  double decode_high_stretch = 1;        // of the band's upper end
  CodeSet<Limit> limits;
};

Offer offer_of(const SpeedModel& speed_model, const Setup& setup, const Quant& quant);

// The offer as this model finds it: its GPUs may lack the model's kernels, and a rig is split as
// far as the model allows. Nothing where it serves the model as it is.
std::optional<Offer> fitted_offer(const Offer& offer, const Model& model);

std::optional<Unsupported> why_not_run(const Demand& demand, const Offer& offer);

// The longest contexts of a model on a device. They take a search, and are the same for every
// workload and for every device with the same memory, so the caller keeps this between them.
struct ContextRoom {
  std::optional<int> on_device_tokens;
  std::optional<int> offloaded_tokens;
};

// A positive figure as the whole number that is stored, which is never 0. The library's rounding
// is a call, and this is the sweep's inner loop.
constexpr std::int64_t stored_count(double value) {
  constexpr double half = 0.5;
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(value + half));
}

// `memory` is the offer's, or that with other RAM or with room kept free.
GridCell estimate_cell(const Demand& demand, const Offer& offer, const UsableMemory& memory,
                       ContextRoom& room);
inline GridCell estimate_cell(const Demand& demand, const Offer& offer, ContextRoom& room) {
  return estimate_cell(demand, offer, offer.memory, room);
}

// The same without the longest contexts.
GridCell estimate_fit_and_speed(const Demand& demand, const Offer& offer,
                                const UsableMemory& memory);
inline GridCell estimate_fit_and_speed(const Demand& demand, const Offer& offer) {
  return estimate_fit_and_speed(demand, offer, offer.memory);
}

// Where the weights go, and the fit as far as memory alone decides it.
struct Placed : Offload {
  Fit fit = Fit::too_heavy;
  std::int64_t required_mgib = 0;
};
Placed place(const WeightFootprint& weights, const ContextFootprint& context,
             const UsableMemory& memory);

// Whether an offload at this speed is of use, or else `compromised`.
bool is_usable_speed(const Demand& demand, double decode_tok_s);

// Nobody waits this many times the target for a first token.
inline constexpr double hopeless_wait_ratio = 20;

// Calls visit(rates) for each way in which a rig could work as fewer of its cards. It always can,
// so what they lose to each other lowers no score.
void for_each_narrower_split(const Demand& demand, const Offer& offer, auto&& visit) {
  for (const Split& split : offer.narrower_splits) {
    if (!split.most_mgib || required_mgib(demand.quantized.footprint, demand.context,
                                          offer.memory) <= *split.most_mgib) {
      visit(split.rates);
    }
  }
}

// The ladder's cheaper way to the same fit, placement and score. It fills only those of a cell's
// members. `shorter` is the rung before, whose judgement often still holds.
struct SpeedJudgement {
  const Demand* demand = nullptr;
  Placement placement;
  bool is_usable = false;
  double speed_factor = 0;
};

void estimate_score(const Demand& demand, const Offer& offer, SpeedJudgement& shorter,
                    GridCell& cell);

Placement placement_of(const GridCell& cell);

// What a speed and a wait make of the score.
double speed_factor_of(const Demand& demand, double decode_tok_s, double ttft_ms);

// The rows that results.db keeps of the two stages.
Need need_row(const Demand& demand);
Budget budget_row(const Offer& offer);

}  // namespace fitgrid
