#include "compute/placement/usable_memory.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace fitgrid {
namespace {

struct Usable {
  double gib;
  std::string_view rule;
};

// A judgement.
double left_by_system(double ram_gib) {
  return ram_gib - std::max(2.0, 0.08 * ram_gib);
}

// The reserve is a line through what CUDA reports on an RTX 3090 and on an RTX PRO 6000.
Usable usable_on_card(const Hardware& hardware) {
  const double after_reserve = hardware.memory_gib * (1 - 0.008) - 0.25;
  if (hardware.segment == "datacenter" &&
      hardware.bandwidth_gb_s < family_of(hardware).gddr_below_gb_s) {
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
  const Vendor& vendor = vendor_of(hardware);
  if (vendor.backend == Backend::metal) {
    return {memory * apple_working_set_share(memory), "RAM x Metal's working-set share"};
  }
  const SharedMemory& shared = vendor.shared_memory;
  return {memory * shared.share - shared.reserve_gib, shared.rule};
}

// A server takes no more than its fraction of a card, whatever is free.
Usable usable_by_runtime(const Hardware& card, Runtime runtime) {
  const double fraction = memory_fraction(card, runtime);
  if (card.usable_memory_gib) {
    return {std::min(*card.usable_memory_gib - card.reserved_gib, card.memory_gib * fraction),
            "usable_memory_gib, as stated"};
  }
  // A server's fraction has left the reserve out already.
  const Usable usable = usable_on_one_device(card);
  return {usable.gib * fraction - (traits_of(runtime).is_server ? 0 : card.reserved_gib),
          usable.rule};
}

// The driver's context and the runtime's pools, on each GPU. The line is a judgement.
double overhead_gib(const Hardware& hardware, const RuntimeTraits& runtime) {
  return runtime.overhead_gib.value_or(lacks_gpu_driver(hardware)
                                           ? runtime.overhead_without_driver_gib
                                           : std::min(0.6, 0.2 + 0.004 * hardware.memory_gib));
}

// From vLLM's logs on H100s. On a large card it batches more by default, and linked cards each keep
// buffers for their all-reduces.
double server_buffers_gib(const Hardware& card, int card_count) {
  constexpr double large_card_gib = 70;
  constexpr double larger_batch_gib = 1.6;
  constexpr double all_reduce_gib = 1.9;
  const bool is_linked = card_count > 1 && card.segment == "datacenter" && card.interconnect_gb_s;
  return (card.memory_gib >= large_card_gib ? larger_batch_gib : 0) +
         (is_linked ? all_reduce_gib : 0);
}

std::int64_t whole_mgib(double gib) {
  constexpr double rounding_slack = 1e-6;  // so that 16 x 0.74 is 11.840 and not 11.839
  return static_cast<std::int64_t>(std::max(0.0, gib) * 1000 + rounding_slack);
}

// A server leaves a display more than this anyway, and so does the share of a shared memory.
std::int64_t display_mgib(const Setup& setup) {
  constexpr std::int64_t desktop_mgib = 300;  // a judgement: a compositor on one screen
  const bool may_drive_one =
      setup.card().memory_kind == MemoryKind::discrete && setup.card().segment != "datacenter";
  return may_drive_one && !traits_of(setup.runtime).is_server ? desktop_mgib : 0;
}

std::int64_t raisable_mgib(const Setup& setup, std::int64_t available_mgib) {
  const Hardware& card = setup.card();
  if (card.memory_kind != MemoryKind::unified || card.segment == "datacenter" ||
      !vendor_of(card).shared_memory.can_be_raised || setup.card_count() > 1 ||
      traits_of(setup.runtime).is_server || card.reserved_gib > 0) {
    return 0;
  }
  // A judgement: with less than this, the system swaps or hangs.
  const double kept_gib = std::max(3.0, 0.08 * card.memory_gib);
  return std::max<std::int64_t>(0, whole_mgib(card.memory_gib - kept_gib) - available_mgib);
}

}  // namespace

std::int64_t usable_host_mgib(double ram_gib) {
  return whole_mgib(left_by_system(ram_gib));
}

double memory_fraction(const Hardware& card, Runtime runtime) {
  const bool shares_with_system =
      card.memory_kind == MemoryKind::unified && card.segment != "datacenter";
  const double lower = shares_with_system ? vendor_of(card).shared_memory.server_fraction : 0;
  const RuntimeTraits& traits = traits_of(runtime);
  if (!traits.is_server) {
    return traits.memory_fraction;
  }
  const double stated_pct =
      100 * card.usable_memory_gib.value_or(card.memory_gib) / card.memory_gib;
  const double pct = std::min(100 * (lower > 0 ? lower : traits.memory_fraction), stated_pct);
  const double reserved_pct =
      card.reserved_gib > 0
          ? 100 * card.reserved_gib / std::max(card.reserved_gib, usable_on_one_device(card).gib)
          : 0;
  return std::max(0.0, std::floor(pct - reserved_pct + 1e-9)) / 100;
}

UsableMemory usable_memory(const Setup& setup) {
  const RuntimeTraits& runtime = traits_of(setup.runtime);
  const bool offloads =
      setup.card().memory_kind == MemoryKind::discrete && reads_gguf(setup.runtime);
  UsableMemory memory{.embedding_on_host = offloads,
                      .gpu_count = setup.card_count(),
                      .splits_unevenly = setup.splits_unevenly(),
                      .splits_by_tensor = setup.splits_by_tensor()};
  if (offloads) {
    memory.host_mgib = usable_host_mgib(setup.host.ram_gib);
  }
  for (const Hardware& card : setup.cards) {
    const Usable usable = usable_by_runtime(card, setup.runtime);
    memory.available_mgib += whole_mgib(usable.gib);
    const double buffers_gib = runtime.is_server ? server_buffers_gib(card, memory.gpu_count) : 0;
    memory.overhead_mgib += whole_mgib(overhead_gib(card, runtime) + buffers_gib);
    memory.rule = memory.rule.empty() || memory.rule == usable.rule
                      ? usable.rule
                      : std::string_view("each by its own rule");
  }
  memory.display_mgib = display_mgib(setup);
  memory.raisable_mgib = raisable_mgib(setup, memory.available_mgib);
  return memory;
}

}  // namespace fitgrid
