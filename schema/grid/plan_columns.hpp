#pragma once

// The one description of what readers see of a plan, in the manner of columns.hpp.

#include "schema/grid/columns.hpp"

namespace fitgrid {

// clang-format off

// What is downloaded, and how it is started.
void setup_columns(const auto& need, auto&& visit) {
  visit({"label", "Of the build, as it is published"}, as_text(of<&Need::label>(need)));
  visit({"repo", "Where the build comes from"}, as_text(of<&Need::repo>(need)));
  visit({"file_name", "Its file, or the first of them"}, as_text(of<&Need::file_name>(need)));
  visit({"weights_bytes", "Its size, where that is on record"}, of<&Need::file_bytes>(need));
  visit({"kv_type", "How the cache is stored"}, of<&Need::kv_type>(need));
  visit({"speculative", "What drafts its tokens"}, of<&Need::speculative>(need));
  visit({"vision", "Whether the vision tower is loaded"}, of<&Need::has_vision>(need));
  visit({"micro_batch_tokens", "Of a prompt, read at once"}, of<&Need::micro_batch_tokens>(need));
}

auto split_mode(const auto& need, const auto& budget) {
  return only_if(of<&Budget::gpus>(budget) - 1, of<&Need::split_mode>(need));
}

auto ease(const auto& plan) {
  return decimal<3>(only_if(of<&GridCell::has_speed>(plan), of<&Plan::ease_permille>(plan)));
}

// `plans`, between its size of RAM and its command.
void plan_columns(const auto& row, const auto& task, const auto& plan, auto&& visit) {
  visit({"workload", "The workload's slug"}, of<&Workload::slug>(row.workload));
  visit({"context_tokens", "The size of the window"}, of<&PlanTask::context_tokens>(task));
  visit({"quant", "The quant's slug"}, of<&Quant::slug>(row.quant));
  visit({"bits", "The quant's"}, of<&Quant::bits>(row.quant));
  visit({"runtime", "The quant's runtime"}, of<&GridQuant::swept_runtime>(row.quant));
  setup_columns(row.need, visit);
  visit({"split_mode", "How several GPUs share it"}, split_mode(row.need, row.budget));
  visit({"fit", "How it fits in memory"}, of<&Outcome::fit>(row.outcome));
  visit({"placement", "Where the weights are"}, of<&Outcome::placement>(row.outcome));
  visit({"verdict", "From the fit and the speed"}, of<&Outcome::verdict>(row.outcome));
  visit({"grade", "The score as a letter"}, of<&Outcome::grade>(row.outcome));
  visit({"score", "Model quality, less what the set-up costs it"}, of<&GridCell::score>(row.cell));
  visit({"ease", "What its complications leave, from 0 to 1"}, ease(plan));
  visit({"required_gib", "To hold everything on the device"}, gib(of<&GridCell::required_mgib>(row.cell)));
  visit({"headroom_gib", "Available less required"}, gib(headroom_mgib(row)));
  visit({"host_ram_gib", "What is offloaded"}, gib(of<&GridCell::host_ram_mgib>(row.cell)));
  visit({"decode_tok_s", "At the workload's depth"}, decimal<2>(of<&GridCell::decode_centi_tok_s>(row.cell)));
  visit({"ttft_ms", "To the first token, with the weights loaded"}, of<&GridCell::ttft_ms>(row.cell));
}

// The columns of `context_results`, for a plan at a rung.
void context_fit_columns(const auto& row, const auto& plan, auto&& visit) {
  using enum Part;
  const auto host_ram = of<&GridCell::host_ram_mgib>(row.cell);
  const auto host_layers = of<&GridCell::host_layers>(row.cell);

  visit({"quant", "The quant's slug", outcome}, of<&Quant::slug>(row.quant));
  visit({"kv_type", "How the cache is stored", outcome}, of<&Need::kv_type>(row.need));
  visit({"context_tokens", "The size of the window", outcome}, of<&Need::context_tokens>(row.need));
  visit({"fit", "How it fits in memory", outcome}, of<&Outcome::fit>(row.outcome));
  visit({"placement", "Where the weights are", outcome}, of<&Outcome::placement>(row.outcome));
  visit({"evidence", "What the speeds rest on", outcome}, only_if(of<&GridCell::has_speed>(row.cell), of<&Outcome::evidence>(row.outcome)));
  visit({"required_gib", "To hold everything on the device", speeds}, gib(of<&GridCell::required_mgib>(row.cell)));
  visit({"score", "For the default workload at this context", speeds}, of<&GridCell::score>(row.cell));
  visit({"decode_tok_s", "With the window full", speeds}, decimal<2>(of<&Plan::full_decode_centi_tok_s>(plan)));
  visit({"full_prompt_s", "To read a whole window", speeds}, decimal<3>(of<&Plan::full_prompt_ms>(plan)));
  visit({"host_ram_gib", "What is offloaded, if anything is", speeds}, gib(only_if(host_ram, host_ram)));
  visit({"gpu_layers", "Layers on the GPU, if anything is offloaded", speeds}, only_if(host_ram, of<&GridModel::layer_count>(row.model) - host_layers));
  visit({"cpu_moe_layers", "Layers whose experts are in host RAM, likewise", speeds}, only_if(host_ram, of<&GridCell::cpu_moe_layers>(row.cell)));
}

void serving_columns(const auto& served, const auto& quant, auto&& visit) {
  const auto users = of<&Served::users>(served);
  const auto decode = of<&Served::decode_centi_tok_s>(served);

  visit({"users", "At once, each with a whole context"}, users);
  visit({"quant", "Of the plan that serves them best"}, of<&Quant::slug>(quant));
  visit({"decode_tok_s", "For each user"}, decimal<2>(decode));
  visit({"total_tok_s", "For all of them"}, decimal<2>(decode * users));
  visit({"ttft_ms", "To the first token, with the wait for the others"}, of<&Served::ttft_ms>(served));
}

// clang-format on

inline constexpr auto described_plans = [](auto&& visit) {
  plan_columns(ResultTables{}, Alias{"t"}, Alias{"c"}, visit);
};
inline constexpr auto described_setup = [](auto&& visit) { setup_columns(Alias{"n"}, visit); };
inline constexpr auto described_context_fits = [](auto&& visit) {
  context_fit_columns(ResultTables{}, Alias{"c"}, visit);
};
inline constexpr auto described_serving = [](auto&& visit) {
  serving_columns(Alias{"s"}, Alias{"q"}, visit);
};

// Calls visit(row) for the plan at each rung, with the device's own RAM.
void for_each_context_fit(const ResultRow& row, auto&& visit) {
  for (const PlanTask& task : row.block.tasks) {
    if (task.is_rung) {
      visit(with_ram(row, task, row.hardware.installed_ram_gib()));
    }
  }
}

}  // namespace fitgrid
