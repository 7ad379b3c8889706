#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/grid/result_row.hpp"

namespace fitgrid {

FITGRID_ENUM(AdvicePart, improvements, trades, upgrades, commands, best_hardware);

// What is advised, without the figures beside it.
struct ChangedAdvice {
  AdvicePart part = AdvicePart::improvements;
  std::vector<std::string> before;
  std::vector<std::string> after;

  FITGRID_FIELDS(part, before, after);
};

// Of one pair and workload, each in its plan.
std::vector<ChangedAdvice> changed_advice(const ResultRow& before, const ResultRow& after);

// Of a model and workload, which all its devices' pages share.
std::optional<ChangedAdvice> changed_best_hardware(const ResultRow& before, const ResultRow& after);

}  // namespace fitgrid
