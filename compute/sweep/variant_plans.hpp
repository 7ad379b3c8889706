#pragma once

#include "compute/sweep/model_stages.hpp"
#include "schema/records/variant.hpp"

namespace fitgrid {

// Fills a block with the plans that all variants of one list share: one for each device and
// workload, with the device's own RAM. Their commands hold the marks of `any_variant`.
void plan_file_list(const GridInputs& inputs, const GridModel& base, const FileList& list,
                    ModelBlock& block);

}  // namespace fitgrid
