#include "compute/speed/model_work.hpp"

#include <algorithm>
#include <cmath>

#include "compute/memory/cache.hpp"
#include "compute/speed/bands.hpp"

namespace fitgrid {
namespace {

constexpr double flops_per_weight = 2;

// A layer's small kernels take longer in a wider model. The power is the cross-validated best.
constexpr double usual_hidden_size = 4096;
constexpr double width_power = 0.3;

// A micro-batch attends to its window and, on average, to half of itself.
constexpr int window_overhang_tokens = 256;

void add_weights(const WeightSizes& weights, ModelWork& work) {
  work.first.reserve(weights.layers.size() + 1);
  work.first.emplace_back();
  for (const LayerBytes& layer : weights.layers) {
    work.all.dense_bytes += static_cast<double>(layer.dense_bytes);
    work.all.active_expert_bytes += static_cast<double>(layer.active_expert_bytes);
    work.all.expert_bytes += static_cast<double>(layer.expert_bytes);
    work.all.expert_layers += layer.expert_bytes > 0 ? 1 : 0;
    work.first.push_back(work.all);
  }
  work.dense_bytes = work.all.dense_bytes + static_cast<double>(weights.output_bytes);
  work.active_expert_share = work.all.active_expert_bytes / std::max(1.0, work.all.expert_bytes);
}

void add_layers(const Architecture& architecture, ModelWork& work) {
  for (const LayerGroup& layer : architecture.groups) {
    const int layers = architecture.layers_of(layer);
    work.recurrent_layers += layer.recurrent ? layers : 0;
    const bool has_more_norms = layer.attention && layer.ffn &&
                                layer.vector_weights >= 4 * std::int64_t{architecture.hidden_size};
    work.normed_layers += has_more_norms ? layers : 0;
  }
  work.layers = architecture.layer_count;
  work.least_cache_share = 1.0 / std::max(1, most_cache_shards(architecture));
  work.width_factor = std::pow(architecture.hidden_size / usual_hidden_size, width_power);
  work.hidden_values = work.layers * architecture.hidden_size;
}

void add_matrices(const Architecture& architecture, ModelWork& work) {
  const ParameterCounts counts = parameter_counts(architecture);
  const double output_weights = 1.0 * architecture.vocabulary * architecture.hidden_size;
  work.expert_flops = flops_per_weight * static_cast<double>(counts.active_in_experts);
  work.dense_flops =
      flops_per_weight * static_cast<double>(counts.active_in_layers) - work.expert_flops;
  work.token_flops = work.dense_flops + work.expert_flops + flops_per_weight * output_weights;
}

// No bundled run has a quantized cache. Unpacking one is taken to cost what its size saves.
void add_cache(const Architecture& architecture, const Request& request, ModelWork& work) {
  CacheProfile profile = cache_profile(architecture, {});
  work.cache_bytes = cache_read_bytes(profile, request.depth_tokens);
  work.cache_bytes_per_layer = work.cache_bytes / work.layers;
  work.stored_cache_bytes =
      request.kv_type == KvType::f16
          ? work.cache_bytes
          : cache_read_bytes(cache_profile(architecture, {request.kv_type}), request.depth_tokens);
  work.state_bytes = static_cast<double>(profile.recurrent_bytes);
  work.decode_attention_flops = attention_flops(profile, request.depth_tokens);
  profile.window_tokens += window_overhang_tokens;
  work.prompt_attention_flops =
      attention_flops(profile, std::int64_t{request.cached_tokens} + request.prompt_tokens / 2);
}

}  // namespace

ModelWork model_work(const Model& model, const WeightSizes& weights, const Request& request) {
  const Architecture& architecture = model.architecture;
  ModelWork work{.prompt_tokens = std::max<double>(1, request.prompt_tokens),
                 .prompts_per_output_token = 1.0 / std::max(1, request.output_tokens),
                 .doubts = (has_experts(architecture) ? doubt_experts : 0) |
                           (architecture.basis == ShapeBasis::inferred ? doubt_inferred_shape : 0)};
  add_weights(weights, work);
  add_layers(architecture, work);
  add_matrices(architecture, work);
  add_cache(architecture, request, work);
  return work;
}

}  // namespace fitgrid
