#include "compute/placement/support.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace fitgrid {
namespace {

// The rules for batching servers follow vLLM's installation and quantization guides.

bool is_one_of(const Hardware& hardware, std::initializer_list<std::string_view> architectures) {
  return std::ranges::find(architectures, hardware.architecture.value_or("")) !=
         architectures.end();
}

bool is_four_bit_integer(const Quant& quant) {
  return quant.bits == 4 && !quant.needs_format;
}

// From Ampere on, weight-only kernels stand in for FP8 and FP4 arithmetic that the chip lacks.
std::optional<Unsupported> why_not_on_nvidia(const Hardware& hardware, const Quant& quant) {
  if (is_one_of(hardware, {"kepler", "maxwell", "pascal", "volta"})) {
    return Unsupported::gpu_too_old;
  }
  if (quant.needs_format && !hardware.has_format("bf16") &&
      !is_one_of(hardware, {"ampere", "ada", "hopper", "blackwell"})) {
    return Unsupported::needs_number_format;
  }
  return std::nullopt;
}

std::optional<Unsupported> why_not_on_amd_or_intel(const Hardware& hardware, const Quant& quant) {
  if (is_one_of(hardware, {"gcn5", "rdna1", "rdna2", "cdna1", "xe-hpg"})) {
    return Unsupported::gpu_too_old;
  }
  if (quant.needs_format == "fp4" || (is_four_bit_integer(quant) && hardware.vendor == "amd")) {
    return Unsupported::needs_nvidia;
  }
  if (quant.needs_format && !hardware.has_format(*quant.needs_format)) {
    return Unsupported::needs_number_format;
  }
  return std::nullopt;
}

// A what-if may name any runtime, but MLX's formats are its own, and llama.cpp reads only GGUF.
bool reads_format(Runtime runtime, const Quant& quant) {
  if (quant.runtime == Runtime::mlx) {
    return runtime == Runtime::mlx || runtime == Runtime::ollama;
  }
  const bool has_gguf_type = quant.bits >= 16 || quant.needs_format == "fp4";
  return !is_batching_server(quant.runtime) || !is_llama_cpp_family(runtime) || has_gguf_type;
}

}  // namespace

std::optional<Unsupported> why_unsupported(const Hardware& hardware, const Quant& quant,
                                           Runtime runtime) {
  if (!reads_format(runtime, quant)) {
    return Unsupported::wrong_runtime;
  }
  if (runtime == Runtime::mlx && hardware.vendor != "apple") {
    return Unsupported::needs_apple_silicon;
  }
  if (!is_batching_server(runtime)) {
    return std::nullopt;
  }
  if (hardware.vendor == "apple" || hardware.memory_kind == MemoryKind::system) {
    return Unsupported::needs_server_gpu;
  }
  if (hardware.architecture && hardware.vendor == "nvidia") {
    return why_not_on_nvidia(hardware, quant);
  }
  if (hardware.architecture && (hardware.vendor == "amd" || hardware.vendor == "intel")) {
    return runtime == Runtime::tensorrt_llm ? Unsupported::needs_nvidia
                                            : why_not_on_amd_or_intel(hardware, quant);
  }
  return Unsupported::unknown_device;
}

}  // namespace fitgrid
