#include "compute/speed/speed.hpp"

#include "compute/speed/levers.hpp"
#include "compute/speed/roofline.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

auto term_writer(std::vector<SpeedTerm>& terms) {
  return [&terms](const Term& term) {
    if (term.seconds > 0) {
      terms.push_back({term.name, term.amount, term.unit, ms_per_s * term.seconds});
    }
  };
}

}  // namespace

[[gnu::flatten]] Pace predict_pace(const DeviceRates& rates, const ModelWork& work,
                                   const Placement& placement) {
  const RequestTimes alone = request_times(rates.times, work, placement);
  Pace pace{.decode_tok_s = 1 / alone.token_s(),
            .ttft_ms = ms_per_s * alone.prompt_s,
            .evidence = rates.coverage.evidence(traits_of_run(work, placement, 1)),
            .times = alone};
  if (work.draft_tokens > 0) [[unlikely]] {
    pace.decode_tok_s = 1 / drafted_token_s(rates.times, work, placement, 1, alone.token_s());
  }
  return pace;
}

Speed predict_speed(const DeviceRates& rates, const ModelWork& work, const Placement& placement) {
  const Pace pace = predict_pace(rates, work, placement);
  const SpeedBands bands = bands_of(rates, work, traits_of_run(work, placement, 1), pace);
  return {pace, work.prompt_tokens / pace.times.prompt_s, bands.decode, bands.prefill};
}

SpeedBreakdown speed_breakdown(const DeviceRates& rates, const ModelWork& work,
                               const Placement& placement) {
  const UnitTimes& times = rates.times;
  const HostPart host = host_part(work, placement);
  SpeedBreakdown breakdown{.bandwidth_limit_tok_s = 1 / bandwidth_limit_s(times, work)};
  visit_step_terms(times, work, host, term_writer(breakdown.decode));
  visit_expert_terms(times, work, host, term_writer(breakdown.decode));
  visit_sequence_terms(times, work, host, term_writer(breakdown.decode));
  if (work.draft_tokens > 0) {
    visit_draft_terms(times, work, host, 1, term_writer(breakdown.decode));
    breakdown.tokens_per_step = tokens_per_step(times, work);
  }
  visit_prefill_terms(times, work, host, term_writer(breakdown.prefill));
  visit_request_terms(times, work, term_writer(breakdown.prefill));
  return breakdown;
}

std::optional<std::string_view> unseen_mechanism(const DeviceRates& rates, const ModelWork& work) {
  for (const auto& [trait, name] : mechanisms) {
    if ((trait & work.traits & rates.coverage.unseen_mechanisms) != 0) {
      return name;
    }
  }
  return std::nullopt;
}

double load_ms(Runtime runtime, std::int64_t weights_bytes) {
  constexpr double disk_gb_s = 2;  // a judgement: a mid-range NVMe disk
  const double start_up_s = traits_of(runtime).start_up_s;
  return ms_per_s * (start_up_s + static_cast<double>(weights_bytes) / (disk_gb_s * bytes_per_gb));
}

}  // namespace fitgrid
