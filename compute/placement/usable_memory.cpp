#include "compute/placement/usable_memory.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace fitgrid {
namespace {

constexpr double vllm_memory_fraction = 0.92;  // its default --gpu-memory-utilization

struct Usable {
  double gib;
  std::string_view rule;
};

double left_by_system(double ram_gib) {
  return ram_gib - std::max(2.0, 0.08 * ram_gib);
}

// NVIDIA's datacenter cards with GDDR5 or GDDR6 ship with ECC on, kept in the memory itself. No
// record names its memory type, but each generation's HBM cards are faster than these limits.
bool keeps_ecc_in_memory(const Hardware& hardware) {
  constexpr std::array<std::pair<std::string_view, double>, 4> gddr_below_gb_s = {
      {{"pascal", 500}, {"turing", 900}, {"ampere", 900}, {"ada", 1000}}};
  return hardware.segment == "datacenter" &&
         std::ranges::any_of(gddr_below_gb_s, [&](const auto& generation) {
           return hardware.architecture == generation.first &&
                  hardware.bandwidth_gb_s < generation.second;
         });
}

// The reserve is a line through what CUDA reports on an RTX 3090 and on an RTX PRO 6000.
Usable usable_on_card(const Hardware& hardware) {
  const double after_reserve = hardware.memory_gib * (1 - 0.008) - 0.25;
  if (keeps_ecc_in_memory(hardware)) {
    return {after_reserve - hardware.memory_gib / 16,
            "memory - 1/16 for ECC - driver reserve (0.25 GiB + 0.8%)"};
  }
  return {after_reserve, "memory - driver reserve (0.25 GiB + 0.8%)"};
}

// Metal's recommendedMaxWorkingSetSize on macOS 26, at the nearest logged size below.
double apple_working_set_share(double ram_gib) {
  constexpr std::array<std::pair<double, double>, 5> share_from_gib = {
      {{512, 0.90625}, {128, 0.84}, {64, 0.81}, {32, 0.78}, {16, 0.74}}};
  for (const auto& [from_gib, share] : share_from_gib) {
    if (ram_gib >= from_gib) {
      return share;
    }
  }
  return 2.0 / 3;
}

Usable usable_on_one_device(const Hardware& hardware) {
  const double memory = hardware.memory_gib;
  if (hardware.memory_kind == MemoryKind::system) {
    return {left_by_system(memory), "RAM - the system's share (8%, at least 2 GiB)"};
  }
  // The MI300A shares its memory with its CPU cores, but as a server part gives the GPU all of it.
  if (hardware.memory_kind == MemoryKind::discrete || hardware.segment == "datacenter") {
    return usable_on_card(hardware);
  }
  if (hardware.vendor == "apple") {
    return {memory * apple_working_set_share(memory), "RAM x Metal's working-set share"};
  }
  if (hardware.vendor == "nvidia") {
    return {memory * 0.935 - 1.5, "RAM x 93.5% that CUDA sees - 1.5 GiB for the system"};
  }
  return {memory * 0.75, "RAM x 75% that the GPU can be given"};
}

// The driver's context and the runtime's pools, on each GPU.
double overhead_gib(const Hardware& hardware, Runtime runtime) {
  if (is_batching_server(runtime) || runtime == Runtime::transformers) {
    return 1.25;
  }
  if (hardware.memory_kind == MemoryKind::system || hardware.vendor == "apple") {
    return runtime == Runtime::mlx ? 0.25 : 0.125;
  }
  return std::min(0.6, 0.2 + 0.004 * hardware.memory_gib);
}

std::int64_t whole_mgib(double gib) {
  constexpr double rounding_slack = 1e-6;  // so that 16 x 0.74 is 11.840 and not 11.839
  return static_cast<std::int64_t>(std::max(0.0, gib) * 1000 + rounding_slack);
}

}  // namespace

UsableMemory usable_memory(const Hardware& hardware, Runtime runtime) {
  const Usable usable = usable_on_one_device(hardware);
  const double fraction = is_batching_server(runtime) ? vllm_memory_fraction : 1;
  const bool offloads =
      hardware.memory_kind == MemoryKind::discrete && is_llama_cpp_family(runtime);
  return {.available_mgib = whole_mgib(usable.gib * fraction) * hardware.gpu_count,
          .overhead_mgib = whole_mgib(overhead_gib(hardware, runtime)) * hardware.gpu_count,
          .host_mgib = offloads
                           ? std::optional(whole_mgib(left_by_system(host_of(hardware).ram_gib)))
                           : std::nullopt,
          .embedding_on_host = offloads,
          .gpu_count = hardware.gpu_count,
          .rule = usable.rule};
}

}  // namespace fitgrid
