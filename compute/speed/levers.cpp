#include "compute/speed/levers.hpp"

#include <cmath>

#include "compute/speed/roofline.hpp"

namespace fitgrid {
namespace {

Widths widths_in_use(const DeviceRates& rates, const ModelWork& work, const RequestTimes& alone) {
  constexpr RunTraits of_levers = trait_quantized_cache | trait_drafting | trait_tensor_split;
  const RunTraits traits = work.traits | rates.coverage.own;
  if ((traits & of_levers) == 0 && work.micro_batch_tokens == 0) {
    return {};
  }
  return lever_width(rates.bands.by_lever, lever_exposures(rates.times, work, traits, alone));
}

Band band_of_ratio(double ratio) {
  return {1 / ratio, ratio};
}

}  // namespace

double micro_batch_exposure(double usual_tokens, double tokens, double prompt_tokens) {
  const double ratio = std::min(tokens, prompt_tokens) / std::min(usual_tokens, prompt_tokens);
  return ratio == 1 ? 0 : std::min(1.0, std::abs(std::log2(ratio)) / 2);
}

LeverWidths lever_exposures(const UnitTimes& times, const ModelWork& work, RunTraits traits,
                            const RequestTimes& alone) {
  LeverWidths exposures{};
  const auto expose = [&](Lever lever, double decode, double prefill) {
    exposures.at(static_cast<std::size_t>(lever)) = {static_cast<float>(decode),
                                                     static_cast<float>(prefill)};
  };
  expose(Lever::micro_batch, 0,
         micro_batch_exposure(times.micro_batch_tokens, micro_batch_tokens(times, work),
                              work.prompt_tokens));
  if ((traits & trait_quantized_cache) != 0) {
    expose(Lever::quantized_cache, alone.sequence_s / alone.token_s(), 0);
  }
  if ((traits & trait_tensor_split) != 0) {
    expose(Lever::tensor_split, 1, 1);
  }
  if ((traits & trait_drafting) != 0) {
    // The gain was measured with prediction layers, and other drafters guess less well.
    const bool is_untimed = (traits & trait_other_drafter) != 0;
    expose(Lever::drafting, is_untimed ? unseen_mechanism_stretch : 1, 1);
  }
  return exposures;
}

Widths lever_width(const LeverWidths& widths, const LeverWidths& exposures) {
  Widths whole{};
  for (const std::size_t phase : phases) {
    float squares = 0;
    for (std::size_t lever = 0; lever < widths.size(); ++lever) {
      const float width = widths[lever][phase] * exposures[lever][phase];
      squares += width * width;
    }
    whole[phase] = std::sqrt(squares);
  }
  return whole;
}

SpeedBands lever_bands(const DeviceRates& rates, const ModelWork& work, const RequestTimes& alone) {
  const Widths widths = widths_in_use(rates, work, alone);
  return {band_of_ratio(1 + widths[decode_phase]), band_of_ratio(1 + widths[prefill_phase])};
}

[[gnu::flatten]] Pace cautious_pace(const DeviceRates& rates, const ModelWork& work, Pace pace) {
  const SpeedBands gain = lever_bands(rates, work, pace.times);
  pace.decode_tok_s *= gain.decode.low_ratio;
  pace.ttft_ms /= gain.prefill.low_ratio;
  return pace;
}

SpeedBands bands_of(const DeviceRates& rates, const ModelWork& work, RunTraits traits,
                    const Pace& pace) {
  const BandTable& table = rates.bands;
  const Widths& usual = table.by_evidence_and_guessed_shape[static_cast<std::size_t>(pace.evidence)]
                                                           [work.has_guessed_shape ? 1 : 0];
  const Widths& stretch = table.by_traits[(traits | rates.coverage.own) % table.by_traits.size()];
  const Widths levers = widths_in_use(rates, work, pace.times);
  const double unseen =
      (traits & rates.coverage.unseen_mechanisms) != 0 ? unseen_mechanism_stretch : 1;
  const auto band_in = [&](std::size_t phase) {
    const float plain = usual[phase] * stretch[phase];
    return band_of_ratio(unseen * (1 + std::sqrt(plain * plain + levers[phase] * levers[phase])));
  };
  SpeedBands bands{band_in(decode_phase), band_in(prefill_phase)};
  bands.decode.high_ratio = std::min(
      bands.decode.high_ratio, 1 / (pace.decode_tok_s * bandwidth_limit_s(rates.times, work)));
  return bands;
}

}  // namespace fitgrid
