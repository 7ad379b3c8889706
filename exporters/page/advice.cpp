#include "exporters/page/advice.hpp"

#include <algorithm>
#include <cmath>

#include "exporters/page/facts.hpp"

namespace fitgrid {
namespace {

ResultRow with_quant(const ModelBlock& block, const ResultRow& row, std::int64_t quant) {
  return result_row(row.dimensions, block, row.hardware.id, row.workload.id, quant);
}

// The columns of the `improvements` view, and two sentences: what to do, and what it gains.
Json step_entry(std::string_view code, const std::optional<StepResult>& result,
                const ResultRow& from) {
  Json facts = {{"host_ram_gib", Gib{true, from.cell.host_ram_mgib}.value()}};
  Json outcome;
  if (result) {
    const GridHardware& device = from.dimensions.hardware[result->hardware_id];
    outcome = {{"new_hardware", device.slug},
               {"new_quant", from.dimensions.quants[result->quant_id].slug},
               {"new_context_tokens", result->context_tokens},
               {"new_fit", name_of(result->fit)},
               {"new_score", result->score},
               {"new_required_gib", Gib{true, result->required_mgib}.value()},
               {"new_decode_tok_s", Decimal<2>{true, result->decode_centi_tok_s}.value()},
               {"new_ttft_ms", result->ttft_ms}};
    facts.update(outcome);
    facts["new_hardware_name"] = device.name;
    facts["launch_price_usd"] = json_or_null(device.total_price_usd());
    facts["new_fit_text"] = wording("fit", name_of(result->fit));
  }
  Json entry = coded("step", code, facts);
  entry["gain"] = result ? Json(worded("gain", "step", facts)) : Json();
  entry["outcome"] = std::move(outcome);
  return entry;
}

Json faq_entry(std::string_view code, std::string_view variant, const Json& facts) {
  return {{"code", code},
          {"question", worded("faq_question", code, facts)},
          {"answer", worded("faq_answer", std::string(code).append(variant), facts)}};
}

std::string_view unless_it_runs(Fit fit) {
  return runs(fit) ? "" : ".no";
}

std::string_view context_variant(const GridCell& cell) {
  if (cell.offload_context_tokens > 0) {
    return ".offloaded";
  }
  if (!cell.has_safe_context) {
    return cell.outcome.fit == Fit::unsupported ? ".no" : ".unknown";
  }
  return cell.safe_context_tokens > 0 ? "" : ".no";
}

}  // namespace

Json limits_section(const ResultRow& row, const Json& facts) {
  Json notes = Json::array();
  for (const Json& code : facts.at("limits")) {
    notes.push_back(coded("limit", code.get_ref<const std::string&>(), facts));
  }
  if (row.budget.unsupported) {
    notes.push_back(coded("unsupported", name_of(*row.budget.unsupported), facts));
  }
  return {{"headline", coded("headline", name_of(row.cell.outcome.bottleneck))},
          {"notes", std::move(notes)}};
}

Json marks_section(const ResultRow& row, const Json& facts) {
  Json marks = Json::array();
  if (row.dimensions.run.estimator == Estimator::reference) {
    return marks;  // its formulas use none of the marked inputs
  }
  const auto mark = [&](std::string_view code, bool applies) {
    if (applies) {
      marks.push_back(coded("mark", code, facts));
    }
  };
  mark("shape_approximate", row.model.shape_basis == ShapeBasis::approximate);
  mark("shape_inferred", row.model.shape_basis == ShapeBasis::inferred);
  mark("weights_approximate", row.need.weights_basis == WeightsBasis::approximate);
  mark("weights_file", row.need.weights_basis == WeightsBasis::file);
  mark("mxfp4_experts", row.need.mxfp4_experts);
  mark("quality_estimated", row.model.quality_basis == QualityBasis::estimated);
  mark("flops_assumed", row.budget.flops_assumed);
  return marks;
}

Json improvements_section(const ModelBlock& block, const ResultRow& row) {
  const ResultRow from = with_quant(block, row, row.pick.summary_quant_id);
  Json steps = Json::array();
  if (row.dimensions.run.estimator != Estimator::reference && from.cell.score > row.cell.score) {
    steps.push_back(step_entry(
        "recommended_quant",
        step_result(from.hardware.id, from.quant.id, from.need.context_tokens, from.cell), from));
  }
  const auto pick_index =
      static_cast<int>(row.dimensions.shape().pick_index(row.hardware.id, row.workload.id));
  for (auto step = std::ranges::lower_bound(block.steps, pick_index, {}, &Step::pick_index);
       step != block.steps.end() && step->pick_index == pick_index; ++step) {
    steps.push_back(step_entry(name_of(step->kind), step->result, from));
  }
  return steps;
}

Json upgrades_section(const ModelBlock& block, const ResultRow& row) {
  const GridShape& shape = row.dimensions.shape();
  const GridCell& here = with_quant(block, row, row.pick.quant_id).cell;
  Json upgrades = Json::array();
  for (const Upgrade& upgrade : std::span(row.pick.upgrades).first(row.pick.upgrade_count)) {
    const Pick& pick = block.picks[shape.pick_index(upgrade.hardware_id, row.workload.id)];
    const ResultRow there =
        result_row(row.dimensions, block, upgrade.hardware_id, row.workload.id, pick.quant_id);
    Json entry = {{"hardware", there.hardware.slug},
                  {"name", there.hardware.name},
                  {"launch_price_usd", json_or_null(there.hardware.total_price_usd())},
                  {"quant", there.quant.slug},
                  {"fit", name_of(there.cell.outcome.fit)},
                  {"grade", name_of(there.cell.outcome.grade)},
                  {"score", there.cell.score},
                  {"decode_tok_s", Decimal<2>{true, there.cell.decode_centi_tok_s}.value()},
                  {"faster_pct", nullptr},
                  {"reasons", Json::array()}};
    if (const Whole faster = faster_pct(there.cell, here); faster.known) {
      entry["faster_pct"] = faster.units;
    }
    for (const std::string_view reason : names_of<UpgradeReason>) {
      if (upgrade.reasons.has(stored_enum<UpgradeReason>(reason))) {
        entry["reasons"].push_back(coded("upgrade", reason, entry));
      }
    }
    upgrades.push_back(std::move(entry));
  }
  return upgrades;
}

Json faq_section(const ModelBlock& block, const ResultRow& row, const Json& facts,
                 const ResultRow* coding) {
  const Fit fit = row.cell.outcome.fit;
  const GridCell& recommended = with_quant(block, row, row.pick.quant_id).cell;
  Json faq =
      Json::array({faq_entry("can_run", unless_it_runs(fit), facts), faq_entry("memory", "", facts),
                   faq_entry("quant", unless_it_runs(recommended.outcome.fit), facts),
                   faq_entry("speed", unless_it_runs(fit), facts)});
  if (coding != nullptr) {
    faq.push_back(
        faq_entry("coding", unless_it_runs(coding->cell.outcome.fit), result_facts(*coding)));
  }
  faq.push_back(faq_entry("context", context_variant(row.cell), facts));
  return faq;
}

}  // namespace fitgrid
