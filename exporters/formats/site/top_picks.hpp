#pragma once

// "What can I run?" in three plans: the best, the fastest good one, and the one for long contexts.

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "exporters/formats/site/plan_tables.hpp"

namespace fitgrid {

class TopPicks {
 public:
  // Once every model is in `tables`. It reads the picked models again, for their commands.
  TopPicks(ExportSource& source, const PlanTables& tables);

  // A list under "usual", for the device's own RAM, and one under each size that it may be given.
  [[nodiscard]] Json by_ram(int device, int workload) const;

 private:
  struct Picked {
    std::string_view kind;
    int model = 0;
    const ListedPlan* plan = nullptr;
  };
  struct Worded {
    std::string setup;
    std::optional<std::string> command;
  };

  [[nodiscard]] std::vector<Picked> choose(int device, int workload, double ram_gib) const;
  [[nodiscard]] Json entry(const Picked& picked, int device) const;

  const Dimensions& dimensions_;
  const Selection& selection_;
  const PlanTables& tables_;
  std::vector<std::map<std::pair<int, double>, std::vector<Picked>>> by_device_;  // workload, RAM
  std::vector<std::map<const ListedPlan*, Worded>> words_by_model_;
};

}  // namespace fitgrid
