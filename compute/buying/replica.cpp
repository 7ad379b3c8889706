#include "compute/buying/replica.hpp"

#include <algorithm>
#include <numeric>

#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

// The most requests that each server takes at once: vLLM's default, and llama.cpp's limit.
constexpr int most_requests_served = 1024;
constexpr int most_llama_cpp_slots = 256;

// As in `estimate`, there is room for one whole context of the workload, however short the load's.
Case with_load(Case asked, const FleetLoad& load) {
  asked.input_tokens = load.input_tokens;
  asked.output_tokens = load.output_tokens;
  asked.setup.states_drafting = true;
  if (load.tokens_each() > std::min(asked.workload->context_tokens,
                                    asked.model->context_limit.value_or(longest_context_tokens))) {
    asked.setup.context_tokens = load.tokens_each();
  }
  return asked;
}

Workload workload_of(const Case& asked, const FleetLoad& load) {
  Workload workload = *asked.workload;
  workload.context_tokens = asked.setup.context_tokens.value_or(std::min(
      workload.context_tokens, asked.model->context_limit.value_or(longest_context_tokens)));
  workload.prompt_tokens = load.input_tokens;
  workload.output_tokens = load.output_tokens;
  workload.depth_tokens = load.input_tokens + load.output_tokens / 2;
  workload.target_decode_tok_s = load.min_decode_tok_s;
  workload.target_ttft_ms = load.max_ttft_ms;
  return workload;
}

ChoiceScope fleet_scope(const Case& asked) {
  ChoiceScope scope = scope_of(asked.named_quants, asked.named_builds);
  scope.may_split = false;
  return scope;
}

// Whether its quant and its cache type are all that `estimate` must be told, beside what was asked.
bool is_named_by_its_quant(const Choices& choices, int choice, const Model& model, Launch asked) {
  const BuildChoice& build = choices.build_of(choice);
  asked.kv_type = choices[choice].launch.kv_type;
  return choices[choice].launch == asked &&
         choose_build(model, build.quant, asked).weights == build.weights;
}

// The cheapest fleet would else always be the most crudely quantized. Each demand gives way only
// if no set-up meets it.
std::vector<bool> allowed_choices(Choices& choices, Task& task, const Model& model,
                                  const Launch& asked) {
  std::vector<int> left(choices.size());
  std::iota(left.begin(), left.end(), 0);
  std::erase_if(left,
                [&](int choice) { return !is_named_by_its_quant(choices, choice, model, asked); });
  const auto prefer = [&](auto is_fine) {
    const auto fails = [&](int choice) { return !is_fine(choices.demand(choice, task)); };
    if (!std::ranges::all_of(left, fails)) {
      std::erase_if(left, fails);
    }
  };
  prefer([](const Demand& demand) { return !demand.quantized.is_heavily_quantized; });
  prefer([](const Demand& demand) { return demand.request.kv_type != KvType::q4_0; });
  prefer([](const Demand& demand) { return demand.quantized.supply <= Supply::presumed; });
  std::vector<bool> is_allowed(choices.size());
  for (const int choice : left) {
    is_allowed[choice] = true;
  }
  return is_allowed;
}

}  // namespace

ReplicaPlanner::ReplicaPlanner(const Catalog& catalog, const SpeedModel& speeds, const Case& asked,
                               const FleetLoad& load)
    : catalog_(catalog),
      speeds_(speeds),
      load_(load),
      asked_(with_load(asked, load)),
      model_(with_named_builds(*asked.model, asked.named_builds)),
      workload_(workload_of(asked_, load)),
      task_{workload_, quality_of(model_).of(workload_.skill), workload_.context_tokens},
      choices_(model_, catalog.quants, asked_.setup, fleet_scope(asked)),
      is_allowed_(allowed_choices(choices_, task_, model_, asked_.setup)),
      is_wanted_(catalog.quants.size()),
      offers_(model_),
      planner_(choices_, offers_) {
  for (int choice = 0; choice < choices_.size(); ++choice) {
    if (is_allowed_[choice]) {
      is_wanted_[&choices_.build_of(choice).quant - catalog.quants.data()] = true;
    }
  }
}

void ReplicaPlanner::move_to(const Hardware& machine) {
  Setup setup = setup_of(machine);
  setup.split_mode = asked_.setup.split_mode;
  offers_.move_to(device_.emplace(speeds_, std::move(setup), catalog_.quants, is_wanted_));
  planner_.start_device();
  timed_.clear();
}

Case ReplicaPlanner::case_of(int choice, int users) const {
  Case input = asked_;
  input.quant = &choices_.build_of(choice).quant;
  input.setup = device_->setup();
  static_cast<Launch&>(input.setup) = choices_[choice].launch;
  input.concurrency = users;
  return input;
}

Pace ReplicaPlanner::estimated_pace(int choice, int users) {
  auto found = timed_.find(choice);
  if (found == timed_.end()) {
    const Case input = case_of(choice, users);
    StatedRun run = stated_run(model_, input.setup, *input.quant, serving_run(input));
    DeviceRates rates = device_rates(speeds_, run.setup, *input.quant);
    found = timed_.emplace(choice, Timed{std::move(run), rates}).first;
  }
  auto& [run, rates] = found->second;
  run.traffic.concurrency = users;
  const Latency latency = latency_of(rates.times, run.work, run.placement, run.traffic);
  return {.decode_tok_s = 1 / latency.tpot_s, .ttft_ms = ms_per_s * latency.ttft_s};
}

// `estimate` times llama.cpp as one batch, and the planner as a steady stream. The worse counts.
std::optional<FoundPlan> ReplicaPlanner::search(int users, const Judge& is_quick_enough,
                                                double min_decode_tok_s) {
  const std::function<bool(int, const Pace&)> accepts = [&](int choice, const Pace& planned) {
    if (!is_allowed_[choice] ||
        (users > most_llama_cpp_slots && reads_gguf(choices_.build_of(choice).quant.runtime))) {
      return false;
    }
    const Pace estimated = estimated_pace(choice, users);
    return is_quick_enough({.decode_tok_s = std::min(planned.decode_tok_s, estimated.decode_tok_s),
                            .ttft_ms = std::max(planned.ttft_ms, estimated.ttft_ms)});
  };
  return planner_.best(task_, {.users = users,
                               .tokens_each = load_.tokens_each(),
                               .is_on_device = true,
                               .min_decode_tok_s = min_decode_tok_s,
                               .accepts = &accepts});
}

std::optional<FoundPlan> ReplicaPlanner::search(int users) {
  const double least_tok_s = load_.min_decode_tok_s * load_.margin_ratio();
  const double most_ms = load_.max_ttft_ms / load_.margin_ratio();
  return search(
      users,
      [&](const Pace& pace) { return pace.decode_tok_s >= least_tok_s && pace.ttft_ms <= most_ms; },
      least_tok_s);
}

std::optional<Case> ReplicaPlanner::plan(int users) {
  const std::optional<FoundPlan> found = search(users);
  return found ? std::optional(case_of(found->choice, users)) : std::nullopt;
}

// What serves some users serves fewer, so this halves the gap.
int ReplicaPlanner::most_users() {
  if (!search(1)) {
    return 0;
  }
  int served = 1;
  for (int too_many = std::min(load_.users, most_requests_served) + 1; too_many - served > 1;) {
    const int users = std::midpoint(served, too_many);
    (search(users) ? served : too_many) = users;
  }
  return served;
}

std::vector<Pace> ReplicaPlanner::paces_alone() {
  std::vector<Pace> paces;
  // Refusing each one makes the planner offer them all.
  search(
      1,
      [&](const Pace& pace) {
        paces.push_back(pace);
        return false;
      },
      0);
  return paces;
}

}  // namespace fitgrid
