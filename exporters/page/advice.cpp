#include "exporters/page/advice.hpp"

#include "exporters/page/costs.hpp"
#include "exporters/page/plan.hpp"

namespace fitgrid {
namespace {

Json all_coded(std::string_view group, const Json& codes, const Json& facts) {
  Json entries = Json::array();
  for (const Json& code : codes) {
    entries.push_back(coded(group, code.get_ref<const std::string&>(), facts));
  }
  return entries;
}

// Adds what the owner of the row's device pays to follow a step or an upgrade, as a figure and in
// words.
void add_cost(Json& entry, const auto& advice, const ResultRow& row) {
  const Purchase purchase = advice.purchase;
  const GridHardware& wanted = row.dimensions.hardware[advice.hardware_id];
  const auto usd =
      purchase_usd(value_of(purchase), value_of(advice.is_beside), row.hardware, wanted);
  entry["cost_usd"] = term_json(usd);
  entry["total_usd"] = term_json(total_usd(usd, value_of(advice.needs_host), wanted));
  const bool is_for_part = purchase == Purchase::more_cards && !advice.is_beside;
  const bool is_known = !entry["cost_usd"].is_null();
  Json facts = {{"cost_usd", entry["cost_usd"]},
                {"basis", price_basis_text(row.dimensions, wanted, is_for_part)},
                {"host_usd", json_or_null(wanted.host_usd)}};
  facts["cost_text"] = worded_variant("cost", name_of(purchase), is_known ? "" : "unknown", facts);
  entry["cost_text"] =
      advice.needs_host ? Json(worded("cost", "with_host", facts)) : facts["cost_text"];
}

// What to do, and then the set-up, unless that stays as it was.
std::string step_text(std::string_view code, const Step& step, const ResultRow& from, Json facts) {
  constexpr int pages_per_mib = 256;
  const Need& need = from.block.needs[step.need_id];
  facts["new_hardware_name"] = from.dimensions.hardware[step.hardware_id].name;
  facts["ram_size"] = step.host_ram_gib;
  facts["gpu_memory_gib"] = step.gpu_memory_mib / 1024.0;
  facts["gpu_memory_pages"] = std::int64_t{step.gpu_memory_mib} * pages_per_mib;
  const std::string setup = facts["setup"] = setup_text(from.dimensions, need);
  const std::string purchase(step.is_beside ? "beside" : name_of(step.purchase));
  const std::string variant =
      step.gpu_memory_mib > 0 ? from.hardware.vendor.value_or("") : purchase;
  std::string change = worded_variant("step", code, variant, facts);
  if (runs(from.outcome.fit) && setup == setup_text(from.dimensions, from.need)) {
    return change;
  }
  return change + ' ' + worded("plan", "then", facts);
}

// The columns of the `improvements` view, what to do, what it gains, and the command.
Json step_entry(std::string_view code, const Step& step, const ResultRow& from) {
  Json facts = {{"host_ram_gib", Decimal<3>{from.cell.host_ram_mgib}.real()},
                {"speed_digits", json_or_null(from.block.advice.speed_digits)}};
  if (!step.has_result) {
    return {{"code", code},
            {"text", worded("step", code, facts)},
            {"gain", nullptr},
            {"command", nullptr},
            {"outcome", nullptr}};
  }
  Json outcome = Json::object();
  step_columns(step, from, adder_to(outcome));
  for (const char* name : {"code", "needs_host", "is_beside", "is_trade"}) {
    outcome.erase(name);
  }
  if (step.is_beside) {
    outcome["new_hardware"] =
        from.hardware.slug + '+' + from.dimensions.hardware[step.hardware_id].slug;
  }
  facts.update(outcome);
  facts["cost_usd"] = nullptr;
  if (step.kind == StepKind::other_device) {
    add_cost(facts, step, from);
  }
  outcome["cost_usd"] = facts["cost_usd"];
  facts["new_fit_text"] = wording("fit", name_of(step.fit));
  return {{"code", code},
          {"text", step_text(code, step, from, facts)},
          {"gain", worded("gain", "step", facts)},
          {"command", json_or_null(first_command(from.block, from.block.needs[step.need_id],
                                                 step.machine_words_id))},
          {"outcome", std::move(outcome)}};
}

Json faq_entry(std::string_view code, std::string_view variant, const Json& facts) {
  return {{"code", code},
          {"question", worded("faq_question", code, facts)},
          {"answer", worded_variant("faq_answer", code, variant, facts)}};
}

std::string_view yes_or_no(const ResultRow& row) {
  return runs(row.outcome.fit) ? "yes" : "no";
}

}  // namespace

Json limits_section(const Json& facts) {
  Json notes = all_coded("limit", facts.at("limits"), facts);
  if (const Json& reason = facts.at("unsupported_reason"); !reason.is_null()) {
    notes.push_back(coded("unsupported", reason.get<std::string>(), facts));
  }
  return {{"headline", coded("headline", facts.at("bottleneck").get<std::string>())},
          {"notes", std::move(notes)}};
}

Json marks_section(const Json& facts) {
  return all_coded("mark", facts.at("marks"), facts);
}

Json improvements_section(const ResultRow& row) {
  const ResultRow from = row.plan != nullptr ? as_judged(row) : row;
  Json steps = Json::array();
  if (row.outcome.has_better_quant) {
    const Step best = step_to(row.hardware.id, *in_quant(row, std::nullopt).plan);
    steps.push_back(step_entry("recommended_quant", best, from));
  }
  for (const Step& step : steps_of(row)) {
    if (!step.is_trade && (!step.has_result || step.score > row.cell.score)) {
      steps.push_back(step_entry(name_of(step.kind), step, from));
    }
  }
  return steps;
}

Json trades_section(const ResultRow& row) {
  Json trades = Json::array();
  for (const Step& step : steps_of(row)) {
    if (step.is_trade && row.plan != nullptr) {
      trades.push_back(step_entry(name_of(step.kind), step, row));
    }
  }
  return trades;
}

Json crowd_section(const ResultRow& row, Json facts) {
  if (row.cell.max_users < 2) {
    return nullptr;
  }
  const bool is_timed = row.pick.has_crowd && row.plan != nullptr;
  pick_columns(is_timed ? row.pick : Pick{}, adder_to(facts));
  return {{"users", row.cell.max_users},
          {"decode_tok_s", facts.at("crowd_decode_tok_s")},
          {"ttft_ms", facts.at("crowd_ttft_ms")},
          {"text", worded("page", is_timed ? "crowd" : "crowd_untimed", facts)}};
}

Json upgrades_section(const ResultRow& row) {
  Json upgrades = Json::array();
  for (const Upgrade& upgrade : row.pick.offered_upgrades()) {
    const GridHardware& device = row.dimensions.hardware[upgrade.hardware_id];
    Json entry = {{"name", device.name},
                  {"launch_price_usd", json_or_null(device.total_price_usd())}};
    entry.update(price_members(row.dimensions, device));
    upgrade_columns(upgrade, row, adder_to(entry));
    entry["reasons"] = all_coded("upgrade", entry["reasons"], entry);
    entry.erase("needs_host");
    entry.erase("is_beside");
    if (upgrade.is_beside) {
      entry["hardware"] = row.hardware.slug + '+' + device.slug;
      entry["name"] = row.hardware.name + " + " + device.name;
    }
    add_cost(entry, upgrade, row);
    upgrades.push_back(std::move(entry));
  }
  return upgrades;
}

Json faq_section(const ResultRow& row, const Json& facts, const ResultRow* coding) {
  const ResultRow planned = in_quant(row, std::nullopt);
  Json faq =
      Json::array({faq_entry("can_run", yes_or_no(row), facts), faq_entry("memory", "", facts),
                   faq_entry("quant", yes_or_no(planned),
                             {{"setup", setup_text(row.dimensions, planned.need)}}),
                   faq_entry("speed", yes_or_no(row), facts)});
  if (coding != nullptr) {
    faq.push_back(faq_entry("coding", yes_or_no(*coding), result_facts(*coding)));
  }
  faq.push_back(faq_entry("context", name_of(row.outcome.context_answer), facts));
  return faq;
}

}  // namespace fitgrid
