#pragma once

// The one description of what tokens cost, in the manner of columns.hpp. docs/costs.md explains the
// formulas, and client/costs.js mirrors them.

#include "schema/grid/columns.hpp"
#include "schema/grid/prices.hpp"

namespace fitgrid {

// What must be bought to run a cell: the device, its host, and the RAM that an offload fills.
auto machine_usd(const auto& hardware, const auto& host_ram_mgib, const auto& assumed) {
  const auto ram_gib = first_known(host_ram_mgib, 0) / 1000.0;
  return machine_usd(hardware) + ram_gib * of<&Assumptions::ram_usd_per_gib>(assumed);
}

inline constexpr double days_per_year = 365;
inline constexpr double days_per_month = days_per_year / 12;

auto paid_off_usd_per_day(const auto& machine_usd, const auto& assumed) {
  return machine_usd / (days_per_year * of<&Assumptions::lifetime_years>(assumed));
}

auto power_usd_per_hour(const auto& hardware, const auto& assumed) {
  return of<&GridHardware::machine_w>(hardware) / 1000.0 *
         of<&Assumptions::electricity_usd_per_kwh>(assumed);
}

// For a busy hour.
auto own_usd_per_hour(const auto& machine_usd, const auto& hardware, const auto& assumed) {
  return paid_off_usd_per_day(machine_usd, assumed) / of<&Assumptions::hours_per_day>(assumed) +
         power_usd_per_hour(hardware, assumed);
}

auto api_usd_per_m_tokens(const auto& model, const auto& input_tokens, double output_tokens) {
  return (input_tokens * of<&GridModel::api_input_usd_per_m_tokens>(model) +
          output_tokens * of<&GridModel::api_output_usd_per_m_tokens>(model)) /
         (input_tokens + output_tokens);
}

// For a month's busy hours.
auto monthly_usd(const auto& usd_per_hour, const auto& assumed) {
  return usd_per_hour * of<&Assumptions::hours_per_day>(assumed) * days_per_month;
}

auto always_on_monthly_rent_usd(const auto& hardware) {
  return of<&GridHardware::rent_usd_per_hour>(hardware) * 24.0 * days_per_month;
}

auto to_four_places(const IsTerm auto& term) {
  return decimal<4>(rounded(term * 1e4));
}

// clang-format off
// `row` has the need and the quant that serve these users. Tokens are those read and written.
void cost_columns(const auto& row, const auto& served, const auto& assumed, auto&& visit) {
  constexpr double million = 1e6;
  constexpr double output = served_output_tokens;
  const auto users = of<&Served::users>(served);
  const auto prompt = of<&Need::prompt_tokens>(row.need) * 1.0;
  const auto request_s = of<&Served::ttft_ms>(served) / 1000.0 + 100 * output / of<&Served::decode_centi_tok_s>(served);
  const auto tokens_per_hour = 3600.0 * users * (prompt + output) / request_s;

  const auto machine = machine_usd(row.hardware, of<&Served::host_ram_mgib>(served), assumed);
  const auto machine_per_day = paid_off_usd_per_day(machine, assumed);
  const auto kw = of<&GridHardware::machine_w>(row.hardware) / 1000.0;
  const auto power_per_hour = power_usd_per_hour(row.hardware, assumed);
  const auto own_per_hour = own_usd_per_hour(machine, row.hardware, assumed);
  const auto rent_per_hour = of<&GridHardware::rent_usd_per_hour>(row.hardware);
  const auto api = api_usd_per_m_tokens(row.model, prompt, output);
  const auto api_per_hour = api * tokens_per_hour / million;

  const auto per_million = [&](const auto& per_hour) { return to_four_places(per_hour * million / tokens_per_hour); };
  // Each busy hour saves the other way's price less the power, and a day has only 24.
  const auto break_even = [&](const auto& other_per_hour) {
    const auto saving = other_per_hour - power_per_hour;
    return rounded(only_if(at_least_zero(24.0 * saving - machine_per_day), machine_per_day / saving) * tokens_per_hour);
  };
  visit({"users", "At once"}, users);
  visit({"quant", "The one that serves them best"}, of<&Quant::slug>(row.quant));
  visit({"decode_tok_s", "For each user"}, decimal<2>(of<&Served::decode_centi_tok_s>(served)));
  visit({"machine_usd", "The device, its host, and the RAM that an offload fills"}, rounded(machine));
  visit({"own_usd_per_m_tokens", "With the machine paid off over its busy hours"}, per_million(own_per_hour));
  visit({"rent_usd_per_m_tokens", "Paying for busy hours alone"}, per_million(rent_per_hour));
  visit({"api_usd_per_m_tokens", "For the same requests"}, to_four_places(api));
  visit({"break_even_tokens_per_day", "From which owning beats the API, if the machine can serve that"}, break_even(api_per_hour));
  visit({"rent_break_even_tokens_per_day", "The same against renting"}, break_even(rent_per_hour));
  visit({"max_tokens_per_day", "With every user busy all day"}, rounded(24.0 * tokens_per_hour));
  visit({"rated_kwh_per_m_tokens", "By rated power, which is an upper bound"}, per_million(kw));
  visit({"monthly_own_usd", "With every user busy for hours_per_day"}, rounded(monthly_usd(own_per_hour, assumed)));
  visit({"monthly_rent_usd", "For those hours alone"}, rounded(monthly_usd(rent_per_hour, assumed)));
  visit({"monthly_api_usd", "For the requests of those hours"}, rounded(monthly_usd(api_per_hour, assumed)));
}
// clang-format on

inline constexpr auto described_costs = [](auto&& visit) {
  cost_columns(ResultTables{}, Alias{"s"}, Alias{"a"}, visit);
};

}  // namespace fitgrid
