#pragma once

// Compares two results databases, a model at a time.

#include <functional>

#include "exporters/page/wording.hpp"
#include "exporters/reports/advice_diff.hpp"
#include "exporters/reports/diff_report.hpp"

namespace fitgrid {

// A pair and workload whose answer differs. The rows are its plans.
struct ChangedAnswer {
  ResultRow before;
  ResultRow after;
  int fits_changed = 0;  // over all quants
  // That, or in the plan's quant, its verdict or its grade.
  bool has_other_verdict = false;
  std::string_view cause;  // of the verdict: "data", "engine" or "both"
  std::vector<ChangedAdvice> advice;
};

class ResultsDiff {
 public:
  explicit ResultsDiff(const DiffRequest& request);

  // Both runs, and the records that were added, removed or changed.
  [[nodiscard]] Json catalog_changes() const;

  void for_each_changed_answer(const std::function<void(const ChangedAnswer&)>& visit);

 private:
  [[nodiscard]] bool calibration_changed() const;

  SQLite::Database before_file_;
  SQLite::Database after_file_;
  Dimensions before_;
  Dimensions after_;
  RunInfo before_run_;  // as it was published
};

}  // namespace fitgrid
