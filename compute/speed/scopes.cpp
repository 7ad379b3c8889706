#include "compute/speed/scopes.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

// Software of this date, in years, counts as current. What is older than the span is all alike.
constexpr double current_software_year = 2026.5;
constexpr double software_span_years = 1.5;
// Published runs grow in number so fast that most of a year's are of its last months.
constexpr int usual_month = 10;

// Software falls behind slowly at first, so its lag goes with the square of its age.
double software_lag(const Setup& setup) {
  constexpr double months_a_year = 12;
  if (!setup.year) {
    return 0;
  }
  const double date = *setup.year + (setup.month.value_or(usual_month) - 0.5) / months_a_year;
  const double age_years = std::clamp(current_software_year - date, 0.0, software_span_years);
  return age_years * age_years / software_span_years;
}

std::string family_scope(const Hardware& hardware) {
  const bool is_cut_down =
      family_of(hardware).has_chips_without_matrix_units && !hardware.fp16_matrix_tflops;
  return "/family=" + hardware.architecture.value_or("") + (is_cut_down ? "-gtx" : "") +
         (has_hbm(hardware) ? "-hbm" : "");
}

}  // namespace

std::string quant_class(const Quant& quant) {
  if (quant.bits >= 16) {
    return "float";
  }
  if (!reads_gguf(quant.runtime) && !quant.mix) {  // MXFP4 is one format in either container
    return quant.needs_format.value_or("grouped");
  }
  if (quant.slug.starts_with("IQ")) {
    return "codebook";
  }
  if (quant.bits < 4) {
    return "low-bit";
  }
  return quant.bits < 8 && quant.slug.find("_K") != std::string::npos ? "k-quant" : "plain";
}

std::string chip_of(const Hardware& hardware) {
  const std::string& slug = hardware.rig_of ? *hardware.rig_of : hardware.slug;
  const std::size_t dash = slug.rfind('-');
  const bool ends_in_size = dash != std::string::npos && slug.ends_with("gb") &&
                            slug.find_first_not_of("0123456789.", dash + 1) == slug.size() - 2;
  return ends_in_size ? slug.substr(0, dash) : slug;
}

Peers peers_of(const Hardware& hardware, const SpeedInputs& inputs) {
  const std::string software =
      std::string(traits_of(inputs.runtime).engine) + "/" + std::string(name_of(inputs.backend));
  const std::string family = hardware.architecture ? software + family_scope(hardware) : "";
  return {.software = software,
          .family = inputs.regime == Regime::cpu ? software : family,
          .chip = software + "/chip=" + chip_of(hardware)};
}

std::string host_ram_scope(const Peers& peers, const Peaks& peaks) {
  return fmt::format("{}/ram={:.0f}", peers.chip, peaks.host_bytes_s / bytes_per_gb);
}

std::string host_slot_scope(const Peers& peers, const Peaks& peaks) {
  return fmt::format("{}/slot={:.0f}", peers.chip, peaks.pcie_bytes_s / bytes_per_gb);
}

std::vector<Scope> scopes_of(const Setup& setup, const Quant& quant, const SpeedInputs& inputs) {
  constexpr std::array regime_names = {"gpu", "cpu", "server"};
  const Hardware& hardware = setup.card();
  const std::string regime = regime_names.at(static_cast<std::size_t>(inputs.regime));
  const Peers peers = peers_of(hardware, inputs);
  std::vector<Scope> scopes = {
      {ScopeKind::host, "host"}, {ScopeKind::regime, regime}, {ScopeKind::chip, peers.chip}};
  if (inputs.peaks.has_amx) {
    scopes.push_back({ScopeKind::cpu, "host/amx"});
  }
  if (inputs.host_vendor) {
    scopes.push_back({ScopeKind::cpu, "host/vendor=" + *inputs.host_vendor});
  }
  if (inputs.regime == Regime::cpu) {
    return scopes;
  }
  const std::string backend = regime + "/" + std::string(name_of(inputs.backend));
  scopes.push_back({ScopeKind::backend, backend});
  scopes.push_back({ScopeKind::quant, regime + "/quant=" + quant_class(quant)});
  if (hardware.architecture) {
    scopes.push_back({ScopeKind::family, regime + family_scope(hardware)});
    scopes.push_back({ScopeKind::family_in_software, peers.family});
  }
  if (inputs.runtime != Runtime::llama_cpp && inputs.runtime != Runtime::vllm) {
    scopes.push_back({ScopeKind::runtime, regime + "/" + std::string(name_of(inputs.runtime))});
  }
  if (inputs.regime == Regime::server) {
    return scopes;
  }
  if (hardware.memory_kind == MemoryKind::discrete) {
    scopes.push_back({ScopeKind::own_host, host_ram_scope(peers, inputs.peaks)});
    scopes.push_back({ScopeKind::own_host, host_slot_scope(peers, inputs.peaks)});
  }
  if (hardware.vendor) {
    scopes.push_back({ScopeKind::vendor, regime + "/vendor=" + *hardware.vendor});
  }
  if (!inputs.has_fallback_flops) {
    const bool has_units =
        hardware.fp16_matrix_tflops || family_of(hardware).always_has_matrix_units;
    scopes.push_back({ScopeKind::matrix_units, regime + (has_units ? "/matrix" : "/no-matrix")});
  }
  if (!inputs.flash_attention) {
    scopes.push_back({ScopeKind::no_flash, regime + "/no-flash"});
  }
  const double lag = software_lag(setup);
  if (lag > 0 && traits_of(inputs.runtime).engine == name_of(Runtime::llama_cpp)) {
    scopes.push_back({ScopeKind::age, regime + "/older", lag});
    // The younger backends still gain from month to month.
    if (inputs.backend != Backend::cuda && inputs.backend != Backend::metal) {
      scopes.push_back({ScopeKind::young_age, regime + "/older/young", std::sqrt(lag)});
    }
  }
  return scopes;
}

}  // namespace fitgrid
