#pragma once

// The speed of a benchmark run as its row states it. Only settings are read, never what was
// measured. A `gpu_count` above 1 overrides the hardware's own.

#include "compute/speed/serving.hpp"
#include "schema/records/measurement.hpp"

namespace fitgrid {

// A run in the terms of the sweep's stages.
struct StatedRun {
  Hardware hardware;
  RunSettings settings;
  ModelWork work;
  Placement placement;
  Traffic traffic;
};

StatedRun stated_run(const Model& model, const Hardware& hardware, const Quant& quant,
                     const Measurement& run);
StatedRun stated_run(const Model& model, const Hardware& hardware, const Quant& quant,
                     const ServingMeasurement& run);

Speed predict_run(const SpeedModel& speed_model, const Model& model, const Hardware& hardware,
                  const Quant& quant, const Measurement& run);

ServingSpeed predict_serving(const SpeedModel& speed_model, const Model& model,
                             const Hardware& hardware, const Quant& quant,
                             const ServingMeasurement& run);

}  // namespace fitgrid
