#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "compute/placement/setup.hpp"

namespace fitgrid {

// Fits are decided in whole thousandths of a GiB ("mgib"), needs rounded up and offers down, so the
// stored figures add up exactly and never contradict the fit.
constexpr std::int64_t mgib_holding(std::int64_t bytes) {
  constexpr int eighth_gib_bits = 27;
  constexpr std::int64_t rest_mask = (std::int64_t{1} << eighth_gib_bits) - 1;
  return (bytes >> eighth_gib_bits) * 125 +
         (((bytes & rest_mask) * 125 + rest_mask) >> eighth_gib_bits);
}

// What a device or rig offers to a runtime. docs/method.md gives the sources.
struct UsableMemory {
  std::int64_t available_mgib = 0;        // of all its GPUs
  std::int64_t overhead_mgib = 0;         // the runtime's own need, on all its GPUs
  std::optional<std::int64_t> host_mgib;  // none: nowhere to offload to
  std::int64_t display_mgib = 0;          // what a desktop may take of `available_mgib`
  std::int64_t kept_free_mgib = 0;        // a plan keeps that free, and a plain result does not
  std::int64_t raisable_mgib = 0;         // what a setting of the system can add to it
  bool embedding_on_host = false;
  int gpu_count = 1;
  bool splits_unevenly = false;
  bool splits_by_tensor = false;
  int cache_copies = 1;   // more where a layer is split over more GPUs than it has KV heads
  std::string_view rule;  // how `available_mgib` follows from one device's memory

  // llama.cpp cannot fit a model that is split by tensor to its cards.
  [[nodiscard]] bool can_offload() const { return host_mgib && !splits_by_tensor; }

  auto operator<=>(const UsableMemory&) const = default;
};

// The part of a device's memory that the runtime takes: vLLM's --gpu-memory-utilization.
double memory_fraction(const Hardware& card, Runtime runtime);

UsableMemory usable_memory(const Setup& setup);

// What an offload may use of so much RAM.
std::int64_t usable_host_mgib(double ram_gib);

}  // namespace fitgrid
