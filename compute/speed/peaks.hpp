#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/placement/setup.hpp"
#include "compute/speed/costs.hpp"
#include "compute/speed/traits.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

inline constexpr double flops_per_tflop = 1e12;
inline constexpr double ms_per_s = 1e3;

// A device's limits under some software, with every gap filled. Rates are those of one GPU.
struct Peaks {
  double bytes_s = 0;
  double stored_per_byte = 1;  // more where ECC is kept in the memory itself
  double vector_flops_s = 0;
  double unpack_flops_s = 0;     // of the vector units, in decode's mostly integer work
  double matrix_flops_s = 0;     // in 16 bits
  double weight_flop_share = 1;  // of that time, in the quant's own format where the chip has it
  double least_flop_s = 0;       // 0 where the listed rate is not the ceiling of the kernels used
  double per_watt = 0;           // 0 where power is no limit of its own
  double boost = 1;              // real clocks over the listed ones
  double host_bytes_s = 0;
  double measured_host_bytes_s = 0;  // 0: only the peak is known
  double host_cores = 0;
  int known_host_cores = 0;  // without those guessed from the bandwidth
  bool has_amx = false;
  bool is_cpu = false;  // the host is the device
  double pcie_bytes_s = 0;
  double link_bytes_s = 0;
  bool has_fast_link = false;
  int tensor_gpus = 1;
  int layer_gpus = 1;
  double gpu_share = 1;        // this GPU's, of the work that is split by tensor
  int micro_batch_tokens = 0;  // the runtime's own
};

// One device or rig with one quant and all settings decided.
struct SpeedInputs {
  Regime regime = Regime::gpu;
  Runtime runtime = Runtime::llama_cpp;
  Backend backend = Backend::cuda;
  bool flash_attention = true;
  bool has_fallback_flops = false;
  bool has_simple_blocks = false;
  bool has_codebook = false;
  bool lacks_bf16 = false;
  bool is_ram_assumed = false;  // nobody said how fast the host's is
  std::optional<bool> maps_weights;
  RunTraits traits = 0;  // those that the set-up gives to every run
  std::optional<std::string> host_vendor;
  Peaks peaks;
};

// A generation's HBM cards are other chips than its GDDR cards.
bool has_hbm(const Hardware& hardware);

// One scale, and plain 4-bit values.
bool has_simple_blocks(const Quant& quant);

SpeedInputs speed_inputs(const Setup& setup, const Quant& quant);

}  // namespace fitgrid
