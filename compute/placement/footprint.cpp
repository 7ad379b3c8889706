#include "compute/placement/footprint.hpp"

#include <algorithm>

namespace fitgrid {
namespace {

// What llama.cpp's own fitting leaves free on each card, for a display and the driver's pools.
constexpr std::int64_t offload_margin_mgib = 1000;

// The first number from `low` to `high` that `holds`, given that `high` does.
std::int64_t first_that(std::int64_t low, std::int64_t high, auto holds) {
  while (low < high) {
    const std::int64_t middle = (low + high) / 2;
    const bool found = holds(middle);
    high = found ? middle : high;
    low = found ? low : middle + 1;
  }
  return high;
}

// The cache grows 256 cells at a time, so only those lengths, and the limit itself, need a trial.
int longest_context(const CacheProfile& profile, int limit_tokens, auto fits) {
  const auto overflows = [&](std::int64_t steps) {
    return !fits(context_footprint(profile, steps * cache_padding_tokens));
  };
  const std::int64_t limit_steps = cache_cells(limit_tokens) / cache_padding_tokens;
  if (!overflows(limit_steps)) {
    return limit_tokens;
  }
  if (overflows(1)) {
    return 0;
  }
  return static_cast<int>((first_that(2, limit_steps, overflows) - 1) * cache_padding_tokens);
}

}  // namespace

WeightFootprint weight_footprint(const WeightSizes& weights) {
  WeightFootprint footprint{
      .total_mgib = mgib_holding(weights.total_bytes),
      .less_embedding_mgib = mgib_holding(weights.total_bytes - weights.embedding_bytes),
      .vision_mgib = mgib_holding(weights.vision_bytes),
      .first_experts_mgib = {0},
      .first_dense_mgib = {0}};
  std::int64_t expert_bytes = 0;
  std::int64_t dense_bytes = 0;
  for (const LayerBytes& layer : weights.layers) {
    footprint.first_experts_mgib.push_back(mgib_holding(expert_bytes += layer.expert_bytes));
    footprint.first_dense_mgib.push_back(mgib_holding(dense_bytes += layer.dense_bytes));
    // The largest of a layer's three feed-forward matrices is under half of it.
    footprint.staging_mgib = std::max(
        footprint.staging_mgib, mgib_holding(std::max(layer.expert_bytes, layer.dense_bytes) / 2));
  }
  return footprint;
}

std::optional<Offload> plan_offload(const WeightFootprint& weights, const ContextFootprint& context,
                                    const UsableMemory& memory) {
  const std::int64_t excess = required_mgib(weights, context, memory) - memory.available_mgib +
                              weights.staging_mgib + offload_margin_mgib * memory.gpu_count;
  const std::int64_t host_room_mgib = memory.host_mgib.value_or(0) - weights.tower_in_ram_mgib;
  if (!memory.can_offload() || excess > host_room_mgib) {
    return std::nullopt;
  }
  const std::vector<std::int64_t>& experts = weights.first_experts_mgib;
  const std::int64_t layers = std::ssize(experts) - 1;
  Offload offload;
  if (experts.back() >= excess) {
    const std::int64_t moved =
        first_that(1, layers, [&](std::int64_t count) { return experts[count] >= excess; });
    offload = {{PlacementKind::experts_on_host, 0, static_cast<int>(moved)}, experts[moved]};
  } else {
    // Layers with a cache are spread evenly, so a layer takes its even share. Sums are scaled by
    // the layer count to spare a division at each trial.
    const auto scaled_mgib = [&](std::int64_t count) {
      return (experts.back() + weights.first_dense_mgib[count]) * layers +
             context.cache_mgib * count;
    };
    const auto is_enough = [&](std::int64_t count) {
      return scaled_mgib(count) >= excess * layers;
    };
    if (!is_enough(layers)) {
      return std::nullopt;
    }
    const std::int64_t moved = first_that(1, layers, is_enough);
    offload = {{PlacementKind::layers_on_host, static_cast<int>(moved),
                experts.back() > 0 ? static_cast<int>(layers) : 0},
               scaled_mgib(moved) / layers};
  }
  return offload.host_mgib <= host_room_mgib ? std::optional(offload) : std::nullopt;
}

int safe_context_tokens(const WeightFootprint& weights, const CacheProfile& profile,
                        const UsableMemory& memory, int limit_tokens) {
  return longest_context(profile, limit_tokens, [&](const ContextFootprint& context) {
    return fits_on_device(required_mgib(weights, context, memory), memory);
  });
}

int offload_context_tokens(const WeightFootprint& weights, const CacheProfile& profile,
                           const UsableMemory& memory, int limit_tokens) {
  return longest_context(profile, limit_tokens, [&](const ContextFootprint& context) {
    return fits_on_device(required_mgib(weights, context, memory), memory) ||
           plan_offload(weights, context, memory).has_value();
  });
}

}  // namespace fitgrid
