#pragma once

#include <optional>

#include "compute/speed/speed_model.hpp"
#include "schema/records/codes.hpp"
#include "schema/records/hardware.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

// What is left unstated is the nightly grid's choice: current software, the device's best usual
// backend, and flash attention.
struct RunSettings {
  Runtime runtime = Runtime::llama_cpp;
  std::optional<Backend> backend;
  std::optional<int> year;
  std::optional<bool> flash_attention;
};

// One device or rig running one quant. Plain data; only the first fields are for other folders.
struct DeviceRates {
  Backend backend = Backend::cuda;
  Evidence evidence = Evidence::extrapolated;
  bool has_fallback_flops = false;  // the record states no FLOPS, so prefill rests on a guess
  double peak_tflops = 0;           // of one device: stated, or the fallback

  double weight_bytes_s = 0;
  double host_bytes_s = 0;
  double flops_s = 0;
};

// Looks coefficients up by name: call it once per hardware and quant, not per cell.
DeviceRates device_rates(const SpeedModel& model, const Hardware& hardware, const Quant& quant,
                         const RunSettings& settings);

}  // namespace fitgrid
