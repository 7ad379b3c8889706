#pragma once

#include <algorithm>
#include <vector>

namespace fitgrid::test {

// The value below which `share` of them lie.
inline double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

}  // namespace fitgrid::test
