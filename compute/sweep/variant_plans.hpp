#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "compute/sweep/model_stages.hpp"
#include "schema/records/variant.hpp"

namespace fitgrid {

// The scores of the models' plans, by pick, as the sweep's threads find them.
class PlanScores {
 public:
  void note(const ModelBlock& block);
  [[nodiscard]] std::vector<std::uint8_t> of(std::int64_t model_id) const;  // empty: not yet noted

 private:
  mutable std::mutex mutex_;
  std::map<std::int64_t, std::vector<std::uint8_t>> scores_;
};

// Fills a block with the plans that all variants of one list share: one for each device and
// workload, with the device's own RAM. Their commands hold the marks of `any_variant`.
void plan_file_list(const GridInputs& inputs, const GridModel& base,
                    std::span<const std::uint8_t> base_scores, const FileList& list,
                    ModelBlock& block);

}  // namespace fitgrid
