#include "compute/advice/price_trend.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "schema/grid/price_dates.hpp"

namespace fitgrid {
namespace {

// Judgements: one odd price must not move the rest, and only a device's own generation moves as it
// does.
constexpr std::size_t fewest_like_devices = 2;
constexpr std::size_t most_like_devices = 3;

std::optional<double> released_day_of(const Hardware& device) {
  return device.released ? std::optional<double>(day_number(*device.released)) : std::nullopt;
}

}  // namespace

PriceTrend::PriceTrend(const std::vector<GridHardware>& devices, const std::vector<Price>& prices,
                       std::optional<double> stale_after_days)
    : window_days_(stale_after_days.value_or(std::numeric_limits<double>::infinity())) {
  std::map<std::string, std::map<double, double>> lowest_by_day;
  const auto add = [&](const std::string& slug, const std::string& as_of, double usd) {
    double& lowest = lowest_by_day[slug].try_emplace(day_number(as_of), usd).first->second;
    lowest = std::min(lowest, usd);
  };
  for (const Price& price : prices) {
    if (price.kind != PriceKind::rent_hour) {
      add(price.hardware, price.as_of, price.usd);
    }
  }
  for (const GridHardware& device : devices) {
    if (device.launch_price_usd && device.released) {
      add(device.slug, *device.released, *device.launch_price_usd);
    }
    if (!device.rig_of && lowest_by_day[device.slug].size() > 1) {
      Series& series = series_.emplace_back(Series{&device, released_day_of(device)});
      for (const auto& [day, usd] : lowest_by_day[device.slug]) {
        series.points.push_back({day, std::log(usd)});
      }
    }
  }
}

// Between two of its prices, it is taken to have moved at a steady rate.
double PriceTrend::Series::log_move_since(double day) const {
  const auto after = std::ranges::upper_bound(points, day, {}, &Point::day);
  if (after == points.begin()) {
    return points.back().log_usd - after->log_usd;
  }
  const Point& before = *(after - 1);
  const double share = (day - before.day) / (after->day - before.day);
  return points.back().log_usd - std::lerp(before.log_usd, after->log_usd, share);
}

// Lately is near the last day by which enough of them were priced.
std::vector<const PriceTrend::Series*> PriceTrend::priced_then_and_lately(double day) const {
  const auto last_day = [](const Series* series) { return series->points.back().day; };
  std::vector<const Series*> found;
  for (const Series& series : series_) {
    if (series.points.front().day <= day + window_days_ && last_day(&series) > day + window_days_) {
      found.push_back(&series);
    }
  }
  if (found.size() < fewest_like_devices) {
    return {};
  }
  std::ranges::stable_sort(found, std::greater(), last_day);
  const double earliest = last_day(found[fewest_like_devices - 1]) - window_days_;
  std::erase_if(found, [&](const Series* series) { return last_day(series) < earliest; });
  return found;
}

std::optional<double> PriceTrend::carried_usd(const Hardware& device, const Price& price) const {
  if (price.as_of.empty()) {
    return std::nullopt;
  }
  const double day = day_number(price.as_of);
  std::vector<const Series*> like = priced_then_and_lately(day);
  if (like.empty()) {
    return std::nullopt;
  }
  const double released = released_day_of(device).value_or(day);
  std::ranges::stable_sort(like, {}, [&](const Series* other) {
    return std::tuple(other->device->memory_kind != device.memory_kind,
                      std::abs(other->released_day.value_or(other->points.front().day) - released),
                      std::abs(std::log(other->device->memory_gib / device.memory_gib)));
  });
  std::vector<double> moves(std::min(like.size(), most_like_devices));
  std::transform(like.begin(), like.begin() + std::ssize(moves), moves.begin(),
                 [&](const Series* other) { return other->log_move_since(day); });
  std::ranges::sort(moves);
  const double median = (moves[moves.size() / 2] + moves[(moves.size() - 1) / 2]) / 2;
  return std::max(1.0, std::round(price.usd * std::exp(median)));
}

}  // namespace fitgrid
