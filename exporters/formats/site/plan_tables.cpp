#include "exporters/formats/site/plan_tables.hpp"

#include <tuple>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/formats/json/view_json.hpp"

namespace fitgrid {
namespace {

void open_plan_table(TextBuffer& out) {
  Json columns = {"usual_for", "rung_tokens", "least_ram_gib"};
  for (const Json& name : standing_names()) {
    columns.push_back(name);
  }
  open_document(out, {{"columns", columns}});
  append_key(out, "plans") << '{';
}

}  // namespace

PlanTables::PlanTables(const ExportSource& source)
    : dimensions_(source.dimensions()),
      selection_(source.selection()),
      by_model_(dimensions_.models.size()) {}

void PlanTables::add(const ModelBlock& block) {
  auto& [plans, starts] = by_model_[block.model_id];
  for (const GridHardware& device : dimensions_.hardware) {
    starts.push_back(static_cast<int>(plans.size()));
    const ResultRow any = result_row(dimensions_, block, device.id, 0);
    const std::vector<double> sizes_gib = device.ram_sizes_gib();
    for (const PlanTask& task : block.tasks) {
      bool has_run = false;
      for (const Plan& plan : plans_for(any, task)) {
        has_run = has_run || plan.outcome.grade != Grade::f;
        if (has_run && selection_.workloads.has(task.workload_id)) {
          plans.push_back({.standing = Standing(in_plan(any, task, plan)),
                           .least_ram_gib = static_cast<float>(sizes_gib[plan.id % ram_levels]),
                           .context_tokens = task.context_tokens,
                           .need_id = plan.need_id,
                           .machine_words_id = plan.machine_words_id,
                           .workload_id = static_cast<std::uint16_t>(task.workload_id),
                           .is_usual = task.slot == task.workload_id,
                           .is_rung = task.is_rung});
        }
      }
    }
  }
  starts.push_back(static_cast<int>(plans.size()));
  plans.shrink_to_fit();
}

std::span<const ListedPlan> PlanTables::of_pair(int model, int device) const {
  const auto& [plans, starts] = by_model_[model];
  return {plans.begin() + starts[device], plans.begin() + starts[device + 1]};
}

void PlanTables::append_pair(std::string_view key, int model, int device, TextBuffer& out) const {
  append_key(out, key) << '[';
  const auto figures_of = [](const ListedPlan& plan) {
    const Standing& standing = plan.standing;
    return std::tuple(plan.workload_id, plan.context_tokens, plan.need_id, standing.fit,
                      standing.score, standing.decode_centi_tok_s, standing.ttft_ms);
  };
  const ListedPlan* last = nullptr;
  for (const ListedPlan& plan : of_pair(model, device)) {
    // More RAM often changes only the command.
    if (last != nullptr && figures_of(*last) == figures_of(plan)) {
      continue;
    }
    last = &plan;
    const std::string& workload = dimensions_.workloads[plan.workload_id].slug;
    append_json(out << '[', plan.is_usual ? std::string_view(workload) : "",
                std::int64_t{plan.is_rung ? plan.context_tokens : 0});
    out << fmt::to_string(plan.least_ram_gib) << ',';
    append_standing(out, dimensions_, dimensions_.hardware[device],
                    dimensions_.quant(plan.standing.quant_id), plan.standing.pick(),
                    plan.standing.cell());
    out.close_list("],");
  }
  out.close_list("],");
}

void PlanTables::append_of_model(int model, TextBuffer& out) const {
  open_plan_table(out);
  for (const int device : selection_.hardware.ids) {
    append_pair(dimensions_.hardware[device].slug, model, device, out);
  }
  out.close_list("}}\n");
}

void PlanTables::append_of_device(int device, TextBuffer& out) const {
  open_plan_table(out);
  for (const int model : selection_.models.ids) {
    append_pair(dimensions_.models[model].slug, model, device, out);
  }
  out.close_list("}}\n");
}

}  // namespace fitgrid
