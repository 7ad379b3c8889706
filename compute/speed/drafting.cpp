#include "compute/speed/drafting.hpp"

#include <algorithm>

namespace fitgrid {

Drafting drafting_of(const Model& model, const BuildChoice& choice, Runtime runtime,
                     Launch launch) {
  if (launch.speculative == Speculative::none || !traits_of(runtime).can_draft) {
    return {};
  }
  const bool wants_mtp = launch.speculative == Speculative::mtp;
  if (wants_mtp && model.architecture.prediction_layers > 0) {
    return has_mtp_layers(model, choice)
               ? Drafting{Speculative::mtp, drafted_tokens(launch), choice.drafter}
               : Drafting{};
  }
  const Build* drafter = drafter_build(model, choice.quant);
  if (drafter == nullptr || (wants_mtp && drafter->has_mtp != true)) {
    return {};
  }
  launch.speculative = Speculative::draft;
  return {Speculative::draft, drafted_tokens(launch), drafter};
}

void add_drafting(ModelWork& work, const WeightSizes& weights, const Drafting& drafting) {
  if (drafting.tokens == 0) {
    return;
  }
  const LayerBytes& layer = weights.layers.back();
  const std::int64_t layer_bytes =
      layer.dense_bytes + layer.active_expert_bytes + weights.output_bytes;
  work.traits |= trait_drafting;
  work.draft_tokens = drafting.tokens;
  std::int64_t bytes = layer_bytes;
  if (const Build* drafter = drafting.drafter) {
    // A file of prediction layers also holds an embedding table, which is only looked up.
    const std::int64_t file_bytes = drafter->weights_bytes.value_or(layer_bytes);
    bytes = drafter->has_mtp == true ? std::min(file_bytes, layer_bytes) : file_bytes;
    work.traits |= drafter->has_mtp == true ? 0 : trait_other_drafter;
  }
  work.draft_bytes = static_cast<double>(bytes);
}

}  // namespace fitgrid
