#pragma once

// Every plan's standing, so that a ranking can choose among them by context and by RAM.

#include <cstdint>
#include <span>
#include <vector>

#include "exporters/formats/json/summaries.hpp"

namespace fitgrid {

// It holds from `least_ram_gib` up to that of the task's next.
struct ListedPlan {
  Standing standing;
  float least_ram_gib;
  int context_tokens;
  int need_id;
  int machine_words_id;
  std::uint16_t workload_id;
  bool is_usual;
  bool is_rung;
};

class PlanTables {
 public:
  explicit PlanTables(const ExportSource& source);

  // Any number of threads may add different models at once.
  void add(const ModelBlock& block);

  // By task, and then by RAM. A task's first plans are left out while they do not run.
  [[nodiscard]] std::span<const ListedPlan> of_pair(int model, int device) const;

  // Each is {"columns": [...], "plans": {slug: [row, ...]}}, with slugs of the other kind.
  void append_of_model(int model, TextBuffer& out) const;
  void append_of_device(int device, TextBuffer& out) const;

 private:
  struct OfModel {
    std::vector<ListedPlan> plans;
    std::vector<int> starts;  // for each device, and one more
  };

  void append_pair(std::string_view key, int model, int device, TextBuffer& out) const;

  const Dimensions& dimensions_;
  const Selection& selection_;
  std::vector<OfModel> by_model_;
};

}  // namespace fitgrid
