#pragma once

// What differs between the makers of GPUs. docs/method.md gives the sources.

#include <array>
#include <string_view>

#include "schema/support/enum_names.hpp"

namespace fitgrid {

FITGRID_ENUM(Backend, cuda, metal, rocm, vulkan, sycl, cpu);

// The kernels that batching servers have for a maker's GPUs, from vLLM's quantization guide.
struct ServerKernels {
  bool exist = false;
  bool int4 = false;
  bool fp4 = false;
  bool emulate_formats = false;  // weight-only kernels stand in for FP8 and FP4, given BF16
};

// How much of a shared memory its GPU may use: RAM x share - reserve.
struct SharedMemory {
  double share = 0.75;
  double reserve_gib = 0;
  std::string_view rule = "RAM x 75% that the GPU can be given";
  double server_fraction = 0;  // of the share, where a server's usual one is more than is ever free
  bool can_be_raised = false;
  std::string_view raising_command;  // for so many MiB; empty: it takes a new boot
};

struct Vendor {
  std::string_view name;
  Backend backend = Backend::vulkan;
  bool owns_backend = false;  // no other maker's GPU runs it
  // With matrix units, its own backend gains more on prompts than it loses on decode.
  bool prefers_vulkan_without_matrix_units = false;
  bool has_fast_half_accumulate = false;  // faster than the listed rate, which accumulates in FP32
  bool has_narrow_ecosystem = false;      // a judgement
  ServerKernels server_kernels;
  SharedMemory shared_memory;
  double reference_efficiency = 0.54;  // the reference pages'
};

inline constexpr Vendor unknown_vendor;

inline constexpr auto vendors = std::to_array<Vendor>({
    {.name = "nvidia",
     .backend = Backend::cuda,
     .owns_backend = true,
     .has_fast_half_accumulate = true,
     .server_kernels = {.exist = true, .int4 = true, .fp4 = true, .emulate_formats = true},
     .shared_memory = {0.935, 1.5, "RAM x 93.5% that CUDA sees - 1.5 GiB for the system", 0.8},
     .reference_efficiency = 0.65},
    {.name = "amd",
     .backend = Backend::rocm,
     .owns_backend = true,
     .prefers_vulkan_without_matrix_units = true,
     .server_kernels = {.exist = true, .int4 = true},
     .shared_memory = {.can_be_raised = true},
     .reference_efficiency = 0.58},
    {.name = "intel",
     .backend = Backend::sycl,
     .has_narrow_ecosystem = true,
     .server_kernels = {.exist = true, .int4 = true}},
    {.name = "apple",
     .backend = Backend::metal,
     .owns_backend = true,
     .shared_memory = {.can_be_raised = true,
                       .raising_command = "sudo sysctl iogpu.wired_limit_mb={} && "},
     .reference_efficiency = 0.62},
});

}  // namespace fitgrid
