#pragma once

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

// The bytes and FLOPs of one model in one quant for one request. Its fields are this folder's own.
struct ModelWork {
  Request request;
  double layers = 0;
  double active_bytes = 0;
  double token_flops = 0;
};

ModelWork model_work(const Model& model, const WeightSizes& weights, const Request& request);

}  // namespace fitgrid
