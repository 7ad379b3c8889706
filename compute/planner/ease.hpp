#pragma once

// A plan's objective is its score times its ease: the product of what each of its complications
// leaves. catalog/ease.json has the factors and their reasons.

#include <string>

#include "compute/estimators/calibrated/calibrated.hpp"

namespace fitgrid {

FITGRID_ENUM(Complication, presumed_build, unsized_build, made_at_load, build_to_make,
             huge_build_to_make, sixteen_bits, under_four_bits, under_three_bits, server_at_home,
             desktop_runtime, emulated_format, eight_bit_cache, four_bit_cache, one_prompt,
             prediction_layers, drafter, no_tower, tower_in_ram, large_micro_batch, tensor_split,
             offload, no_room_for_display);
using Complications = CodeSet<Complication>;

struct EaseLine {
  double ease = 1;
  std::string reason;
};
const EaseLine& ease_line(Complication complication);
double ease_of(Complications complications);

// Those of a set-up on any device, those of its runtime on a device, and all that a result has.
Complications complications_of(const QuantizedModel& quantized, const Launch& launch);
Complications complications_of(const Offer& offer);
Complications complications_of(const Demand& demand, const Launch& launch, const Offer& offer,
                               const GridCell& cell);

}  // namespace fitgrid
