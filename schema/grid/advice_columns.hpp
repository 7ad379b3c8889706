#pragma once

// The one description of what readers see of the advice, in the manner of columns.hpp.

#include "schema/grid/columns.hpp"
#include "schema/grid/plan_columns.hpp"
#include "schema/grid/prices.hpp"

namespace fitgrid {

auto rank_score(const auto& cell, const auto& pick, const auto& mode) {
  const auto score = of<&Mode::score_weight>(mode);
  const auto responsiveness = of<&Mode::responsiveness_weight>(mode);
  const auto serving = of<&Mode::serving_weight>(mode);
  const auto weighted_pct = 100 * score + of<&Pick::responsiveness_pct>(pick) * responsiveness +
                            of<&Pick::serving_pct>(pick) * serving;
  const auto unrounded =
      of<&GridCell::score>(cell) + of<&Pick::score_remainder_centi>(pick) / 100.0;
  return decimal<2>(rounded(unrounded * weighted_pct / (score + responsiveness + serving)));
}

auto tok_s_per_watt(const auto& hardware, const auto& cell) {
  return decimal<4>(rounded(of<&GridCell::decode_centi_tok_s>(cell) * 1e2 /
                            of_all_cards<&Hardware::tdp_w>(hardware)));
}

// clang-format off
// How a pair does in its plan.
void standing_columns(const auto& hardware, const auto& quant, const auto& cell, const auto& outcome, auto&& visit) {
  const auto decode = of<&GridCell::decode_centi_tok_s>(cell);
  visit({"quant", "The plan's, which the other figures are for"}, of<&Quant::slug>(quant));
  visit({"fit", "How it fits in memory"}, of<&Outcome::fit>(outcome));
  visit({"grade", "The score as a letter"}, of<&Outcome::grade>(outcome));
  visit({"score", "Model quality, less what the set-up costs it"}, of<&GridCell::score>(cell));
  visit({"required_gib", "To hold everything on the device"}, gib(of<&GridCell::required_mgib>(cell)));
  visit({"decode_tok_s", "At the workload's depth"}, decimal<2>(decode));
  visit({"ttft_ms", "To the first token"}, of<&GridCell::ttft_ms>(cell));
  visit({"max_users", "Requests at once"}, of<&GridCell::max_users>(cell));
  visit({"tok_s_per_usd", "By launch price"}, decimal<6>(rounded(decode * 1e4 / of_all_cards<&Hardware::launch_price_usd>(hardware))));
  visit({"tok_s_per_watt", "By rated power"}, tok_s_per_watt(hardware, cell));
  visit({"safe_context_tokens", "The longest wholly on the device"}, of<&GridCell::safe_context_tokens>(cell));
}

// What else a page needs of a pick.
void pick_columns(const auto& pick, auto&& visit) {
  visit({"suitability", "Whether the device is one to buy for the model"}, of<&Pick::suitability>(pick));
  visit({"crowd_decode_tok_s", "For each of max_users"}, decimal<2>(of<&Pick::crowd_centi_tok_s>(pick)));
  visit({"crowd_ttft_ms", "For each of max_users"}, of<&Pick::crowd_ttft_ms>(pick));
  visit({"serving_limit", "Why `serving` has no row for more users"}, of<&Pick::serving_limit>(pick));
}

// Where a step leads.
void step_columns(const auto& step, const auto& hardware, const auto& need, const auto& quant, auto&& visit) {
  visit({"code", "What to change"}, of<&Step::kind>(step));
  visit({"new_hardware", "The device after the step"}, of<&Hardware::slug>(hardware));
  visit({"new_quant", "The quant after it"}, of<&Quant::slug>(quant));
  visit({"new_context_tokens", "The context after it"}, of<&Need::context_tokens>(need));
  visit({"new_fit", "How that fits"}, of<&Step::fit>(step));
  visit({"new_score", "Its score"}, of<&Step::score>(step));
  visit({"new_required_gib", "Its memory"}, gib(of<&Step::required_mgib>(step)));
  visit({"new_decode_tok_s", "Its speed"}, decimal<2>(of<&Step::decode_centi_tok_s>(step)));
  visit({"new_ttft_ms", "Its wait"}, of<&Step::ttft_ms>(step));
  visit({"new_runtime", "The quant's runtime"}, of<&GridQuant::swept_runtime>(quant));
  visit({"new_host_ram_gib", "The RAM to fit, for more_ram"}, only_if(of<&Step::host_ram_gib>(step), of<&Step::host_ram_gib>(step)));
  visit({"new_gpu_memory_mib", "What the GPU is to be allowed, for more_gpu_memory"}, only_if(of<&Step::gpu_memory_mib>(step), of<&Step::gpu_memory_mib>(step)));
  visit({"purchase", "What to buy, for other_device"}, only_if(is<StepKind::other_device>(of<&Step::kind>(step)), of<&Step::purchase>(step)));
  visit({"needs_host", "Whether a dearer computer must be bought too"}, of<&Step::needs_host>(step));
  visit({"is_beside", "Whether new_hardware is a card to put beside the owner's"}, of<&Step::is_beside>(step));
  visit({"is_trade", "Whether it leaves the score no higher"}, of<&Step::is_trade>(step));
}

// `there` is the other device's plan, and `here` this device's. With a card beside the owner's, the
// figures are in the owner's pick. `quant` is that of whichever plan it is.
void upgrade_columns(const auto& upgrade, const auto& pick, const auto& there, const auto& quant, const auto& here, auto&& visit) {
  const auto is_beside = present(of<&Upgrade::is_beside>(upgrade));
  const auto planned = [&](const auto& added, const auto& swept) { return first_known(only_if(is_beside, added), swept); };
  const auto decode = planned(of<&Pick::added_centi_tok_s>(pick), of<&GridCell::decode_centi_tok_s>(there.cell));
  visit({"hardware", "The other device"}, of<&Hardware::slug>(there.hardware));
  visit({"is_beside", "Whether that is a card to put beside the owner's"}, is_beside);
  visit({"quant", "Its plan's quant"}, of<&Quant::slug>(quant));
  visit({"fit", "How that fits"}, planned(of<&Pick::added_fit>(pick), of<&Outcome::fit>(there.outcome)));
  visit({"grade", "Its grade"}, planned(of<&Pick::added_grade>(pick), of<&Outcome::grade>(there.outcome)));
  visit({"score", "Its score"}, planned(of<&Pick::added_score>(pick), of<&GridCell::score>(there.cell)));
  visit({"decode_tok_s", "Its speed"}, decimal<2>(decode));
  visit({"faster_pct", "Its gain in speed"}, rounded(100.0 * decode / of<&GridCell::decode_centi_tok_s>(here) - 100));
  visit({"reasons", "What it brings"}, present(of<&Upgrade::reasons>(upgrade)));
  visit({"purchase", "What must be bought"}, present(of<&Upgrade::purchase>(upgrade)));
  visit({"needs_host", "Whether a dearer computer must be bought too"}, present(of<&Upgrade::needs_host>(upgrade)));
}
// clang-format on

// The same three, from the records that name the rest.
void step_columns(const Step& step, const ResultRow& from, auto&& visit) {
  const Need* need = step.has_result ? &from.block.needs[step.need_id] : nullptr;
  step_columns(step, need != nullptr ? &from.dimensions.hardware[step.hardware_id] : nullptr, need,
               need != nullptr ? &from.dimensions.quant(need->quant_id) : nullptr, visit);
}

void upgrade_columns(const Upgrade& upgrade, const ResultRow& row, auto&& visit) {
  const ResultRow there =
      result_row(row.dimensions, row.block, upgrade.hardware_id, row.workload.id);
  upgrade_columns(upgrade, row.pick, there,
                  upgrade.is_beside ? row.dimensions.quant(row.pick.added_quant_id) : there.quant,
                  in_quant(row, std::nullopt).cell, visit);
}

void need_columns(const ResultRow& row, auto&& visit) {
  const std::optional<int>& smaller = row.need.smaller_quant_id;
  need_columns(row.need, smaller ? &row.dimensions.quants[*smaller] : nullptr,
               smaller ? &in_quant(row, *smaller).need : nullptr, visit);
}

// Each description over the tables of views.sql, for the views and for whatever lists columns.
inline constexpr ResultTables result_tables;
inline constexpr auto described_results = [](auto&& visit) {
  result_columns(result_tables, visit);
};
inline constexpr auto described_page = [](auto&& visit) { page_columns(result_tables, visit); };
inline constexpr auto described_needs = [](auto&& visit) {
  need_columns(Alias{"n"}, Alias{"smaller", true}, Alias{"less", true}, visit);
};
inline constexpr auto described_support = [](auto&& visit) { support_columns(Alias{"b"}, visit); };
inline constexpr auto described_standing = [](auto&& visit) {
  standing_columns(Alias{"h"}, Alias{"q"}, Alias{"c"}, Alias{"o"}, visit);
};
inline constexpr auto described_pick = [](auto&& visit) { pick_columns(Alias{"p"}, visit); };
inline constexpr auto described_steps = [](auto&& visit) {
  step_columns(Alias{"s"}, Alias{"h", true}, Alias{"n", true}, Alias{"q", true}, visit);
};
inline constexpr auto described_upgrades = [](auto&& visit) {
  upgrade_columns(Alias{"u"}, Alias{"u"}, result_tables, Alias{"q"}, Alias{"here"}, visit);
};

// Of all its columns, or of those in one part of a shard.
std::vector<std::string_view> column_names(auto described, std::optional<Part> part = {}) {
  std::vector<std::string_view> names;
  described([&](const Column& column, const auto& /*term*/) {
    if (!part || column.part == part) {
      names.emplace_back(column.name);
    }
  });
  return names;
}

}  // namespace fitgrid
