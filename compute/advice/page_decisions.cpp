#include "compute/advice/page_decisions.hpp"

#include "compute/advice/page_lists.hpp"
#include "compute/builds/long_context.hpp"
#include "compute/scoring/grade.hpp"
#include "schema/grid/result_row.hpp"

namespace fitgrid {
namespace {

CodeSet<Mark> marks_of(const GridModel& model, const Need& need) {
  CodeSet<Mark> marks;
  marks.add(Mark::shape_approximate, model.shape_basis == ShapeBasis::approximate);
  marks.add(Mark::shape_inferred, model.shape_basis == ShapeBasis::inferred);
  marks.add(Mark::weights_approximate, need.weights_basis == WeightsBasis::approximate);
  marks.add(Mark::weights_file, need.weights_basis == WeightsBasis::file);
  marks.add(Mark::mxfp4_experts, need.mxfp4_experts);
  marks.add(Mark::quality_estimated, model.quality_basis == QualityBasis::estimated);
  marks.add(Mark::unseen_mechanism, model.has_unseen_mechanism);
  marks.add(Mark::quantized_cache, need.kv_type != KvType::f16);
  marks.add(Mark::no_vision, need.tunings.has(Tuning::text_only));
  marks.add(Mark::drafting, need.speculative != Speculative::none);
  marks.add(Mark::thinks_first, need.thinking_tokens > 0);
  marks.add(Mark::yarn, takes_yarn(model, need.context_tokens));
  return marks;
}

Summary summary_of(const GridCell& cell) {
  if (runs(cell.outcome.fit)) {
    // Whole layers move, which is more than the shortfall; the reference pages move no more.
    const Summary offloaded = cell.has_bands ? Summary::split : Summary::offloaded;
    return cell.host_ram_mgib > 0 ? offloaded : Summary::on_device;
  }
  return cell.outcome.fit == Fit::unsupported ? Summary::unsupported : Summary::too_heavy;
}

// The reference pages' scores have no such parts.
Standpoint standpoint_of(const GridCell& cell, const Need& need) {
  constexpr double nearly_all = 0.88;  // a judgement
  if (!cell.has_bands) {
    return Standpoint::unjudged;
  }
  if (cell.score + 0.5 < nearly_all * need.quality * need.context_factor.value_or(1)) {
    return Standpoint::set_up;
  }
  const Grade grade = grade_of(need.quality);
  if (grade <= Grade::a) {
    return Standpoint::strong_model;
  }
  return grade == Grade::d ? Standpoint::weak_model : Standpoint::fair_model;
}

StepsNote steps_note_of(const Outcome& outcome, bool is_ours) {
  if (outcome.bottleneck == Bottleneck::balanced ||
      (is_ours && outcome.bottleneck == Bottleneck::capacity && runs(outcome.fit))) {
    return StepsNote::no_steps;
  }
  return outcome.bottleneck == Bottleneck::context ? StepsNote::no_steps_context
                                                   : StepsNote::no_steps_found;
}

ContextAnswer context_answer_of(const GridCell& cell) {
  if (cell.offload_context_tokens > 0) {
    return ContextAnswer::offloaded;
  }
  if (!cell.has_safe_context && cell.outcome.fit != Fit::unsupported) {
    return ContextAnswer::unknown;
  }
  return cell.safe_context_tokens > 0 ? ContextAnswer::on_device : ContextAnswer::no;
}

// Nobody doubts eight bits, so only a narrower quant is said to lose nothing.
bool is_lossless(const Quant& quant, const Need& need) {
  return quant.bits < 8 && need.quant_factor == 1.0;
}

bool needs_dearer_host(const Dimensions& dimensions, Purchase purchase, const GridHardware& owned,
                       int wanted_id) {
  const GridHardware& wanted = dimensions.hardware[wanted_id];
  // A CPU-only machine is as good a host as a desktop.
  const std::optional<double>& owned_host_usd =
      purchase == Purchase::first_card ? dimensions.assumed.desktop_host_usd : owned.host_usd;
  return wanted.price_usd && wanted.host_usd.value_or(0) > owned_host_usd.value_or(0);
}

void decide_hosts(const Dimensions& dimensions, ModelBlock& block) {
  const auto owner_of = [&](std::int64_t pick) -> const GridHardware& {
    return dimensions.hardware[pick / dimensions.shape().workloads];
  };
  for (std::int64_t pick = 0; pick < std::ssize(block.picks); ++pick) {
    for (Upgrade& upgrade : block.picks[pick].upgrades) {
      upgrade.needs_host =
          upgrade.is_offered &&
          needs_dearer_host(dimensions, upgrade.purchase, owner_of(pick), upgrade.hardware_id);
    }
  }
  for (Step& step : block.steps) {
    step.needs_host = step.kind == StepKind::other_device &&
                      needs_dearer_host(dimensions, step.purchase, owner_of(step.id / most_steps),
                                        step.hardware_id);
  }
}

}  // namespace

void decide_results(const Dimensions& dimensions, const GridModel& model, ModelBlock& block) {
  const GridShape& shape = dimensions.shape();
  // The reference formulas use none of the marked inputs, and their pages suggest no other quant.
  const bool is_ours = dimensions.run.estimator == Estimator::calibrated;
  std::vector<CodeSet<Mark>> marks;
  marks.reserve(block.needs.size());
  for (const Need& need : block.needs) {
    marks.push_back(is_ours ? marks_of(model, need) : CodeSet<Mark>{});
  }
  const auto decide = [&](GridCell& cell, std::int64_t device, const Need& need) {
    const Budget& budget = dimensions.budgets[shape.budget_index(device, need.budget_quant_id)];
    Outcome& outcome = cell.outcome;
    outcome.marks.bits |= marks[need.id].bits;
    outcome.marks.add(Mark::flops_assumed, budget.flops_assumed);
    outcome.summary = summary_of(cell);
    outcome.context_answer = context_answer_of(cell);
    outcome.steps_note = steps_note_of(outcome, is_ours);
    outcome.standpoint = standpoint_of(cell, need);
    outcome.is_lossless = is_lossless(dimensions.quant(need.quant_id), need);
  };
  for (Plan& plan : block.plans) {
    decide(plan, plan.id / ram_levels / shape.task_slots(), block.needs[plan.need_id]);
  }
  for (std::int64_t device = 0; !block.cells.empty() && device < shape.hardware; ++device) {
    for (std::int64_t workload = 0; workload < shape.workloads; ++workload) {
      const int score_to_beat = is_ours ? picked_plan(shape, block, device, workload).score : 0;
      for (std::int64_t quant = 0; quant < shape.quants; ++quant) {
        GridCell& cell = block.cells[shape.cell_index(device, workload, quant)];
        decide(cell, device, block.needs[shape.need_index(workload, quant)]);
        cell.outcome.has_better_quant = cell.score < score_to_beat;
      }
    }
  }
}

void decide_pages(const Dimensions& dimensions, ModelBlock& block) {
  const bool is_ours = dimensions.run.estimator == Estimator::calibrated;
  ModelAdvice& advice = block.advice;
  advice.id = block.model_id;
  advice.more_models = is_ours ? MoreModels::best : MoreModels::larger;
  // A band is some tens of percent wide. The reference pages have none.
  advice.speed_digits = is_ours ? std::optional(2) : std::nullopt;
  advice.is_fitted = is_ours;
  decide_results(dimensions, dimensions.models[block.model_id], block);
  decide_lists(dimensions, block);
  decide_hosts(dimensions, block);
}

}  // namespace fitgrid
