#pragma once

#include <vector>

#include "compute/memory/weights.hpp"
#include "schema/records/model.hpp"
#include "schema/records/runtime.hpp"

namespace fitgrid {

struct Request {
  int depth_tokens = 0;  // in the cache while decoding
  int prompt_tokens = 512;
  int cached_tokens = 0;    // in the cache before the prompt
  int output_tokens = 512;  // only serving depends on it
  KvType kv_type = KvType::f16;
};

// Sums over a model's first layers, which are those that offloading moves.
struct FirstLayers {
  double dense_bytes = 0;
  double active_expert_bytes = 0;
  double expert_bytes = 0;
  double expert_layers = 0;
};

// The bytes and FLOPs of one model in one quant for one request. All are per token.
struct ModelWork {
  double prompt_tokens = 0;
  double prompts_per_output_token = 0;
  unsigned doubts = 0;

  double dense_bytes = 0;
  FirstLayers all;
  double active_expert_share = 0;
  double cache_bytes = 0;  // as timed: a quantized cache counts as f16
  double cache_bytes_per_layer = 0;
  double stored_cache_bytes = 0;
  double least_cache_share = 1;  // a cache splits over GPUs by KV head
  double state_bytes = 0;

  double dense_flops = 0;
  double expert_flops = 0;
  double token_flops = 0;  // with the output matrix, which a prompt skips
  double decode_attention_flops = 0;
  double prompt_attention_flops = 0;

  double layers = 0;
  double recurrent_layers = 0;
  double normed_layers = 0;  // with norms after the mixer and the FFN too, as Gemma has
  double width_factor = 1;   // of the overhead of a layer
  double hidden_values = 0;  // of all layers

  std::vector<FirstLayers> first;  // by count, from none to all
};

ModelWork model_work(const Model& model, const WeightSizes& weights, const Request& request);

}  // namespace fitgrid
