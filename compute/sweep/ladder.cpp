#include <bit>

#include "compute/sweep/model_stages.hpp"

namespace fitgrid {
namespace {

Rung rung_of(std::int64_t id, const GridCell& cell, const Pace& full) {
  return {.id = id,
          .fit = cell.outcome.fit,
          .placement = cell.outcome.placement,
          .evidence = full.evidence,
          .score = cell.score,
          .is_offloaded = cell.host_ram_mgib > 0,
          .host_layers = cell.host_layers,
          .cpu_moe_layers = cell.cpu_moe_layers,
          .host_ram_mgib = static_cast<std::uint32_t>(cell.host_ram_mgib),
          .decode_centi_tok_s = static_cast<std::uint32_t>(stored_count(100 * full.decode_tok_s)),
          .full_prompt_ms = stored_count(full.ttft_ms)};
}

}  // namespace

// A model whose limit is unknown is trusted as far as the workloads go.
int rung_count(const Dimensions& dimensions, const Model& model) {
  const int limit = model.context_limit.value_or(
      std::ranges::max(dimensions.workloads, {}, &Workload::context_tokens).context_tokens);
  return static_cast<int>(std::bit_width(static_cast<unsigned>(limit / lowest_rung_tokens)));
}

Ladder::Ladder(const GridInputs& inputs, const ModelStages& stages, ModelBlock& block)
    : shape_(inputs.dimensions.shape()),
      block_(block),
      rungs_(rung_count(inputs.dimensions, inputs.dimensions.models[block.model_id])) {
  constexpr std::array kv_types = {KvType::f16, KvType::q8_0};
  demands_.reserve(shape_.quants * cache_kinds * rungs_);
  Launch launch = inputs.launch;
  for (std::int64_t line = 0; line < shape_.quants * cache_kinds; ++line) {
    const Demand& like = stages.demand(default_workload(inputs.dimensions).id, line / cache_kinds);
    launch.kv_type = kv_types[line % cache_kinds];
    for (int rung = 0; rung < rungs_; ++rung) {
      launch.context_tokens = lowest_rung_tokens << rung;
      const Demand demand = demand_of(like.quantized, like.workload, like.quality, launch);
      demands_.push_back({demand, full_window_work(demand)});
      block.rung_needs.push_back({line * most_rungs + rung, demand.request.kv_type,
                                  demand.context_tokens, demand.context.cache_mgib,
                                  demand.context.compute_mgib,
                                  demand.unsupported ? Fit::unsupported : Fit::too_heavy});
    }
  }
}

[[gnu::flatten]] void Ladder::climb(std::int64_t device, FittedOffers& offers) {
  GridCell cell;
  for (std::int64_t line = 0; line < shape_.quants * cache_kinds; ++line) {
    const Offer& offer = *offers.of(static_cast<int>(line / cache_kinds));
    const std::int64_t first_id = (device * shape_.quants * cache_kinds + line) * most_rungs;
    SpeedJudgement shorter;
    for (int rung = 0; rung < rungs_; ++rung) {
      const auto& [demand, full_window] = demands_[line * rungs_ + rung];
      estimate_score(demand, offer, shorter, cell);
      if (!runs(cell.outcome.fit)) {
        break;  // nor does any longer one
      }
      block_.rungs.push_back(rung_of(first_id + rung, cell,
                                     predict_pace(offer.rates, full_window, shorter.placement)));
    }
  }
}

}  // namespace fitgrid
