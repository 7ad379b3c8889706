#include "exporters/terminal/fleets.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/terminal/page_text.hpp"
#include "exporters/terminal/purchases.hpp"

namespace fitgrid {
namespace {

struct MoneyColumn {
  const char* title;
  const char* name;
  bool rests_on_price = false;
};

std::string rough(const Json& fleet, const char* name) {
  constexpr int digits = 2;
  return shown(name, fleet.at(name), digits);
}

std::string setting_text(const Json& fleet, const char* name) {
  return fleet.at(name).is_null() ? wording("page", "unknown")
                                  : fmt::format("{:g}", fleet.at(name).get<double>());
}

std::string fleet_table(const Json& fleets, const std::vector<MoneyColumn>& money,
                        const Style& style) {
  std::vector<TextTable::Column> columns = {
      {"Replicas", true}, {"Machine"},         {"Users each", true}, {"Build"},
      {"Cache"},          {"Each gets", true}, {"First token", true}};
  for (const MoneyColumn& column : money) {
    columns.push_back({column.title, true});
  }
  TextTable table(std::move(columns));
  for (const Json& fleet : fleets) {
    std::vector<std::string> cells = {
        member_text(fleet, "replicas"),
        member_text(fleet, "hardware_name"),
        member_text(fleet, "users_each"),
        member_text(fleet, fleet.at("label").is_null() ? "quant" : "label"),
        member_text(fleet, "kv_type"),
        rough(fleet, "decode_tok_s"),
        rough(fleet, "ttft_ms")};
    for (const MoneyColumn& column : money) {
      cells.push_back(column.rests_on_price ? marked_usd(fleet, column.name)
                                            : member_text(fleet, column.name));
    }
    table.add_row(std::move(cells));
  }
  return table.text(style, "  ");
}

std::string start_text(const Json& fleet, const Style& style) {
  if (fleet.at("command").is_null()) {
    return "";
  }
  const int replicas = fleet.at("replicas");
  const std::string lead =
      replicas == 1
          ? "Start the first with:"
          : fmt::format(
                "For the first, start this on each of its {} machines, behind a load balancer:",
                replicas);
  return style.wrapped("  ", lead) + "    " +
         style.paint(Colour::cyan, member_text(fleet, "command")) + "\n";
}

std::string renting_text(const Json& fleets, const Style& style) {
  const Json& first = fleets.front();
  std::string notes = fmt::format(
      "Rents are on demand, as of {}. A month counts {} busy hours a day, and \"Left on\" all 24.",
      member_text(first, "rent_as_of"), setting_text(first, "hours_per_day"));
  if (first.at("machine_usd").is_null() && !first.at("break_even_machine_usd").is_null()) {
    notes += fmt::format(
        " No price to buy the first is on record; owning would beat its rent below {} in all.",
        member_text(first, "break_even_machine_usd"));
  }
  return fleet_table(fleets,
                     {{"An hour", "rent_usd_per_hour"},
                      {"A month", "monthly_rent_usd"},
                      {"Left on", "always_on_monthly_rent_usd"}},
                     style) +
         style.wrapped("  ", notes) + start_text(first, style);
}

std::string owning_text(const Json& fleets, const Style& style) {
  const Json& first = fleets.front();
  const std::string notes = fmt::format(
      "Prices are for whole machines; the first one's device is {}. A month pays them off over {} "
      "years, with rated power for {} hours a day at {} a kWh, and nothing for space or staff.",
      member_text(first, "price_text"), setting_text(first, "lifetime_years"),
      setting_text(first, "hours_per_day"), member_text(first, "electricity_usd_per_kwh"));
  return fleet_table(fleets,
                     {{"To buy", "machine_usd", true}, {"A month", "monthly_own_usd", true}},
                     style) +
         estimate_note(fleets, style) + style.wrapped("  ", notes) + start_text(first, style);
}

std::string api_text(const Json& fleet, const Style& style) {
  if (fleet.at("monthly_api_usd").is_null()) {
    return style.wrapped("  ", "No API price of this model is on record.");
  }
  return style.wrapped(
      "  ",
      fmt::format("{} a month at {} ({}), which asks {} for a million tokens in and {} out. That "
                  "is for every user sending one request after another at just the targets' pace, "
                  "{} hours a day, with no discount for cached prompts.",
                  member_text(fleet, "monthly_api_usd"), member_text(fleet, "api_provider"),
                  member_text(fleet, "api_as_of"), member_text(fleet, "api_input_usd_per_m_tokens"),
                  member_text(fleet, "api_output_usd_per_m_tokens"),
                  setting_text(fleet, "hours_per_day")));
}

}  // namespace

std::string fleets_text(const Json& list, int most_listed, const Style& style) {
  const auto those_that = [&](auto belongs, const char* order) {
    std::vector<Json> fleets;
    std::ranges::copy_if(list, std::back_inserter(fleets), belongs);
    std::ranges::stable_sort(fleets, [&](const Json& one, const Json& other) {
      return one.at(order) < other.at(order);
    });
    fleets.resize(std::min<std::size_t>(fleets.size(), most_listed));
    return Json(fleets);
  };
  const auto has_rent = [](const Json& fleet) { return !fleet.at("rent_usd_per_hour").is_null(); };
  const auto has_price = [&](const Json& fleet) {
    return !fleet.at("machine_usd").is_null() &&
           (fleet.at("is_for_sale") == true || !has_rent(fleet));
  };
  const Json to_rent = those_that(has_rent, "rent_usd_per_hour");
  const Json to_own = those_that(has_price, "machine_usd");
  const Json unpriced = those_that(
      [&](const Json& fleet) { return !has_rent(fleet) && !has_price(fleet); }, "machine_usd");

  const Json& first = list.front();
  const int users = first.at("users");
  std::string text =
      style.bold(printable(fmt::format("{} for {} user{} at once", member_text(first, "name"),
                                       with_commas(users), users == 1 ? "" : "s"))) +
      "\n";
  text += style.wrapped(
      "  ",
      fmt::format(
          "Each reads {} tokens and writes {}, at {} tok/s or more, with a first token within {:g} "
          "s. Every context fits, and the estimates beat both targets by a margin of {}% "
          "(--margin). They are means, and can be off by more: test one replica before you commit.",
          with_commas(first.at("input_tokens")), with_commas(first.at("output_tokens")),
          setting_text(first, "min_decode_tok_s"), first.at("max_ttft_ms").get<double>() / 1000,
          setting_text(first, "margin_pct")));
  text += style.wrapped(
      "  ",
      "The commands refuse a longer request, so state your longest, and count a model's thinking "
      "in --output-tokens. Drafting counts only with --speculative, and can halve a small fleet.");
  text += headed(style, "To rent",
                 to_rent.empty() ? "  No machine that meets the targets has a rent on record.\n"
                                 : renting_text(to_rent, style));
  text += headed(
      style, "To own",
      to_own.empty()
          ? "  No machine that meets the targets has a price on record. Ingest a quotation.\n"
          : owning_text(to_own, style));
  if (!unpriced.empty()) {
    text += headed(style, "With no price on record",
                   fleet_table(unpriced, {}, style) + start_text(unpriced.front(), style));
  }
  return text + headed(style, "By API", api_text(first, style));
}

}  // namespace fitgrid
