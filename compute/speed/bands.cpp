#include "compute/speed/bands.hpp"

#include <algorithm>
#include <cmath>

namespace fitgrid {
namespace {

// A family without runs stretches a band by half, and many runs on the chip take a fifth off it.
// This many runs go half of either way.
constexpr double unknown_family_stretch = 0.5;
constexpr double measured_chip_shrink = 0.2;
constexpr double half_way_runs = 4;

// Assumptions, for what cross-validation has no or too few runs of.
constexpr double uncalibrated_log_width = 0.3;
constexpr double unknown_software_stretch = 1.3;
constexpr double unknown_family_log_width = 0.3;
constexpr double inferred_shape_log_width = 0.25;
constexpr double unknown_host_log_width = 0.25;
constexpr double fallback_flops_log_width = 0.5;

double run_count(const SpeedModel& model, const std::string& scope) {
  return statistic(model, run_count_name, scope, 0);
}

// From 1 without runs toward 0 with many.
double ignorance(double runs) {
  return half_way_runs / (half_way_runs + runs);
}

double family_ignorance(const SpeedModel& model, const Peers& peers) {
  return ignorance(std::max(run_count(model, peers.chip), run_count(model, peers.family)));
}

std::array<Band, 8> bands_by_doubt(const SpeedModel& model, const BandNames& names,
                                   const Peers& peers, double other_log_width) {
  const double stretch = thinness(model, peers) *
                         statistic(model, names.stretch, peers.software, unknown_software_stretch);
  const double experts_stretch = statistic(model, names.stretch, experts_scope, 1);
  const double low = statistic(model, names.low, all_scope, -uncalibrated_log_width);
  const double high = statistic(model, names.high, all_scope, uncalibrated_log_width);
  std::array<Band, 8> bands;
  for (unsigned doubts = 0; doubts < bands.size(); ++doubts) {
    const auto has = [doubts](unsigned doubt) { return (doubts & doubt) != 0; };
    const double scale = stretch * (has(doubt_experts) ? experts_stretch : 1);
    // Independent doubts add in squares.
    const double more =
        std::hypot(other_log_width, has(doubt_inferred_shape) ? inferred_shape_log_width : 0,
                   has(doubt_offload) ? unknown_host_log_width : 0);
    bands.at(doubts) = {std::exp(-std::hypot(scale * low, more)),
                        std::exp(std::hypot(scale * high, more))};
  }
  return bands;
}

}  // namespace

Evidence evidence_of(const SpeedModel& model, const Peers& peers) {
  if (run_count(model, peers.chip) > 0) {
    return Evidence::measured;
  }
  return run_count(model, peers.family) > 0 ? Evidence::calibrated : Evidence::extrapolated;
}

double thinness(const SpeedModel& model, const Peers& peers) {
  return (1 + unknown_family_stretch * family_ignorance(model, peers)) *
         (1 - measured_chip_shrink * (1 - ignorance(run_count(model, peers.chip))));
}

BandTable band_table(const SpeedModel& model, const Peers& peers, bool has_fallback_flops) {
  const double family_width = unknown_family_log_width * family_ignorance(model, peers);
  const double flops_width = has_fallback_flops ? fallback_flops_log_width : 0;
  const auto decode = bands_by_doubt(model, decode_band_names, peers, family_width);
  const auto prefill =
      bands_by_doubt(model, prefill_band_names, peers, std::hypot(family_width, flops_width));
  BandTable table;
  for (std::size_t doubts = 0; doubts < table.size(); ++doubts) {
    table.at(doubts) = {decode.at(doubts), prefill.at(doubts)};
  }
  return table;
}

}  // namespace fitgrid
