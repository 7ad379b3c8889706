#pragma once

// The one description of what readers see of a result. It gives the `results` view, the CSV, the
// shards, the page, the JSON Schemas and the TypeScript types. `row` is a ResultRow or
// ResultTables, and each function calls visit(Column, term) in the order of its view.

#include "schema/grid/result_row.hpp"

namespace fitgrid {

// Where a shard keeps a column. Outcomes and memory figures are the same on many devices, and go to
// tables of their own. `elsewhere` is a key, or what the need, the support or the pick holds.
enum class Part : std::uint8_t { outcome, memory, scores, speeds, elsewhere };

struct Column {
  const char* name;
  const char* meaning;
  Part part = Part::elsewhere;
};

auto weights_mgib(const auto& row) {
  return either(of<&Budget::embedding_on_host>(row.budget),
                of<&Need::weights_less_embedding_mgib>(row.need),
                of<&Need::weights_mgib>(row.need));
}

auto spare_mgib(const auto& row) {
  return of<&Budget::available_mgib>(row.budget) - of<&GridCell::required_mgib>(row.cell);
}

auto headroom_mgib(const auto& row) {
  return first_known(of<&Budget::reserved_mgib>(row.budget), spare_mgib(row));
}

// clang-format off
void result_columns(const auto& row, auto&& visit) {
  using enum Part;
  using C = GridCell;
  const auto& [cell, decided, need, budget] = std::tie(row.cell, row.outcome, row.need, row.budget);
  const auto decode = of<&C::decode_centi_tok_s>(cell);
  const auto prefill = of<&C::prefill_deci_tok_s>(cell);
  const auto ttft = of<&C::ttft_ms>(cell);
  const auto has_bands = of<&C::has_bands>(cell);
  const auto offload_context = of<&C::offload_context_tokens>(cell);
  const auto gpu_layers = either(is<MemoryKind::system>(of<&Hardware::memory_kind>(row.hardware)), 0,
                                 of<&GridModel::layer_count>(row.model) - of<&C::host_layers>(cell));

  visit({"model", "The model's slug"}, of<&Model::slug>(row.model));
  visit({"hardware", "The device's slug"}, of<&Hardware::slug>(row.hardware));
  visit({"quant", "The quant's slug"}, of<&Quant::slug>(row.quant));
  visit({"workload", "The workload's slug"}, of<&Workload::slug>(row.workload));
  visit({"runtime", "The quant's runtime"}, of<&GridQuant::swept_runtime>(row.quant));
  visit({"fit", "How it fits in memory", outcome}, of<&Outcome::fit>(decided));
  visit({"grade", "The score as a letter", outcome}, of<&Outcome::grade>(decided));
  visit({"score", "Model quality, less what the set-up costs it", scores}, of<&C::score>(cell));
  visit({"required_gib", "To hold everything on the device", memory}, gib(of<&C::required_mgib>(cell)));
  visit({"available_gib", "What the runtime can use"}, gib(of<&Budget::available_mgib>(budget)));
  visit({"weights_gib", "Less an embedding that stays on the host", memory}, gib(weights_mgib(row)));
  visit({"kv_cache_gib", "With any recurrent state"}, gib(of<&Need::kv_cache_mgib>(need)));
  visit({"runtime_gib", "Buffers, overhead and any vision tower", memory}, gib(of<&C::runtime_mgib>(cell)));
  visit({"headroom_gib", "Available less required", memory}, gib(headroom_mgib(row)));
  visit({"host_ram_gib", "What is offloaded", memory}, gib(of<&C::host_ram_mgib>(cell)));
  visit({"decode_tok_s", "At the workload's depth", speeds}, decimal<2>(decode));
  visit({"prefill_tok_s", "For the workload's prompt", speeds}, decimal<1>(prefill));
  visit({"ttft_ms", "To the first token, with the weights loaded", speeds}, ttft);
  visit({"safe_context_tokens", "The longest wholly on the device", memory}, of<&C::safe_context_tokens>(cell));
  visit({"bottleneck", "What holds it back the most", outcome}, of<&Outcome::bottleneck>(decided));
  visit({"verdict", "From the fit and the speed", outcome}, of<&Outcome::verdict>(decided));
  visit({"capacity", "The fit, in fewer classes", outcome}, of<&Outcome::capacity>(decided));
  visit({"limits", "Notes on what limits it", outcome}, of<&Outcome::limits>(decided));
  visit({"unsupported_reason", "Why the runtime cannot run it", outcome}, only_if(is<Fit::unsupported>(of<&Outcome::fit>(decided)), of<&Outcome::unsupported>(decided)));
  visit({"context_tokens", "The context assumed"}, of<&Need::context_tokens>(need));
  visit({"context_cut", "Whether the model's limit cut the workload's"}, of<&Need::context_cut>(need));
  visit({"vision_gib", "The vision tower's part of runtime_gib"}, gib(of<&Need::vision_mgib>(need)));
  visit({"placement", "Where the weights are", outcome}, of<&Outcome::placement>(decided));
  visit({"offload_pct", "The offloaded share of what is required", memory}, of<&C::offload_pct>(cell));
  visit({"gpu_layers", "Layers on the GPU", memory}, only_if(has_bands, gpu_layers));
  visit({"cpu_moe_layers", "Layers whose experts are in host RAM", memory}, only_if(has_bands, of<&C::cpu_moe_layers>(cell)));
  visit({"offload_context_tokens", "The longest with host RAM, if offloaded", memory}, only_if(offload_context, offload_context));
  visit({"decode_low_tok_s", "The 80% band", speeds}, decimal<2>(decode * of<&C::decode_low_pct>(cell) / 100));
  visit({"decode_high_tok_s", "The 80% band", speeds}, decimal<2>(decode * of<&C::decode_high_pct>(cell) / 100));
  visit({"prefill_low_tok_s", "The 80% band", speeds}, decimal<1>(prefill * of<&C::prefill_low_pct>(cell) / 100));
  visit({"prefill_high_tok_s", "The 80% band", speeds}, decimal<1>(prefill * of<&C::prefill_high_pct>(cell) / 100));
  visit({"ttft_low_ms", "The 80% band", speeds}, ttft * 100 / of<&C::prefill_high_pct>(cell));
  visit({"ttft_high_ms", "The 80% band", speeds}, ttft * 100 / of<&C::prefill_low_pct>(cell));
  visit({"cold_start_ms", "With the weights still to load", speeds}, ttft + of<&Need::load_ms>(need));
  visit({"evidence", "What the speeds rest on", outcome}, only_if(of<&C::has_speed>(cell), of<&Outcome::evidence>(decided)));
  visit({"max_users", "At once, each with a whole context and a usable speed; 4096 means that many or more", speeds}, of<&C::max_users>(cell));
  visit({"shape_basis", "How well the model's layers are known"}, of<&GridModel::shape_basis>(row.model));
  visit({"weights_basis", "Where the size of the weights comes from"}, of<&Need::weights_basis>(need));
  visit({"mxfp4_experts", "Whether the experts stay in MXFP4"}, of<&Need::mxfp4_experts>(need));
  visit({"speed_factor", "A part of the score", speeds}, decimal<3>(only_if(has_bands, of<&C::speed_factor_permille>(cell))));
  visit({"fit_factor", "A part of the score", outcome}, decimal<2>(only_if(has_bands, of<&Outcome::fit_factor_pct>(decided))));
  visit({"quant_table_score", "The score, but on the reference pages", scores}, of<&C::quant_table_score>(cell));
  visit({"quant_table_grade", "The grade, but on the reference pages", outcome}, of<&Outcome::quant_table_grade>(decided));
  visit({"recommended_quant", "For this pair and workload"}, of<&Quant::slug>(row.recommended));
  visit({"highest_quant", "The truest that the device holds by itself"}, of<&Quant::slug>(row.highest));
}

// What a page needs of a result beside its view. Shards carry these too.
void page_columns(const auto& row, auto&& visit) {
  using enum Part;
  const auto available = of<&Budget::available_mgib>(row.budget);
  const auto vision = first_known(of<&Need::vision_mgib>(row.need), 0);

  visit({"runtime_less_vision_gib", "runtime_gib without the tower", memory}, gib(of<&GridCell::runtime_mgib>(row.cell) - vision));
  visit({"over_gib", "What does not fit on the device", memory}, gib(at_least_zero(0 - spare_mgib(row))));
  visit({"used_pct", "Of what is available", memory}, only_if(available, (200 * of<&GridCell::required_mgib>(row.cell) + available) / (2 * available)));
  visit({"marks", "Where the figures rest on something less than exact", outcome}, of<&Outcome::marks>(row.outcome));
  visit({"summary", "Which summary the page gives", outcome}, of<&Outcome::summary>(row.outcome));
  visit({"context_answer", "Which answer on context the page gives", outcome}, of<&Outcome::context_answer>(row.outcome));
  visit({"command_variant", "Which form of a command runs it", outcome}, of<&Outcome::command_variant>(row.outcome));
  visit({"machine_words", "Its key among the shard's; 0 if it has no command", memory}, of<&GridCell::machine_words_id>(row.cell));
  visit({"has_better_quant", "Whether the first step is to the plan", outcome}, of<&Outcome::has_better_quant>(row.outcome));
  visit({"steps_note", "What the page says if it lists no improvement", outcome}, of<&Outcome::steps_note>(row.outcome));
  visit({"standpoint", "What sets the grade", outcome}, of<&Outcome::standpoint>(row.outcome));
  visit({"is_lossless", "Whether a narrow quant is the model's own format", outcome}, of<&Outcome::is_lossless>(row.outcome));
}

// `model_needs`, after its keys. `smaller` is the next smaller quant, and `less` its need.
void need_columns(const auto& need, const auto& smaller, const auto& less, auto&& visit) {
  const auto weights = of<&Need::weights_mgib>(need);
  const auto layers = of<&Need::weights_less_embedding_mgib>(need);
  visit({"context_tokens", "The context assumed"}, of<&Need::context_tokens>(need));
  visit({"context_cut", "Whether the model's limit cut the workload's"}, of<&Need::context_cut>(need));
  visit({"prompt_tokens", "The prompt assumed"}, of<&Need::prompt_tokens>(need));
  visit({"depth_tokens", "In the cache while decoding"}, of<&Need::depth_tokens>(need));
  visit({"weights_gib", "The whole text model"}, gib(weights));
  visit({"embedding_gib", "The part of it that may stay on the host"}, gib(weights - layers));
  visit({"vision_gib", "The vision tower"}, gib(of<&Need::vision_mgib>(need)));
  visit({"kv_cache_gib", "With any recurrent state"}, gib(of<&Need::kv_cache_mgib>(need)));
  visit({"recurrent_gib", "That state"}, gib(of<&Need::recurrent_mgib>(need)));
  visit({"compute_gib", "The compute buffer, on each GPU"}, gib(of<&Need::compute_mgib>(need)));
  visit({"q8_cache_saving_gib", "What a q8_0 cache would save"}, gib(of<&Need::q8_cache_saving_mgib>(need)));
  visit({"smaller_quant", "The next smaller, on the same runtime"}, of<&Quant::slug>(smaller));
  visit({"smaller_quant_saving_gib", "What it would save"}, gib(layers - of<&Need::weights_less_embedding_mgib>(less)));
  visit({"load_ms", "To start the runtime and read the weights"}, of<&Need::load_ms>(need));
  visit({"weights_basis", "Where the size of the weights comes from"}, of<&Need::weights_basis>(need));
  visit({"mxfp4_experts", "Whether the experts stay in MXFP4"}, of<&Need::mxfp4_experts>(need));
  visit({"quality", "The model's, for the workload's skill"}, of<&Need::quality>(need));
  visit({"quant_factor", "A part of the score"}, of<&Need::quant_factor>(need));
  visit({"context_factor", "A part of the score"}, of<&Need::context_factor>(need));
  visit({"thinking_tokens", "Assumed before a reasoning model's answer"}, of<&Need::thinking_tokens>(need));
  visit({"supply", "Whether a build is published, presumed, to make, or withheld from advice"}, of<&Need::supply>(need));
}

// `hardware_support`, after its keys.
void support_columns(const auto& budget, auto&& visit) {
  visit({"runtime", "The quant's runtime"}, of<&Budget::runtime>(budget));
  visit({"backend", "What it runs on"}, of<&Budget::backend>(budget));
  visit({"stack", "How far the runtime is tuned"}, of<&Budget::stack>(budget));
  visit({"unsupported_reason", "Why it cannot run the quant"}, of<&Budget::unsupported>(budget));
  visit({"available_gib", "What it can use"}, gib(of<&Budget::available_mgib>(budget)));
  visit({"overhead_gib", "Its own need"}, gib(of<&Budget::overhead_mgib>(budget)));
  visit({"usable_host_ram_gib", "What can take an offload"}, gib(of<&Budget::host_mgib>(budget)));
  visit({"flops_assumed", "Whether prefill rests on a guess"}, of<&Budget::flops_assumed>(budget));
  visit({"gpus", "As the runtime sees them"}, of<&Budget::gpus>(budget));
}
// clang-format on

}  // namespace fitgrid
