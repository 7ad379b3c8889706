#include <algorithm>

#include "compute/estimators/calibrated/calibrated.hpp"
#include "compute/scoring/grade.hpp"
#include "compute/scoring/score.hpp"

namespace fitgrid {
namespace {

// These are judgements.
constexpr std::int64_t runs_well_pct = 90;
// Of shared memory, where other programs start to feel it.
constexpr std::int64_t contended_pct = 75;
// Slow is half of the workload's target speed, or twice its target wait.
constexpr double slow_margin = 2;

// Rounds toward the estimate, so that a band never passes the bandwidth limit.
inline std::pair<std::uint16_t, std::uint16_t> band_pct(const Band& band) {
  return {std::clamp(100 - static_cast<int>(100 - 100 * band.low_ratio), lowest_band_pct, 100),
          std::clamp(static_cast<int>(100 * band.high_ratio), 100, highest_band_pct)};
}

void record_speed(const Speed& speed, GridCell& cell) {
  cell.has_speed = true;
  cell.has_bands = true;
  cell.decode_centi_tok_s = stored_count(speed.decode_tok_s * 100);
  cell.prefill_deci_tok_s = stored_count(speed.prefill_tok_s * 10);
  cell.ttft_ms = stored_count(speed.ttft_ms);
  std::tie(cell.decode_low_pct, cell.decode_high_pct) = band_pct(speed.decode_band);
  std::tie(cell.prefill_low_pct, cell.prefill_high_pct) = band_pct(speed.prefill_band);
  cell.outcome.evidence = speed.evidence;
}

double stored_decode_tok_s(const GridCell& cell) {
  return static_cast<double>(cell.decode_centi_tok_s) / 100;
}

void note_limits(const Demand& demand, const Offer& offer, GridCell& cell) {
  const Workload& workload = demand.workload;
  const bool offloaded = !is_on_device(cell.outcome.fit);
  CodeSet<Limit> limits{demand.limits.bits | offer.limits.bits};
  limits.add(Limit::offload_active, offloaded);
  limits.add(Limit::little_headroom, cell.outcome.fit == Fit::tight_fit);
  limits.add(Limit::shared_contention,
             offer.memory_kind != MemoryKind::discrete &&
                 100 * cell.required_mgib > contended_pct * offer.memory.available_mgib);
  limits.add(Limit::old_pcie, offloaded && offer.has_slow_pcie);
  limits.add(Limit::slow_decode,
             stored_decode_tok_s(cell) <
                 std::max(workload.min_decode_tok_s, workload.target_decode_tok_s / slow_margin));
  limits.add(Limit::slow_first_token,
             static_cast<double>(cell.ttft_ms) > slow_margin * workload.target_ttft_ms);
  limits.add(Limit::no_red_flags, limits.empty());
  cell.outcome.limits = limits;
}

Bottleneck bottleneck_of(const Outcome& outcome, const Offer& offer, bool is_wait_hopeless) {
  if (outcome.limits.has(Limit::offload_active)) {
    return Bottleneck::offload;
  }
  if (outcome.limits.has(Limit::slow_decode) && !is_wait_hopeless) {
    return offer.memory_kind == MemoryKind::unified ? Bottleneck::shared_bandwidth
                                                    : Bottleneck::bandwidth;
  }
  if (outcome.limits.has(Limit::slow_first_token)) {
    return Bottleneck::compute;
  }
  if (outcome.limits.has(Limit::context_cut)) {
    return Bottleneck::context;
  }
  return outcome.fit == Fit::tight_fit ? Bottleneck::capacity : Bottleneck::balanced;
}

Verdict verdict_of(const Outcome& outcome, bool is_usable) {
  if (!is_on_device(outcome.fit)) {
    return is_usable ? Verdict::with_offload : Verdict::barely;
  }
  if (!is_usable) {
    return Verdict::slow;
  }
  if (outcome.fit == Fit::tight_fit) {
    return Verdict::tight_fit;
  }
  const bool is_flawless =
      outcome.bottleneck == Bottleneck::balanced && !outcome.limits.has(Limit::heavy_quantization);
  return is_flawless ? Verdict::runs_great : Verdict::runs;
}

double best_speed_factor(const Demand& demand, const Offer& offer, const Placement& placement,
                         const Pace& whole) {
  const auto factor_of = [&](const Pace& speed) {
    return speed_factor_of(demand, speed.decode_tok_s, speed.ttft_ms);
  };
  double factor = factor_of(whole);
  for_each_narrower_split(demand, offer, [&](const DeviceRates& rates) {
    factor = std::max(factor, factor_of(predict_pace(rates, demand.work, placement)));
  });
  return factor;
}

SpeedJudgement judge(const Demand& demand, const Offer& offer, const Placement& placement,
                     const Pace& pace) {
  return {&demand, placement, is_usable_speed(demand, pace.decode_tok_s),
          best_speed_factor(demand, offer, placement, pace)};
}

void grade_cell(const Demand& demand, const SpeedJudgement& judged, GridCell& cell) {
  Outcome& outcome = cell.outcome;
  const double factor = judged.speed_factor;
  if (outcome.fit == Fit::offload && !judged.is_usable) {
    outcome.fit = Fit::compromised;
  }
  outcome.fit_factor_pct = fit_factor_pct(outcome.fit);
  cell.speed_factor_permille = static_cast<std::uint16_t>(stored_count(factor * 1000));
  cell.score = static_cast<std::uint8_t>(stored_count(
      demand.best_score * (cell.speed_factor_permille * outcome.fit_factor_pct) * 1e-5));
  cell.merit = static_cast<float>(demand.best_score * factor * outcome.fit_factor_pct * 0.01);
  outcome.grade = grade_of(cell.score);
  cell.quant_table_score = cell.score;
  outcome.quant_table_grade = outcome.grade;
}

void place_cell(const Demand& demand, const Offer& offer, const UsableMemory& memory,
                GridCell& cell) {
  Outcome& outcome = cell.outcome;
  if (const std::optional<Unsupported> reason = why_not_run(demand, offer)) {
    cell.required_mgib = required_mgib(demand.quantized.footprint, demand.context, memory);
    outcome.fit = Fit::unsupported;
    outcome.unsupported = *reason;
    outcome.verdict = Verdict::unsupported;
    outcome.bottleneck = Bottleneck::software;
    outcome.limits.add(Limit::not_supported);
    return;
  }
  const Placed placed = place(demand.quantized.footprint, demand.context, memory);
  cell.required_mgib = placed.required_mgib;
  outcome.fit = placed.fit;
  if (!runs(placed.fit)) {
    outcome.limits.add(Limit::not_enough_memory);
    return;
  }
  outcome.placement = placed.placement.kind;
  if (is_on_device(placed.fit)) {
    cell.is_snug = cell.required_mgib + memory.display_mgib > memory.available_mgib;
    return;
  }
  cell.host_layers = static_cast<std::uint16_t>(placed.placement.host_layers);
  cell.cpu_moe_layers = static_cast<std::uint16_t>(placed.placement.cpu_moe_layers);
  cell.host_ram_mgib = placed.host_mgib;
  cell.offload_pct = static_cast<std::uint8_t>(
      std::max<std::int64_t>(1, 100 * placed.host_mgib / cell.required_mgib));
}

// How many users' contexts the device holds beside the model.
int sequences_that_fit(const Demand& demand, const UsableMemory& memory, const GridCell& cell) {
  const auto spare_mgib = static_cast<double>(std::max<std::int64_t>(
      0, memory.available_mgib - memory.kept_free_mgib - cell.required_mgib));
  const auto each_mgib = static_cast<double>(
      std::max<std::int64_t>(1, demand.context.cache_mgib * memory.cache_copies));
  return static_cast<int>(std::min<double>(most_users, 1 + spare_mgib / each_mgib));
}

}  // namespace

Placed place(const WeightFootprint& weights, const ContextFootprint& context,
             const UsableMemory& memory) {
  const std::int64_t required = required_mgib(weights, context, memory);
  if (fits_on_device(required, memory)) {
    const bool is_roomy = 100 * required <= runs_well_pct * memory.available_mgib;
    return {{}, is_roomy ? Fit::runs_well : Fit::tight_fit, required};
  }
  const std::optional<Offload> offload = plan_offload(weights, context, memory);
  return {offload.value_or(Offload{}), offload ? Fit::offload : Fit::too_heavy, required};
}

bool is_usable_speed(const Demand& demand, double decode_tok_s) {
  return static_cast<double>(stored_count(decode_tok_s * 100)) / 100 >=
         demand.workload.min_decode_tok_s;
}

std::optional<Unsupported> why_not_run(const Demand& demand, const Offer& offer) {
  if (offer.unsupported || demand.unsupported) {
    return offer.unsupported ? offer.unsupported : demand.unsupported;
  }
  // Only mlx_lm.generate quantizes a cache, and it runs on one Mac.
  if (offer.memory.gpu_count > 1 && offer.runtime == Runtime::mlx &&
      demand.request.kv_type != KvType::f16) {
    return Unsupported::no_split;
  }
  return std::nullopt;
}

double speed_factor_of(const Demand& demand, double decode_tok_s, double ttft_ms) {
  const double thinking_ms =
      1000 * demand.thinking_tokens / (decode_tok_s * demand.quantized.speed_credit);
  return speed_factor(decode_tok_s * demand.credit_per_tok_s,
                      (ttft_ms + thinking_wait_share * thinking_ms) * demand.wait_ratio_per_ms);
}

Placement placement_of(const GridCell& cell) {
  return {cell.outcome.placement, cell.host_layers, cell.cpu_moe_layers};
}

void estimate_score(const Demand& demand, const Offer& offer, SpeedJudgement& shorter,
                    GridCell& cell) {
  cell.outcome.fit = Fit::too_heavy;
  cell.outcome.limits = demand.limits;
  cell.host_ram_mgib = cell.host_layers = cell.cpu_moe_layers = cell.score = 0;
  place_cell(demand, offer, offer.memory, cell);
  if (!runs(cell.outcome.fit)) {
    return;
  }
  // Which of some unlike cards hold it depends on the context too.
  const Placement placement = placement_of(cell);
  if (shorter.demand == nullptr || shorter.demand->request != demand.request ||
      shorter.placement != placement || offer.memory.splits_unevenly) {
    shorter = judge(demand, offer, placement, predict_pace(offer.rates, demand.work, placement));
  }
  grade_cell(demand, shorter, cell);
}

[[gnu::flatten]] GridCell estimate_fit_and_speed(const Demand& demand, const Offer& offer,
                                                 const UsableMemory& memory) {
  const WeightFootprint& weights = demand.quantized.footprint;
  GridCell cell{.cache_copies = static_cast<std::uint8_t>(offer.memory.cache_copies),
                .runtime_mgib = runtime_mgib(weights, demand.context, offer.memory)};
  place_cell(demand, offer, memory, cell);
  Outcome& outcome = cell.outcome;
  if (!runs(outcome.fit)) {
    return cell;
  }
  const Placement placement = placement_of(cell);
  Speed speed = predict_speed(offer.rates, demand.work, placement);
  speed.decode_band.high_ratio *= offer.decode_high_stretch;
  record_speed(speed, cell);
  const SpeedJudgement judged = judge(demand, offer, placement, speed);
  const bool is_usable = judged.is_usable;
  grade_cell(demand, judged, cell);
  note_limits(demand, offer, cell);
  outcome.capacity = capacity_of(outcome.fit);
  const bool is_wait_hopeless = speed.ttft_ms * demand.wait_ratio_per_ms > hopeless_wait_ratio;
  outcome.bottleneck = bottleneck_of(outcome, offer, is_wait_hopeless);
  outcome.verdict = verdict_of(outcome, is_usable && !is_wait_hopeless);
  if (is_usable) {
    cell.max_users = static_cast<std::uint16_t>(std::max(
        1, users_served(offer.rates, demand.work, speed, sequences_that_fit(demand, memory, cell),
                        demand.workload.min_decode_tok_s)));
  }
  return cell;
}

GridCell estimate_cell(const Demand& demand, const Offer& offer, const UsableMemory& memory,
                       ContextRoom& room) {
  GridCell cell = estimate_fit_and_speed(demand, offer, memory);
  const std::optional<int>& limit = demand.context_limit;
  if (!limit || cell.outcome.fit == Fit::unsupported) {
    return cell;
  }
  const WeightFootprint& weights = demand.quantized.footprint;
  if (!room.on_device_tokens) {
    room.on_device_tokens = safe_context_tokens(weights, demand.profile, memory, *limit);
  }
  cell.has_safe_context = true;
  cell.safe_context_tokens = *room.on_device_tokens;
  if (cell.host_ram_mgib > 0) {
    if (!room.offloaded_tokens) {
      room.offloaded_tokens = offload_context_tokens(weights, demand.profile, memory, *limit);
    }
    cell.offload_context_tokens = *room.offloaded_tokens;
  }
  return cell;
}

}  // namespace fitgrid
