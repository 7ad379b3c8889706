#pragma once

// The best way to run a model on a machine, for one user and for several.

#include <array>
#include <optional>
#include <vector>

#include "schema/grid/cell.hpp"

namespace fitgrid {

// What plans are made for: each workload at its own context, and the default one at each rung.
struct PlanTask {
  std::int64_t id = 0;
  int slot = 0;  // the workload's id; past those, the rung's number
  int workload_id = 0;
  int context_tokens = 0;
  bool is_rung = false;

  FITGRID_FIELDS(id, slot, workload_id, context_tokens, is_rung);
};

// The first stands for a plan that is wholly on the device.
inline constexpr std::array usual_ram_sizes_gib = {0.0, 16.0, 32.0, 64.0, 128.0, 256.0};
inline constexpr int ram_levels = usual_ram_sizes_gib.size() + 1;

// A plan is a result whose need says how it is set up. It holds from its level of RAM up to the
// next that has a row, and the first level always has one.
struct Plan : GridCell {
  std::int64_t id = 0;  // (device x the task slots + the task's slot) x ram_levels + the level
  int need_id = 0;
  int ease_permille = 1000;
  bool has_full_window = false;
  std::int64_t full_decode_centi_tok_s = 0;
  std::int64_t full_prompt_ms = 0;

  bool operator==(const Plan&) const = default;

  using Words = decltype(std::tuple_cat(
      std::tuple<WholeWord<"id", always, &Plan::id>,
                 Word<"choice", always, Field<&Plan::ease_permille, 10, 1000>,
                      Field<&Plan::need_id, 31>>>(),
      GridCell::Words(),
      std::tuple<
          WholeWord<"full_decode_centi", &Plan::has_full_window, &Plan::full_decode_centi_tok_s>,
          WholeWord<"full_prompt_ms", &Plan::has_full_window, &Plan::full_prompt_ms>>()));
};

inline constexpr std::array user_counts = {1, 4, 16, 64};
inline constexpr int user_levels = user_counts.size();

// What each of some users gets, in the plan that serves them best.
struct Served {
  std::int64_t id = 0;  // the pick's index x user_levels + the level
  int users = 0;
  int need_id = 0;
  int machine_words_id = 0;
  std::int64_t decode_centi_tok_s = 0;
  std::int64_t ttft_ms = 0;
  std::int64_t host_ram_mgib = 0;

  using Words =
      std::tuple<WholeWord<"id", always, &Served::id>, WholeWord<"users", always, &Served::users>,
                 WholeWord<"need_id", always, &Served::need_id>,
                 WholeWord<"machine_words_id", always, &Served::machine_words_id>,
                 WholeWord<"decode_centi", always, &Served::decode_centi_tok_s>,
                 WholeWord<"ttft_ms", always, &Served::ttft_ms>,
                 WholeWord<"host_ram_mgib", always, &Served::host_ram_mgib>>;
};

}  // namespace fitgrid
