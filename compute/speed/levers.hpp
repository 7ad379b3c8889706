#pragma once

// How sure the gain of each lever is. A lever that is in use widens the band of a speed, and a
// search over levers should judge by `cautious_pace`, or it will choose whichever is most
// overestimated.

#include "compute/speed/speed.hpp"

namespace fitgrid {

// Two doublings from the usual micro-batch count in full. A prompt fills only so much of one.
double micro_batch_exposure(double usual_tokens, double tokens, double prompt_tokens);

// How much of each lever's width bears on a run, from 0 to 1: a quantized cache's in proportion to
// the time that the cache takes, for one.
LeverWidths lever_exposures(const UnitTimes& times, const ModelWork& work, RunTraits traits,
                            const RequestTimes& alone);

// The widths of all the levers in use together. Independent doubts add in squares.
Widths lever_width(const LeverWidths& widths, const LeverWidths& exposures);

// The band of what the levers in use gain, as multiples of the predicted speeds. It is 1 to 1 for a
// plain set-up.
SpeedBands lever_bands(const DeviceRates& rates, const ModelWork& work, const RequestTimes& alone);

// That pace with the levers at the low end of their gain. It too allocates nothing.
Pace cautious_pace(const DeviceRates& rates, const ModelWork& work, Pace pace);

// The whole bands of a run. The high end of decode stops at the bandwidth limit.
SpeedBands bands_of(const DeviceRates& rates, const ModelWork& work, RunTraits traits,
                    const Pace& pace);

}  // namespace fitgrid
