#include "compute/advice/price_rule.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "compute/advice/price_trend.hpp"
#include "schema/grid/price_dates.hpp"

namespace fitgrid {
namespace {

// Judgements: offers this close in time compete, and a request reads three tokens for each that it
// writes.
constexpr int competing_days = 90;
constexpr double input_tokens_per_output_token = 3;

struct Quote : Price {
  std::optional<double> estimated_usd;

  [[nodiscard]] double going() const { return estimated_usd.value_or(usd); }
  void multiply(double factor) {
    usd *= factor;
    estimated_usd = estimated_usd ? std::optional(*estimated_usd * factor) : std::nullopt;
  }
};

// The freshest. On one day, the user's own, and then the lowest.
void keep_better(std::optional<Quote>& best, const Quote& other) {
  const auto merit = [](const Quote& price) {
    return std::tuple(std::string_view(price.as_of), price.origin == "user", -price.usd);
  };
  if (!best || merit(other) > merit(*best)) {
    best = other;
  }
}

// Either the prices to buy, or those to rent.
class PriceBook {
 public:
  // Without a trend, they are those to rent.
  PriceBook(const std::vector<GridHardware>& devices, const std::vector<Price>& prices,
            const PriceTrend* trend)
      : devices_(devices), trend_(trend) {
    for (const Price& price : prices) {
      if ((price.kind == PriceKind::rent_hour) == (trend == nullptr)) {
        keep_better(stated_[price.hardware], {price});
      }
    }
  }

  [[nodiscard]] std::optional<Quote> price_of(const Hardware& device) const {
    std::optional<Quote> best = sum_of_cards(device);
    if (device.rig_of) {
      offer_stated(best, device, device.slug);
    }
    return best;
  }

 private:
  [[nodiscard]] Quote quote_of(const Hardware& device, const Price& price) const {
    return {price, trend_ != nullptr ? trend_->carried_usd(device, price) : std::nullopt};
  }

  void offer_stated(std::optional<Quote>& best, const Hardware& device, const std::string& slug,
                    int gpus = 1) const {
    if (const auto found = stated_.find(slug); found != stated_.end()) {
      Price share = *found->second;
      share.usd /= gpus;
      keep_better(best, quote_of(device, share));
    }
  }

  // For one GPU, of which a card may have two.
  [[nodiscard]] std::optional<Quote> price_of_card(const Hardware& card) const {
    std::optional<Quote> best;
    if (card.launch_price_usd && trend_ != nullptr) {
      best = quote_of(card, {.usd = *card.launch_price_usd,
                             .as_of = card.released.value_or(""),
                             .source = "hardware"});
    }
    const GridHardware* sold = find_slug(devices_, card.rig_of.value_or(card.slug));
    offer_stated(best, card, card.rig_of.value_or(card.slug),
                 sold != nullptr ? sold->gpu_count : 1);
    return best;
  }

  // It is as old as its oldest part, and each part is carried forward by itself.
  [[nodiscard]] std::optional<Quote> sum_of_cards(const Hardware& device) const {
    if (device.unlike_cards.empty()) {
      std::optional<Quote> price = price_of_card(device);
      if (price) {
        price->multiply(device.gpu_count);
      }
      return price;
    }
    std::optional<Quote> sum;
    for (const Hardware& card : device.unlike_cards) {
      const std::optional<Quote> part = price_of_card(card);
      if (!part) {
        return std::nullopt;
      }
      Quote total = sum && sum->as_of <= part->as_of ? *sum : *part;
      if (sum) {
        total.usd = sum->usd + part->usd;
        total.kind = sum->kind == part->kind ? part->kind : PriceKind::mixed;
        if (sum->estimated_usd || part->estimated_usd) {
          total.estimated_usd = sum->going() + part->going();
        }
      }
      sum = total;
    }
    return sum;
  }

  const std::vector<GridHardware>& devices_;
  const PriceTrend* trend_;
  std::map<std::string, std::optional<Quote>> stated_;
};

void add_host(GridHardware& device, const Assumptions& assumed) {
  std::optional<double> host_w = 0;
  device.host_usd = 0;
  if (device.memory_kind == MemoryKind::discrete && device.segment != "laptop") {
    device.host_usd = needs_server(device) ? assumed.server_host_usd : assumed.desktop_host_usd;
    host_w = needs_server(device) ? assumed.server_host_w : assumed.desktop_host_w;
  }
  if (device.tdp_w && host_w) {
    device.machine_w = *device.tdp_w * device.gpu_count + *host_w;
  }
}

void price_devices(Dimensions& dimensions, const std::vector<Price>& prices) {
  const PriceTrend trend(dimensions.hardware, prices, dimensions.assumed.stale_after_days);
  const PriceBook purchases(dimensions.hardware, prices, &trend);
  const PriceBook rents(dimensions.hardware, prices, nullptr);
  for (GridHardware& device : dimensions.hardware) {
    if (const std::optional<Quote> price = purchases.price_of(device)) {
      device.price_usd = price->usd;
      device.estimated_usd = price->estimated_usd;
      device.price_kind = price->kind;
      device.price_as_of = price->as_of.empty() ? std::nullopt : std::optional(price->as_of);
      device.price_source = price->source;
    }
    // Nobody lets a machine of unlike cards.
    if (const std::optional<Quote> rent = rents.price_of(device); rent && device.cards.empty()) {
      device.rent_usd_per_hour = rent->usd;
      device.rent_as_of = rent->as_of;
      device.rent_source = rent->source;
    }
    add_host(device, dimensions.assumed);
  }
}

double blended_usd(const ApiPrice& price) {
  return input_tokens_per_output_token * price.usd_per_m_input + price.usd_per_m_output;
}

// Each provider's latest price, and of those that are about as fresh as any, the lowest.
void price_models(Dimensions& dimensions) {
  const auto merit = [](const ApiPrice* price) {
    return std::tuple(std::string_view(price->as_of), price->origin == "user",
                      -blended_usd(*price));
  };
  std::map<std::string, std::map<std::string, const ApiPrice*>> offers;
  std::map<std::string, std::string> freshest;
  for (const ApiPrice& price : dimensions.api_prices) {
    const ApiPrice*& latest = offers[price.model][price.provider];
    latest = latest == nullptr || merit(&price) > merit(latest) ? &price : latest;
    freshest[price.model] = std::max(freshest[price.model], price.as_of);
  }
  for (GridModel& model : dimensions.models) {
    const ApiPrice* best = nullptr;
    for (const auto& [provider, price] : offers[model.slug]) {
      if (days_before(price->as_of, 0) >= days_before(freshest[model.slug], competing_days) &&
          (best == nullptr || blended_usd(*price) < blended_usd(*best))) {
        best = price;
      }
    }
    if (best != nullptr) {
      model.api_provider = best->provider;
      model.api_input_usd_per_m_tokens = best->usd_per_m_input;
      model.api_output_usd_per_m_tokens = best->usd_per_m_output;
      model.api_as_of = best->as_of;
      model.api_source = best->source;
    }
  }
}

}  // namespace

void choose_prices(Dimensions& dimensions) {
  // The reference pages know launch prices alone.
  if (dimensions.run.estimator == Estimator::reference) {
    price_devices(dimensions, {});
    return;
  }
  Assumptions::fields(dimensions.assumed, [&](const char* slug, std::optional<double>& value) {
    if (const CostSetting* setting = find_slug(dimensions.cost_settings, slug)) {
      value = setting->value;
    }
  });
  price_devices(dimensions, dimensions.prices);
  price_models(dimensions);
}

}  // namespace fitgrid
