#pragma once

#include <algorithm>

#include "schema/grid/rows.hpp"

namespace fitgrid {

// A judgement: the least gain in score that is worth more money.
inline constexpr float worthwhile_ratio = 1.08F;

// Whether adding to a machine is worth it, if that takes its plan from `here` to `there`.
bool is_worth_adding(const GridCell& here, const GridCell& there);

// Why `there` would be an upgrade from `here`: a better fit, or a quarter more decode speed.
inline CodeSet<UpgradeReason> upgrade_reasons(const GridCell& here, const GridCell& there) {
  const Fit from = here.outcome.fit;
  const Fit to = there.outcome.fit;
  CodeSet<UpgradeReason> reasons;
  if (!runs(to) || to > std::max(from, Fit::tight_fit)) {
    return reasons;
  }
  reasons.add(UpgradeReason::makes_it_fit, !runs(from));
  reasons.add(UpgradeReason::removes_offload, here.host_ram_mgib > 0 && there.host_ram_mgib == 0);
  reasons.add(UpgradeReason::faster,
              runs(from) && 4 * there.decode_centi_tok_s >= 5 * here.decode_centi_tok_s);
  reasons.add(UpgradeReason::adds_headroom, to < from && here.host_ram_mgib == 0 && runs(from));
  return reasons;
}

}  // namespace fitgrid
