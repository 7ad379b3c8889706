#pragma once

#include "compute/speed/speed.hpp"

namespace fitgrid {

// A server always has `concurrency` requests in flight, and takes in new prompts between their
// tokens. A static batch, as llama-batched-bench runs it, takes all prompts first and then decodes.
struct Traffic {
  int concurrency = 1;
  bool is_static_batch = false;
  bool starts_at_once = false;  // a server's requests all arrive together
};

struct Latency {
  double tpot_s = 0;
  double ttft_s = 0;
};

Latency latency_of(const UnitTimes& times, const ModelWork& work, const Placement& placement,
                   const Traffic& traffic);

// What each of so many users gets, from the pace of one alone.
Pace pace_of_each(const DeviceRates& rates, const ModelWork& work, const Placement& placement,
                  Pace pace, int users);

struct ServingSpeed {
  double tpot_ms = 0;
  double ttft_ms = 0;        // queueing included
  double request_tok_s = 0;  // 1000 / tpot_ms
  double total_tok_s = 0;    // output tokens of all requests, with the time spent on prompts
  double prefill_tok_s = 0;
  Band decode_band;
  Band prefill_band;
  Evidence evidence = Evidence::extrapolated;
};

ServingSpeed predict_serving(const DeviceRates& rates, const ModelWork& work,
                             const Placement& placement, const Traffic& traffic);

inline ServingSpeed predict_serving(const DeviceRates& rates, const ModelWork& work,
                                    const Placement& placement, int concurrency) {
  return predict_serving(rates, work, placement, Traffic{.concurrency = concurrency});
}

// The highest concurrency, up to `sequences_that_fit`, at which each request still gets
// `min_decode_tok_s`; 0 if even one is too slow. Takes nanoseconds.
int users_served(const DeviceRates& rates, const ModelWork& work, const Speed& alone,
                 int sequences_that_fit, double min_decode_tok_s);

}  // namespace fitgrid
