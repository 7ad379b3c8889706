#pragma once

// One result as the sweep stores it. "mgib" is a thousandth of a GiB, "centi" a hundredth and
// "deci" a tenth. columns.hpp says what readers see of it.

#include <cstdint>

#include "schema/architecture/limits.hpp"
#include "schema/grid/packing.hpp"
#include "schema/support/fields.hpp"

namespace fitgrid {

// A result's decisions. Millions of results share some thousands of these, stored once each.
struct Outcome {
  Fit fit = Fit::too_heavy;
  Grade grade = Grade::f;
  Verdict verdict = Verdict::wont_fit;
  Bottleneck bottleneck = Bottleneck::capacity;
  Capacity capacity = Capacity::no_fit;
  PlacementKind placement = PlacementKind::none;
  Evidence evidence = Evidence::formula;
  Grade quant_table_grade = Grade::f;
  CodeSet<Limit> limits;
  CodeSet<Mark> marks;
  std::uint8_t fit_factor_pct = 0;
  Summary summary = Summary::too_heavy;
  ContextAnswer context_answer = ContextAnswer::no;
  CommandVariant command_variant = CommandVariant::none;
  Unsupported unsupported = Unsupported::wrong_runtime;  // why, if that is the fit
  bool has_better_quant = false;
  StepsNote steps_note = StepsNote::no_steps;
  Standpoint standpoint = Standpoint::unjudged;
  bool is_lossless = false;  // the quant is narrow, but is the model's own format

  bool operator==(const Outcome&) const = default;

  FITGRID_FIELDS(fit, grade, verdict, bottleneck, capacity, placement, evidence, quant_table_grade,
                 limits, fit_factor_pct, marks, summary, context_answer, command_variant,
                 unsupported, has_better_quant, steps_note, standpoint, is_lossless);
};

inline constexpr int most_outcomes = 8'000'000;
inline constexpr int most_users = 4096;
inline constexpr int lowest_band_pct = 1;
inline constexpr int highest_band_pct = 355;

// One model on one device, for one workload, in one quant.
struct GridCell {
  // Which figures a cell has. Flags, because std::optional would double the sweep's working set.
  bool has_speed = false;
  bool has_bands = false;  // and with them the score's factors, the layers and the users
  bool has_safe_context = false;

  std::uint8_t score = 0;
  std::uint8_t quant_table_score = 0;  // differs from `score` only on the reference pages
  std::uint8_t offload_pct = 0;
  std::uint8_t cache_copies = 1;  // more where GPUs outnumber the KV heads that they share
  std::uint16_t speed_factor_permille = 0;
  Outcome outcome;
  std::uint16_t decode_low_pct = 0;  // the 80% bands, as percentages of the estimate
  std::uint16_t decode_high_pct = 0;
  std::uint16_t prefill_low_pct = 0;
  std::uint16_t prefill_high_pct = 0;
  std::int64_t required_mgib = 0;
  std::int64_t runtime_mgib = 0;
  std::int64_t host_ram_mgib = 0;
  std::int64_t decode_centi_tok_s = 0;
  std::int64_t prefill_deci_tok_s = 0;
  std::int64_t ttft_ms = 0;
  std::int64_t safe_context_tokens = 0;
  std::int32_t offload_context_tokens = 0;  // 0: not offloaded, or the model's limit is unknown
  std::int32_t outcome_id = 0;              // set as the cell is stored
  std::int32_t machine_words_id = 0;        // 0: it has no command
  std::uint16_t max_users = 0;
  std::uint16_t host_layers = 0;
  std::uint16_t cpu_moe_layers = 0;
  // These two settle which result is recommended, and are not stored.
  bool is_snug = false;  // so full that a desktop's own use of the memory could tip it over
  float merit = 0;       // the score before it is rounded

  bool operator==(const GridCell&) const = default;

  // What every cell has comes first, as do the low bits: the rest then takes no room in one that
  // does not run.
  using C = GridCell;
  // clang-format off
  using Words = std::tuple<
      Word<"judgement", always,
           Field<&C::outcome_id, 23, most_outcomes>,
           Field<&C::score, 7, 100>,
           Field<&C::quant_table_score, 7, 100>,
           Field<&C::speed_factor_permille, 10, 1000>,
           Field<&C::cache_copies, 8, 255, 1>>,
      WholeWord<"required_mgib", always, &C::required_mgib>,
      WholeWord<"runtime_mgib", always, &C::runtime_mgib>,
      WholeWord<"machine_words_id", always, &C::machine_words_id>,
      WholeWord<"safe_context", &C::has_safe_context, &C::safe_context_tokens>,
      WholeWord<"host_ram_mgib", &C::has_speed, &C::host_ram_mgib>,
      WholeWord<"decode_centi", &C::has_speed, &C::decode_centi_tok_s>,
      WholeWord<"prefill_deci", &C::has_speed, &C::prefill_deci_tok_s>,
      WholeWord<"ttft_ms", &C::has_speed, &C::ttft_ms>,
      Word<"bands", &C::has_bands,
           Field<&C::decode_low_pct, 7, 100>,
           Field<&C::decode_high_pct, 8, highest_band_pct, 100>,
           Field<&C::prefill_low_pct, 7, 100>,
           Field<&C::prefill_high_pct, 8, highest_band_pct, 100>,
           Field<&C::max_users, 13, most_users>>,
      Word<"offload", &C::has_speed,
           Field<&C::offload_pct, 7, 100>,
           Field<&C::host_layers, 12, max_layers>,
           Field<&C::cpu_moe_layers, 12, max_layers>,
           Field<&C::offload_context_tokens, 30, max_context_tokens>>>;
  // clang-format on
};

}  // namespace fitgrid
