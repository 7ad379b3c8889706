#pragma once

// What a sweep produces, as results.db stores it: each figure where it varies, and as a whole
// number. "mgib" is a thousandth of a GiB.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "schema/grid/build_result.hpp"
#include "schema/grid/commands.hpp"
#include "schema/grid/ladder.hpp"
#include "schema/grid/pick.hpp"
#include "schema/records/launch.hpp"
#include "schema/support/fields.hpp"

namespace fitgrid {

// The sizes of the four dimensions, and the place of each row in its table.
struct GridShape {
  std::int64_t models = 0;
  std::int64_t hardware = 0;
  std::int64_t workloads = 0;
  std::int64_t quants = 0;

  [[nodiscard]] std::int64_t picks_per_model() const { return hardware * workloads; }
  [[nodiscard]] std::int64_t cells_per_model() const { return picks_per_model() * quants; }
  [[nodiscard]] std::int64_t cells() const { return models * cells_per_model(); }

  // Within one model's block.
  [[nodiscard]] std::int64_t pick_index(std::int64_t device, std::int64_t workload) const {
    return device * workloads + workload;
  }
  [[nodiscard]] std::int64_t cell_index(std::int64_t device, std::int64_t workload,
                                        std::int64_t quant) const {
    return pick_index(device, workload) * quants + quant;
  }
  [[nodiscard]] std::int64_t need_index(std::int64_t workload, std::int64_t quant) const {
    return workload * quants + quant;
  }
  [[nodiscard]] std::int64_t task_slots() const { return workloads + most_rungs; }
  [[nodiscard]] std::int64_t plan_ids_per_model() const {
    return hardware * task_slots() * ram_levels;
  }
  [[nodiscard]] std::int64_t task_index(std::int64_t device, std::int64_t slot) const {
    return device * task_slots() + slot;
  }

  // Within the budgets, which all models share.
  [[nodiscard]] std::int64_t budget_index(std::int64_t device, std::int64_t quant) const {
    return device * quants + quant;
  }
};

// What a model needs for a workload in one set-up, on any device.
struct Need {
  std::int64_t id = 0;
  int quant_id = 0;
  int budget_quant_id = 0;  // one of the grid's that has the same runtime
  std::int64_t weights_mgib = 0;
  std::int64_t weights_less_embedding_mgib = 0;
  std::int64_t kv_cache_mgib = 0;  // with the recurrent state
  std::optional<std::int64_t> recurrent_mgib;
  std::optional<std::int64_t> q8_cache_saving_mgib;
  std::optional<std::int64_t> compute_mgib;  // on each GPU
  std::optional<std::int64_t> vision_mgib;
  int context_tokens = 0;
  bool context_cut = false;
  std::optional<int> prompt_tokens;
  std::optional<int> depth_tokens;
  std::optional<std::int64_t> load_ms;
  WeightsBasis weights_basis = WeightsBasis::computed;
  bool mxfp4_experts = false;
  Supply supply = Supply::published;
  std::optional<int> build_id;          // its place among the model's builds
  std::optional<int> smaller_quant_id;  // the next smaller in bytes, on the same runtime
  double quality = 0;
  std::optional<double> quant_factor;
  std::optional<double> context_factor;
  std::optional<int> thinking_tokens;

  // What is downloaded. These are none for a build that has to be made.
  std::optional<std::string> label;
  std::optional<std::string> repo;
  std::optional<std::string> file_name;
  std::optional<std::int64_t> file_bytes;

  // How the runtime is started.
  KvType kv_type = KvType::f16;
  Speculative speculative = Speculative::none;
  bool has_vision = false;
  std::optional<int> micro_batch_tokens;
  SplitMode split_mode = SplitMode::layer;
  CodeSet<Tuning> tunings;
  int recipes_id = 0;  // 0: it has no command

  [[nodiscard]] std::int64_t weights_bytes() const { return (weights_mgib << 20) / 1000 << 10; }

  static void fields(auto& self, auto visit) {
    FITGRID_VISIT(id, quant_id, budget_quant_id, weights_mgib, weights_less_embedding_mgib,
                  kv_cache_mgib, recurrent_mgib, q8_cache_saving_mgib, compute_mgib, vision_mgib,
                  context_tokens, context_cut, prompt_tokens, depth_tokens, load_ms, weights_basis,
                  mxfp4_experts, supply, build_id, smaller_quant_id, quality, quant_factor,
                  context_factor, thinking_tokens);
    FITGRID_VISIT(label, repo, file_name, file_bytes, kv_type, speculative, has_vision,
                  micro_batch_tokens, split_mode, tunings, recipes_id);
  }
};

// What a device offers to a quant's runtime, for any model.
struct Budget {
  std::int64_t id = 0;
  Runtime runtime = Runtime::llama_cpp;
  std::optional<Backend> backend;
  Stack stack = Stack::standard;
  std::optional<Unsupported> unsupported;
  std::int64_t available_mgib = 0;
  std::int64_t overhead_mgib = 0;
  std::optional<std::int64_t> reserved_mgib;  // the reference pages' fixed headroom
  std::optional<std::int64_t> host_mgib;      // host RAM that can take an offload
  bool embedding_on_host = false;
  bool flops_assumed = false;
  int gpus = 1;  // as the runtime sees them

  FITGRID_FIELDS(id, runtime, backend, stack, unsupported, available_mgib, overhead_mgib,
                 reserved_mgib, host_mgib, embedding_on_host, flops_assumed, gpus);
};

// All the results of one model. GridShape gives the indexes.
struct ModelBlock {
  std::int64_t model_id = 0;
  std::vector<Need> needs;  // the grid's, and then those of plans
  std::vector<GridCell> cells;
  std::vector<Pick> picks;
  ModelAdvice advice;
  // These are sparse, and in the order of their ids.
  std::vector<PlanTask> tasks;
  std::vector<RunRecipe> recipes;
  std::vector<MachineWords> machine_words;
  std::vector<Plan> plans;
  std::vector<Step> steps;
  std::vector<RungNeed> rung_needs;
  std::vector<Rung> rungs;
  std::vector<Served> serving;
  std::vector<BuildResult> build_results;
};

// Calls visit(table, member, ids) for each sparse list. A model has that many ids in the table.
void for_each_sparse_table(const GridShape& shape, auto&& visit) {
  visit("_plans", &ModelBlock::plans, shape.plan_ids_per_model());
  visit("_steps", &ModelBlock::steps, shape.picks_per_model() * most_steps);
  visit("_rung_needs", &ModelBlock::rung_needs, shape.quants * rung_slots);
  visit("_rungs", &ModelBlock::rungs, shape.hardware * shape.quants * rung_slots);
  visit("_serving", &ModelBlock::serving, shape.picks_per_model() * user_levels);
  visit("_build_results", &ModelBlock::build_results, shape.hardware * most_labels);
}

// Calls visit(table, member) for each list that holds text, and so is stored through SQLite.
inline constexpr std::int64_t record_ids_per_model = 1 << 24;
void for_each_record_table(auto&& visit) {
  visit("_needs", &ModelBlock::needs);
  visit("_tasks", &ModelBlock::tasks);
  visit("_recipes", &ModelBlock::recipes);
  visit("_machine_words", &ModelBlock::machine_words);
}

// The rows of a sparse list that belong to one index, where each index has `slots` ids.
template <class Row>
std::span<const Row> rows_at(const std::vector<Row>& rows, std::int64_t index, int slots) {
  const auto first = std::ranges::lower_bound(rows, index * slots, {}, &Row::id);
  return {first, std::ranges::find_if(first, rows.end(), [&](const Row& row) {
            return row.id >= (index + 1) * slots;
          })};
}

// Points each pick to its plan. False if one has none.
inline bool link_plans(const GridShape& shape, ModelBlock& block) {
  auto plan = block.plans.begin();
  for (std::int64_t index = 0; index < std::ssize(block.picks); ++index) {
    Pick& pick = block.picks[index];
    const std::int64_t task = shape.task_index(index / shape.workloads, index % shape.workloads);
    plan =
        std::ranges::find(plan, block.plans.end(), task * ram_levels + pick.ram_level, &Plan::id);
    if (plan == block.plans.end()) {
      return false;
    }
    pick.plan_place = static_cast<int>(plan - block.plans.begin());
  }
  return true;
}

}  // namespace fitgrid
