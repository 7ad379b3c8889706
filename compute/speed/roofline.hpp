#pragma once

// The speed model itself. Each function lists its terms to a visitor, which adds them up in the
// sweep and the fit, and writes them down for `explain`.

#include <algorithm>
#include <cmath>

#include "compute/speed/speed.hpp"

namespace fitgrid {

// The part of a model that is in host RAM.
struct HostPart {
  bool exists = false;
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
  const FirstLayers& experts =
      (*work.first)[std::clamp(placement.cpu_moe_layers, whole, layer_count)];
  return {.exists = true,
          .dense_bytes = (*work.first)[whole].dense_bytes,
          .active_expert_bytes = experts.active_expert_bytes,
          .expert_bytes = experts.expert_bytes,
          .cache_bytes = std::min(work.cache_bytes, work.cache_bytes_per_layer * whole),
          .expert_layers = experts.expert_layers};
}

// Most models are, and the sweep skips the terms that they lack.
inline bool is_plain(const ModelWork& work) {
  constexpr RunTraits with_terms =
      trait_experts | trait_recurrent | trait_other_mixer | trait_compressed_attention;
  return (work.traits & with_terms) == 0;
}

inline double cache_share(const UnitTimes& times, const ModelWork& work) {
  return std::max(times.gpu_share, work.least_cache_share);
}

// The time of a token if nothing but reading its weights and cache at the peak rate took any, and
// every draft were right.
inline double bandwidth_limit_s(const UnitTimes& times, const ModelWork& work) {
  return (work.dense_bytes + work.all.active_expert_bytes + work.cache_bytes) * times.peak_byte *
         times.gpu_share / (1 + work.draft_tokens);
}

struct Term {
  const char* name = "";
  double amount = 0;
  const char* unit = "";
  double seconds = 0;
  bool is_per_batch = false;  // at best, it falls with the number of a prompt's micro-batches
};

inline Term per_batch(Term term) {
  term.is_per_batch = true;
  return term;
}

inline Term at_rate(const char* name, double amount, const char* unit, double unit_s) {
  return {name, amount, unit, amount * unit_s};
}

// Arithmetic overlaps the reading that feeds it, and together they take the root of the sum of
// their squares: a roofline with a rounded corner. The term is what that adds to the reading.
inline Term beside_reading(const char* name, double flops, double flop_s, double reading_s) {
  const double arithmetic_s = flops * flop_s;
  return {name, flops, "FLOPs",
          std::sqrt(reading_s * reading_s + arithmetic_s * arithmetic_s) - reading_s};
}

// What a decode step does once for each sequence in it.
void visit_sequence_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                          auto&& visit) {
  // Assumed: a CPU attends at half the rate at which it reads weights.
  constexpr double host_cache_ratio = 2;
  const Term cache = at_rate("cache", work.cache_bytes - host.cache_bytes, "bytes",
                             times.cache_byte * cache_share(times, work));
  visit(cache);
  if (host.exists) {
    visit(at_rate("host cache", host.cache_bytes, "bytes", host_cache_ratio * times.host_byte));
  }
  const double flop_s = times.cache_flop + work.quantized_cache * times.quantized_cache_flop;
  visit(beside_reading("attention", work.decode_attention_flops, flop_s, cache.seconds));
  // It is read and written.
  visit(at_rate("recurrent state", 2 * work.state_bytes, "bytes", times.weight_byte));
}

inline Term device_experts(const UnitTimes& times, const ModelWork& work, const HostPart& host) {
  return at_rate("active experts", work.all.active_expert_bytes - host.active_expert_bytes, "bytes",
                 times.expert_byte);
}

// What a decode step does once for each expert that it uses.
void visit_expert_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                        auto&& visit) {
  visit(device_experts(times, work, host));
  if (host.exists) {
    visit(at_rate("host experts", host.active_expert_bytes, "bytes", times.host_byte));
  }
}

// What a decode step does once, whatever its size.
void visit_step_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                      auto&& visit) {
  const Term weights =
      at_rate("weights", work.dense_bytes - host.dense_bytes, "bytes", times.weight_byte);
  visit(weights);
  visit(beside_reading("unpacking", work.token_flops, times.unpack_flop,
                       weights.seconds + device_experts(times, work, host).seconds));
  visit(at_rate("layer overhead", work.layers, "layers", times.layer));
  visit(at_rate("extra norms", work.normed_layers, "layers", times.normed_layer));
  if (!is_plain(work)) {
    visit(at_rate("expert routing", work.all.expert_layers, "layers", times.expert_layer));
    visit(at_rate("recurrent layers", work.recurrent_layers, "layers", times.recurrent_layer));
    visit(at_rate("cache compression", work.compressed_layers, "layers", times.compressed_layer));
  }
  visit(at_rate("token overhead", 1, "tokens", times.token));
  visit(
      at_rate("hops between GPUs", 1, "tokens", times.token_hops + times.layer_hops * work.layers));
  if (host.exists) {
    visit(at_rate("host weights", host.dense_bytes, "bytes", times.host_byte));
    visit(at_rate("hops to the host", host.expert_layers, "layers", times.host_hop));
  }
}

inline double micro_batch_tokens(const UnitTimes& times, const ModelWork& work) {
  return work.micro_batch_tokens > 0 ? work.micro_batch_tokens : times.micro_batch_tokens;
}

// llama.cpp sends a micro-batch only the experts that its tokens chose. Some are far more popular
// than others; with a gamma distribution of that, this is the share that is chosen at all.
inline double chosen_expert_share(const UnitTimes& times, const ModelWork& work, double tokens) {
  const double evenness = times.expert_evenness;
  return 1 - std::pow(1 + tokens * work.active_expert_share / evenness, -evenness);
}

// For a micro-batch of this many tokens or more, llama.cpp sends the host's weights to the card.
inline constexpr double least_uploaded_batch_tokens = 32;

inline Term host_prefill(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                         double batches) {
  const double tokens = work.prompt_tokens / batches;
  const double experts = host.expert_bytes > 0 ? chosen_expert_share(times, work, tokens) : 0;
  const double bytes = batches * (host.dense_bytes + experts * host.expert_bytes);
  if (tokens >= least_uploaded_batch_tokens) {
    return at_rate("PCIe", bytes, "bytes", times.pcie_byte);
  }
  const double unpacked_bytes = work.prompt_tokens * (host.dense_bytes + host.active_expert_bytes);
  return {"host weights", bytes, "bytes",
          bytes * times.host_byte + unpacked_bytes * times.host_core_byte};
}

// A prompt that is `among_others` shares its micro-batches with theirs.
void visit_prefill_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                         auto&& visit, bool among_others = false) {
  const double batch_tokens = micro_batch_tokens(times, work);
  double tokens = work.prompt_tokens;
  // The cards of a layer split work on successive micro-batches at once.
  if (times.overlapped_share > 0 && !host.exists) {
    tokens -= times.overlapped_share * std::max(0.0, tokens - batch_tokens);
  }
  const double batches = std::max(among_others ? 0.0 : 1.0, tokens / batch_tokens);
  visit(at_rate("matrices", tokens * work.dense_flops, "FLOPs", times.dense_flop));
  visit(at_rate("attention", tokens * work.prompt_attention_flops, "FLOPs",
                times.attention_flop + work.head_oddness * times.odd_head_flop));
  visit(per_batch(at_rate("weights", batches * work.dense_bytes, "bytes", times.dense_pass_byte)));
  visit(at_rate("activations", tokens * work.hidden_values, "values",
                times.hidden_value + times.shared_hidden_value));
  visit(per_batch(at_rate("layer overhead", batches * work.layers, "layers", times.batch_layer)));
  // A short prompt does not reach every expert.
  const double expert_passes = batches * std::min(1.0, tokens / batches * work.active_expert_share);
  if (!is_plain(work)) {
    visit(at_rate("expert matrices", tokens * work.expert_flops, "FLOPs", times.expert_flop));
    visit(per_batch(at_rate("idle rows of experts", expert_passes * work.all_expert_flops, "FLOPs",
                            times.expert_tile_flop)));
    visit(per_batch(at_rate("experts", expert_passes * work.all.expert_bytes, "bytes",
                            times.expert_pass_byte)));
    visit(at_rate("recurrent layers", tokens, "tokens", work.state_bytes * times.state_byte));
    visit(at_rate("cache compression", tokens * work.compressed_attention_flops, "FLOPs",
                  times.compressed_flop));
  }
  if (host.exists) {
    visit(per_batch(host_prefill(times, work, host, batches)));
  }
  if (work.draft_tokens > 0) {
    // A judgement: its own layers, and the hidden states that are handed to them.
    constexpr double drafter_flop_share = 0.08;
    visit(at_rate("drafter", drafter_flop_share * tokens * (work.dense_flops + work.expert_flops),
                  "FLOPs", times.dense_flop));
  }
}

// What a server does once for a request, and for others meanwhile.
void visit_request_terms(const UnitTimes& times, const ModelWork& work, auto&& visit) {
  visit(at_rate("request overhead", 1, "requests", times.request));
  visit(at_rate("tokenizing", work.prompt_tokens, "tokens", times.tokenizing));
  visit(at_rate("first step", work.dense_bytes + work.all.active_expert_bytes, "bytes",
                times.first_step_byte));
}

// How many tokens' worth of experts a step of this many tokens reads. It levels off, as later
// tokens ask for experts that the step has already read.
inline double expert_reads(const UnitTimes& times, const ModelWork& work, double tokens) {
  const double overlap = std::min(1.0, work.active_expert_share * times.expert_overlap);
  return 1 + (tokens - 1) * (1 - overlap) / (1 + (tokens - 1) * overlap);
}

// The tokens that a step yields: the model's own, and the drafts up to the first wrong one.
inline double tokens_per_step(const UnitTimes& times, const ModelWork& work) {
  const double accepted = times.draft_acceptance;
  return (1 - std::pow(accepted, work.draft_tokens + 1)) / (1 - accepted);
}

// What drafting adds to a step of `users` requests. The drafts are checked in one pass, so the
// dense weights and the cache are read once for all of them, but each asks for experts of its own.
void visit_draft_terms(const UnitTimes& times, const ModelWork& work, const HostPart& host,
                       double users, auto&& visit) {
  // A judgement: neighbouring tokens choose about a quarter of their experts alike.
  constexpr double own_expert_share = 0.75;
  const double drafts = work.draft_tokens;
  visit(at_rate("drafting", drafts * work.draft_bytes, "bytes", times.weight_byte));
  visit(at_rate("draft overhead", drafts, "tokens", times.draft_step));

  const double reading_s = (work.dense_bytes - host.dense_bytes) * times.weight_byte +
                           device_experts(times, work, host).seconds;
  const auto unpacking_s = [&](double passes) {
    return beside_reading("", passes * work.token_flops, times.unpack_flop, reading_s).seconds;
  };
  const double each_s = host.dense_bytes * times.host_core_byte +
                        work.dense_bytes * times.device_core_byte +
                        (users - 1) * work.token_flops * times.batch_flop +
                        users * work.hidden_values * times.shared_hidden_value;
  visit(Term{"checking drafts", users * drafts, "tokens",
             unpacking_s(1 + drafts * times.draft_flop_share) - unpacking_s(1) + drafts * each_s});
  visit(at_rate("states of drafts", users * drafts * work.state_bytes, "bytes", times.weight_byte));

  const double more_reads = expert_reads(times, work, users * (1 + drafts * own_expert_share)) -
                            expert_reads(times, work, users);
  const Term experts = device_experts(times, work, host);
  visit(at_rate("experts of drafts", more_reads * experts.amount, "bytes", times.expert_byte));
  visit(at_rate("host experts of drafts", more_reads * host.active_expert_bytes, "bytes",
                times.host_byte));
}

struct TermSum {
  double seconds = 0;

  double per_batch_s = 0;

  void operator()(const Term& term) {
    seconds += term.seconds;
    if (term.is_per_batch) {
      per_batch_s += term.seconds;
    }
  }
};

inline RequestTimes request_times(const UnitTimes& times, const ModelWork& work,
                                  const Placement& placement) {
  const HostPart host = host_part(work, placement);
  TermSum step;
  TermSum experts;
  TermSum sequence;
  TermSum prompt;
  TermSum request;
  visit_step_terms(times, work, host, step);
  visit_expert_terms(times, work, host, experts);
  visit_sequence_terms(times, work, host, sequence);
  visit_prefill_terms(times, work, host, prompt);
  visit_request_terms(times, work, request);
  TermSum added = prompt;
  if (work.prompt_tokens < micro_batch_tokens(times, work)) {
    added = {};
    visit_prefill_terms(times, work, host, added, true);
  }
  return {step.seconds,  experts.seconds,   sequence.seconds, prompt.seconds + request.seconds,
          added.seconds, prompt.per_batch_s};
}

// The time of a token, given that of a step without drafts.
inline double drafted_token_s(const UnitTimes& times, const ModelWork& work,
                              const Placement& placement, double users, double step_s) {
  TermSum step{step_s};
  visit_draft_terms(times, work, host_part(work, placement), users, step);
  return step.seconds / tokens_per_step(times, work);
}

inline RunTraits traits_of_run(const ModelWork& work, const Placement& placement, int concurrency) {
  const bool is_offloaded = placement.host_layers > 0 || placement.cpu_moe_layers > 0;
  return work.traits | (is_offloaded ? trait_offload : 0) | (concurrency > 1 ? trait_batched : 0);
}

}  // namespace fitgrid
