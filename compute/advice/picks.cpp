#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <tuple>

#include "compute/advice/advice.hpp"
#include "compute/scoring/grade.hpp"
#include "compute/scoring/score.hpp"

namespace fitgrid {
namespace {

// These are judgements.
constexpr double middling_users = 16;
constexpr int fair_speed_permille = 700;

// Unlike the score, this goes on rising past the workload's targets.
int responsiveness_pct(const GridCell& cell, const Workload& workload) {
  if (!cell.has_speed) {
    return 0;
  }
  return (saturating_pct(static_cast<double>(cell.decode_centi_tok_s) / 100,
                         2 * workload.target_decode_tok_s) +
          saturating_pct(workload.target_ttft_ms / static_cast<double>(cell.ttft_ms), 2)) /
         2;
}

// Nobody buys hardware in order to run a model under four bits, from host RAM, or at a crawl.
Suitability suitability_of(const GridCell& cell) {
  const CodeSet<Limit> limits = cell.outcome.limits;
  if (!is_sound(cell) || cell.outcome.verdict == Verdict::slow ||
      cell.speed_factor_permille < fair_speed_permille) {
    return Suitability::poor;
  }
  const bool is_slow = limits.has(Limit::slow_decode) || limits.has(Limit::slow_first_token);
  return is_slow ? Suitability::adequate : Suitability::good;
}

int score_remainder_centi(const GridCell& cell) {
  const float remainder = cell.merit - static_cast<float>(cell.score);
  return std::clamp(static_cast<int>(std::lround(100 * remainder)), -50, 49);
}

}  // namespace

int recommended_quant(std::span<const GridCell> cells, std::span<const double> eases, int usual) {
  const auto quants = std::views::iota(0, static_cast<int>(cells.size()));
  const auto objective = [&](int quant) { return cells[quant].merit * eases[quant]; };
  if (const int best = std::ranges::max(quants, {}, objective); objective(best) > 0) {
    return best;
  }
  return std::ranges::min(quants, {}, [&](int quant) {
    return std::tuple(eases[quant] <= 0, cells[quant].outcome.fit == Fit::unsupported,
                      quant != usual || cells[quant].outcome.fit == Fit::unsupported,
                      cells[quant].required_mgib);
  });
}

int usual_quant(std::span<const Quant> quants) {
  const auto distance = [](const Quant& quant) {
    return std::tuple(!reads_gguf(quant.runtime),
                      std::abs(quant.bits_per_weight - usual_bits_per_weight));
  };
  return static_cast<int>(std::ranges::min_element(quants, {}, distance) - quants.begin());
}

void judge_pick(const Plan& plan, const Workload& workload, Pick& pick) {
  pick.responsiveness_pct = responsiveness_pct(plan, workload);
  pick.serving_pct = saturating_pct(plan.max_users, middling_users);
  pick.score_remainder_centi = score_remainder_centi(plan);
  pick.suitability = suitability_of(plan);
}

}  // namespace fitgrid
