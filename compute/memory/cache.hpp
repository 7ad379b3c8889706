#pragma once

#include <cstdint>

#include "schema/records/architecture.hpp"
#include "schema/records/runtime.hpp"

namespace fitgrid {

// llama.cpp's defaults.
struct CacheSettings {
  KvType kv_type = KvType::f16;
  bool flash_attention = true;
  int micro_batch_tokens = 512;
};

// What one sequence needs beside the weights.
struct ContextBytes {
  std::int64_t kv_bytes = 0;
  std::int64_t recurrent_bytes = 0;
  std::int64_t compute_bytes = 0;
};

// An architecture boiled down to the few sums that size a context. Plain data.
struct CacheProfile {};

CacheProfile cache_profile(const Architecture& architecture, const CacheSettings& settings);

// Takes nanoseconds and allocates nothing. No part ever falls as `context_tokens` rises.
ContextBytes context_bytes(const CacheProfile& profile, std::int64_t context_tokens);

}  // namespace fitgrid
