#pragma once

// The context ladder: each of the grid's quants, set up plainly, at ever longer contexts.

#include <cstdint>

#include "schema/grid/cell.hpp"
#include "schema/records/runtime.hpp"

namespace fitgrid {

inline constexpr int lowest_rung_tokens = 4096;  // each further rung doubles it
inline constexpr int most_rungs = 18;
static_assert(std::int64_t{lowest_rung_tokens} << most_rungs > max_context_tokens);

// A quant has a slot for each rung with an f16 cache, and then for each with a quantized one.
inline constexpr int cache_kinds = 2;
inline constexpr int rung_slots = cache_kinds * most_rungs;

// What a rung needs on any device. Only rungs within the model's limit have one.
struct RungNeed {
  std::int64_t id = 0;  // quant x rung_slots + slot
  KvType kv_type = KvType::f16;
  int context_tokens = 0;
  std::int64_t kv_cache_mgib = 0;
  std::int64_t compute_mgib = 0;
  Fit failure = Fit::too_heavy;  // of a rung that does not run, where its result is supported

  using Words = std::tuple<WholeWord<"id", always, &RungNeed::id>,
                           WholeWord<"kv_type", always, &RungNeed::kv_type>,
                           WholeWord<"context_tokens", always, &RungNeed::context_tokens>,
                           WholeWord<"kv_cache_mgib", always, &RungNeed::kv_cache_mgib>,
                           WholeWord<"compute_mgib", always, &RungNeed::compute_mgib>,
                           WholeWord<"failure", always, &RungNeed::failure>>;
};

// A rung that runs. The rest are not stored, and no rung's memory is: see ladder_columns.hpp.
struct Rung {
  std::int64_t id = 0;  // the budget's index x rung_slots + slot
  Fit fit = Fit::too_heavy;
  PlacementKind placement = PlacementKind::none;
  Evidence evidence = Evidence::formula;
  std::uint8_t score = 0;
  bool is_offloaded = false;
  std::uint16_t host_layers = 0;
  std::uint16_t cpu_moe_layers = 0;
  std::uint32_t host_ram_mgib = 0;
  std::uint32_t decode_centi_tok_s = 0;
  std::int64_t full_prompt_ms = 0;

  // clang-format off
  using Words = std::tuple<
      WholeWord<"id", always, &Rung::id>,
      Word<"judgement", always,
           Field<&Rung::fit, 3>,
           Field<&Rung::placement, 2>,
           Field<&Rung::evidence, 2>,
           Field<&Rung::score, 7, 100>,
           Field<&Rung::decode_centi_tok_s, 32>>,
      WholeWord<"full_prompt_ms", always, &Rung::full_prompt_ms>,
      Word<"offload", &Rung::is_offloaded,
           Field<&Rung::host_layers, 11, max_layers>,
           Field<&Rung::cpu_moe_layers, 11, max_layers>,
           Field<&Rung::host_ram_mgib, 32>>>;
  // clang-format on
};

}  // namespace fitgrid
