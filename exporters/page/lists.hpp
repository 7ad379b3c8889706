#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>

#include "exporters/page/wording.hpp"
#include "schema/grid/result_row.hpp"

namespace fitgrid {

// The other models that a page names.
class RankedLists {
 public:
  // From the `rankings` view.
  RankedLists(SQLite::Database& results, const Dimensions& dimensions);

  // From the plans of the models that run on one device, for one workload.
  RankedLists(const Dimensions& dimensions, std::vector<ResultRow> plans);

  // The best other models for the row's device. The reference pages list larger models instead,
  // by quality.
  Json more_models(const ResultRow& row, const Mode& mode);

  // Those that the pick names. A smaller relative is the best ranked, and only if it scores more.
  Json alternatives(const ResultRow& row, const Mode& mode);

  // A row of the view.
  struct Ranked {
    std::string model;
    std::string quant;
    Fit fit = Fit::too_heavy;
    Grade grade = Grade::f;
    int score = 0;
    double rank_score = 0;
    double decode_tok_s = 0;

    static void fields(auto& self, auto visit) {
      visit("model", self.model);
      visit("quant", self.quant);
      visit("fit", self.fit);
      visit("grade", self.grade);
      visit("score", self.score);
      visit("rank_score", self.rank_score);
      visit("decode_tok_s", self.decode_tok_s);
    }
  };

 private:
  using Key = std::array<std::string, 3>;  // the device, the workload, the mode

  const std::vector<Ranked>& listable_models(const ResultRow& row, const Mode& mode);
  const Ranked* smaller_relative(const ResultRow& row, const Mode& mode);

  const Dimensions& dimensions_;
  std::function<std::vector<Ranked>(const Key&, const Mode&)> ranking_of_;
  std::map<Key, std::vector<Ranked>> device_lists_;
};

// The lists of devices that were stored for the row's model, each device with its pick and price.
Json hardware_lists_section(const ResultRow& row, const Mode& mode);

}  // namespace fitgrid
