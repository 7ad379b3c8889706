#pragma once

// Carries an old price forward by how like devices have moved since. docs/costs.md states the rule.

#include <optional>
#include <string>
#include <vector>

#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// It goes by the records' dates and not by the clock, so a night can be computed again.
class PriceTrend {
 public:
  // A price is old once others are more than `stale_after_days` later. None is without that.
  PriceTrend(const std::vector<GridHardware>& devices, const std::vector<Price>& prices,
             std::optional<double> stale_after_days);

  // Nothing if the price is not old, or too few devices were priced both then and lately.
  [[nodiscard]] std::optional<double> carried_usd(const Hardware& device, const Price& price) const;

 private:
  struct Point {
    double day = 0;
    double log_usd = 0;
  };
  struct Series {
    const Hardware* device = nullptr;
    std::optional<double> released_day;
    std::vector<Point> points;  // one for each day, the earliest first

    [[nodiscard]] double log_move_since(double day) const;
  };

  [[nodiscard]] std::vector<const Series*> priced_then_and_lately(double day) const;

  std::vector<Series> series_;
  double window_days_ = 0;
};

}  // namespace fitgrid
