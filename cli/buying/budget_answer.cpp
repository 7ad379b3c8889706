#include "cli/buying/budget_answer.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "exporters/page/costs.hpp"
#include "exporters/terminal/purchases.hpp"
#include "exporters/terminal/recommendations.hpp"

namespace fitgrid {
namespace {

Json purchase_json(const BudgetPick& pick, const Catalog& catalog, const Shop& shop) {
  const Outfit& outfit = pick.outfit;
  const GridHardware* bought = outfit.bought;
  Json entry = recommendation(pick.best.row(pick.best.blocks.front()));
  entry.update(Json{
      {"hardware", typeable_name(outfit.hardware, catalog)},
      {"hardware_name", outfit.hardware.name},
      {"machine_usd", outfit.usd()},
      {"bought", bought != nullptr ? Json(bought->slug) : Json()},
      {"bought_name", bought != nullptr ? Json(bought->name) : Json()},
      {"bought_count", outfit.bought_count},
      {"bought_usd", outfit.bought_usd},
      {"host_usd", outfit.host_usd},
      {"ram_usd", outfit.ram_usd},
      {"is_estimate", bought != nullptr && bought->estimated_usd},
      {"price_text",
       bought != nullptr ? price_members(shop.dimensions, *bought).at("price_text") : Json()}});
  return entry;
}

// Why the list is empty, or has nothing to buy.
std::optional<std::string> shortage(const Shop& shop, const std::vector<Outfit>& outfits,
                                    const std::vector<BudgetPick>& picks, bool is_owner) {
  if (is_owner && outfits.size() == 1) {
    return "No card or RAM for this machine is on sale within --budget, or it takes none. Leave "
           "HARDWARE out to see "
           "whole machines.";
  }
  if (outfits.empty()) {
    const std::vector<Outfit> all = whole_machines(shop, std::numeric_limits<double>::max());
    if (all.empty()) {
      return "No machine of the catalog has a price. Ingest a table of prices.";
    }
    const Outfit& cheapest = *std::ranges::min_element(all, {}, &Outfit::usd);
    return fmt::format("--budget buys no whole machine. The cheapest is {}, at {}.",
                       cheapest.hardware.name, shown("machine_usd", cheapest.usd()));
  }
  if (picks.empty()) {
    return "No model qualifies on what --budget buys. Try a lower --min-speed, a shorter "
           "--context, or no --on-device.";
  }
  if (is_owner && picks.front().outfit.usd() == 0) {
    return "Nothing within --budget raises the score noticeably, so keep your money.";
  }
  return std::nullopt;
}

// A point or two is within what a score can be off by, and is often paid for in speed.
void drop_idle_purchases(std::vector<BudgetPick>& picks) {
  constexpr double clearly_better_ratio = 1.04;
  const auto score_of = [](const BudgetPick& pick) {
    return pick.best.row(pick.best.blocks.front()).cell.score;
  };
  const auto as_it_is =
      std::ranges::find(picks, 0.0, [](const BudgetPick& pick) { return pick.outfit.usd(); });
  if (as_it_is != picks.end()) {
    const double least_score = clearly_better_ratio * score_of(*as_it_is);
    std::erase_if(picks, [&](const BudgetPick& pick) {
      return pick.outfit.usd() > 0 && score_of(pick) < least_score;
    });
  }
}

}  // namespace

CLI::Validator as_dollars() {
  return {[](std::string& typed) {
            constexpr double most_usd = 1e9;
            typed.erase(0, typed.starts_with('$') ? 1 : 0);
            // Only a comma before three digits groups thousands, so "2,5" stays no number.
            for (auto place = std::ssize(typed.substr(0, typed.find('.'))) - 4;
                 place > 0 && typed[place] == ','; place -= 4) {
              typed.erase(place, 1);
            }
            return number_between(1, most_usd)(typed);
          },
          ""};
}

void print_budget_answer(const Catalog& catalog, const BudgetQuestion& question, double budget_usd,
                         const std::optional<Hardware>& owned, const WhatIf& what_if) {
  const Shop shop = shop_of(catalog, catalog.hardware, {}, what_if.reserve_gib);
  const std::vector<Outfit> outfits =
      owned ? extended_machines(shop, *owned, budget_usd) : whole_machines(shop, budget_usd);
  std::vector<BudgetPick> picks = best_outfits(catalog, outfits, question);
  drop_idle_purchases(picks);
  const std::optional<std::string> note = shortage(shop, outfits, picks, owned.has_value());
  Json list = Json::array();
  for (const BudgetPick& pick : picks) {
    list.push_back(purchase_json(pick, catalog, shop));
  }
  if (what_if.json) {
    if (note) {
      spdlog::warn("{}", *note);
    }
    fmt::print("{}\n", json_text(list, 2));
    return;
  }
  const Style style = stdout_style();
  const std::string title =
      fmt::format("{} for up to {}, with {} of context: {}", question.workload.name,
                  shown("budget_usd", budget_usd),
                  shown("context_tokens",
                        question.launch.context_tokens.value_or(question.workload.context_tokens)),
                  owned ? "what to add to " + owned->name : "whole machines");
  fmt::print("{}\n{}{}", style.bold(printable(title)),
             note ? style.wrapped("  ", printable(*note)) : "",
             list.empty() ? "" : purchases_text(list, owned.has_value(), style));
}

}  // namespace fitgrid
