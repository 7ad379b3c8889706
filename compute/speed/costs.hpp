#pragma once

// The unknowns of the speed model. docs/accuracy.md shows where each enters.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace fitgrid {

enum class Cost : std::uint8_t {
  decode,  // scales all that follow, up to `prefill`
  weight_waste,
  expert_read,
  unpack,
  cache_waste,
  cache_flop,
  layer,
  expert_layer,
  recurrent_layer,
  normed_layer,
  token,
  gpu_hop,
  host_read,
  host_hop,
  batch_flop,
  expert_overlap,
  prompt_load,
  prefill,  // scales all that follow, up to `queue`
  matrix_flop,
  vector_flop,
  flop_energy,
  expert_flop,
  attention_flop,
  dense_pass,
  expert_pass,
  activation,
  state_update,
  recurrent_step,
  batch_layer,
  pcie,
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

// Kinds of software so unlike that they share neither priors nor fitted factors.
enum class Regime : std::uint8_t { gpu, cpu, server };

struct CostPrior {
  std::string_view name;
  std::array<double, 3> by_regime{};
  double spread = 0;  // how much it differs between backends and families, as a multiple of usual
};

// What the fit shrinks toward, and what stands where nothing was measured: round figures, of which
// the CPU's are all assumed. A ratio is time taken over time at the device's peak rate. In the
// order of `Cost`.
inline constexpr std::array<CostPrior, cost_count> cost_priors = {{
    {"decode", {1, 1, 1}, 0.3},
    {"decode.weight_waste", {0.06, 0.4, 0.12}, 1},            // ratio, less 1
    {"decode.expert_read", {1.1, 1.1, 1.1}, 0.3},             // over the time of a dense byte
    {"decode.unpack", {7.5, 0.5, 1}, 0.5},                    // ratio, of FP32
    {"decode.cache_waste", {0.1, 1, 0.2}, 1},                 // ratio, less 1
    {"decode.cache_flop", {3, 2, 0.9}, 1.5},                  // ratio, of FP32
    {"decode.layer", {50e-6, 100e-6, 50e-6}, 1.3},            // seconds
    {"decode.expert_layer", {50e-6, 150e-6, 40e-6}, 1.3},     // seconds more
    {"decode.recurrent_layer", {40e-6, 150e-6, 20e-6}, 1.3},  // seconds more
    {"decode.normed_layer", {25e-6, 25e-6, 5e-6}, 1},         // seconds more
    {"decode.token", {2e-4, 2e-4, 3e-4}, 1},                  // seconds
    {"decode.gpu_hop", {2e-4, 2e-4, 8e-6}, 1},                // seconds
    {"decode.host_read", {1.5, 1.5, 1.5}, 0},                 // ratio
    {"decode.host_hop", {1e-4, 1e-4, 1e-4}, 0},               // seconds
    {"decode.batch_flop", {2, 1.5, 1.2}, 1},                  // over the time of a prompt's FLOP
    {"decode.expert_overlap", {1, 1, 2}, 0.7},                // over the share of experts active
    {"decode.prompt_load", {1, 1, 0.8}, 0.5},                 // of the time of a prompt alone
    {"prefill", {1, 1, 1}, 0.7},
    {"prefill.matrix_flop", {0.7, 0.6, 1.3}, 0.8},        // ratio, of the matrix units
    {"prefill.vector_flop", {0.12, 0.6, 0.01}, 1},        // ratio, of FP32
    {"prefill.flop_energy", {4e-12, 4e-12, 2e-13}, 1},    // joules
    {"prefill.expert_flop", {1.3, 1.3, 1.5}, 0.7},        // over the time of a dense FLOP
    {"prefill.attention_flop", {1.2, 2, 1.2}, 1.2},       // over the time of a dense FLOP
    {"prefill.dense_pass", {2, 1, 1}, 1},                 // ratio
    {"prefill.expert_pass", {2, 1, 1}, 1},                // ratio
    {"prefill.activation", {80, 50, 30}, 1},              // bytes moved a hidden value
    {"prefill.state_update", {40, 10, 5}, 1.3},           // FLOPs a state byte
    {"prefill.recurrent_step", {1e-6, 1e-6, 1e-7}, 1.3},  // seconds
    {"prefill.batch_layer", {2e-4, 2e-4, 5e-4}, 1},       // seconds
    {"prefill.pcie", {1.35, 1.35, 1.35}, 0},              // ratio
    {"prefill.link", {1.5, 1.5, 1.5}, 0},                 // ratio
    {"ttft.queue", {0.2, 0.2, 0.2}, 1},                   // prompts waited for
    {"ttft.step_wait", {2, 2, 2}, 1},                     // decode steps waited for
}};

}  // namespace fitgrid
