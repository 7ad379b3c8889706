#include "compute/planner/ease.hpp"

#include <bit>

#include <nlohmann/json.hpp>

#include "schema/catalog/bundled_files.hpp"

namespace fitgrid {
namespace {

void add_supply(const QuantizedModel& quantized, Complications& found) {
  constexpr std::int64_t huge_mgib = 100'000;
  const bool is_server = traits_of(quantized.runtime).is_server;
  const bool is_made = quantized.supply == Supply::to_make;
  const bool is_made_at_load = is_made && quantized.quant.needs_format == "fp8";
  found.add(Complication::presumed_build, quantized.supply == Supply::presumed);
  found.add(Complication::made_at_load, is_made_at_load);
  found.add(Complication::build_to_make, is_made && !is_made_at_load);
  found.add(Complication::huge_build_to_make,
            is_made && quantized.footprint.total_mgib > huge_mgib);
  // Servers' builds seldom have a size on record, and their estimate has an allowance.
  found.add(Complication::unsized_build,
            quantized.weights.basis != WeightsBasis::file && !is_server);
}

}  // namespace

const EaseLine& ease_line(Complication complication) {
  static const auto lines = [] {
    const auto table = nlohmann::json::parse(embedded_content(bundled_files(), "ease.json"));
    std::vector<EaseLine> read;
    read.reserve(names_of<Complication>.size());
    for (const std::string_view name : names_of<Complication>) {
      read.push_back({table.at(name).at("ease"), table.at(name).at("reason")});
    }
    return read;
  }();
  return lines[static_cast<std::size_t>(complication)];
}

double ease_of(Complications complications) {
  double ease = 1;
  for (std::uint32_t left = complications.bits; left != 0; left &= left - 1) {
    ease *= ease_line(static_cast<Complication>(std::countr_zero(left))).ease;
  }
  return ease;
}

Complications complications_of(const QuantizedModel& quantized, const Launch& launch) {
  const RuntimeTraits& runtime = traits_of(quantized.runtime);
  const KvType kv_type = nearest_kv_type(launch.kv_type, quantized.runtime);
  const bool has_tower = quantized.model.architecture.vision_parameters > 0;
  const bool has_drafter = quantized.drafting.drafter != nullptr;
  Complications found;
  add_supply(quantized, found);
  found.add(Complication::sixteen_bits, quantized.quant.bits >= 16);
  found.add(Complication::under_four_bits, quantized.is_heavily_quantized);
  found.add(Complication::under_three_bits,
            quantized.is_heavily_quantized && quantized.quant.bits < 3);
  found.add(Complication::eight_bit_cache, kv_type == KvType::q8_0 || kv_type == KvType::fp8);
  found.add(Complication::four_bit_cache, kv_type == KvType::q4_0);
  found.add(Complication::one_prompt, kv_type != KvType::f16 && quantized.runtime == Runtime::mlx);
  found.add(Complication::prediction_layers, quantized.drafting.tokens > 0 && !has_drafter);
  found.add(Complication::drafter, has_drafter);
  found.add(Complication::no_tower, has_tower && !launch.has_vision);
  found.add(Complication::tower_in_ram, has_tower && launch.is_tower_in_ram);
  found.add(Complication::large_micro_batch,
            launch.micro_batch_tokens > runtime.micro_batch_tokens);
  found.add(Complication::tensor_split,
            launch.split_mode == SplitMode::tensor && !runtime.is_server);
  return found;
}

Complications complications_of(const Offer& offer) {
  const bool is_server = traits_of(offer.runtime).is_server;
  Complications found;
  found.add(Complication::server_at_home, is_server && !offer.is_in_a_server);
  found.add(Complication::desktop_runtime, !is_server && offer.is_in_a_server);
  found.add(Complication::emulated_format, offer.emulates_format);
  return found;
}

Complications complications_of(const Demand& demand, const Launch& launch, const Offer& offer,
                               const GridCell& cell) {
  Complications found{complications_of(demand.quantized, launch).bits |
                      complications_of(offer).bits};
  found.add(Complication::offload, cell.host_ram_mgib > 0);
  found.add(Complication::no_room_for_display, cell.is_snug);
  return found;
}

}  // namespace fitgrid
