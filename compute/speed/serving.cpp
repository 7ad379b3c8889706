#include "compute/speed/serving.hpp"

#include <cmath>

#include "compute/speed/levers.hpp"
#include "compute/speed/roofline.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

// With n other requests in flight, a token takes
//   alone + n * each + experts * n / (1 + n * overlap).
// The last term levels off, as later requests ask for experts that the step has already read.
struct TokenCurve {
  double alone_s = 0;
  double each_s = 0;
  double experts_s = 0;
  double overlap = 0;

  [[nodiscard]] double token_s(double others) const {
    return alone_s + others * (each_s + experts_s / (1 + others * overlap));
  }

  // The inverse: the positive root of a quadratic.
  [[nodiscard]] double others_within(double token_s) const {
    const double spare_s = token_s - alone_s;
    const double linear = each_s + experts_s - spare_s * overlap;
    return 2 * spare_s / (linear + std::sqrt(linear * linear + 4 * each_s * overlap * spare_s));
  }
};

// What each other request's prompt adds to a token.
double prompts_per_token_s(const UnitTimes& times, const ModelWork& work,
                           const RequestTimes& alone) {
  return times.prompt_load * alone.added_prompt_s * work.prompts_per_output_token;
}

TokenCurve token_curve(const UnitTimes& times, const ModelWork& work, const RequestTimes& alone,
                       double prompts_s) {
  const double overlap = std::min(1.0, work.active_expert_share * times.expert_overlap);
  return {.alone_s = alone.token_s(),
          .each_s = alone.sequence_s + work.token_flops * times.batch_flop +
                    work.hidden_values * times.shared_hidden_value + prompts_s,
          .experts_s = alone.experts_s * (1 - overlap),
          .overlap = overlap};
}

Latency latency_among(const UnitTimes& times, const ModelWork& work, const Placement& placement,
                      const Traffic& traffic, const RequestTimes& alone) {
  const double others = std::max(0, traffic.concurrency - 1);
  double tpot_s = token_curve(times, work, alone, 0).token_s(others);
  if (work.draft_tokens > 0) {
    tpot_s = drafted_token_s(times, work, placement, 1 + others, tpot_s);
  }
  if (traffic.is_static_batch) {
    return {tpot_s, alone.prompt_s + others * alone.added_prompt_s};
  }
  tpot_s += others * prompts_per_token_s(times, work, alone);
  if (traffic.starts_at_once) {
    return {tpot_s, alone.prompt_s + others / 2 * alone.added_prompt_s};
  }
  // A new request waits for the steps under way, and for the prompts that came just before it.
  // Those grow as the others to the power 3/4: between requests at random and all at once.
  const double root = std::sqrt(others);
  return {tpot_s, alone.prompt_s * (1 + times.queue * root * std::sqrt(root)) +
                      times.step_wait * tpot_s * others / (1 + others)};
}

}  // namespace

Latency latency_of(const UnitTimes& times, const ModelWork& work, const Placement& placement,
                   const Traffic& traffic) {
  return latency_among(times, work, placement, traffic, request_times(times, work, placement));
}

[[gnu::flatten]] Pace pace_of_each(const DeviceRates& rates, const ModelWork& work,
                                   const Placement& placement, Pace pace, int users) {
  if (users > 1) {
    const Latency latency = latency_among(rates.times, work, placement, {users}, pace.times);
    pace.decode_tok_s = 1 / latency.tpot_s;
    pace.ttft_ms = ms_per_s * latency.ttft_s;
  }
  return pace;
}

ServingSpeed predict_serving(const DeviceRates& rates, const ModelWork& work,
                             const Placement& placement, const Traffic& traffic) {
  const auto [tpot_s, ttft_s] = latency_of(rates.times, work, placement, traffic);
  const RunTraits traits = traits_of_run(work, placement, traffic.concurrency);
  const Evidence evidence = rates.coverage.evidence(traits);
  const SpeedBands bands = bands_of(rates, work, traits,
                                    {.decode_tok_s = 1 / tpot_s,
                                     .evidence = evidence,
                                     .times = request_times(rates.times, work, placement)});
  const double prompts = traffic.is_static_batch ? traffic.concurrency : 1;
  return {.tpot_ms = ms_per_s * tpot_s,
          .ttft_ms = ms_per_s * ttft_s,
          .request_tok_s = 1 / tpot_s,
          .total_tok_s = traffic.concurrency / (tpot_s + ttft_s * work.prompts_per_output_token),
          .prefill_tok_s = prompts * work.prompt_tokens / ttft_s,
          .decode_band = bands.decode,
          .prefill_band = bands.prefill,
          .evidence = evidence};
}

int users_served(const DeviceRates& rates, const ModelWork& work, const Speed& alone,
                 int sequences_that_fit, double min_decode_tok_s) {
  if (alone.times.token_s() * min_decode_tok_s > 1) {
    return 0;
  }
  if (sequences_that_fit <= 1 || min_decode_tok_s <= 0) {
    return sequences_that_fit;
  }
  const double prompts_s = prompts_per_token_s(rates.times, work, alone.times);
  const double others =
      token_curve(rates.times, work, alone.times, prompts_s).others_within(1 / min_decode_tok_s);
  return static_cast<int>(std::clamp<double>(1 + others, 1, sequences_that_fit));
}

}  // namespace fitgrid
