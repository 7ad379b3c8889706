#pragma once

// The speed model itself. Each function lists its terms to a visitor, which adds them up in the
// sweep and the fit, and writes them down for `explain`.

#include <algorithm>

#include "compute/placement/placement.hpp"
#include "compute/speed/device_rates.hpp"
#include "compute/speed/model_work.hpp"

namespace fitgrid {

// The part of a model that is in host RAM.
struct HostPart {
  double dense_bytes = 0;
  double active_expert_bytes = 0;
  double expert_bytes = 0;
  double cache_bytes = 0;
  double expert_layers = 0;
};

inline HostPart host_part(const ModelWork& work, const Placement& placement) {
  if (placement.host_layers <= 0 && placement.cpu_moe_layers <= 0) {
    return {};
  }
  const int layer_count = static_cast<int>(work.layers);
  const int whole = std::clamp(placement.host_layers, 0, layer_count);
  const FirstLayers& experts = work.first[std::clamp(placement.cpu_moe_layers, whole, layer_count)];
  return {.dense_bytes = work.first[whole].dense_bytes,
          .active_expert_bytes = experts.active_expert_bytes,
          .expert_bytes = experts.expert_bytes,
          .cache_bytes = std::min(work.cache_bytes, work.cache_bytes_per_layer * whole),
          .expert_layers = experts.expert_layers};
}

inline double cache_share(const UnitTimes& times, const ModelWork& work) {
  return std::max(times.gpu_share, work.least_cache_share);
}

// The time of a token if nothing but reading its weights and cache at the peak rate took any.
inline double bandwidth_limit_s(const UnitTimes& times, const ModelWork& work) {
  return (work.dense_bytes + work.all.active_expert_bytes + work.stored_cache_bytes) *
         times.peak_byte * times.gpu_share;
}

// What a decode step does once for each sequence in it.
void visit_sequence_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                          auto&& term) {
  // A CPU attends at about half the rate at which it reads weights.
  constexpr double host_cache_ratio = 2;
  term("cache", work.cache_bytes - host.cache_bytes, "bytes",
       times.cache_byte * cache_share(times, work));
  term("attention", work.decode_attention_flops, "FLOPs", times.cache_flop);
  term("recurrent state", 2 * work.state_bytes, "bytes", times.weight_byte);  // read and written
  term("host cache", host.cache_bytes, "bytes", host_cache_ratio * times.host_byte);
}

// What a decode step does once for each expert that it uses.
void visit_expert_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                        auto&& term) {
  term("active experts", work.all.active_expert_bytes - host.active_expert_bytes, "bytes",
       times.expert_byte);
  term("host experts", host.active_expert_bytes, "bytes", times.host_byte);
}

// What a decode step does once, whatever its size.
void visit_step_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                      auto&& term) {
  term("weights", work.dense_bytes - host.dense_bytes, "bytes", times.weight_byte);
  term("host weights", host.dense_bytes, "bytes", times.host_byte);
  term("unpacking", work.token_flops, "FLOPs", times.unpack_flop);
  term("layer overhead", work.layers, "layers", times.layer * work.width_factor);
  term("expert routing", work.all.expert_layers, "layers", times.expert_layer * work.width_factor);
  term("recurrent overhead", work.recurrent_layers, "layers",
       times.recurrent_layer * work.width_factor);
  term("token overhead", 1, "tokens", times.token);
  term("hops between GPUs", 1, "tokens", times.token_hops + times.layer_hops * work.layers);
  term("hops to the host", host.expert_layers, "layers", times.host_hop);
}

void visit_prefill_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                         auto&& term) {
  // llama.cpp sends only the experts that a micro-batch uses.
  constexpr double sent_expert_share = 0.7;
  const double tokens = work.prompt_tokens;
  const double batches = std::max(1.0, tokens * times.batches_per_token);
  // A short prompt does not reach every expert.
  const double expert_share = std::min(1.0, tokens * work.active_expert_share);
  term("matrices", tokens * work.dense_flops, "FLOPs", times.dense_flop);
  term("expert matrices", tokens * work.expert_flops, "FLOPs", times.expert_flop);
  term("attention", tokens * work.prompt_attention_flops, "FLOPs", times.attention_flop);
  term("weights", batches * work.dense_bytes, "bytes", times.dense_pass_byte);
  term("experts", batches * expert_share * work.all.expert_bytes, "bytes", times.expert_pass_byte);
  term("activations", tokens * work.hidden_values, "values",
       times.hidden_value + times.shared_hidden_value);
  term("recurrent layers", tokens, "tokens",
       work.state_bytes * times.state_byte + work.recurrent_layers * times.recurrent_step);
  term("layer overhead", batches * work.layers, "layers", times.batch_layer);
  term("PCIe", batches * (host.dense_bytes + sent_expert_share * expert_share * host.expert_bytes),
       "bytes", times.pcie_byte);
}

struct TermSum {
  double seconds = 0;

  void operator()(const char* /*name*/, double amount, const char* /*unit*/, double unit_s) {
    seconds += amount * unit_s;
  }
};

// One request alone, with a token's time in the parts that scale differently in a batch.
struct RequestTimes {
  double step_s = 0;
  double experts_s = 0;
  double sequence_s = 0;
  double prompt_s = 0;

  [[nodiscard]] double token_s() const { return step_s + experts_s + sequence_s; }
};

inline RequestTimes request_times(const UnitTimes& times, const ModelWork& work,
                                  const Placement& placement) {
  const HostPart host = host_part(work, placement);
  TermSum step;
  TermSum experts;
  TermSum sequence;
  TermSum prompt;
  visit_step_terms(times, work, host, step);
  visit_expert_terms(times, work, host, experts);
  visit_sequence_terms(times, work, host, sequence);
  visit_prefill_terms(times, work, host, prompt);
  return {step.seconds, experts.seconds, sequence.seconds, prompt.seconds};
}

// The high end of the decode band stops at the bandwidth limit.
inline SpeedBands bands_of(const DeviceRates& rates, const ModelWork& work,
                           const Placement& placement, double token_s) {
  const bool is_offloaded = placement.host_layers > 0 || placement.cpu_moe_layers > 0;
  SpeedBands bands = rates.bands[work.doubts | (is_offloaded ? doubt_offload : 0)];
  bands.decode.high_ratio =
      std::min(bands.decode.high_ratio, token_s / bandwidth_limit_s(rates.times, work));
  return bands;
}

}  // namespace fitgrid
