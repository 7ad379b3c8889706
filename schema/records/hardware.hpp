#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/records/gpu_family.hpp"
#include "schema/records/vendor.hpp"

namespace fitgrid {

// A GPU with memory of its own, a GPU that shares the system's, or no GPU at all.
enum class MemoryKind : std::uint8_t { discrete, unified, system };
constexpr auto enum_names(MemoryKind /*tag*/) {
  return name_list("discrete", "unified", "system");
}

// The class of bus that the reference estimator applies to a device.
enum class ReferenceLink : std::uint8_t { pcie3, pcie4, pcie5, nvlink, unified };
constexpr auto enum_names(ReferenceLink /*tag*/) {
  return name_list("pcie3", "pcie4", "pcie5", "nvlink", "unified");
}

// A device, or a rig of `gpu_count` of them. Memory, rates, power and price are those of one
// device, also in a rig; rigs.hpp says what that means for unlike cards. The columns are explained
// in schema/catalog/migrations.
struct Hardware {
  std::string slug;
  std::string name;
  std::optional<std::string> vendor;
  std::optional<std::string> segment;
  MemoryKind memory_kind = MemoryKind::discrete;
  std::optional<std::string> architecture;
  double memory_gib = 0;
  double bandwidth_gb_s = 0;
  std::optional<double> fp32_tflops;
  std::optional<double> fp16_matrix_tflops;
  std::optional<int> compute_units;
  std::vector<std::string> formats;
  std::optional<double> pcie_gb_s;
  std::optional<double> interconnect_gb_s;
  std::optional<double> tdp_w;
  std::optional<std::string> released;
  std::optional<double> launch_price_usd;
  std::vector<std::string> aliases;
  std::optional<int> checked;
  std::vector<std::string> sources;
  std::optional<double> host_ram_gib;
  std::optional<double> host_bandwidth_gb_s;
  std::optional<std::string> rig_of;
  int gpu_count = 1;
  std::optional<double> reference_efficiency;
  std::optional<ReferenceLink> reference_link;
  std::optional<double> measured_bandwidth_gb_s;
  std::optional<int> host_cores;
  std::string origin;
  std::string loaded_from;
  std::optional<double> usable_memory_gib;  // of each card, in place of our rule
  std::vector<std::string> cards;           // of a rig whose cards differ
  std::vector<Hardware> unlike_cards;       // their records, one for each GPU
  double reserved_gib = 0;                  // of each GPU, for other programs; only in a what-if

  [[nodiscard]] bool has_format(std::string_view format) const {
    return std::ranges::find(formats, format) != formats.end();
  }

  static void fields(auto& self, auto visit) {
    visit("slug", self.slug);
    visit("name", self.name);
    visit("vendor", self.vendor);
    visit("segment", self.segment);
    visit("memory_kind", self.memory_kind);
    visit("architecture", self.architecture);
    visit("memory_gib", self.memory_gib);
    visit("bandwidth_gb_s", self.bandwidth_gb_s);
    visit("fp32_tflops", self.fp32_tflops);
    visit("fp16_matrix_tflops", self.fp16_matrix_tflops);
    visit("compute_units", self.compute_units);
    visit("formats", self.formats);
    visit("pcie_gb_s", self.pcie_gb_s);
    visit("interconnect_gb_s", self.interconnect_gb_s);
    visit("tdp_w", self.tdp_w);
    visit("released", self.released);
    visit("launch_price_usd", self.launch_price_usd);
    visit("aliases", self.aliases);
    visit("checked", self.checked);
    visit("sources", self.sources);
    visit("host_ram_gib", self.host_ram_gib);
    visit("host_bandwidth_gb_s", self.host_bandwidth_gb_s);
    visit("rig_of", self.rig_of);
    visit("gpu_count", self.gpu_count);
    visit("reference_efficiency", self.reference_efficiency);
    visit("reference_link", self.reference_link);
    visit("measured_bandwidth_gb_s", self.measured_bandwidth_gb_s);
    visit("host_cores", self.host_cores);
    visit("cards", self.cards);
    visit("usable_memory_gib", self.usable_memory_gib);
    visit("origin", self.origin);
    visit("loaded_from", self.loaded_from);
  }
};

inline const Vendor& vendor_of(const Hardware& hardware) {
  const auto* found = std::ranges::find(vendors, hardware.vendor.value_or(""), &Vendor::name);
  return found == vendors.end() ? unknown_vendor : *found;
}

inline const GpuFamily& family_of(const Hardware& hardware) {
  const auto* found = std::ranges::find_if(gpu_families, [&](const GpuFamily& family) {
    return hardware.architecture && hardware.architecture->starts_with(family.name);
  });
  return found == gpu_families.end() ? unknown_family : *found;
}

// An MI250 or MI250X is two dies of 64 GB, which ROCm shows as two GPUs. The MI210 is one.
inline int dies_of(const Hardware& hardware) {
  return hardware.memory_gib == 128 && hardware.architecture == "cdna2" ? 2 : 1;
}

inline int visible_gpus(const Hardware& hardware) {
  return hardware.unlike_cards.empty() ? hardware.gpu_count * dies_of(hardware)
                                       : hardware.gpu_count;
}

// A CPU or a Mac, where no driver holds a context in memory and no batching server runs.
inline bool lacks_gpu_driver(const Hardware& hardware) {
  return hardware.memory_kind == MemoryKind::system ||
         vendor_of(hardware).backend == Backend::metal;
}

// A Mac, a mini PC or a CPU: several of them are several machines, and not cards in one.
inline bool is_whole_computer(const Hardware& hardware) {
  return hardware.memory_kind != MemoryKind::discrete && hardware.segment != "datacenter";
}

// A rig of Macs, DGX Sparks, mini PCs or CPUs.
inline bool is_cluster(const Hardware& hardware) {
  return hardware.gpu_count > 1 && is_whole_computer(hardware);
}

bool differ_in(const std::vector<Hardware>& cards, auto figure) {
  return std::ranges::adjacent_find(cards, std::not_equal_to(), figure) != cards.end();
}

// The machine around a discrete GPU: as the record states it, or else by the defaults.
struct Host {
  double ram_gib = 0;
  double bandwidth_gb_s = 0;  // the RAM's peak
  int cores = 0;
  bool has_stated_cores = false;  // else faster RAM is taken to come with more of them
  bool has_amx = false;
  std::optional<std::string> vendor;  // of its CPU
  std::optional<double> measured_bandwidth_gb_s;
  bool has_stated_bandwidth = false;
};

// Rigs of more than two cards need a server's PCIe lanes, whatever the card.
inline bool needs_server(const Hardware& hardware) {
  return hardware.segment == "datacenter" || hardware.gpu_count > 2;
}

// Judgements: a laptop, a dual-channel DDR5 desktop, or an eight-channel server. Most people have
// 16 or 32 GiB, and those who pay for more GPU memory tend to have more RAM.
inline Host host_of(const Hardware& hardware) {
  const double gpu_gib = hardware.memory_gib * hardware.gpu_count;
  const Host laptop{.ram_gib = gpu_gib <= 8 ? 16.0 : 32.0, .bandwidth_gb_s = 76.8, .cores = 8};
  const Host desktop{.ram_gib = gpu_gib < 24 ? 32.0 : 64.0, .bandwidth_gb_s = 89.6, .cores = 8};
  constexpr Host server{.ram_gib = 256, .bandwidth_gb_s = 204.8, .cores = 32};
  const Host personal = hardware.segment == "laptop" ? laptop : desktop;
  const Host usual = needs_server(hardware) ? server : personal;
  return {.ram_gib = hardware.host_ram_gib.value_or(usual.ram_gib),
          .bandwidth_gb_s = hardware.host_bandwidth_gb_s.value_or(usual.bandwidth_gb_s),
          .cores = hardware.host_cores.value_or(usual.cores),
          .has_stated_cores = hardware.host_cores.has_value(),
          .has_stated_bandwidth = hardware.host_bandwidth_gb_s.has_value()};
}

}  // namespace fitgrid
