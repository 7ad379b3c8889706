#pragma once

#include <optional>
#include <string>

#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// Since 1970. A year or a month stands for its first day.
int day_number(const std::string& date);

// As YYYY-MM-DD.
std::string days_before(const std::string& date, int days);

// Whether a price of this date was stale when the results were computed. One with no date is.
bool is_stale(const Dimensions& dimensions, const std::optional<std::string>& as_of);

}  // namespace fitgrid
