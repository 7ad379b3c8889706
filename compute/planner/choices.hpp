#pragma once

// Every way in which one model can be set up, on any machine.

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "compute/planner/ease.hpp"

namespace fitgrid {

inline constexpr std::array larger_micro_batches = {2048, 4096};

// All that a plan chooses but its placement, which follows from the rest.
struct Choice {
  double ceiling = 0;  // the share of the model's quality that it keeps, times its ease
  double ease = 1;
  int loading = 0;                // its files as they are loaded, which Choices keeps
  bool has_larger_batch = false;  // than the first of its group
  Launch launch;
};

// The choices that differ only in the tower and the micro-batch. The first takes the least memory,
// so none of the others decodes faster.
struct ChoiceGroup {
  double ceiling = 0;  // the highest of theirs
  int first = 0;
  int count = 0;
  int quant_id = 0;
  Runtime runtime = Runtime::llama_cpp;
  bool is_by_tensor = false;
  bool is_in_ollama = false;  // no other tool has its build
  bool serves_several = true;
};

// What a question leaves to choose from, besides what its launch states.
struct ChoiceScope {
  std::vector<std::string> quants;  // none: any whose runtime has a quant in the grid
  bool only_named_builds = false;
  bool only_published = false;
  bool may_split = true;           // false spares choices that one GPU has no use for
  std::optional<Runtime> runtime;  // none: each quant's own
};

// What the first choice of a group takes for a task, kept small since every search reads it.
struct GroupNeed {
  const Demand* first = nullptr;
  std::int64_t weights_mgib = 0;    // with a tower
  std::int64_t host_part_mgib = 0;  // of those, what stays in RAM beside a card
  ContextFootprint context;
  std::int64_t each_user_mgib = 0;  // the cache of one user among several, rounded down
};

// What a plan is for. It keeps the demands that a search has worked out.
struct Task {
  const Workload& workload;
  double quality = 0;
  std::optional<int> context_tokens;             // none: the workload's
  std::vector<std::unique_ptr<Demand>> demands;  // by choice
  std::vector<GroupNeed> needs;                  // by group
};

class Choices {
 public:
  // A quant's id is its place in `quants`.
  Choices(const Model& model, std::span<const Quant> quants, const Launch& asked,
          const ChoiceScope& scope = {});

  [[nodiscard]] int size() const { return static_cast<int>(choices_.size()); }
  const Choice& operator[](int choice) const { return choices_[choice]; }

  // The highest ceiling first.
  [[nodiscard]] const std::vector<ChoiceGroup>& groups() const { return groups_; }

  [[nodiscard]] const BuildChoice& build_of(int choice) const {
    return loadings_[choices_[choice].loading].build;
  }

  const Demand& demand(int choice, Task& task) {
    const bool is_known = choice < std::ssize(task.demands) && task.demands[choice];
    return is_known ? *task.demands[choice] : work_out(choice, task);
  }

  const std::vector<GroupNeed>& needs(Task& task);

 private:
  struct Loading {
    BuildChoice build;
    Runtime runtime;
    Launch launch;
    std::optional<QuantizedModel> quantized;  // worked out when it is first needed
  };

  const QuantizedModel& quantized(int loading);
  const Demand& work_out(int choice, Task& task);
  void add_build(const BuildChoice& build, int quant_id, const Launch& launch,
                 const ChoiceScope& scope);
  void add_group(ChoiceGroup group, std::span<const int> loadings, Launch launch);

  const Model& model_;
  std::deque<Loading> loadings_;
  std::vector<Choice> choices_;
  std::vector<ChoiceGroup> groups_;
};

}  // namespace fitgrid
