#include "exporters/page/page.hpp"

#include "exporters/page/advice.hpp"
#include "exporters/page/builds.hpp"
#include "exporters/page/commands.hpp"
#include "exporters/page/costs.hpp"
#include "exporters/page/facts.hpp"
#include "exporters/page/plan.hpp"
#include "exporters/page/variants.hpp"
#include "schema/grid/ladder_columns.hpp"

namespace fitgrid {
namespace {

Json model_section(const GridModel& model) {
  return {{"slug", model.slug},
          {"name", model.name},
          {"organization", json_or_null(model.organization)},
          {"hf_repo", json_or_null(model.hf_repo)},
          {"params_b", model.params_b},
          {"active_params_b", json_or_null(model.active_params_b)},
          {"layers", model.layer_count},
          {"context_limit", json_or_null(model.context_limit)},
          {"license", json_or_null(model.license)},
          {"released", json_or_null(model.released)},
          {"capabilities", model.capabilities}};
}

Json hardware_section(const GridHardware& device) {
  return {{"slug", device.slug},
          {"name", device.name},
          {"vendor", json_or_null(device.vendor)},
          {"memory_kind", name_of(device.memory_kind)},
          {"gpu_count", device.gpu_count},
          {"memory_gib", device.memory_gib * device.gpu_count},
          {"bandwidth_gb_s", device.bandwidth_gb_s},
          {"host_ram_gib", json_or_null(device.used_host_ram_gib)},
          {"launch_price_usd", json_or_null(device.total_price_usd())}};
}

Json summary_section(const ResultRow& row, const Json& facts) {
  Json summary = members(facts, {"quant", "required_gib", "available_gib", "decode_tok_s"});
  summary["text"] = worded("page", name_of(row.outcome.summary), facts);
  return summary;
}

Json labels_section(const ResultRow& row, Bottleneck bottleneck) {
  return {{"runtime", coded("runtime", name_of(row.quant.swept_runtime))},
          {"capacity", coded("capacity", name_of(row.cell.outcome.capacity))},
          {"bandwidth", coded("bandwidth", name_of(row.hardware.bandwidth_class))},
          {"stack", coded("stack", name_of(row.budget.stack))},
          {"bottleneck", coded("bottleneck", name_of(bottleneck))}};
}

// Here the vision tower stands apart from the runtime, of which it is a part in `results`.
Json memory_section(const Json& facts) {
  Json memory =
      members(facts, {"required_gib", "available_gib", "weights_gib", "vision_gib", "kv_cache_gib",
                      "runtime_gib", "headroom_gib", "host_ram_gib", "over_gib", "used_pct"});
  memory["runtime_gib"] = facts.at("runtime_less_vision_gib");
  return memory;
}

Json score_section(const ResultRow& row, const Json& facts) {
  return {{"quality", row.need.quality},
          {"quality_basis", name_of(row.model.quality_basis)},
          {"quant_factor", json_or_null(row.need.quant_factor)},
          {"speed_factor", facts.at("speed_factor")},
          {"fit_factor", facts.at("fit_factor")},
          {"context_factor", json_or_null(row.need.context_factor)}};
}

Json demo_section(const ResultRow& row, const Json& facts) {
  if (!row.cell.has_speed) {
    return nullptr;
  }
  Json demo = members(facts, {"cold_start_ms", "ttft_ms", "decode_tok_s", "prefill_tok_s"});
  for (const char* code : {"cold_prompt", "cold_reply", "warm_prompt", "warm_reply"}) {
    demo[code] = wording("demo", code);
  }
  return demo;
}

Json table_row(const ResultRow& row, Json entry) {
  constexpr auto names = name_list("quant", "fit", "grade", "score", "required_gib", "weights_gib",
                                   "host_ram_gib", "decode_tok_s", "ttft_ms", "context_tokens",
                                   "safe_context_tokens", "offload_context_tokens",
                                   "quant_table_grade", "quant_table_score", "available_gib");
  entry.update(result_json(row, names));
  entry["fit_text"] = wording("fit", name_of(row.cell.outcome.fit));
  return entry;
}

// Without a chosen quant, each workload is shown in its own plan.
Json workload_table(const Dimensions& dimensions, const ModelBlock& block,
                    const PageChoice& choice) {
  Json table = Json::array();
  for (const GridWorkload& workload : dimensions.workloads) {
    table.push_back(
        table_row(result_row(dimensions, block, choice.device, workload.id, choice.quant),
                  {{"workload", workload.slug}, {"name", workload.name}}));
  }
  return table;
}

Json quant_table(const ResultRow& row) {
  Json table = Json::array();
  for (const GridQuant& quant : row.dimensions.quants) {
    const ResultRow line = in_quant(row, quant.id);
    if (quant.id != row.quant.id && line.need.supply == Supply::withheld) {
      continue;
    }
    const Json label = line.outcome.is_lossless ? Json(wording("page", "lossless"))
                                                : json_or_null(quant.quality_label);
    table.push_back(table_row(line, {{"quant", quant.slug},
                                     {"bits", quant.bits},
                                     {"runtime", name_of(quant.swept_runtime)},
                                     {"quality_label", label},
                                     {"is_recommended", quant.id == row.pick.quant_id},
                                     {"is_highest", &quant == row.highest}}));
  }
  return table;
}

Json mode_section(const Mode& mode) {
  return {
      {"slug", mode.slug}, {"name", mode.name}, {"description", json_or_null(mode.description)}};
}

// Paths within the `site` export. Slugs need no escaping, in a URL or in HTML.
Json links_section(const ResultRow& row, const std::string& slug) {
  const std::string embed = "#/embed/" + slug;
  return {{"page", "#/can-run/" + slug},
          {"model", "#/model/" + row.model.slug},
          {"hardware", "#/hardware/" + row.hardware.slug},
          {"embed", embed},
          {"embed_html", "<iframe src=\"index.html" + embed +
                             R"(" width="400" height="180" title="fitgrid result"></iframe>)"}};
}

}  // namespace

PageChoice default_page_choice(const Dimensions& dimensions, std::int64_t device) {
  const Mode* balanced = find_slug(dimensions.modes, "balanced");
  return {.device = device,
          .workload = default_workload(dimensions).id,
          .mode = balanced != nullptr ? balanced - dimensions.modes.data() : 0};
}

Json PageBuilder::page(const ModelBlock& block, const PageChoice& choice) {
  const ResultRow row =
      result_row(dimensions_, block, choice.device, choice.workload, choice.quant);
  const Outcome& outcome = row.cell.outcome;
  const Json facts = result_facts(row);
  const ResultRow judged = as_judged(row);
  const Json judged_facts = &judged.cell == &row.cell ? facts : result_facts(judged);
  std::optional<ResultRow> coding;
  if (const GridWorkload* workload = find_slug(dimensions_.workloads, "coding")) {
    coding.emplace(result_row(dimensions_, block, choice.device, workload->id, choice.quant));
  }
  const Mode& mode = dimensions_.modes.at(choice.mode);
  const std::string slug = row.model.slug + "-on-" + row.hardware.slug;

  Json page = Json::object();
  constexpr std::size_t section_count = 64;  // growing an ordered object copies all that it holds
  page.get_ref<Json::object_t&>().reserve(section_count);
  page["slug"] = slug;
  page["estimator"] = name_of(dimensions_.run.estimator);
  page["title"] = worded("page", "title", facts);
  page["model"] = model_section(row.model);
  page["hardware"] = hardware_section(row.hardware);
  page["mode"] = mode_section(mode);
  page["verdict"] = coded("verdict", name_of(outcome.verdict));
  page["fit"] = coded("fit", name_of(outcome.fit));
  page["grade"] = {{"code", name_of(outcome.grade)},
                   {"text", worded_variant("grade", name_of(outcome.grade),
                                           name_of(outcome.standpoint), facts)}};
  page["standing"] = outcome.standpoint == Standpoint::unjudged
                         ? Json()
                         : coded("standing", name_of(outcome.standpoint), facts);
  page["speed_digits"] = facts.at("speed_digits");
  page["evidence"] = coded("evidence", row.cell.has_speed ? name_of(outcome.evidence) : "none");
  page["summary"] = summary_section(judged, judged_facts);
  page["plan"] = plan_section(row, facts);
  page["labels"] = labels_section(row, judged.cell.outcome.bottleneck);
  page["result"] = result_json(row);
  page["memory"] = memory_section(facts);
  page["score_parts"] = score_section(row, facts);
  page["marks"] = marks_section(facts);
  page["demo"] = demo_section(row, facts);
  page["limits"] = limits_section(judged_facts);
  page["improvements"] = improvements_section(row);
  page["steps_note"] =
      page["improvements"].empty() ? coded("page", name_of(judged.outcome.steps_note)) : Json();
  page["trades"] = trades_section(row);
  page["alternatives"] = lists_.alternatives(row, mode);
  page["crowd"] = crowd_section(row, facts);
  page["workloads"] = workload_table(dimensions_, block, choice);
  page["quants"] = quant_table(row);
  page["build"] = build_section(row);
  page["builds"] = builds_section(row);
  page["plans"] = plans_by_ram_section(row);
  // The client can give the ladder for another size of RAM than the device's own.
  page["context_ladder"] = context_fits_section(row);
  page["context_fits"] = page.at("context_ladder");
  page["serving"] = serving_section(row);
  page["serving_note"] = serving_note(row, facts);
  page["commands"] = commands_section(row);
  page["more_models"] = lists_.more_models(row, mode);
  page["variants"] = variants_section(row.model);
  page["variant_of"] = variant_of_section(row.model);
  page["best_hardware"] = hardware_lists_section(row, mode);
  page["upgrades"] = upgrades_section(row);
  page["price_note"] = price_note(dimensions_, page);
  page["costs"] = costs_section(row);
  page["faq"] = faq_section(row, facts, coding ? &*coding : nullptr);
  page["links"] = links_section(row, slug);
  return page;
}

}  // namespace fitgrid
