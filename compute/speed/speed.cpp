#include "compute/speed/speed.hpp"

#include <algorithm>

#include "compute/speed/runs.hpp"
#include "schema/system/units.hpp"

namespace fitgrid {

SpeedModel speed_model(const std::vector<Coefficient>& calibration) {
  SpeedModel model;
  for (const Coefficient& coefficient : calibration) {
    model.coefficients[coefficient.name] = coefficient.value;
  }
  return model;
}

DeviceRates device_rates(const SpeedModel& /*model*/, const Hardware& hardware,
                         const Quant& /*quant*/, const RunSettings& settings) {
  const double tflops = hardware.fp32_tflops.value_or(hardware.bandwidth_gb_s / 50);
  return {.backend = settings.backend.value_or(Backend::cuda),
          .has_fallback_flops = !hardware.fp32_tflops,
          .peak_tflops = tflops,
          .weight_bytes_s = 0.8 * hardware.bandwidth_gb_s * bytes_per_gb,
          .host_bytes_s = 0.6 * host_of(hardware).bandwidth_gb_s * bytes_per_gb,
          .flops_s = 1e12 * tflops};
}

ModelWork model_work(const Model& model, const WeightSizes& weights, const Request& request) {
  ModelWork work{
      .request = request,
      .layers = static_cast<double>(weights.layers.size()),
      .active_bytes = static_cast<double>(weights.output_bytes),
      .token_flops = 2 * static_cast<double>(parameter_counts(model.architecture).active)};
  for (const LayerBytes& layer : weights.layers) {
    work.active_bytes += static_cast<double>(layer.dense_bytes + layer.active_expert_bytes);
  }
  return work;
}

SpeedBreakdown speed_breakdown(const DeviceRates& rates, const ModelWork& work,
                               const Placement& /*placement*/) {
  const double flops = work.token_flops * work.request.prompt_tokens;
  return {{{"weights", work.active_bytes, "bytes", 1e3 * work.active_bytes / rates.weight_bytes_s}},
          {{"matrices", flops, "FLOPs", 1e3 * flops / rates.flops_s}}};
}

Speed predict_speed(const DeviceRates& rates, const ModelWork& work, const Placement& placement) {
  const double host_share = (placement.host_layers + 0.5 * placement.cpu_moe_layers) / work.layers;
  const double token_s = work.active_bytes * ((1 - host_share) / rates.weight_bytes_s +
                                              host_share / rates.host_bytes_s) +
                         65e-6 * work.layers;
  const double prefill_tok_s = rates.flops_s / work.token_flops;
  return {1 / token_s, prefill_tok_s, 1e3 * work.request.prompt_tokens / prefill_tok_s,
          {0.8, 1.2},  {0.7, 1.4},    rates.evidence};
}

double load_ms(Runtime runtime, std::int64_t weights_bytes) {
  return (is_batching_server(runtime) ? 40e3 : 1e3) + static_cast<double>(weights_bytes) / 2e6;
}

ServingSpeed predict_serving(const DeviceRates& rates, const ModelWork& work,
                             const Placement& placement, int concurrency) {
  const Speed alone = predict_speed(rates, work, placement);
  const double tpot_ms = 1e3 / alone.decode_tok_s + 1e3 * (concurrency - 1) / alone.prefill_tok_s;
  return {tpot_ms, alone.ttft_ms, 1e3 / tpot_ms, 1e3 * concurrency / tpot_ms, alone.prefill_tok_s};
}

int users_served(const DeviceRates& rates, const ModelWork& work, const Placement& placement,
                 int sequences_that_fit, double min_decode_tok_s) {
  const Speed alone = predict_speed(rates, work, placement);
  const double users = 1 + (1 / min_decode_tok_s - 1 / alone.decode_tok_s) * alone.prefill_tok_s;
  return static_cast<int>(std::clamp<double>(users, 0, sequences_that_fit));
}

Speed predict_run(const SpeedModel& speed_model, const Model& model, const Hardware& hardware,
                  const Quant& quant, const Measurement& run) {
  return predict_speed(device_rates(speed_model, hardware, quant, {run.runtime, run.backend}),
                       model_work(model, weight_sizes(model, quant), {}), {});
}

ServingSpeed predict_serving(const SpeedModel& speed_model, const Model& model,
                             const Hardware& hardware, const Quant& quant,
                             const ServingMeasurement& run) {
  return predict_serving(device_rates(speed_model, hardware, quant, {run.runtime}),
                         model_work(model, weight_sizes(model, quant), {}), {}, run.concurrency);
}

}  // namespace fitgrid
