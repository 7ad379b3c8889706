#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compute/placement/placement.hpp"
#include "compute/speed/device_rates.hpp"
#include "compute/speed/model_work.hpp"

namespace fitgrid {

// One request alone and without drafts, with a token's time in the parts that scale differently in
// a batch.
struct RequestTimes {
  double step_s = 0;
  double experts_s = 0;
  double sequence_s = 0;
  double prompt_s = 0;
  double added_prompt_s = 0;  // what the prompt adds to a server that is busy with others
  double per_batch_s = 0;     // the part of `prompt_s` that larger micro-batches could cut

  [[nodiscard]] double token_s() const { return step_s + experts_s + sequence_s; }
};

// What a score needs of a speed.
struct Pace {
  double decode_tok_s = 0;
  double ttft_ms = 0;  // with the weights loaded
  Evidence evidence = Evidence::extrapolated;
  RequestTimes times;
};

struct Speed : Pace {
  double prefill_tok_s = 0;
  Band decode_band;
  Band prefill_band;
};

// These take nanoseconds and allocate nothing.
Pace predict_pace(const DeviceRates& rates, const ModelWork& work, const Placement& placement);
Speed predict_speed(const DeviceRates& rates, const ModelWork& work, const Placement& placement);

// `amount` of `unit` (bytes, FLOPs, layers...) took `ms`, so the effective rate is their ratio.
struct SpeedTerm {
  std::string_view name;
  double amount = 0;
  std::string_view unit;
  double ms = 0;
};

// The terms that `predict_speed` adds up, without those that are zero.
struct SpeedBreakdown {
  std::vector<SpeedTerm> decode;   // of one step
  std::vector<SpeedTerm> prefill;  // of the whole prompt
  double bandwidth_limit_tok_s = 0;
  double tokens_per_step = 1;  // more with drafting
};

SpeedBreakdown speed_breakdown(const DeviceRates& rates, const ModelWork& work,
                               const Placement& placement);

// The part of the model, if any, that fewer than two sources have timed. It widens the bands.
std::optional<std::string_view> unseen_mechanism(const DeviceRates& rates, const ModelWork& work);

// What a cold start adds to the first token: starting the runtime and reading the weights.
double load_ms(Runtime runtime, std::int64_t weights_bytes);

}  // namespace fitgrid
