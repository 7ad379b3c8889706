#pragma once

#include <array>

#include "schema/records/codes.hpp"
#include "schema/records/model.hpp"
#include "schema/records/quant.hpp"
#include "schema/records/workload.hpp"

namespace fitgrid {

// From 0 to 100, with one decimal.
struct ModelQuality {
  std::array<double, 3> by_skill{};
  QualityBasis basis = QualityBasis::estimated;

  [[nodiscard]] double of(Skill skill) const {
    return by_skill.at(static_cast<std::size_t>(skill));
  }
};

// From the model's own record alone, or its proven base's. docs/scoring.md has the method.
ModelQuality quality_of(const Model& model);

// The share of its quality that the model keeps. Larger models lose less. Where the experts stay as
// published, only the rest is harmed.
double quant_factor(const Quant& quant, const Model& model, bool keeps_experts);

// What a reasoning model writes before its answer starts; 0 for any other.
int thinking_tokens(const Model& model, const Workload& workload);

}  // namespace fitgrid
