#include "compute/sweep/variant_scores.hpp"

#include <algorithm>

#include "compute/advice/page_decisions.hpp"
#include "compute/scoring/grade.hpp"
#include "schema/grid/result_row.hpp"

namespace fitgrid {
namespace {

// A plan's row holds for more RAM too, with which its base may do better. It is then split.
void hold_plans(const Dimensions& dimensions, const ModelBlock& base, ModelBlock& block) {
  const GridShape& shape = dimensions.shape();
  const auto in_force = [](std::span<const Plan> plans, std::int64_t id) -> const Plan& {
    return *(std::ranges::upper_bound(plans, id, {}, &Plan::id) - 1);
  };
  std::vector<Plan> held;
  for (const GridHardware& device : dimensions.hardware) {
    const std::vector<double> sizes_gib = device.ram_sizes_gib();
    for (const PlanTask& task : block.tasks) {
      const std::int64_t index = shape.task_index(device.id, task.slot);
      const std::span<const Plan> own = rows_at(block.plans, index, ram_levels);
      const std::span<const Plan> of_base = rows_at(base.plans, index, ram_levels);
      for (int level = 0; !own.empty() && level < std::ssize(sizes_gib); ++level) {
        const std::int64_t id = index * ram_levels + level;
        Plan plan = in_force(own, id);
        hold_score(plan, of_base.empty()
                             ? picked_plan(shape, base, device.id, task.workload_id).score
                             : in_force(of_base, id).score);
        if (plan.id == id || plan.score != held.back().score) {
          plan.id = id;
          held.push_back(plan);
        }
        if (task.slot == task.workload_id && sizes_gib[level] == device.installed_ram_gib()) {
          block.picks[shape.pick_index(device.id, task.slot)].ram_level =
              static_cast<int>(held.back().id % ram_levels);
        }
      }
    }
  }
  std::ranges::sort(held, {}, &Plan::id);
  block.plans = std::move(held);
  link_plans(shape, block);
}

// A step is held to the base's own of that kind, or else to its plan where the step leads.
void hold_steps(const GridShape& shape, const ModelBlock& base, ModelBlock& block) {
  for (Step& step : block.steps) {
    const std::int64_t pick = step.id / most_steps;
    const bool stays = step.is_beside || step.kind != StepKind::other_device;
    const std::int64_t device = stays ? pick / shape.workloads : step.hardware_id;
    int most = picked_plan(shape, base, device, pick % shape.workloads).score;
    for (const Step& like : rows_at(base.steps, pick, most_steps)) {
      most = stays && like.kind == step.kind ? std::max(most, like.score) : most;
    }
    step.score = std::min(step.score, most);
  }
}

class GridOfVariants final : public GridEstimator {
 public:
  GridOfVariants(std::unique_ptr<GridEstimator> variants, std::unique_ptr<GridEstimator> bases)
      : GridEstimator(variants->dimensions()),
        variants_(std::move(variants)),
        bases_(std::move(bases)) {}

  void estimate_block(std::int64_t model_id, ModelBlock& block) const override {
    const std::string& slug = *dimensions_.models[model_id].variant_of;
    ModelBlock base;
    bases_->estimate_block(find_slug(bases_->dimensions().models, slug)->id, base);
    variants_->estimate_block(model_id, block);
    hold_to_base(dimensions_, base, block);
  }

  void estimate_cells(std::int64_t model_id, ModelBlock& block) const override {
    estimate_block(model_id, block);
  }

 private:
  std::unique_ptr<GridEstimator> variants_;
  std::unique_ptr<GridEstimator> bases_;
};

}  // namespace

void hold_score(GridCell& cell, int most) {
  if (cell.score > most) {
    cell.score = cell.quant_table_score = static_cast<std::uint8_t>(most);
    cell.outcome.grade = cell.outcome.quant_table_grade = grade_of(most);
  }
}

void hold_to_base(const Dimensions& dimensions, const ModelBlock& base, ModelBlock& block) {
  const GridShape& shape = dimensions.shape();
  for (std::int64_t index = 0; index < shape.picks_per_model(); ++index) {
    const int most = base.plans[base.picks[index].plan_place].score;
    for (std::int64_t quant = 0; quant < shape.quants; ++quant) {
      hold_score(block.cells[index * shape.quants + quant], most);
    }
    Pick& pick = block.picks[index];
    if (const int added = std::max(most, base.picks[index].added_score); pick.added_score > added) {
      pick.added_score = added;
      pick.added_grade = grade_of(added);
    }
  }
  const auto usual_on = [&](std::int64_t device) {
    return picked_plan(shape, base, device, default_workload(dimensions).id).score;
  };
  for (BuildResult& result : block.build_results) {
    result.score = std::min(result.score, usual_on(result.id / most_labels));
  }
  for (Rung& rung : block.rungs) {
    rung.score = std::min(rung.score, usual_on(rung.id / rung_slots / shape.quants));
  }
  hold_plans(dimensions, base, block);
  hold_steps(shape, base, block);
  decide_pages(dimensions, block);
}

std::unique_ptr<GridEstimator> grid_of_variants(Catalog catalog, Estimator estimator) {
  std::unique_ptr<GridEstimator> variants = grid_estimator(catalog, estimator);
  std::vector<Model> bases;
  for (const Model& variant : catalog.models) {
    if (find_slug(bases, *variant.variant_of) == nullptr) {
      bases.push_back(*variant.rating_base);
    }
  }
  std::ranges::sort(bases, {}, &Model::slug);
  catalog.models = std::move(bases);
  return std::make_unique<GridOfVariants>(std::move(variants), grid_estimator(catalog, estimator));
}

}  // namespace fitgrid
