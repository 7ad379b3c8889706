#pragma once

// The records that make up one result, for the descriptions of columns.hpp.

#include "schema/grid/dimensions.hpp"
#include "schema/grid/terms.hpp"

namespace fitgrid {

struct ResultRow {
  const Dimensions& dimensions;
  const ModelBlock& block;
  const GridModel& model;
  const GridHardware& hardware;
  const GridWorkload& workload;
  const GridQuant& quant;
  const Pick& pick;
  const GridCell& cell;
  const Outcome& outcome;
  const Need& need;
  const Budget& budget;
  const GridQuant& recommended;
  const GridQuant* highest;
  const Plan* plan;  // the cell, unless that is one of the grid's
};

// The same, as views.sql names their tables.
struct ResultTables {
  Alias model{"m"};
  Alias hardware{"h"};
  Alias workload{"w"};
  Alias quant{"q"};
  Alias pick{"p"};
  Alias cell{"c"};
  Alias outcome{"o"};
  Alias need{"n"};
  Alias budget{"b"};
  Alias recommended{"recommended"};
  Alias highest{"highest", true};
};

// Any cell of the pair, with the need that it is for.
inline ResultRow result_row(const Dimensions& dimensions, const ModelBlock& block,
                            std::int64_t device, std::int64_t workload, const GridCell& cell,
                            const Need& need, const Plan* plan) {
  const GridShape& shape = dimensions.shape();
  const Pick& pick = block.picks[shape.pick_index(device, workload)];
  return {dimensions,
          block,
          dimensions.models[block.model_id],
          dimensions.hardware[device],
          dimensions.workloads[workload],
          dimensions.quant(need.quant_id),
          pick,
          cell,
          cell.outcome,
          need,
          dimensions.budgets[shape.budget_index(device, need.budget_quant_id)],
          dimensions.quants[pick.quant_id],
          pick.has_highest_quant ? &dimensions.quants[pick.highest_quant_id] : nullptr,
          plan};
}

inline const Plan& picked_plan(const GridShape& shape, const ModelBlock& block, std::int64_t device,
                               std::int64_t workload) {
  return block.plans[block.picks[shape.pick_index(device, workload)].plan_place];
}

// One of the grid's results or, with no quant, the plan.
inline ResultRow result_row(const Dimensions& dimensions, const ModelBlock& block,
                            std::int64_t device, std::int64_t workload,
                            std::optional<std::int64_t> quant = std::nullopt) {
  const GridShape& shape = dimensions.shape();
  if (quant) {
    return result_row(dimensions, block, device, workload,
                      block.cells[shape.cell_index(device, workload, *quant)],
                      block.needs[shape.need_index(workload, *quant)], nullptr);
  }
  const Plan& plan = picked_plan(shape, block, device, workload);
  return result_row(dimensions, block, device, workload, plan, block.needs[plan.need_id], &plan);
}

// The rows of one task on a device, by the RAM that they need.
inline std::span<const Plan> plans_for(const ResultRow& row, const PlanTask& task) {
  return rows_at(row.block.plans, row.dimensions.shape().task_index(row.hardware.id, task.slot),
                 ram_levels);
}

inline ResultRow in_plan(const ResultRow& row, const PlanTask& task, const Plan& plan) {
  return result_row(row.dimensions, row.block, row.hardware.id, task.workload_id, plan,
                    row.block.needs[plan.need_id], &plan);
}

// The task's plan on the row's device, with one of its sizes of RAM.
inline ResultRow with_ram(const ResultRow& row, const PlanTask& task, double installed_ram_gib) {
  const std::vector<double> sizes = row.hardware.ram_sizes_gib();
  const std::span<const Plan> plans = plans_for(row, task);
  const auto beyond = std::ranges::find_if(
      plans, [&](const Plan& plan) { return sizes[plan.id % ram_levels] > installed_ram_gib; });
  return in_plan(row, task, *(beyond - 1));
}

inline ResultRow in_quant(const ResultRow& row, std::optional<std::int64_t> quant) {
  return result_row(row.dimensions, row.block, row.hardware.id, row.workload.id, quant);
}

// The reference pages judge a plan at a smaller quant if theirs is too heavy.
inline ResultRow as_judged(const ResultRow& row) {
  const bool is_other = row.plan != nullptr && row.pick.summary_quant_id != row.pick.quant_id;
  return is_other ? in_quant(row, row.pick.summary_quant_id) : row;
}

inline std::int64_t pick_index_of(const ResultRow& row) {
  return row.dimensions.shape().pick_index(row.hardware.id, row.workload.id);
}

inline std::span<const Step> steps_of(const ResultRow& row) {
  return rows_at(row.block.steps, pick_index_of(row), most_steps);
}

inline std::span<const Served> serving_of(const ResultRow& row) {
  return rows_at(row.block.serving, pick_index_of(row), user_levels);
}

// Calls visit(recipe, machine words) for each tool's command, the surest first.
void for_each_command(const ModelBlock& block, const Need& need, int machine_words_id,
                      auto&& visit) {
  const auto recipes = rows_at(block.recipes, need.recipes_id, most_tools);
  for (const MachineWords& words : rows_at(block.machine_words, machine_words_id, most_tools)) {
    visit(recipes[words.recipe_place], words);
  }
}

inline std::optional<std::string> first_command(const ModelBlock& block, const Need& need,
                                                int machine_words_id) {
  std::optional<std::string> first;
  for_each_command(block, need, machine_words_id, [&](const auto& recipe, const auto& words) {
    first = first ? first : command_text(recipe, words);
  });
  return first;
}

}  // namespace fitgrid
