#include "compute/planner/candidate.hpp"

namespace fitgrid {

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
