#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/builds/cache_support.hpp"
#include "compute/builds/families.hpp"
#include "compute/builds/long_context.hpp"
#include "compute/builds/supply.hpp"
#include "compute/estimators/calibrated/calibrated.hpp"
#include "compute/placement/support.hpp"
#include "compute/placement/tensor_split.hpp"
#include "compute/scoring/as_built.hpp"
#include "compute/scoring/quality.hpp"
#include "compute/scoring/score.hpp"

namespace fitgrid {
namespace {

constexpr double pcie3_x16_gb_s = 16;

// A context that is set or cut keeps the workload's proportions.
int scaled_tokens(int tokens, int context_tokens, const Workload& workload) {
  return static_cast<int>(std::int64_t{tokens} * context_tokens / workload.context_tokens);
}

Request request_of(const Workload& workload, int context_tokens, KvType kv_type,
                   std::optional<int> micro_batch_tokens) {
  // The prompt is the workload's own as long as it fits in half the context.
  const int longest_prompt = std::max(
      {1, context_tokens / 2, scaled_tokens(workload.prompt_tokens, context_tokens, workload)});
  return {.depth_tokens = scaled_tokens(workload.depth_tokens, context_tokens, workload),
          .prompt_tokens = std::min(workload.prompt_tokens, longest_prompt),
          .output_tokens = workload.output_tokens,
          .kv_type = kv_type,
          .micro_batch_tokens = micro_batch_tokens};
}

std::vector<Split> narrower_splits(const SpeedModel& speed_model, const Setup& rig,
                                   const Quant& quant) {
  std::vector<Split> splits;
  const int count = rig.card_count();
  for (int gpus = 1; gpus < count; ++gpus) {
    if (count % gpus != 0) {
      continue;
    }
    const Setup part = with_card_count(rig, gpus);
    Split& split = splits.emplace_back(Split{gpus, device_rates(speed_model, part, quant)});
    if (rig.has_unlike_cards()) {
      const UsableMemory own = usable_memory(part);
      split.most_mgib = own.available_mgib - own.overhead_mgib + usable_memory(rig).overhead_mgib;
    }
  }
  return splits;
}

int cache_copies(const Architecture& architecture, int gpus) {
  const int shards = most_cache_shards(architecture);
  return shards == 0 ? 1 : std::max(1, gpus / shards);
}

// vLLM keeps a whole batch of tokens beside each sliding window. Every runtime's buffer at its own
// micro-batch is taken to be llama.cpp's at its own.
CacheProfile profile_of(const QuantizedModel& quantized, KvType kv_type, bool flash_attention,
                        std::optional<int> micro_batch_tokens) {
  const RuntimeTraits& runtime = traits_of(quantized.runtime);
  const int batch_tokens = micro_batch_tokens.value_or(runtime.micro_batch_tokens);
  return cache_profile(
      quantized.model.architecture,
      {.kv_type = nearest_kv_type(kv_type, quantized.runtime),
       .flash_attention = flash_attention,
       .micro_batch_tokens = std::max(
           1, batch_tokens / (runtime.micro_batch_tokens / CacheSettings{}.micro_batch_tokens)),
       .window_batch_tokens = runtime.is_server ? std::optional(batch_tokens) : std::nullopt,
       .draft_tokens = quantized.drafting.tokens});
}

double to_thousandths(double factor) {
  return std::round(factor * 1000) / 1000;
}

std::optional<Unsupported> why_not_started(const Demand& demand) {
  const QuantizedModel& quantized = demand.quantized;
  if (quantized.unsupported) {
    return quantized.unsupported;
  }
  if (!can_store_cache(quantized.model, quantized.runtime, demand.request.kv_type)) {
    return Unsupported::cache_type;
  }
  if (takes_yarn(quantized.model, demand.context_tokens) &&
      yarn_flags(quantized.model, quantized.runtime, demand.context_tokens).empty()) {
    return Unsupported::no_yarn;
  }
  return std::nullopt;
}

std::vector<GpuNames> gpu_names_of(const Setup& setup) {
  std::vector<GpuNames> gpus;
  for (const Hardware& card : setup.cards) {
    std::string slug = card.rig_of.value_or(card.slug);
    if (gpus.empty() || gpus.back().card != slug) {
      gpus.push_back({std::move(slug), card.architecture.value_or("")});
    }
  }
  return gpus;
}

// Computers that take turns are timed, but their owner may split them by tensor over RDMA. That
// made four Macs twice as fast as this estimate (exo's issue 1468); the root is a judgement.
double decode_high_stretch_of(const Setup& setup) {
  const bool takes_turns =
      setup.split_mode.value_or(usual_split_mode(setup.runtime)) == SplitMode::layer;
  return takes_turns && is_whole_computer(setup.card()) ? std::sqrt(setup.card_count()) : 1;
}

std::optional<Unsupported> why_not_offered(const Offer& offer, const Model& model) {
  const auto has_kernels = [&](const GpuNames& gpu) { return loads_on(model, offer.runtime, gpu); };
  if (!std::ranges::all_of(offer.gpus, has_kernels)) {
    return Unsupported::model_needs_other_gpu;
  }
  const int gpus = offer.memory.gpu_count;
  if (gpus > 1 && !traits_of(offer.runtime).is_server &&
      !split_among(model, offer.runtime, gpus, offer.asked_split)) {
    return Unsupported::no_split;
  }
  return std::nullopt;
}

CodeSet<Tuning> tunings_of(const Demand& demand) {
  const QuantizedModel& quantized = demand.quantized;
  const int usual_tokens = traits_of(quantized.runtime).micro_batch_tokens;
  CodeSet<Tuning> tunings;
  tunings.add(Tuning::quantized_cache, demand.request.kv_type != KvType::f16);
  tunings.add(Tuning::drafting, quantized.drafting.tokens > 0);
  tunings.add(Tuning::text_only, quantized.drops_vision);
  tunings.add(Tuning::tower_in_ram, quantized.footprint.tower_in_ram_mgib > 0);
  tunings.add(Tuning::micro_batch,
              demand.request.micro_batch_tokens.value_or(usual_tokens) != usual_tokens);
  tunings.add(Tuning::tensor_split, demand.split_mode == SplitMode::tensor);
  return tunings;
}

void name_download(const QuantizedModel& quantized, Need& need) {
  if (const Build* build = quantized.build) {
    need.label = build->label.value_or(quantized.quant.slug);
    need.repo = build->repo;
    need.file_name = build->file_name;
    need.file_bytes = build->weights_bytes;
  } else if (const auto repo = checkpoint_repo_in(quantized.model, quantized.quant)) {
    need.label = quantized.quant.slug;
    need.repo = repo;
  }
}

}  // namespace

QuantizedModel quantized_model(const Model& model, const Quant& quant, Runtime runtime,
                               const Launch& launch) {
  return quantized_model(model, choose_build(model, quant, launch), runtime, launch);
}

QuantizedModel quantized_model(const Model& model, const BuildChoice& choice, Runtime runtime,
                               const Launch& launch) {
  const Quant& quant = choice.quant;
  QuantizedModel quantized{.model = model,
                           .quant = quant,
                           .runtime = runtime,
                           .build = choice.weights,
                           .weights = weight_sizes(model, choice, runtime)};
  quantized.work = model_work(model, quantized.weights);
  quantized.drafting = drafting_of(model, choice, runtime, launch);
  add_drafting(quantized.work, quantized.weights, quantized.drafting);
  if (const Build* drafter = quantized.drafting.drafter) {
    quantized.weights.total_bytes += drafter->weights_bytes.value_or(0);
  } else if (quantized.drafting.method == Speculative::mtp && !counts_mtp_layers(choice)) {
    add_draft_weights(quantized.weights, model.architecture, quant);
  }
  if (!launch.has_vision) {
    quantized.drops_vision = std::exchange(quantized.weights.vision_bytes, 0) > 0;
  }
  const bool keeps_experts = quantized.weights.has_mxfp4_experts;
  quantized.footprint = weight_footprint(quantized.weights);
  if (launch.is_tower_in_ram && runtime == Runtime::llama_cpp) {
    std::swap(quantized.footprint.vision_mgib, quantized.footprint.tower_in_ram_mgib);
  }
  quantized.load_ms =
      load_ms(runtime, quantized.weights.total_bytes + quantized.weights.vision_bytes);
  const Quant built =
      as_built(quant, quantized.weights.usual_layer_bits, quantized.weights.layer_bits);
  quantized.quant_factor =
      is_own_format(model, quant) ? 1 : to_thousandths(quant_factor(built, model, keeps_experts));
  quantized.supply = supply_of(model, choice, !keeps_experts);
  quantized.unsupported = why_not_loaded(model, quant, runtime);
  quantized.speed_credit = speed_credit(built);
  quantized.is_heavily_quantized = is_narrow(built) && !keeps_experts;
  return quantized;
}

Demand demand_of(const QuantizedModel& quantized, const Workload& workload, double quality,
                 const Launch& launch) {
  const Model& model = quantized.model;
  const int wanted_tokens = launch.context_tokens.value_or(workload.context_tokens);
  // YaRN costs some quality, so only a context that is asked for takes it.
  const std::optional<int> limit = launch.context_tokens && takes_yarn(model, wanted_tokens)
                                       ? yarn_context_limit(model)
                                       : model.context_limit;
  const int tokens = std::min(wanted_tokens, limit.value_or(wanted_tokens));
  const KvType kv_type = nearest_kv_type(launch.kv_type, quantized.runtime);
  Demand demand{.quantized = quantized,
                .workload = workload,
                .profile = profile_of(quantized, kv_type, launch.flash_attention.value_or(true),
                                      launch.micro_batch_tokens),
                .context_tokens = tokens,
                .context_cut = tokens < wanted_tokens,
                .context_limit = limit,
                .request = request_of(workload, tokens, kv_type, launch.micro_batch_tokens),
                .quality = quality,
                .context_factor = to_thousandths(context_factor(
                    std::min(tokens, workload.context_tokens), workload.context_tokens)),
                .credit_per_tok_s = quantized.speed_credit / workload.target_decode_tok_s,
                .wait_ratio_per_ms = 1 / workload.target_ttft_ms,
                .thinking_tokens = thinking_tokens(model, workload)};
  demand.unsupported = why_not_started(demand);
  if (const SplitMode mode = split_mode_of(launch, quantized.runtime);
      mode != usual_split_mode(quantized.runtime)) {
    demand.split_mode = mode;
  }
  demand.context = context_footprint(demand.profile, tokens);
  demand.work = for_request(quantized.work, model.architecture, demand.request);
  demand.cache_factor = demand.work.cache_bytes > 0 ? cache_factor(kv_type) : 1;
  demand.best_score =
      quality * quantized.quant_factor * demand.cache_factor * demand.context_factor;
  demand.limits.add(Limit::context_cut, demand.context_cut);
  demand.limits.add(Limit::context_limit_unknown, !model.context_limit);
  demand.limits.add(Limit::heavy_quantization, quantized.is_heavily_quantized);
  return demand;
}

ContextFootprint loaded_context(const Demand& demand, int requests, std::int64_t tokens_each) {
  CacheProfile own = demand.profile;
  // A server's requests share the batch beside a sliding window.
  if (traits_of(demand.quantized.runtime).is_server) {
    own.window_cells = cache_cells(own.window_tokens);
  }
  const ContextBytes each = context_bytes(own, tokens_each);
  constexpr double most_bytes = 1e18;
  const double bytes = requests * static_cast<double>(each.kv_bytes + each.recurrent_bytes);
  return {std::max(demand.context.cache_mgib,
                   mgib_holding(static_cast<std::int64_t>(std::min(bytes, most_bytes)))),
          demand.context.compute_mgib};
}

Demand under_load(Demand demand, int requests, std::int64_t tokens_each) {
  demand.context = loaded_context(demand, requests, tokens_each);
  return demand;
}

ModelWork full_window_work(const Demand& demand) {
  return for_request(demand.quantized.work, demand.quantized.model.architecture,
                     {.depth_tokens = demand.context_tokens,
                      .prompt_tokens = demand.context_tokens,
                      .kv_type = demand.request.kv_type,
                      .micro_batch_tokens = demand.request.micro_batch_tokens});
}

Offer offer_of(const SpeedModel& speed_model, const Setup& setup, const Quant& quant) {
  const Hardware& card = setup.card();
  Offer offer{.runtime = setup.runtime,
              .unsupported = why_unsupported(setup, quant),
              .memory = usable_memory(setup),
              .rates = device_rates(speed_model, setup, quant),
              .narrower_splits = narrower_splits(speed_model, setup, quant),
              .memory_kind = card.memory_kind,
              .has_slow_pcie = card.pcie_gb_s && *card.pcie_gb_s <= pcie3_x16_gb_s,
              .has_scale_blocks = has_scale_blocks(quant),
              .is_in_a_server = card.segment == "datacenter",
              .emulates_format = quant.needs_format && !card.has_format(*quant.needs_format),
              .gpus = gpu_names_of(setup),
              .asked_split = setup.split_mode,
              .decode_high_stretch = decode_high_stretch_of(setup)};
  offer.limits.add(Limit::narrow_ecosystem,
                   vendor_of(card).has_narrow_ecosystem && card.memory_kind != MemoryKind::system);
  offer.limits.add(Limit::layer_split,
                   (setup.splits_unevenly() && traits_of(setup.runtime).is_server) ||
                       (setup.card_count() > 1 && !setup.splits_by_tensor()));
  return offer;
}

std::optional<Offer> fitted_offer(const Offer& offer, const Model& model) {
  if (const auto reason = offer.unsupported ? std::nullopt : why_not_offered(offer, model)) {
    Offer refused = offer;
    refused.unsupported = reason;
    return refused;
  }
  const Architecture& architecture = model.architecture;
  if (!offer.memory.splits_by_tensor || offer.memory.splits_unevenly ||
      !traits_of(offer.runtime).is_server) {
    return std::nullopt;
  }
  const int gpus =
      usable_tensor_split(architecture, offer.memory.gpu_count, offer.has_scale_blocks);
  Offer fitted = offer;
  fitted.memory.cache_copies = cache_copies(architecture, gpus);
  if (gpus < offer.memory.gpu_count) {
    fitted.rates = std::ranges::find(offer.narrower_splits, gpus, &Split::gpus)->rates;
  }
  fitted.limits.add(Limit::layer_split, gpus == 1);
  std::erase_if(fitted.narrower_splits, [&](const Split& split) {
    return split.gpus >= gpus || !splits_by_tensor(architecture, split.gpus);
  });
  return fitted;
}

Need need_row(const Demand& demand) {
  const QuantizedModel& quantized = demand.quantized;
  const bool has_q8_cache = can_store_cache(quantized.model, quantized.runtime,
                                            nearest_kv_type(KvType::q8_0, quantized.runtime));
  const CacheProfile q8_cache =
      has_q8_cache ? profile_of(quantized, KvType::q8_0, true, demand.request.micro_batch_tokens)
                   : demand.profile;
  Need need = {
      .weights_mgib = quantized.footprint.total_mgib,
      .weights_less_embedding_mgib = quantized.footprint.less_embedding_mgib,
      .kv_cache_mgib = demand.context.cache_mgib,
      .recurrent_mgib = mgib_holding(demand.profile.recurrent_bytes),
      .q8_cache_saving_mgib =
          demand.context.cache_mgib - context_footprint(q8_cache, demand.context_tokens).cache_mgib,
      .compute_mgib = demand.context.compute_mgib,
      .vision_mgib = quantized.footprint.vision_mgib,
      .context_tokens = demand.context_tokens,
      .context_cut = demand.context_cut,
      .prompt_tokens = demand.request.prompt_tokens,
      .depth_tokens = demand.request.depth_tokens,
      .load_ms = std::llround(quantized.load_ms),
      .weights_basis = quantized.weights.basis,
      .mxfp4_experts = quantized.weights.has_mxfp4_experts,
      .supply = quantized.supply,
      .build_id =
          quantized.build == nullptr
              ? std::nullopt
              : std::optional(static_cast<int>(quantized.build - quantized.model.builds.data())),
      .quality = demand.quality,
      .quant_factor = to_thousandths(quantized.quant_factor * demand.cache_factor),
      .context_factor = demand.context_factor,
      .thinking_tokens = demand.thinking_tokens,
      .kv_type = demand.request.kv_type,
      .speculative = quantized.drafting.method,
      .has_vision = quantized.weights.vision_bytes > 0,
      .micro_batch_tokens = demand.request.micro_batch_tokens.value_or(
          traits_of(quantized.runtime).micro_batch_tokens),
      .split_mode = demand.split_mode.value_or(usual_split_mode(quantized.runtime)),
      .tunings = tunings_of(demand)};
  name_download(quantized, need);
  return need;
}

Budget budget_row(const Offer& offer) {
  return {.runtime = offer.runtime,
          .backend = offer.unsupported ? std::nullopt : std::optional(offer.rates.backend),
          .stack = traits_of(offer.runtime).stack,
          .unsupported = offer.unsupported,
          .available_mgib = offer.memory.available_mgib,
          .overhead_mgib = offer.memory.overhead_mgib,
          .host_mgib = offer.memory.host_mgib,
          .embedding_on_host = offer.memory.embedding_on_host,
          .flops_assumed = offer.rates.has_fallback_flops,
          .gpus = offer.memory.gpu_count};
}

}  // namespace fitgrid
