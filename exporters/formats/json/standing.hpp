#pragma once

// How a pair does in its plan: a row of the `rankings` view for all modes at once.

#include "exporters/formats/json/json_row.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {

inline Json standing_names() {
  Json names = column_names(described_standing);
  names.push_back("rank_scores");
  return names;
}

// Appends those columns, each with a comma. A pair that does not run has no rank scores.
inline void append_standing(TextBuffer& out, const Dimensions& dimensions, const Hardware& device,
                            const Quant& quant, const Pick& pick, const GridCell& cell) {
  standing_columns(device, quant, cell, cell.outcome, json_appender(out));
  if (cell.outcome.grade == Grade::f) {
    out << "null,";
    return;
  }
  out << '[';
  for (const Mode& mode : dimensions.modes) {
    append_json(out, rank_score(cell, pick, mode));
  }
  out.close_list("],");
}

// A shard's pick: the standing, three more quants, its alternatives, and what else a page needs.
inline Json pick_names() {
  Json names = standing_names();
  names.insert(names.end(),
               {"recommended_quant", "summary_quant", "highest_quant", "alternatives"});
  for (const std::string_view name : column_names(described_pick)) {
    names.push_back(name);
  }
  return names;
}

inline void append_pick(TextBuffer& out, const ResultRow& best) {
  append_standing(out, best.dimensions, best.hardware, best.quant, best.pick, best.cell);
  append_json(out, best.recommended.slug, best.dimensions.quants[best.pick.summary_quant_id].slug,
              of<&Quant::slug>(best.highest), best.pick.alternatives);
  pick_columns(best.pick, json_appender(out));
}

}  // namespace fitgrid
