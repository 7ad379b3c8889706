#include "exporters/page/plan.hpp"

#include "schema/grid/plan_columns.hpp"

namespace fitgrid {
namespace {

Json setup_json(const Dimensions& dimensions, const Need& need) {
  Json setup = Json::object();
  setup_columns(need, adder_to(setup));
  const GridQuant& quant = dimensions.quant(need.quant_id);
  setup["build"] = need.label.value_or(quant.slug);
  setup["runtime"] = wording("runtime", name_of(quant.swept_runtime));
  return setup;
}

// The words of those of a need's tunings that the group has any for.
std::vector<std::string> tuning_words(std::string_view group, const Need& need, const Json& setup) {
  std::vector<std::string> words;
  need.tunings.for_each_name([&](std::string_view name) {
    if (has_wording(group, name)) {
      words.push_back(worded_variant(group, name, name_of(need.kv_type), setup));
    }
  });
  return words;
}

}  // namespace

Json plan_columns_json(const ResultRow& row) {
  Json columns = Json::object();
  setup_columns(row.need, adder_to(columns));
  columns["split_mode"] = term_json(split_mode(row.need, row.budget));
  columns["command"] = json_or_null(first_command(row.block, row.need, row.cell.machine_words_id));
  columns["ease"] = term_json(ease(row.plan));
  columns["bits"] = row.quant.bits;
  columns["installed_ram_gib"] = row.hardware.installed_ram_gib();
  return columns;
}

std::string setup_text(const Dimensions& dimensions, const Need& need) {
  Json setup = setup_json(dimensions, need);
  setup["tunings"] = fmt::to_string(fmt::join(tuning_words("tuning", need, setup), ", "));
  return worded("plan", need.tunings.empty() ? "plain" : "tuned", setup);
}

Json plan_section(const ResultRow& row, const Json& facts) {
  const auto losses = tuning_words("gives_up", row.need, setup_json(row.dimensions, row.need));
  const bool rests_on_ram =
      row.budget.host_mgib && !is_on_device(row.outcome.fit) && row.outcome.fit != Fit::unsupported;
  Json plan = plan_columns_json(row);
  plan["is_best"] = row.plan != nullptr;
  plan["text"] = setup_text(row.dimensions, row.need);
  plan["gives_up"] = losses.empty() ? Json() : Json(fmt::to_string(fmt::join(losses, " ")));
  plan["ram_note"] = rests_on_ram ? Json(worded("plan", "ram", facts)) : Json();
  return plan;
}

Json plans_by_ram_section(const ResultRow& row) {
  constexpr auto names =
      name_list("quant", "fit", "grade", "score", "host_ram_gib", "decode_tok_s");
  const PlanTask& task = *std::ranges::find(row.block.tasks, row.workload.id, &PlanTask::slot);
  Json lines = Json::array();
  for (const double gib : row.hardware.ram_sizes_gib()) {
    if (gib > 0) {
      const ResultRow planned = with_ram(row, task, gib);
      Json& line = lines.emplace_back(result_json(planned, names));
      line["installed_ram_gib"] = gib;
      line["fit_text"] = wording("fit", name_of(planned.outcome.fit));
      line["text"] = setup_text(row.dimensions, planned.need);
    }
  }
  return lines;
}

Json context_fits_section(const ResultRow& row) {
  Json lines = Json::array();
  for_each_context_fit(row, [&](const ResultRow& rung) {
    Json& line = lines.emplace_back(Json::object());
    context_fit_columns(rung, rung.plan, adder_to(line));
    line["text"] = setup_text(row.dimensions, rung.need);
  });
  return lines;
}

Json serving_section(const ResultRow& row) {
  Json lines = Json::array();
  for (const Served& served : serving_of(row)) {
    const Need& need = row.block.needs[served.need_id];
    Json& line = lines.emplace_back(Json::object());
    serving_columns(served, row.dimensions.quant(need.quant_id), adder_to(line));
    line["text"] = setup_text(row.dimensions, need);
    line["command"] = json_or_null(first_command(row.block, need, served.machine_words_id));
  }
  return lines;
}

Json serving_note(const ResultRow& row, Json facts) {
  if (row.pick.serving_limit == ServingLimit::none) {
    return nullptr;
  }
  const int users = facts["users"] = user_counts.at(serving_of(row).size());
  const std::string_view code = name_of(row.pick.serving_limit);
  return {{"code", code},
          {"text", worded_variant("serving_limit", code, fmt::to_string(users), facts)}};
}

}  // namespace fitgrid
