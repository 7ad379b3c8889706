#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/speed/costs.hpp"
#include "schema/records/hardware.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

// What is left unstated is the nightly grid's choice: current software, the device's best usual
// backend, flash attention, and the runtime's own micro-batch.
struct RunSettings {
  Runtime runtime = Runtime::llama_cpp;
  std::optional<Backend> backend;
  std::optional<int> year;
  std::optional<bool> flash_attention;
  std::optional<int> micro_batch_tokens;
};

inline constexpr double flops_per_tflop = 1e12;
inline constexpr double ms_per_s = 1e3;

// A device's limits under some software, with every gap filled. Rates are those of one GPU.
struct Peaks {
  double bytes_s = 0;
  double vector_flops_s = 0;
  double matrix_flops_s = 0;
  double least_flop_s = 0;  // 0 where the listed rate is not the ceiling of the kernels used
  double per_watt = 0;      // 0 where power is no limit of its own
  double boost = 1;         // real clocks over the listed ones
  double host_bytes_s = 0;
  double pcie_bytes_s = 0;
  double link_bytes_s = 0;
  bool has_fast_link = false;
  int tensor_gpus = 1;
  int layer_gpus = 1;
  int micro_batch_tokens = 0;
};

// One device or rig with one quant and all settings decided.
struct SpeedSetup {
  Regime regime = Regime::gpu;
  Runtime runtime = Runtime::llama_cpp;
  Backend backend = Backend::cuda;
  bool flash_attention = true;
  bool has_fallback_flops = false;
  Peaks peaks;
};

SpeedSetup setup_of(const Hardware& hardware, const Quant& quant, const RunSettings& settings);

// The costs before any fitted factor.
Costs prior_costs(const SpeedSetup& setup);

}  // namespace fitgrid
