#pragma once

// The speed of a benchmark run as its row states it. Only settings are read, never what was
// measured. A `gpu_count` above 1 overrides the hardware's own.

#include "compute/speed/serving.hpp"
#include "schema/records/measurement.hpp"

namespace fitgrid {

Speed predict_run(const SpeedModel& speed_model, const Model& model, const Hardware& hardware,
                  const Quant& quant, const Measurement& run);

ServingSpeed predict_serving(const SpeedModel& speed_model, const Model& model,
                             const Hardware& hardware, const Quant& quant,
                             const ServingMeasurement& run);

}  // namespace fitgrid
