#pragma once

// The advice that the sweep stores.

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "schema/grid/build_result.hpp"
#include "schema/grid/plan.hpp"
#include "schema/support/fields.hpp"

namespace fitgrid {

inline constexpr int most_upgrades = 3;
inline constexpr int most_steps = 8;
inline constexpr std::size_t listed_count = 5;  // of models or devices, in each list of a page

struct Upgrade {
  bool is_offered = false;
  int hardware_id = 0;
  CodeSet<UpgradeReason> reasons;
  Purchase purchase = Purchase::device;
  bool needs_host = false;  // a dearer computer than the owner's must be bought around it
  bool is_beside = false;   // the device is a card to add, and the catalog has no such rig

  using Words = std::tuple<Word<"upgrade", &Upgrade::is_offered, Field<&Upgrade::reasons, 6>,
                                Field<&Upgrade::purchase, 3>, Field<&Upgrade::hardware_id, 31>,
                                Field<&Upgrade::needs_host, 1>, Field<&Upgrade::is_beside, 1>>>;
};

// The choices for one model on one device, for one workload.
struct Pick {
  std::int64_t id = 0;       // only as it is read
  int quant_id = 0;          // the best of the grid's results
  int summary_quant_id = 0;  // what the advice is judged at; see docs/reference.md
  int ram_level = 0;         // of the row that has its plan, with the device's own RAM
  int plan_place = 0;        // that row's place in its block, which is not stored
  bool has_highest_quant = false;
  int highest_quant_id = 0;    // that fits
  int responsiveness_pct = 0;  // these two are what the modes weigh beside the score
  int serving_pct = 0;
  int score_remainder_centi = 0;  // what rounding took off the score, so that rankings rarely tie
  Suitability suitability = Suitability::unjudged;
  CodeSet<AlternativeKind> alternatives;
  ServingLimit serving_limit = ServingLimit::none;
  bool has_crowd = false;  // what each of `max_users` gets, where they are more than one
  int crowd_centi_tok_s = 0;
  int crowd_ttft_ms = 0;
  bool has_addition = false;  // the plan of the upgrade that `is_beside`, which has no row
  int added_quant_id = 0;
  Fit added_fit = Fit::too_heavy;
  Grade added_grade = Grade::f;
  int added_score = 0;
  int added_centi_tok_s = 0;
  std::array<Upgrade, most_upgrades> upgrades;  // each a further column of the table

  [[nodiscard]] std::span<const Upgrade> offered_upgrades() const {
    return {upgrades.begin(), std::ranges::find(upgrades, false, &Upgrade::is_offered)};
  }
  // False once the list is full.
  bool offer_upgrade(int hardware_id, CodeSet<UpgradeReason> reasons,
                     Purchase purchase = Purchase::device, bool is_beside = false) {
    upgrades.at(offered_upgrades().size()) = {.is_offered = true,
                                              .hardware_id = hardware_id,
                                              .reasons = reasons,
                                              .purchase = purchase,
                                              .is_beside = is_beside};
    return !upgrades.back().is_offered;
  }

  using Words = std::tuple<
      WholeWord<"id", always, &Pick::id>, WholeWord<"quant_id", always, &Pick::quant_id>,
      WholeWord<"summary_quant_id", always, &Pick::summary_quant_id>,
      WholeWord<"highest_quant_id", &Pick::has_highest_quant, &Pick::highest_quant_id>,
      WholeWord<"responsiveness_pct", always, &Pick::responsiveness_pct>,
      WholeWord<"serving_pct", always, &Pick::serving_pct>,
      Word<"standing", always, Field<&Pick::score_remainder_centi, 7, 50, -50>,
           Field<&Pick::suitability, 2>, Field<&Pick::alternatives, 2>,
           Field<&Pick::ram_level, 3, 7>, Field<&Pick::serving_limit, 2>>,
      Word<"crowd", &Pick::has_crowd, Field<&Pick::crowd_ttft_ms, 31>,
           Field<&Pick::crowd_centi_tok_s, 31>>,
      Word<"addition", &Pick::has_addition, Field<&Pick::added_fit, 3>,
           Field<&Pick::added_grade, 3>, Field<&Pick::added_score, 7, 100>,
           Field<&Pick::added_quant_id, 16, 65535>, Field<&Pick::added_centi_tok_s, 31>>>;
};

// One of a pick's improvements or trades: the best plan once one limit is lifted. Each starts from
// the pick's plan, and not from the step before.
struct Step {
  std::int64_t id = 0;  // the pick's index in its block x most_steps + the position
  StepKind kind = StepKind::shorter_context;
  bool has_result = false;  // the reference pages' steps are words alone
  int hardware_id = 0;
  int need_id = 0;
  int machine_words_id = 0;
  Fit fit = Fit::too_heavy;
  CommandVariant command_variant = CommandVariant::none;
  int score = 0;
  std::int64_t required_mgib = 0;
  std::int64_t decode_centi_tok_s = 0;
  std::int64_t ttft_ms = 0;
  bool is_trade = false;  // it gains something, but not a higher score; these come last
  Purchase purchase = Purchase::device;
  bool needs_host = false;  // as an upgrade's, and so is the next
  bool is_beside = false;
  int host_ram_gib = 0;  // 0: as it was, as for the next
  int gpu_memory_mib = 0;

  // clang-format off
  using Words = std::tuple<
      WholeWord<"id", always, &Step::id>,
      WholeWord<"hardware_id", &Step::has_result, &Step::hardware_id>,
      WholeWord<"need_id", &Step::has_result, &Step::need_id>,
      WholeWord<"machine_words_id", &Step::has_result, &Step::machine_words_id>,
      Word<"judgement", &Step::has_result,
           Field<&Step::fit, 3>,
           Field<&Step::command_variant, 3>,
           Field<&Step::score, 7, 100>>,
      WholeWord<"required_mgib", &Step::has_result, &Step::required_mgib>,
      WholeWord<"decode_centi", &Step::has_result, &Step::decode_centi_tok_s>,
      WholeWord<"ttft_ms", &Step::has_result, &Step::ttft_ms>,
      Word<"terms", always,
           Field<&Step::kind, 4>,
           Field<&Step::is_trade, 1>,
           Field<&Step::purchase, 3>,
           Field<&Step::needs_host, 1>,
           Field<&Step::is_beside, 1>,
           Field<&Step::host_ram_gib, 16, 65535>,
           Field<&Step::gpu_memory_mib, 31>>>;
  // clang-format on
};

inline Step step_to(std::int64_t device, const Plan& plan) {
  return {.has_result = true,
          .hardware_id = static_cast<int>(device),
          .need_id = plan.need_id,
          .machine_words_id = plan.machine_words_id,
          .fit = plan.outcome.fit,
          .command_variant = plan.outcome.command_variant,
          .score = plan.score,
          .required_mgib = plan.required_mgib,
          .decode_centi_tok_s = plan.decode_centi_tok_s,
          .ttft_ms = plan.ttft_ms};
}

// The slugs of the devices that a page lists, under "best", "per_dollar", "per_watt" and "to_rent".
using HardwareLists = std::map<std::string, std::vector<std::string>>;

// What holds for all the pages of one model.
struct ModelAdvice {
  std::int64_t id = 0;
  MoreModels more_models = MoreModels::best;
  std::vector<ListedBuild> builds;  // those with a slot come first, in its order
  // By workload and mode, the slugs of the devices to buy.
  std::map<std::string, std::map<std::string, std::vector<std::string>>> best_buys;
  std::map<std::string, std::map<std::string, HardwareLists>> hardware_lists;  // keyed likewise
  std::optional<int> speed_digits;  // the significant digits that speeds earn; none: as stored
  bool is_fitted = true;            // whether the speeds were fitted on the catalog's measurements

  FITGRID_FIELDS(id, more_models, builds, best_buys, hardware_lists, speed_digits, is_fitted);
};

}  // namespace fitgrid
