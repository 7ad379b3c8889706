#include "exporters/page/costs.hpp"

#include <set>

#include "schema/grid/cost_columns.hpp"
#include "schema/grid/ladder_columns.hpp"
#include "schema/grid/price_dates.hpp"

namespace fitgrid {
namespace {

Json stale_mark(const Dimensions& dimensions, bool has_price,
                const std::optional<std::string>& as_of) {
  const bool is_judged = has_price && dimensions.assumed.stale_after_days;
  return is_judged ? Json(static_cast<int>(is_stale(dimensions, as_of))) : Json();
}

// `of_what` is price, rent or api.
std::string date_text(const Json& prices, const std::string& of_what) {
  const Json& as_of = prices.at(of_what + "_as_of");
  const char* dated = prices.at(of_what + "_is_stale") == 1 ? "stale" : "dated";
  return worded("price", as_of.is_null() ? "undated" : dated, {{"as_of", as_of}});
}

std::string year_of(const std::optional<std::string>& as_of) {
  return as_of.value_or("").substr(0, 4);
}

bool mixes_years(const ResultRow& row) {
  std::set<std::string> years;
  for (const auto& as_of :
       {row.hardware.price_as_of, row.hardware.rent_as_of, row.model.api_as_of}) {
    if (as_of) {
      years.insert(year_of(as_of));
    }
  }
  return years.size() > 1;
}

Json cost_facts(const ResultRow& row) {
  const Dimensions& dimensions = row.dimensions;
  Json facts = device_prices(dimensions, row.hardware);
  facts.update(model_prices(dimensions, row.model));
  facts.update(price_members(dimensions, row.hardware));
  Assumptions::fields(dimensions.assumed, [&](const char* name, const auto& value) {
    facts[name] = json_or_null(value);
  });
  facts["machine_usd"] = term_json(rounded(
      machine_usd(row.hardware, of<&GridCell::host_ram_mgib>(row.cell), dimensions.assumed)));
  facts["host_ram_gib"] = Decimal<3>{row.cell.host_ram_mgib}.real();
  facts["always_on_usd"] = term_json(rounded(always_on_monthly_rent_usd(row.hardware)));
  facts["rent_date"] = date_text(facts, "rent");
  facts["api_date"] = date_text(facts, "api");
  facts["prompt"] = json_or_null(row.need.prompt_tokens);
  facts["output"] = served_output_tokens;
  return facts;
}

Json cost_lines(const ResultRow& row, const Json& facts, const Json& rows) {
  Json lines = Json::array();
  const auto say = [&](bool applies, std::string_view code) {
    if (applies) {
      lines.push_back(coded("cost_line", code, facts));
    }
  };
  const auto any_row_has = [&](const char* column) {
    return std::ranges::any_of(rows, [&](const Json& cost) { return !cost.at(column).is_null(); });
  };
  const GridHardware& device = row.hardware;
  const bool is_priced = !facts.at("machine_usd").is_null();
  const bool is_offloaded = row.cell.host_ram_mgib > 0;
  say(true, device.price_usd ? "price" : "no_price");
  say(is_priced && is_offloaded, "machine_with_ram");
  say(is_priced && !is_offloaded && device.host_usd > 0, "machine");
  say(device.rent_usd_per_hour.has_value(), "rent");
  say(row.model.api_provider.has_value(), "api");
  say(mixes_years(row), "mixed_years");
  say(!rows.empty(), "requests");
  say(any_row_has("own_usd_per_m_tokens"), "owning");
  if (any_row_has("monthly_own_usd") || any_row_has("monthly_rent_usd") ||
      any_row_has("monthly_api_usd")) {
    Json busiest = facts;
    busiest.update(rows.back());
    lines.push_back(coded("cost_line", "monthly", busiest));
  }
  say(any_row_has("own_usd_per_m_tokens") && any_row_has("api_usd_per_m_tokens") &&
          !any_row_has("break_even_tokens_per_day"),
      "api_always_wins");
  say(any_row_has("rated_kwh_per_m_tokens"), "rated_power");
  say(!rows.empty() && is_priced && !device.machine_w, "no_power");
  return lines;
}

}  // namespace

Json device_prices(const Dimensions& dimensions, const GridHardware& device) {
  return {
      {"price_usd", json_or_null(device.price_usd)},
      {"price_kind", device.price_kind ? Json(name_of(*device.price_kind)) : Json()},
      {"price_as_of", json_or_null(device.price_as_of)},
      {"price_source", json_or_null(device.price_source)},
      {"price_is_stale", stale_mark(dimensions, device.price_usd.has_value(), device.price_as_of)},
      {"estimated_usd", json_or_null(device.estimated_usd)},
      {"host_usd", json_or_null(device.host_usd)},
      {"machine_w", json_or_null(device.machine_w)},
      {"rent_usd_per_hour", json_or_null(device.rent_usd_per_hour)},
      {"rent_as_of", json_or_null(device.rent_as_of)},
      {"rent_source", json_or_null(device.rent_source)},
      {"rent_is_stale", stale_mark(dimensions, device.rent_as_of.has_value(), device.rent_as_of)}};
}

Json model_prices(const Dimensions& dimensions, const GridModel& model) {
  return {{"api_provider", json_or_null(model.api_provider)},
          {"api_input_usd_per_m_tokens", json_or_null(model.api_input_usd_per_m_tokens)},
          {"api_output_usd_per_m_tokens", json_or_null(model.api_output_usd_per_m_tokens)},
          {"api_as_of", json_or_null(model.api_as_of)},
          {"api_source", json_or_null(model.api_source)},
          {"api_is_stale", stale_mark(dimensions, model.api_as_of.has_value(), model.api_as_of)}};
}

std::string price_basis_text(const Dimensions& dimensions, const GridHardware& device,
                             bool is_for_part) {
  if (!device.price_kind) {
    return "";
  }
  const Json dated = {{"price_as_of", json_or_null(device.price_as_of)},
                      {"price_is_stale", stale_mark(dimensions, true, device.price_as_of)}};
  std::string basis =
      worded("price", name_of(*device.price_kind), {{"date", date_text(dated, "price")}});
  if (!device.estimated_usd) {
    return basis;
  }
  return worded("price", is_for_part ? "estimated_part" : "estimated",
                {{"price_usd", json_or_null(device.price_usd)}, {"basis", basis}});
}

Json price_members(const Dimensions& dimensions, const GridHardware& device) {
  return {{"price_usd", json_or_null(device.price_usd)},
          {"estimated_usd", json_or_null(device.estimated_usd)},
          {"machine_usd", term_json(machine_usd(device))},
          {"price_text", worded("price", device.price_usd ? "known" : "unknown",
                                {{"going_usd", term_json(going_usd(device))},
                                 {"basis", price_basis_text(dimensions, device)}})}};
}

Json costs_section(const ResultRow& row) {
  Json rows = Json::array();
  for (const Served& served : serving_of(row)) {
    cost_columns(result_row(row.dimensions, row.block, row.hardware.id, row.workload.id, row.cell,
                            row.block.needs[served.need_id], nullptr),
                 served, row.dimensions.assumed, adder_to(rows.emplace_back(Json::object())));
  }
  const Json facts = cost_facts(row);
  Json lines = cost_lines(row, facts, rows);
  return {{"machine_usd", facts.at("machine_usd")},
          {"device", device_prices(row.dimensions, row.hardware)},
          {"api", model_prices(row.dimensions, row.model)},
          {"lines", std::move(lines)},
          {"rows", std::move(rows)}};
}

std::string price_note(const Dimensions& dimensions, const Json& page) {
  std::set<PriceKind> kinds;
  std::set<std::string> years;
  const Json& lists = page.at("best_hardware");
  for (const Json* list : {&page.at("upgrades"), &lists.at("best"), &lists.at("per_dollar")}) {
    for (const Json& entry : *list) {
      // Of OWN+CARD, it is the card that is bought.
      const std::string name = entry.at("hardware");
      const GridHardware& device = *std::ranges::lower_bound(
          dimensions.hardware, name.substr(name.find('+') + 1), {}, &Hardware::slug);
      if (device.price_kind) {
        kinds.insert(*device.price_kind);
        years.insert(year_of(device.price_as_of));
      }
    }
  }
  return wording("page", kinds.size() > 1 || years.size() > 1 ? "price_note_mixed" : "price_note");
}

}  // namespace fitgrid
