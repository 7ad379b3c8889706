#include "compute/what_if/explain.hpp"

#include <fmt/format.h>

#include "compute/placement/card_split.hpp"
#include "compute/speed/levers.hpp"
#include "compute/what_if/bench_command.hpp"
#include "schema/records/rigs.hpp"

namespace fitgrid {
namespace {

using Terms = std::vector<ExplainedTerm>;

std::string gib_text(std::int64_t mgib) {
  return fmt::format("{:.3f} GiB", static_cast<double>(mgib) / 1000);
}

std::string bytes_in_gib(std::int64_t bytes) {
  return gib_text(mgib_holding(bytes));
}

std::string word(auto code) {
  return std::string(name_of(code));
}

// "A (2 GPUs)", or "A + B"
std::string cards_text(const Setup& setup) {
  if (setup.has_unlike_cards()) {
    return rig_of_cards(setup.cards).name;
  }
  return setup.card().name +
         (setup.card_count() > 1 ? fmt::format(" ({} GPUs)", setup.card_count()) : "");
}

// "2 x 24", or "24 + 12"
std::string sizes_text(const Setup& setup) {
  std::vector<double> sizes;
  std::ranges::transform(setup.cards, std::back_inserter(sizes), &Hardware::memory_gib);
  return setup.has_unlike_cards() ? fmt::to_string(fmt::join(sizes, " + "))
                                  : fmt::format("{} x {}", sizes.size(), sizes.front());
}

ExplainedSection input_terms(const Case& input, const WorkedCase& worked) {
  const Model& model = worked.model;
  const Demand& demand = worked.demand;
  const ParameterCounts counts = parameter_counts(model.architecture);
  const std::optional<int>& limit = demand.context_limit;
  return {
      fmt::format("{} in {} on {}, for {}", model.name, input.quant->slug, cards_text(input.setup),
                  input.workload->name),
      {{"runtime", word(worked.offer.runtime), "backend " + word(worked.offer.rates.backend)},
       {"shape", word(model.architecture.basis),
        fmt::format("{}, {} layers. {}", model.architecture.family, model.architecture.layer_count,
                    model.architecture.basis_reason.value_or(""))},
       {"parameters", fmt::to_string(counts.total),
        fmt::format("{} active for a token", counts.active)},
       {"context", fmt::format("{} tokens", demand.context_tokens),
        fmt::format("{} asked for{} the model's limit{}, {}",
                    input.setup.context_tokens.value_or(input.workload->context_tokens),
                    demand.context_cut ? ", cut to" : ";",
                    limit != model.context_limit ? " with YaRN" : "",
                    limit ? fmt::to_string(*limit) : "unknown")}}};
}

Terms weight_terms(const WorkedCase& worked) {
  const WeightSizes& weights = worked.quantized.weights;
  const WeightFootprint& footprint = worked.quantized.footprint;
  const std::int64_t parameters = parameter_counts(worked.model.architecture).total;
  Terms terms = {
      {"weights", gib_text(footprint.total_mgib),
       fmt::format("{} bytes, the sum over tensors ({}); {:.2f} bits a weight{}",
                   weights.total_bytes, word(weights.basis),
                   8.0 * static_cast<double>(weights.total_bytes) / static_cast<double>(parameters),
                   weights.has_mxfp4_experts ? "; experts stay in MXFP4" : "")}};
  if (const Drafting& drafting = worked.quantized.drafting; drafting.tokens > 0) {
    terms.back().formula +=
        drafting.drafter == nullptr ? "; with the prediction layers" : "; with the drafter's file";
  }
  if (worked.offer.memory.embedding_on_host && weights.embedding_bytes > 0) {
    terms.push_back({"- embedding table",
                     gib_text(footprint.total_mgib - footprint.less_embedding_mgib),
                     "llama.cpp leaves it in host memory"});
  }
  if (footprint.vision_mgib > 0) {
    terms.push_back(
        {"+ vision tower", gib_text(footprint.vision_mgib), "its own file, in 16 bits"});
  }
  if (footprint.tower_in_ram_mgib > 0) {
    const bool has_card = worked.offer.memory.embedding_on_host;
    terms.push_back({has_card ? "vision tower in RAM" : "+ vision tower",
                     gib_text(footprint.tower_in_ram_mgib),
                     has_card ? "not on the card: the CPU reads images, slowly"
                              : "the CPU reads images, in the same memory"});
  }
  return terms;
}

ExplainedSection need_terms(const WorkedCase& worked) {
  const Demand& demand = worked.demand;
  const CacheProfile& profile = demand.profile;
  const UsableMemory& memory = worked.offer.memory;
  const ContextBytes context = context_bytes(profile, demand.context_tokens);
  const std::int64_t cells = cache_cells(demand.context_tokens);
  std::string cache = fmt::format("{} cells x {} bytes", cells, profile.full.stored_bytes);
  if (profile.windowed.stored_bytes > 0) {
    cache += fmt::format(" + {} sliding-window cells x {} bytes",
                         std::min(cells, profile.window_cells), profile.windowed.stored_bytes);
  }
  Terms terms = weight_terms(worked);
  terms.push_back({"+ KV cache", bytes_in_gib(context.kv_bytes),
                   cache + ", in " + word(demand.request.kv_type)});
  if (context.recurrent_bytes > 0) {
    terms.push_back({"+ recurrent state",
                     gib_text(demand.context.cache_mgib - mgib_holding(context.kv_bytes)),
                     fmt::format("{} bytes, at any context", context.recurrent_bytes)});
  }
  if (memory.cache_copies > 1) {
    terms.push_back(
        {"+ copies of the cache", gib_text(demand.context.cache_mgib * (memory.cache_copies - 1)),
         fmt::format("{} more, as GPUs outnumber its KV heads", memory.cache_copies - 1)});
  }
  terms.push_back({"+ compute buffer", gib_text(demand.context.compute_mgib * memory.gpu_count),
                   fmt::format("{} x {} bytes, the largest step of a micro-batch of {} tokens",
                               memory.gpu_count, context.compute_bytes,
                               demand.request.micro_batch_tokens.value_or(
                                   traits_of(worked.offer.runtime).micro_batch_tokens))});
  terms.push_back(
      {"+ runtime overhead", gib_text(memory.overhead_mgib),
       fmt::format("{} x the driver's context and the runtime's pools", memory.gpu_count)});
  terms.push_back(
      {"= required", gib_text(worked.cell.required_mgib), "to hold it all on the device"});
  return {"Memory needed", std::move(terms)};
}

ExplainedSection fit_terms(const Case& input, const WorkedCase& worked) {
  const GridCell& cell = worked.cell;
  const UsableMemory& memory = worked.offer.memory;
  const std::optional<Unsupported> unsupported = why_not_run(worked.demand, worked.offer);
  Terms terms = {
      {"available", gib_text(memory.available_mgib),
       fmt::format(
           "{} GiB: {}{}{}", sizes_text(input.setup), memory.rule,
           traits_of(worked.offer.runtime).is_server ? ", x the server's memory fraction" : "",
           input.setup.card().reserved_gib > 0
               ? fmt::format(", less {} GiB reserved on each GPU", input.setup.card().reserved_gib)
               : "")},
      {"headroom", gib_text(memory.available_mgib - cell.required_mgib), "available - required"},
      {"fit", word(cell.outcome.fit),
       unsupported ? word(*unsupported)
                   : "runs_well up to 90% of available, tight_fit up to 100%"}};
  if (memory.kept_free_mgib > 0) {
    terms.push_back(
        {"kept free", gib_text(memory.kept_free_mgib), "a plan leaves it to a display"});
  }
  if (!is_on_device(cell.outcome.fit)) {
    terms.push_back({"usable host RAM",
                     gib_text(memory.can_offload() ? memory.host_mgib.value_or(0) : 0),
                     memory.can_offload()
                         ? fmt::format("{} GiB at {} GB/s, less the system's share",
                                       input.setup.host.ram_gib, input.setup.host.bandwidth_gb_s)
                         : "this device, runtime or split has nowhere to offload to"});
  }
  if (cell.host_ram_mgib > 0) {
    terms.push_back({"in host RAM", gib_text(cell.host_ram_mgib),
                     fmt::format("{} whole layers of {}{}", cell.host_layers,
                                 worked.model.architecture.layer_count,
                                 cell.cpu_moe_layers > 0
                                     ? fmt::format(", and the experts of {}", cell.cpu_moe_layers)
                                     : "")});
  }
  if (memory.splits_unevenly && runs(cell.outcome.fit)) {
    const std::vector<int> layers =
        layers_by_card(card_rooms(with_runtime(input.setup, worked.offer.runtime)),
                       worked.quantized.footprint, worked.demand.context, placement_of(cell));
    terms.push_back({"layers by card", fmt::to_string(fmt::join(layers, " + ")),
                     "in proportion to the room that each has for them"});
  }
  terms.push_back(
      {"safe context",
       cell.has_safe_context ? fmt::format("{} tokens", cell.safe_context_tokens) : "unknown",
       "the longest at which required <= available, up to the model's limit"});
  return {"Fit", std::move(terms)};
}

Terms timed_terms(const std::vector<SpeedTerm>& parts) {
  Terms terms;
  for (const SpeedTerm& part : parts) {
    terms.push_back({(terms.empty() ? "" : "+ ") + std::string(part.name),
                     fmt::format("{:.3f} ms", part.ms),
                     fmt::format("{:.4g} {} / {:.4g} a second", part.amount, part.unit,
                                 1000 * part.amount / part.ms)});
  }
  return terms;
}

void add_lever_band(const Band& band, Terms& terms) {
  if (band.high_ratio > 1) {
    terms.push_back({"levers' band",
                     fmt::format("x {:.2f} to {:.2f}", band.low_ratio, band.high_ratio),
                     "the part of the band that is doubt of their gain"});
  }
}

void add_speed_sections(const WorkedCase& worked, std::vector<ExplainedSection>& sections) {
  const GridCell& cell = worked.cell;
  const Request& request = worked.demand.request;
  const DeviceRates& rates = worked.offer.rates;
  const SpeedBreakdown parts = speed_breakdown(rates, worked.demand.work, placement_of(cell));
  Terms decode = timed_terms(parts.decode);
  const SpeedBands levers = lever_bands(
      rates, worked.demand.work, predict_pace(rates, worked.demand.work, placement_of(cell)).times);
  if (parts.tokens_per_step > 1) {
    decode.push_back(
        {"tokens a step", fmt::format("{:.2f}", parts.tokens_per_step),
         fmt::format("1, and of {} drafts those before the first wrong one; {:.0f}% are right",
                     worked.quantized.drafting.tokens, 100 * rates.times.draft_acceptance)});
  }
  decode.push_back(
      {"= decode", fmt::format("{:.2f} tok/s", static_cast<double>(cell.decode_centi_tok_s) / 100),
       fmt::format("{} / their sum; 80% band {}% to {}% ({})",
                   parts.tokens_per_step > 1 ? "1000 x tokens a step" : "1000", cell.decode_low_pct,
                   cell.decode_high_pct, word(cell.outcome.evidence))});
  add_lever_band(levers.decode, decode);
  if (const auto mechanism = unseen_mechanism(rates, worked.demand.work)) {
    decode.push_back({"wider bands", fmt::format("x {}", unseen_mechanism_stretch),
                      fmt::format("fewer than two sources have timed its {}", *mechanism)});
  }
  if (worked.demand.work.has_guessed_shape) {
    decode.push_back({"wider bands", "", "its shape is not exact, so some work may be uncounted"});
  }
  decode.push_back({"bandwidth limit", fmt::format("{:.2f} tok/s", parts.bandwidth_limit_tok_s),
                    "peak bandwidth / bytes read"});
  decode.push_back({"users", fmt::to_string(cell.max_users),
                    fmt::format("at once, each with a whole context and {} tok/s",
                                worked.demand.workload.min_decode_tok_s)});
  sections.push_back(
      {fmt::format("Decode, at a depth of {} tokens", request.depth_tokens), decode});

  Terms prefill = timed_terms(parts.prefill);
  prefill.push_back({"= TTFT", fmt::format("{} ms", cell.ttft_ms),
                     fmt::format("warm; the device's peak is {:.4g} TFLOPS{}", rates.peak_tflops,
                                 rates.has_fallback_flops ? ", a fallback" : "")});
  prefill.push_back({"prefill",
                     fmt::format("{:.1f} tok/s", static_cast<double>(cell.prefill_deci_tok_s) / 10),
                     fmt::format("prompt / its time; 80% band {}% to {}%", cell.prefill_low_pct,
                                 cell.prefill_high_pct)});
  add_lever_band(levers.prefill, prefill);
  prefill.push_back({"cold start",
                     fmt::format("{} ms", cell.ttft_ms + std::llround(worked.quantized.load_ms)),
                     "TTFT + starting the runtime + reading the weights from disk"});
  sections.push_back({fmt::format("Prefill, of {} tokens", request.prompt_tokens), prefill});
}

ExplainedSection full_window_terms(const WorkedCase& worked) {
  const Speed full = worked.full_window_speed();
  return {fmt::format("A full window, of {} tokens", worked.demand.context_tokens),
          {{"decode", fmt::format("{:.2f} tok/s", full.decode_tok_s),
            "each token reads the whole cache"},
           {"reading it", fmt::format("{:.3f} s", full.ttft_ms / 1000),
            fmt::format("as one prompt, at {:.1f} tok/s", full.prefill_tok_s)}}};
}

ExplainedSection score_terms(const WorkedCase& worked) {
  const GridCell& cell = worked.cell;
  const Workload& workload = worked.demand.workload;
  const int thought = worked.demand.thinking_tokens;
  const std::string thinking =
      thought > 0 ? fmt::format(", with {} tokens of thinking in the wait", thought) : "";
  const std::optional<std::string>& base = worked.model.variant_of;
  const std::string held = base ? fmt::format("; at most that of {}'s plan here", *base) : "";
  return {"Score",
          {{"quality", fmt::format("{:.1f}", worked.demand.quality),
            "the model's, for " + word(workload.skill) + " work"},
           {"x quant", fmt::format("{:.3f}", worked.quantized.quant_factor),
            "1 - the quant's loss at this size"},
           {"x cache", fmt::format("{:.3f}", worked.demand.cache_factor),
            "what is left with a cache in " + word(worked.demand.request.kv_type)},
           {"x context", fmt::format("{:.3f}", worked.demand.context_factor),
            fmt::format("(context / {}) ^ 0.2, at most 1", workload.context_tokens)},
           {"x speed", fmt::format("{:.3f}", cell.speed_factor_permille / 1000.0),
            fmt::format("against targets of {} tok/s and {} ms{}{}", workload.target_decode_tok_s,
                        workload.target_ttft_ms, thinking,
                        worked.offer.narrower_splits.empty() ? "" : ", at the rig's best split")},
           {"x fit", fmt::format("{:.2f}", cell.outcome.fit_factor_pct / 100.0),
            word(cell.outcome.fit)},
           {"= score", fmt::to_string(cell.score), "grade " + word(cell.outcome.grade) + held}}};
}

// Why the planner would think twice about this set-up.
ExplainedSection ease_terms(const Case& input, const WorkedCase& worked) {
  const Complications complications =
      complications_of(worked.demand, input.setup, worked.offer, worked.cell);
  Terms terms;
  complications.for_each_name([&](std::string_view name) {
    const EaseLine& line = ease_line(stored_enum<Complication>(name));
    terms.push_back({fmt::format("x {}", name), fmt::format("{:.3f}", line.ease), line.reason});
  });
  terms.push_back({"= ease", fmt::format("{:.3f}", ease_of(complications)),
                   "a plan has the highest score x ease"});
  return {"Ease", std::move(terms)};
}

}  // namespace

std::vector<ExplainedSection> explain_case(const CaseEstimator& estimator, const Case& input) {
  const WorkedCase worked = estimator.work_out(input);
  std::vector<ExplainedSection> sections = {input_terms(input, worked), need_terms(worked),
                                            fit_terms(input, worked)};
  if (worked.cell.has_speed) {
    add_speed_sections(worked, sections);
    if (input.setup.context_tokens) {
      sections.push_back(full_window_terms(worked));
    }
    sections.push_back(score_terms(worked));
    sections.push_back(ease_terms(input, worked));
    if (const std::optional<BenchCommand> check = bench_command(input, worked)) {
      sections.push_back(
          {"To check it on your machine", {{"run", "", check->line}, {"then", "", check->next}}});
    }
  }
  return sections;
}

}  // namespace fitgrid
