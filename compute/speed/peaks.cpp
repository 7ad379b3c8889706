#include "compute/speed/peaks.hpp"

#include <algorithm>

#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

// For records that lack a figure: about the middle of the bundled GPUs.
constexpr double gpu_flops_per_byte = 35;
constexpr double watts_per_gb_s = 0.4;
constexpr double usual_pcie_gb_s = 31.5;

// Judgements. A core is one with AVX-512 at 2.5 GHz, and a desktop has eight on 89.6 GB/s.
constexpr double core_flops_s = 160e9;
constexpr double amx_matrix_ratio = 3;
constexpr double usual_gb_s_per_core = 11.2;
constexpr int fewest_usual_cores = 4;

// A judgement: the check bits take a sixteenth of GDDR, and reading them a little more.
constexpr double ecc_stored_per_byte = 1.08;

// Laptop parts are listed at their lowest power setting, and are seldom sold at it.
constexpr double laptop_boost = 1.5;

// About the most of a GPU's peak that large matrix products reach.
constexpr double best_matrix_share = 0.85;

// llama.cpp has turned flash attention on by itself since then.
constexpr int flash_default_year = 2025;

Backend usual_backend(const Hardware& hardware, Runtime runtime) {
  if (hardware.memory_kind == MemoryKind::system) {
    return Backend::cpu;
  }
  const Vendor& vendor = vendor_of(hardware);
  const bool uses_matrix_units = hardware.fp16_matrix_tflops && hardware.segment != "soc";
  const bool prefers_vulkan = family_of(hardware).prefers_vulkan.value_or(
      vendor.prefers_vulkan_without_matrix_units && !uses_matrix_units);
  return prefers_vulkan && traits_of(runtime).has_vulkan ? Backend::vulkan : vendor.backend;
}

Regime regime_of(Runtime runtime, Backend backend) {
  if (backend == Backend::cpu) {
    return Regime::cpu;
  }
  return traits_of(runtime).is_server ? Regime::server : Regime::gpu;
}

// llama.cpp multiplies in 8-bit integers or accumulates in FP16. GeForce cards do both as fast as
// their workstation twins, though the listed rate, with FP32 accumulation, is half of theirs.
double local_matrix_tflops(const Hardware& hardware, double fp32_tflops) {
  const bool has_tensor_cores = vendor_of(hardware).has_fast_half_accumulate &&
                                (hardware.fp16_matrix_tflops || hardware.has_format("bf16"));
  if (has_tensor_cores) {
    return std::max(hardware.fp16_matrix_tflops.value_or(0),
                    family_of(hardware).matrix_ratio * fp32_tflops);
  }
  return hardware.fp16_matrix_tflops.value_or(fp32_tflops * (hardware.has_format("int8") ? 2 : 1));
}

void set_cpu_peaks(const Setup& setup, SpeedInputs& inputs) {
  const Hardware& hardware = setup.card();
  const bool is_described = hardware.memory_kind == MemoryKind::system;
  const std::optional<double> tflops = is_described ? hardware.fp32_tflops : std::nullopt;
  Peaks& peaks = inputs.peaks;
  peaks.is_cpu = true;
  inputs.has_fallback_flops =
      !tflops && !setup.host.has_stated_cores && !(is_described && hardware.compute_units);
  peaks.vector_flops_s = tflops ? *tflops * flops_per_tflop : peaks.host_cores * core_flops_s;
  peaks.unpack_flops_s = peaks.vector_flops_s;
  peaks.matrix_flops_s = peaks.vector_flops_s * (peaks.has_amx ? amx_matrix_ratio : 1);
}

// Over the listed FP32 rate. Newer chips list twice what their integer lanes do.
double unpack_ratio(const Hardware& hardware, const SpeedInputs& inputs) {
  constexpr double without_dot_product = 1.0 / 3;  // a judgement: four products in one instruction
  const GpuFamily& family = family_of(hardware);
  const bool doubles_fp32 = family.doubles_fp32 && !(family.name == "ampere" && has_hbm(hardware));
  const bool lacks_int8 = inputs.regime == Regime::gpu && inputs.backend != Backend::metal &&
                          !hardware.formats.empty() && !hardware.has_format("int8");
  return (doubles_fp32 ? 1 : 2) * (lacks_int8 ? without_dot_product : 1);
}

void set_gpu_peaks(const Hardware& hardware, const Quant& quant, SpeedInputs& inputs) {
  Peaks& peaks = inputs.peaks;
  const bool is_server = inputs.regime == Regime::server;
  inputs.has_fallback_flops = !hardware.fp32_tflops && !hardware.fp16_matrix_tflops;
  if (inputs.has_fallback_flops) {
    peaks.vector_flops_s = peaks.bytes_s * gpu_flops_per_byte;
    peaks.matrix_flops_s = 2 * peaks.vector_flops_s;
  } else {
    const double fp32_tflops = hardware.fp32_tflops.value_or(
        hardware.fp16_matrix_tflops.value_or(0) / unknown_family.matrix_ratio);
    peaks.vector_flops_s = flops_per_tflop * fp32_tflops;
    peaks.matrix_flops_s =
        flops_per_tflop * (is_server ? hardware.fp16_matrix_tflops.value_or(2 * fp32_tflops)
                                     : local_matrix_tflops(hardware, fp32_tflops));
  }
  peaks.unpack_flops_s = peaks.vector_flops_s * unpack_ratio(hardware, inputs);
  if (hardware.segment == "datacenter" &&
      hardware.bandwidth_gb_s < family_of(hardware).gddr_below_gb_s) {
    peaks.stored_per_byte = ecc_stored_per_byte;
  }
  if (inputs.backend != Backend::metal) {
    peaks.per_watt = 1 / hardware.tdp_w.value_or(watts_per_gb_s * hardware.bandwidth_gb_s);
    peaks.boost = hardware.segment == "laptop" ? laptop_boost : 1;
  }
  if (is_server) {
    peaks.least_flop_s = 1 / (best_matrix_share * peaks.matrix_flops_s * peaks.boost);
    // Each halving of a number format that the chip has doubles its rate.
    if (quant.needs_format && hardware.has_format(*quant.needs_format)) {
      peaks.weight_flop_share = std::clamp(quant.bits, 4, 16) / 16.0;
    }
  }
}

// The CPU and its RAM: those around a card, or else the device's own.
Host cpu_of(const Setup& setup) {
  const Hardware& hardware = setup.card();
  Host cpu = setup.host;
  if (hardware.memory_kind == MemoryKind::discrete) {
    return cpu;
  }
  cpu.bandwidth_gb_s = hardware.bandwidth_gb_s;
  if (!cpu.measured_bandwidth_gb_s) {
    cpu.measured_bandwidth_gb_s = hardware.measured_bandwidth_gb_s;
  }
  if (hardware.memory_kind == MemoryKind::system) {
    cpu.vendor = cpu.vendor ? cpu.vendor : hardware.vendor;
    cpu.has_amx = cpu.has_amx || hardware.has_format("amx");
    if (!cpu.has_stated_cores) {
      cpu.cores = hardware.compute_units.value_or(fewest_usual_cores);
      cpu.has_stated_cores = hardware.compute_units.has_value();
    }
  }
  return cpu;
}

void set_host_peaks(const Host& cpu, SpeedInputs& inputs) {
  Peaks& peaks = inputs.peaks;
  inputs.host_vendor = cpu.has_amx ? "intel" : cpu.vendor;  // no other maker has AMX
  peaks.known_host_cores = cpu.cores;
  peaks.host_bytes_s = cpu.bandwidth_gb_s * bytes_per_gb;
  peaks.measured_host_bytes_s = cpu.measured_bandwidth_gb_s.value_or(0) * bytes_per_gb;
  peaks.host_cores = std::max<double>(
      cpu.cores, cpu.has_stated_cores ? 1 : cpu.bandwidth_gb_s / usual_gb_s_per_core);
  peaks.has_amx = cpu.has_amx;
}

void set_transfer_peaks(const Setup& setup, SpeedInputs& inputs) {
  const Hardware& hardware = setup.card();
  Peaks& peaks = inputs.peaks;
  set_host_peaks(cpu_of(setup), inputs);
  peaks.bytes_s =
      inputs.regime == Regime::cpu ? peaks.host_bytes_s : hardware.bandwidth_gb_s * bytes_per_gb;
  peaks.pcie_bytes_s = hardware.pcie_gb_s.value_or(usual_pcie_gb_s) * bytes_per_gb;
  // Other cards' links need a bridge, which few rigs have.
  peaks.has_fast_link = hardware.segment == "datacenter" && hardware.interconnect_gb_s;
  peaks.link_bytes_s =
      peaks.has_fast_link ? *hardware.interconnect_gb_s * bytes_per_gb : peaks.pcie_bytes_s;
  (setup.splits_by_tensor() ? peaks.tensor_gpus : peaks.layer_gpus) = setup.card_count();
  peaks.gpu_share = 1.0 / peaks.tensor_gpus;
  inputs.traits |= setup.card_count() > 1 ? trait_several_gpus : 0;
  if (setup.splits_by_tensor() && usual_split_mode(setup.runtime) != SplitMode::tensor) {
    inputs.traits |= trait_tensor_split;
  }
}

}  // namespace

// No record names its memory type.
bool has_hbm(const Hardware& hardware) {
  const double gddr_below_gb_s = family_of(hardware).gddr_below_gb_s;
  return hardware.segment == "datacenter" &&
         (gddr_below_gb_s > 0 ? hardware.bandwidth_gb_s >= gddr_below_gb_s
                              : hardware.interconnect_gb_s.has_value());
}

bool has_simple_blocks(const Quant& quant) {
  return quant.slug == "Q4_0" || quant.slug == "Q4_1";
}

SpeedInputs speed_inputs(const Setup& setup, const Quant& quant) {
  const RuntimeTraits& runtime = traits_of(setup.runtime);
  const Backend backend = setup.backend.value_or(usual_backend(setup.card(), setup.runtime));
  const bool is_recent = setup.year.value_or(flash_default_year) >= flash_default_year;
  SpeedInputs inputs{
      .regime = regime_of(setup.runtime, backend),
      .runtime = setup.runtime,
      .backend = backend,
      .flash_attention = setup.flash_attention.value_or(is_recent && runtime.has_flash_attention),
      .has_simple_blocks = has_simple_blocks(quant),
      .has_codebook = quant.slug.starts_with("IQ") && quant.bits < 4,
      .lacks_bf16 = !setup.card().formats.empty() && !setup.card().has_format("bf16"),
      .is_ram_assumed =
          setup.card().memory_kind == MemoryKind::discrete && !setup.host.has_stated_bandwidth,
      .maps_weights = setup.maps_weights};
  set_transfer_peaks(setup, inputs);
  if (inputs.regime == Regime::cpu) {
    set_cpu_peaks(setup, inputs);
  } else {
    set_gpu_peaks(setup.card(), quant, inputs);
  }
  inputs.peaks.micro_batch_tokens = runtime.micro_batch_tokens;
  return inputs;
}

}  // namespace fitgrid
