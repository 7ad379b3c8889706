#include "schema/grid/price_dates.hpp"

#include <ctime>

#include <fmt/chrono.h>

namespace fitgrid {
namespace {

constexpr std::time_t seconds_in_a_day = 86'400;

}  // namespace

int day_number(const std::string& date) {
  const std::string day = (date + "-01-01").substr(0, std::string_view("YYYY-MM-DD").size());
  std::tm parts{};
  ::strptime(day.c_str(), "%Y-%m-%d", &parts);
  return static_cast<int>(::timegm(&parts) / seconds_in_a_day);
}

std::string days_before(const std::string& date, int days) {
  return fmt::format("{:%Y-%m-%d}", fmt::gmtime((day_number(date) - days) * seconds_in_a_day));
}

bool is_stale(const Dimensions& dimensions, const std::optional<std::string>& as_of) {
  const std::optional<double>& days = dimensions.assumed.stale_after_days;
  return days &&
         as_of.value_or("") < days_before(dimensions.run.computed_at, static_cast<int>(*days));
}

}  // namespace fitgrid
