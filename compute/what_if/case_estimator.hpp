#pragma once

// One what-if at a time, through the same functions as the sweep.

#include <cstdint>
#include <optional>
#include <vector>

#include "compute/estimators/calibrated/calibrated.hpp"
#include "compute/planner/choices.hpp"
#include "compute/scoring/quality.hpp"
#include "schema/architecture/limits.hpp"
#include "schema/records/named_model.hpp"

namespace fitgrid {

inline constexpr int longest_context_tokens = max_context_tokens;
inline constexpr int most_gpus = 128;
inline constexpr int most_micro_batch_tokens = 65536;
inline constexpr int most_draft_tokens = 64;
inline constexpr double least_pcie_gb_s = 0.1;
inline constexpr double most_pcie_gb_s = 1000;
inline constexpr double most_host_ram_gib = 65536;
inline constexpr double least_host_bandwidth_gb_s = 1;
inline constexpr double most_host_bandwidth_gb_s = 10'000;

// The pointers are into the catalog.
struct Case {
  const Model* model = nullptr;
  const Quant* quant = nullptr;
  const Workload* workload = nullptr;
  Setup setup;
  std::optional<Runtime> runtime;  // for the set-up; none: the quant's
  Measurement run;                 // only its depth, prompt, layers and size of weights
  std::optional<int> tensor_parallel;
  std::optional<int> input_tokens;
  std::optional<int> output_tokens;
  std::optional<int> concurrency;
  std::optional<bool> starts_at_once;
  std::vector<Quant> named_quants;  // with no quant, the only ones to choose from; none: the grid's
  std::vector<Build> named_builds;

  // What the planner chose, for a case that named no quant. Its levers are in `setup`.
  struct Planned {
    std::optional<int> build_id;  // its place among the model's builds, the named ones included
    std::optional<std::int64_t> weights_bytes;
  };
  std::optional<Planned> planned;
  std::optional<int> most_score;  // a variant's base's, as asked before the plan set its levers

  [[nodiscard]] bool states_a_load() const { return concurrency || input_tokens || output_tokens; }
  [[nodiscard]] bool states_a_run() const {
    return states_a_load() || setup.backend || run.depth_tokens || run.prompt_tokens ||
           run.gpu_layers || run.cpu_moe_layers;
  }
};

// The run by which a case that states a load is timed.
ServingMeasurement serving_run(const Case& input);

// Sets the case's model, and as much of its build as the name fixes.
void take_named_model(Case& input, NamedModel named, const Catalog& catalog);

// What a case's name leaves a plan to choose from.
ChoiceScope scope_of(const std::vector<Quant>& named_quants,
                     const std::vector<Build>& named_builds);

struct CaseAnswer {
  std::string quant;
  std::optional<std::string> label;  // these two: of the build that was sized
  std::optional<std::string> repo;
  Fit fit = Fit::too_heavy;
  Grade grade = Grade::f;
  int score = 0;
  std::int64_t parameters = 0;
  std::int64_t weights_bytes = 0;
  std::int64_t kv_bytes = 0;
  std::optional<std::int64_t> recurrent_bytes;
  std::optional<std::int64_t> compute_bytes;
  double required_gib = 0;
  std::optional<std::int64_t> safe_context_tokens;
  std::optional<double> decode_tok_s;
  std::optional<double> decode_low_tok_s;
  std::optional<double> decode_high_tok_s;
  std::optional<double> prefill_tok_s;
  std::optional<double> ttft_ms;
  std::optional<double> tpot_ms;
  std::optional<double> full_decode_tok_s;  // with the window full
  std::optional<double> full_prompt_s;
  std::optional<Need> need;  // none under the reference estimator
  std::optional<SplitMode> split_mode;
  std::optional<std::string> command;
};

// Calls visit(name, value) in the order of the columns that `estimate` adds.
void for_each_answer_field(const CaseAnswer& answer, auto visit) {
  visit("fit", name_of(answer.fit));
  visit("grade", name_of(answer.grade));
  visit("score", answer.score);
  visit("parameters", answer.parameters);
  visit("weights_bytes", answer.weights_bytes);
  visit("kv_bytes", answer.kv_bytes);
  visit("recurrent_bytes", answer.recurrent_bytes);
  visit("compute_bytes", answer.compute_bytes);
  visit("required_gib", answer.required_gib);
  visit("safe_context_tokens", answer.safe_context_tokens);
  visit("decode_tok_s", answer.decode_tok_s);
  visit("decode_low_tok_s", answer.decode_low_tok_s);
  visit("decode_high_tok_s", answer.decode_high_tok_s);
  visit("prefill_tok_s", answer.prefill_tok_s);
  visit("ttft_ms", answer.ttft_ms);
  visit("tpot_ms", answer.tpot_ms);
}

// The same for the columns that say how a case is set up.
void for_each_setup_field(const CaseAnswer& answer, auto visit) {
  const auto of_need = [&](auto member) {
    return answer.need ? std::optional(member(*answer.need)) : std::nullopt;
  };
  visit("quant", answer.quant);
  visit("label", answer.label);
  visit("repo", answer.repo);
  visit("kv_type", of_need([](const Need& need) { return name_of(need.kv_type); }));
  visit("speculative", of_need([](const Need& need) { return name_of(need.speculative); }));
  visit("vision", of_need([](const Need& need) { return static_cast<int>(need.has_vision); }));
  visit("micro_batch_tokens", answer.need ? answer.need->micro_batch_tokens : std::nullopt);
  visit("split_mode",
        answer.split_mode ? std::optional(name_of(*answer.split_mode)) : std::nullopt);
  visit("command", answer.command);
}

// A case and every stage of its calibrated estimate. Each member refers to those before it.
struct WorkedCase {
  WorkedCase(const Case& input, const SpeedModel& speeds, double quality, int most_score);
  WorkedCase(const WorkedCase&) = delete;
  WorkedCase& operator=(const WorkedCase&) = delete;

  Model model;  // with the builds and the size of weights that the case states
  QuantizedModel quantized;
  Demand demand;
  Offer offer;
  ContextRoom room;
  GridCell cell;

  [[nodiscard]] Speed full_window_speed() const {
    return predict_speed(offer.rates, full_window_work(demand), placement_of(cell));
  }
};

class CaseEstimator {
 public:
  explicit CaseEstimator(const Catalog& catalog);

  // In its plan if the case has no quant. Throws a bad-input Error for a quant or a
  // runtime that the reference pages do not have.
  [[nodiscard]] CaseAnswer answer(Case input, Estimator estimator) const;

  [[nodiscard]] WorkedCase work_out(const Case& input) const;

  // The case as the planner would set it up. Its own quant is ignored.
  [[nodiscard]] Case planned(Case input) const;

 private:
  [[nodiscard]] int most_score(const Case& input) const;
  [[nodiscard]] const Quant& nearest_miss(Case input) const;
  [[nodiscard]] CaseAnswer calibrated_answer(const Case& input) const;

  const Catalog& catalog_;
  SpeedModel speeds_;
};

}  // namespace fitgrid
