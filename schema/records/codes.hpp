#pragma once

// The decisions that results store. exporters/wording turns them into sentences.
// Their names are public.

#include <cstdint>

#include "schema/support/code_set.hpp"

namespace fitgrid {

FITGRID_ENUM(Estimator, calibrated, reference);

// From best to worst.
FITGRID_ENUM(Fit, runs_well, tight_fit, offload, compromised, too_heavy, unsupported);
constexpr bool runs(Fit fit) {
  return fit <= Fit::compromised;
}
constexpr bool is_on_device(Fit fit) {
  return fit <= Fit::tight_fit;
}

enum class Grade : std::uint8_t { s, a, b, c, d, f };
constexpr auto enum_names(Grade /*tag*/) {
  return name_list("S", "A", "B", "C", "D", "F");
}

// The answer in one line, from the fit and the speed.
FITGRID_ENUM(Verdict, runs_great, runs, tight_fit, with_offload, slow, barely, wont_fit,
             unsupported, with_smaller_quant);

// What holds a set-up back the most.
FITGRID_ENUM(Bottleneck, balanced, capacity, offload, shared_bandwidth, software, bandwidth,
             compute, context);

FITGRID_ENUM(Capacity, roomy, tight, offload, no_fit);

FITGRID_ENUM(BandwidthClass, low, medium, high);

FITGRID_ENUM(Stack, basic, standard, optimized);

// Where the weights are. `none` is for what does not run.
FITGRID_ENUM(PlacementKind, device, experts_on_host, layers_on_host, none);

// What a speed rests on: runs on this chip, runs on its family, neither, or the reference formulas.
FITGRID_ENUM(Evidence, measured, calibrated, extrapolated, formula);

// Why a runtime cannot run a quant on a device.
FITGRID_ENUM(Unsupported, needs_apple_silicon, needs_server_gpu, gpu_too_old, needs_nvidia,
             needs_number_format, unknown_device, wrong_runtime, mixed_vendors, mixed_generations,
             unknown_architecture, not_published, model_needs_other_gpu, cache_type, no_yarn,
             no_split);

// A note on what limits a result. A result has a set of them, shown in this order.
FITGRID_ENUM(Limit, not_supported, not_enough_memory, offload_active, shared_is_slower,
             little_headroom, shared_contention, narrow_ecosystem, old_pcie, slow_decode,
             slow_first_token, context_cut, context_limit_unknown, heavy_quantization, layer_split,
             no_red_flags);

// An improvement or a trade. Those from more_vram on are the reference pages'.
FITGRID_ENUM(StepKind, more_gpu_memory, other_runtime, shorter_context, more_ram, other_device,
             more_vram, larger_pool, remove_offload, more_bandwidth, prefer_cuda, buy_headroom,
             more_host_ram);

FITGRID_ENUM(UpgradeReason, makes_it_fit, removes_offload, faster, adds_headroom, more_bits,
             starts_sooner);

// What an owner buys to get to another device: that device in place of theirs, more of their own
// cards, a card for a machine that has none, a card with a PC to hold it, or more RAM.
FITGRID_ENUM(Purchase, device, more_cards, first_card, card_and_pc, more_ram);

// Whether a device is one to buy for a model. It is adequate if it holds four bits or more by
// itself at a fair speed, and good if nothing is slow. The reference pages do not judge it.
FITGRID_ENUM(Suitability, unjudged, poor, adequate, good);

// Where a size of weights comes from: llama.cpp's rules, a rule of thumb, or a real file.
FITGRID_ENUM(WeightsBasis, computed, approximate, file);

// How a model can be had in a quant, from best to worst: a build is on record; a repo is, whose
// publisher usually makes that quant; it must be made from the checkpoint; or the model's own
// format leaves no reason to want it, so that it is never advised.
FITGRID_ENUM(Supply, published, presumed, to_make, withheld);

// Whether a model's quality comes from benchmarks, from its size and date, or from its record.
FITGRID_ENUM(QualityBasis, benchmarks, estimated, stated);

// Where a result's figures rest on something less than exact.
FITGRID_ENUM(Mark, shape_approximate, shape_inferred, weights_approximate, weights_file,
             mxfp4_experts, quality_estimated, flops_assumed, unseen_mechanism, quantized_cache,
             no_vision, drafting, thinks_first, yarn);

// How a set-up departs from the plain one.
FITGRID_ENUM(Tuning, quantized_cache, drafting, text_only, tower_in_ram, micro_batch, tensor_split);

// Why there is no plan for the next number of users.
FITGRID_ENUM(ServingLimit, none, memory, speed);

// These five choose among a page's sentences, commands and lists.
enum class Summary : std::uint8_t { on_device, offloaded, too_heavy, unsupported, split };
constexpr auto enum_names(Summary /*tag*/) {
  return name_list("summary", "summary_offloaded", "summary_too_heavy", "summary_unsupported",
                   "summary_split");
}

// What is said where there is no improvement to list.
FITGRID_ENUM(StepsNote, no_steps, no_steps_context, no_steps_found);

// What sets a result's grade: the model, which is strong, fair or weak, or else the set-up.
FITGRID_ENUM(Standpoint, unjudged, strong_model, fair_model, weak_model, set_up);

FITGRID_ENUM(ContextAnswer, on_device, offloaded, unknown, no);

// The placements, and then: experts and whole layers are both offloaded; there is no GPU; the
// runtime is left to spread an offloaded model over several cards; it spans several computers.
FITGRID_ENUM(CommandVariant, device, experts_on_host, layers_on_host, none, both_on_host, cpu,
             fitted, cluster);

// What a page offers in place of its pair: a smaller relative of the model, if one scores more on
// the device, and the first device of its list to rent.
FITGRID_ENUM(AlternativeKind, smaller_model, rent);

// The best other models for the device, or larger ones by quality.
FITGRID_ENUM(MoreModels, best, larger);

}  // namespace fitgrid
