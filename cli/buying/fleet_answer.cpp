#include "cli/buying/fleet_answer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "exporters/page/costs.hpp"
#include "exporters/terminal/fleets.hpp"

namespace fitgrid {
namespace {

// The cheapest to rent and the cheapest to own, in their order. Those with no price fill the gaps.
std::vector<Fleet> cheapest_of(std::vector<Fleet> fleets, const FleetListing& listing) {
  const auto may_be_bought = [&](const Fleet& fleet) {
    return fleet.machine_usd && fleet.is_for_sale;
  };
  std::vector<int> to_own;
  for (int place = 0; place < std::ssize(fleets); ++place) {
    if (may_be_bought(fleets[place])) {
      to_own.push_back(place);
    }
  }
  std::ranges::stable_sort(to_own, {}, [&](int place) { return *fleets[place].machine_usd; });
  to_own.resize(std::min<std::size_t>(to_own.size(), listing.most_listed));
  std::vector<Fleet> kept;
  for (int place = 0; place < std::ssize(fleets); ++place) {
    if (listing.is_named || place < listing.most_listed || std::ranges::count(to_own, place) > 0) {
      kept.push_back(std::move(fleets[place]));
    }
  }
  return kept;
}

Json in_cents(std::optional<double> usd) {
  return usd ? Json(std::round(*usd * 100) / 100) : Json();
}

// What holds for every fleet.
Json load_json(const Shop& shop, const FleetLoad& load) {
  const GridModel& model = shop.dimensions.models.front();
  Json facts = {{"model", model.slug},
                {"name", model.name},
                {"users", load.users},
                {"input_tokens", load.input_tokens},
                {"output_tokens", load.output_tokens},
                {"min_decode_tok_s", load.min_decode_tok_s},
                {"max_ttft_ms", load.max_ttft_ms},
                {"margin_pct", load.margin_pct},
                {"monthly_api_usd", in_cents(monthly_api_usd(shop, load))}};
  facts.update(model_prices(shop.dimensions, model));
  const Assumptions& assumed = shop.dimensions.assumed;
  facts.update(Json{{"hours_per_day", json_or_null(assumed.hours_per_day)},
                    {"lifetime_years", json_or_null(assumed.lifetime_years)},
                    {"electricity_usd_per_kwh", json_or_null(assumed.electricity_usd_per_kwh)}});
  return facts;
}

// Its speeds, its fit and its command are what `estimate` gives for one replica.
Json fleet_json(const Fleet& fleet, const Catalog& catalog, const Shop& shop,
                const CaseEstimator& estimator) {
  const GridHardware& machine = *fleet.machine;
  const CaseAnswer answer = estimator.answer(fleet.plan, Estimator::calibrated);
  Json entry = {{"hardware", typeable_name(machine, catalog)},
                {"hardware_name", machine.name},
                {"replicas", fleet.replicas},
                {"users_each", fleet.users_each}};
  for_each_setup_field(answer, [&](const char* name, const auto& value) {
    entry[name] = json_or_null(std::optional(value));
  });
  const double rent_micro_usd = std::round(fleet.rent_usd_per_hour.value_or(0) * 1e6);
  entry.update(
      Json{{"runtime", name_of(fleet.plan.quant->runtime)},
           {"fit", name_of(answer.fit)},
           {"required_gib", answer.required_gib},
           {"decode_tok_s", json_or_null(answer.decode_tok_s)},
           {"decode_low_tok_s", json_or_null(answer.decode_low_tok_s)},
           {"ttft_ms", json_or_null(answer.ttft_ms)},
           {"rent_usd_per_hour", fleet.rent_usd_per_hour ? Json(rent_micro_usd / 1e6) : Json()},
           {"rent_as_of", json_or_null(machine.rent_as_of)},
           {"machine_usd", in_cents(fleet.machine_usd)},
           {"price_text", price_members(shop.dimensions, machine).at("price_text")},
           {"is_estimate", machine.estimated_usd.has_value()},
           {"is_for_sale", fleet.is_for_sale},
           {"monthly_own_usd", in_cents(fleet.monthly_own_usd)},
           {"monthly_rent_usd", in_cents(fleet.monthly_rent_usd)},
           {"always_on_monthly_rent_usd", in_cents(fleet.always_on_monthly_rent_usd)},
           {"break_even_machine_usd", in_cents(fleet.break_even_machine_usd)}});
  return entry;
}

std::string miss_text(const std::optional<NearestFleet>& nearest, const FleetLoad& load,
                      const GridModel& model) {
  if (!nearest) {
    return fmt::format(
        "No machine runs {} with one request of {} tokens in its own memory. Try fewer "
        "--input-tokens, a smaller --quant, or a larger rig with --hardware.",
        model.name, with_commas(load.tokens_each()));
  }
  std::vector<std::string> asked;
  std::vector<std::string> met;
  if (nearest->misses_speed) {
    asked.push_back(fmt::format("--min-speed {:g}", load.min_decode_tok_s));
    met.push_back(fmt::format("--min-speed {:g}", nearest->load.min_decode_tok_s));
  }
  if (nearest->misses_wait) {
    asked.push_back(fmt::format("--max-ttft {:g}", load.max_ttft_ms / 1000));
    met.push_back(fmt::format("--max-ttft {:g}", nearest->load.max_ttft_ms / 1000));
  }
  return fmt::format(
      "No fleet meets {} with a margin of {:g}%, even with a machine for each user. The nearest is "
      "{}, on {} x {}.",
      fmt::join(asked, " and "), load.margin_pct, fmt::join(met, " "), nearest->fleet.replicas,
      nearest->fleet.machine->name);
}

}  // namespace

void print_fleet_answer(const Catalog& catalog, const Shop& shop, const FleetSizer& sizer,
                        const FleetLoad& load, const FleetListing& listing) {
  const CaseEstimator estimator(catalog);
  const auto list_of = [&](const std::vector<Fleet>& fleets, const FleetLoad& met) {
    Json list = Json::array();
    for (const Fleet& fleet : fleets) {
      list.emplace_back(fleet_json(fleet, catalog, shop, estimator)).update(load_json(shop, met));
    }
    return list;
  };
  const Style style = stdout_style();
  const Json list = list_of(cheapest_of(sizer.fleets(load), listing), load);
  if (!list.empty()) {
    fmt::print("{}", listing.json ? json_text(list, 2) + '\n'
                                  : fleets_text(list, listing.most_listed, style));
    return;
  }
  const std::optional<NearestFleet> nearest = sizer.nearest(load);
  const std::string miss = miss_text(nearest, load, shop.dimensions.models.front());
  if (listing.json) {
    spdlog::warn("{}", miss);
    fmt::print("[]\n");
  } else {
    fmt::print(
        "{}{}", style.wrapped("", printable(miss)),
        nearest ? '\n' + fleets_text(list_of({nearest->fleet}, nearest->load), 1, style) : "");
  }
}

}  // namespace fitgrid
