#include "compute/planner/candidate.hpp"

#include "compute/speed/levers.hpp"
#include "compute/speed/roofline.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {

ReadingBound reading_bound(const Demand& first, const Offer& offer) {
  const ModelWork& work = first.work;
  ReadingBound bound{std::numeric_limits<double>::max(), std::numeric_limits<double>::max()};
  const auto lower_to = [&](const DeviceRates& rates) {
    const UnitTimes& times = rates.times;
    double scored_ms = ms_per_s / first.quantized.speed_credit;
    if (work.draft_tokens > 0) {
      const double doubt = rates.bands.by_lever[static_cast<int>(Lever::drafting)][decode_phase];
      scored_ms *= (1 + doubt) / tokens_per_step(times, work);
    }
    // A card may be slower than its host's RAM.
    const double host_byte = offer.memory.can_offload() ? times.host_byte : times.weight_byte;
    const double dense_byte = std::min(times.weight_byte, host_byte);
    const double expert_byte = std::min(times.expert_byte, host_byte);
    const double step_s = work.dense_bytes * dense_byte +
                          work.all.active_expert_bytes * expert_byte + work.layers * times.layer;
    bound.on_device_ms = std::min(bound.on_device_ms, scored_ms * step_s);
    bound.ms_per_host_byte = std::min(bound.ms_per_host_byte,
                                      scored_ms * (host_byte - std::max(dense_byte, expert_byte)));
  };
  lower_to(offer.rates);
  for (const Split& split : offer.narrower_splits) {
    lower_to(split.rates);
  }
  return bound;
}

PaceBound Trials::bound_under(const TaskLoad& load) {
  // Several users wait for each other's prompts and tokens, so all of such a load counts.
  if (const TaskLoad& was = several.load; was.users > 1 && was.users <= load.users &&
                                          was.depth_tokens <= load.depth_tokens &&
                                          was.prompt_tokens <= load.prompt_tokens) {
    return several;
  }
  PaceBound bound = alone_at(load);
  if (bound.is_offloaded && load.context_tokens < bound.load.context_tokens) {
    return {};
  }
  if (load.depth_tokens < bound.load.depth_tokens) {
    bound.expected_tok_s = PaceBound{}.expected_tok_s;
    bound.token_ms = 0;
  }
  if (load.prompt_tokens < bound.load.prompt_tokens) {
    bound.ttft_ms = bound.batched_ttft_ms = 0;
  }
  return bound;
}

Candidate candidate_of(const ChoiceGroup& group, const Offer& offer, double ease) {
  const UsableMemory& memory = offer.memory;
  return {.group = &group,
          .offer = &offer,
          .ease = ease,
          .ceiling = ease * group.ceiling,
          .room_mgib = memory.available_mgib - memory.overhead_mgib - memory.display_mgib,
          .gpu_count = memory.gpu_count,
          .cache_copies = memory.cache_copies,
          .embedding_on_host = memory.embedding_on_host,
          .can_offload = memory.can_offload()};
}

}  // namespace fitgrid
