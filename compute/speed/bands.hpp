#pragma once

// An error band is the cross-validated errors' 10th and 90th percentiles, stretched by how well
// such software and such models are predicted and by how few runs the device and its family have.

#include <array>
#include <string_view>

#include "compute/speed/speed_model.hpp"
#include "schema/records/codes.hpp"

namespace fitgrid {

// Four real runs in five lie between these multiples of a predicted speed.
struct Band {
  double low_ratio = 1;
  double high_ratio = 1;
};

struct SpeedBands {
  Band decode;
  Band prefill;
};

// The reasons for doubt that vary from cell to cell, as bits of an index into `BandTable`.
inline constexpr unsigned doubt_experts = 1;
inline constexpr unsigned doubt_inferred_shape = 2;
inline constexpr unsigned doubt_offload = 4;
using BandTable = std::array<SpeedBands, 8>;

// The statistics behind one speed's band, in logarithms of measured over predicted speed.
struct BandNames {
  std::string_view low;
  std::string_view high;
  std::string_view stretch;
};
inline constexpr BandNames decode_band_names{"band.decode_low", "band.decode_high",
                                             "band.decode_stretch"};
inline constexpr BandNames prefill_band_names{"band.prefill_low", "band.prefill_high",
                                              "band.prefill_stretch"};
inline constexpr std::string_view run_count_name = "runs";
inline constexpr std::string_view all_scope = "all";
inline constexpr std::string_view experts_scope = "experts";

Evidence evidence_of(const SpeedModel& model, const Peers& peers);

// 1 for an unmeasured chip of a well-measured family.
double thinness(const SpeedModel& model, const Peers& peers);

BandTable band_table(const SpeedModel& model, const Peers& peers, bool has_fallback_flops);

}  // namespace fitgrid
