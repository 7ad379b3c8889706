#pragma once

// The one description of what readers see of the ladder, in the manner of
// columns.hpp.

#include "schema/grid/columns.hpp"

namespace fitgrid {

// A rung differs from any result of its device and quant only by its cache and compute buffers.
auto rung_required_mgib(const auto& row, const auto& need) {
  const auto cache = of<&RungNeed::kv_cache_mgib>(need) - of<&Need::kv_cache_mgib>(row.need);
  const auto compute =
      of<&RungNeed::compute_mgib>(need) - present(of<&Need::compute_mgib>(row.need));
  return of<&GridCell::required_mgib>(row.cell) + cache * of<&GridCell::cache_copies>(row.cell) +
         compute * of<&Budget::gpus>(row.budget);
}

// clang-format off
// `row` is any result of the same model, device and quant. `rung` is missing if it does not run.
void rung_columns(const auto& row, const auto& need, const auto& rung, auto&& visit) {
  using enum Part;
  const auto runs = is_known(of<&Rung::score>(rung));
  const auto failure = either(is<Fit::unsupported>(of<&Outcome::fit>(row.outcome)), Fit::unsupported, of<&RungNeed::failure>(need));
  const auto host_layers = of<&Rung::host_layers>(rung);
  visit({"quant", "The quant's slug", outcome}, of<&Quant::slug>(row.quant));
  visit({"kv_type", "How the cache is stored", outcome}, of<&RungNeed::kv_type>(need));
  visit({"context_tokens", "The size of the window", outcome}, of<&RungNeed::context_tokens>(need));
  visit({"fit", "How it fits in memory", outcome}, first_known(of<&Rung::fit>(rung), failure));
  visit({"placement", "Where the weights are", outcome}, first_known(of<&Rung::placement>(rung), PlacementKind::none));
  visit({"evidence", "What the speeds rest on", outcome}, only_if(runs, of<&Rung::evidence>(rung)));
  visit({"required_gib", "To hold everything on the device", speeds}, gib(rung_required_mgib(row, need)));
  visit({"score", "For coding at this context", speeds}, first_known(of<&Rung::score>(rung), 0));
  visit({"decode_tok_s", "With the window full", speeds}, decimal<2>(of<&Rung::decode_centi_tok_s>(rung)));
  visit({"full_prompt_s", "To read a whole window", speeds}, decimal<3>(of<&Rung::full_prompt_ms>(rung)));
  visit({"host_ram_gib", "What is offloaded, if anything is", speeds}, gib(of<&Rung::host_ram_mgib>(rung)));
  visit({"gpu_layers", "Layers on the GPU, if anything is offloaded", speeds}, of<&GridModel::layer_count>(row.model) - host_layers);
  visit({"cpu_moe_layers", "Layers whose experts are in host RAM, likewise", speeds}, of<&Rung::cpu_moe_layers>(rung));
}

// clang-format on

inline constexpr auto described_rungs = [](auto&& visit) {
  rung_columns(ResultTables{}, Alias{"rn"}, Alias{"r", true}, visit);
};
}  // namespace fitgrid
