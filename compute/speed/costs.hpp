#pragma once

// The unknowns of the speed model. roofline.hpp and device_rates.cpp show where each enters.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace fitgrid {

enum class Cost : std::uint8_t {
  decode,  // scales the device's times that follow, up to `prefill`
  weight_waste,
  expert_read,
  unpack,
  cache_waste,
  cache_flop,
  cache_unpack,
  layer,
  expert_layer,
  recurrent_layer,
  normed_layer,
  compressed_layer,
  token,
  gpu_hop,
  all_reduce,
  host_read,
  host_peak,
  host_core,
  host_crowd,
  host_sync,
  host_hop,
  batch_flop,
  expert_overlap,
  prompt_load,
  draft_miss,
  draft_flop,
  draft_step,
  prefill,  // scales the device's times that follow, up to `queue`
  matrix_flop,
  vector_flop,
  flop_energy,
  core_flop,
  core_crowd,
  weight_flop,
  narrow_waste,
  expert_flop,
  expert_tile,
  attention_flop,
  compressed_flop,
  odd_head,
  dense_pass,
  expert_pass,
  activation,
  state_update,
  batch_layer,
  request,
  tokenizing,
  first_step,
  pipeline_stall,
  pcie,
  pcie_copy,
  expert_evenness,
  link,
  queue,
  step_wait,
};

inline constexpr std::size_t cost_count = static_cast<std::size_t>(Cost::step_wait) + 1;

struct Costs {
  std::array<double, cost_count> values{};

  double& operator[](Cost cost) { return values[static_cast<std::size_t>(cost)]; }
  double operator[](Cost cost) const { return values[static_cast<std::size_t>(cost)]; }
};

// The two times that a run can measure, as indexes: of a decoded token, and to the first token.
inline constexpr std::size_t decode_phase = 0;
inline constexpr std::size_t prefill_phase = 1;
inline constexpr std::array phases = {decode_phase, prefill_phase};

// Kinds of software so unlike that they share neither priors nor fitted factors, but for the
// host's.
enum class Regime : std::uint8_t { gpu, cpu, server };

struct CostPrior {
  std::string_view name;
  std::array<double, 3> by_regime{};
  double spread = 0;  // how much it differs between backends and families, as a multiple of usual
};

// What the fit shrinks toward, and what stands where nothing was measured: round figures. A ratio
// is time taken over time at the device's peak rate. In the order of `Cost`.
inline constexpr std::array<CostPrior, cost_count> cost_priors = {{
    {"decode", {1, 1, 1}, 0},
    {"decode.weight_waste", {0.08, 0, 0.12}, 1},      // ratio, less 1
    {"decode.expert_read", {1.1, 1.1, 1.1}, 0.2},     // over the time of a dense byte
    {"decode.unpack", {12, 0, 1}, 0.7},               // ratio, of the vector units
    {"decode.cache_waste", {0.1, 1, 0.2}, 1},         // ratio, less 1
    {"decode.cache_flop", {8, 2, 0.7}, 1.5},          // ratio, of the vector units
    {"decode.cache_unpack", {16, 2, 0.1}, 1.5},       // more, where the cache is quantized
    {"decode.layer", {55e-6, 50e-6, 35e-6}, 1.3},     // seconds
    {"decode.expert_layer", {1.2, 1, 1}, 0.8},        // more, in plain layers
    {"decode.recurrent_layer", {0.3, 1, 0.5}, 0.8},   // more, in plain layers
    {"decode.normed_layer", {1, 0.3, 0.5}, 0},        // more, in plain layers
    {"decode.compressed_layer", {4, 4, 2}, 0},        // more, in plain layers
    {"decode.token", {1e-4, 2e-4, 5e-4}, 1},          // seconds
    {"decode.gpu_hop", {2e-4, 2e-4, 2e-4}, 1},        // seconds
    {"decode.all_reduce", {2e-5, 2e-5, 15e-6}, 1},    // seconds
    {"decode.host_read", {1.2, 1.2, 1.2}, 0},         // ratio, of a measured read rate
    {"decode.host_peak", {1.1, 1.1, 1.1}, 0},         // ratio, of the RAM's peak
    {"decode.host_core", {5e-11, 5e-11, 5e-11}, 0},   // seconds more a byte on one core
    {"decode.host_crowd", {6e-15, 6e-15, 6e-15}, 0},  // seconds more a byte for each core
    {"decode.host_sync", {0, 6e-6, 0}, 0},            // seconds a layer for each core
    {"decode.host_hop", {1e-4, 1e-4, 1e-4}, 1},       // seconds
    {"decode.batch_flop", {4, 1.5, 0.7}, 1},          // over the time of a prompt's FLOP
    {"decode.expert_overlap", {1, 1, 2}, 0.7},        // over the share of experts active
    {"decode.prompt_load", {1, 1, 0.5}, 0.5},         // of the time of a prompt alone
    {"decode.draft_miss", {0.25, 0.25, 0.55}, 0.6},   // odds that a drafted token is wrong
    {"decode.draft_flop", {0.25, 0.25, 1}, 1.5},      // of the unpacking, again for a drafted token
    {"decode.draft_step", {7e-4, 7e-4, 1e-3}, 1},     // seconds
    {"prefill", {1, 1, 1}, 0.7},
    {"prefill.matrix_flop", {1.1, 0, 1.2}, 0.8},      // ratio, of the matrix units
    {"prefill.vector_flop", {0.12, 0, 0.01}, 1},      // ratio, of FP32
    {"prefill.flop_energy", {1.4e-12, 0, 5e-13}, 1},  // joules
    {"prefill.core_flop", {0, 2.5, 0}, 0},            // ratio, of a CPU's cores
    {"prefill.core_crowd", {0, 1e-13, 0}, 0},         // seconds more, however many they are
    {"prefill.weight_flop", {1, 1, 1}, 0},            // scales the FLOPs on weights
    {"prefill.narrow_waste", {0, 0, 0.3}, 1},         // share of FP8's or FP4's gain that is lost
    {"prefill.expert_flop", {1.2, 1.3, 1.5}, 0.5},    // over the time of a dense FLOP
    {"prefill.expert_tile", {32, 2, 16}, 1},          // idle rows for each expert and micro-batch
    {"prefill.attention_flop", {2, 2, 1.2}, 1.2},     // over the time of a matrix FLOP
    {"prefill.compressed_flop", {1, 1, 1}, 0},        // ratio more, in compressed attention
    {"prefill.odd_head", {0.3, 0, 0.2}, 1.2},         // ratio more, where heads are not 128 wide
    {"prefill.dense_pass", {1, 1, 1}, 1},             // ratio
    {"prefill.expert_pass", {1.5, 1, 1}, 1},          // ratio
    {"prefill.activation", {80, 50, 30}, 1},          // bytes moved a hidden value
    {"prefill.state_update", {40, 10, 5}, 1.3},       // FLOPs a state byte
    {"prefill.batch_layer", {3e-4, 2e-4, 5e-4}, 1},   // seconds
    {"prefill.request", {0, 0, 1e-2}, 1},             // seconds
    {"prefill.tokenizing", {0, 0, 2e-6}, 1},          // seconds a token
    {"prefill.first_step", {0, 0, 1.2}, 1},           // reads of the weights before a token is sent
    {"prefill.pipeline_stall", {0.3, 1, 1}, 2},       // time that cards wait over time they overlap
    {"prefill.pcie", {1.2, 1.2, 1.2}, 0.6},           // ratio
    {"prefill.pcie_copy", {2.2e-11, 2.2e-11, 2.2e-11}, 1.5},  // seconds to stage a byte
    {"prefill.expert_evenness", {0.3, 0.3, 0.3}, 0},          // shape of the spread of their use
    {"prefill.link", {2.2, 2.2, 1.5}, 0},                     // ratio
    {"ttft.queue", {0.1, 0.1, 0.1}, 1},                       // prompts waited for
    {"ttft.step_wait", {1, 1, 1}, 1},                         // decode steps waited for
}};

}  // namespace fitgrid
