#pragma once

// The memory function: what a model takes on a device at a context length, and its inverses.

#include <cstdint>
#include <optional>
#include <vector>

#include "compute/memory/cache.hpp"
#include "compute/memory/weights.hpp"
#include "compute/placement/placement.hpp"
#include "compute/placement/usable_memory.hpp"

namespace fitgrid {

// One model's weights in one quant, summed as placement needs them.
struct WeightFootprint {
  std::int64_t total_mgib = 0;
  std::int64_t less_embedding_mgib = 0;
  std::int64_t vision_mgib = 0;
  std::int64_t tower_in_ram_mgib = 0;  // which is the device's own memory, unless that is a card
  std::int64_t staging_mgib =
      0;  // for a prompt, weights in host RAM are copied to the card in turn
  // Element n is the sum over the first n layers.
  std::vector<std::int64_t> first_experts_mgib;
  std::vector<std::int64_t> first_dense_mgib;
};

WeightFootprint weight_footprint(const WeightSizes& weights);

struct ContextFootprint {
  std::int64_t cache_mgib = 0;    // with the recurrent state
  std::int64_t compute_mgib = 0;  // on each GPU
};

inline ContextFootprint context_footprint(const CacheProfile& profile, std::int64_t tokens) {
  const ContextBytes bytes = context_bytes(profile, tokens);
  return {mgib_holding(bytes.kv_bytes + bytes.recurrent_bytes), mgib_holding(bytes.compute_bytes)};
}

// All that is neither the text model's weights nor the first copy of its cache.
inline std::int64_t runtime_mgib(const WeightFootprint& weights, const ContextFootprint& context,
                                 const UsableMemory& memory) {
  return memory.overhead_mgib + context.compute_mgib * memory.gpu_count + weights.vision_mgib +
         (memory.embedding_on_host ? 0 : weights.tower_in_ram_mgib) +
         context.cache_mgib * (memory.cache_copies - 1);
}

// What it takes to hold everything on the device.
inline std::int64_t required_mgib(const WeightFootprint& weights, const ContextFootprint& context,
                                  const UsableMemory& memory) {
  return (memory.embedding_on_host ? weights.less_embedding_mgib : weights.total_mgib) +
         context.cache_mgib + runtime_mgib(weights, context, memory);
}

inline bool fits_on_device(std::int64_t required, const UsableMemory& memory) {
  return required + memory.kept_free_mgib <= memory.available_mgib;
}

struct Offload {
  Placement placement;
  std::int64_t host_mgib = 0;
};

// Moves enough to host RAM to leave each card a margin: experts first, and then whole layers with
// their cache. Nothing if that does not fit. Call it only for what does not fit on the device.
std::optional<Offload> plan_offload(const WeightFootprint& weights, const ContextFootprint& context,
                                    const UsableMemory& memory);

// The longest context, up to `limit_tokens`, with everything on the device; 0 if there is none.
int safe_context_tokens(const WeightFootprint& weights, const CacheProfile& profile,
                        const UsableMemory& memory, int limit_tokens);

// The same, with the help of host RAM.
int offload_context_tokens(const WeightFootprint& weights, const CacheProfile& profile,
                           const UsableMemory& memory, int limit_tokens);

}  // namespace fitgrid
