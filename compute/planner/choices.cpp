#include "compute/planner/choices.hpp"

#include <algorithm>

#include "compute/builds/cache_support.hpp"
#include "compute/builds/supply.hpp"
#include "schema/support/sets.hpp"

namespace fitgrid {
namespace {

// A judgement: a build that keeps less of the quality than this is no longer that model.
constexpr double least_quant_factor = 0.5;

bool is_in_scope(const BuildChoice& build, std::span<const Quant> quants,
                 const ChoiceScope& scope) {
  if (scope.only_named_builds && (build.weights == nullptr || !build.weights->is_named)) {
    return false;
  }
  if (!scope.quants.empty()) {
    return is_one_of(build.quant.slug, scope.quants);
  }
  return std::ranges::any_of(quants, [&](const Quant& other) {
    return other.in_grid && other.runtime == build.quant.runtime;
  });
}

// The build of each label, and that of each of the grid's quants, which may have to be made.
std::vector<BuildChoice> builds_for(const Model& model, std::span<const Quant> quants,
                                    const Launch& launch, const ChoiceScope& scope) {
  std::vector<BuildChoice> builds;
  const auto add = [&](const BuildChoice& build) {
    const auto is_same = [&](const BuildChoice& other) {
      return other.weights == build.weights && &other.quant == &build.quant;
    };
    if (is_in_scope(build, quants, scope) && std::ranges::none_of(builds, is_same)) {
      builds.push_back(build);
    }
  };
  for (const Quant& quant : quants) {
    if (quant.in_grid || is_one_of(quant.slug, scope.quants)) {
      add(choose_build(model, quant, launch));
    }
  }
  std::ranges::for_each(loadable_builds(model, quants, launch), add);
  return builds;
}

std::vector<Speculative> drafting_methods(const Model& model, const Launch& asked) {
  if (asked.states_drafting) {
    return {asked.speculative};
  }
  std::vector methods = {Speculative::none};
  if (model.architecture.prediction_layers > 0) {
    methods.push_back(Speculative::mtp);
  }
  if (std::ranges::count(model.builds, BuildRole::drafter, &Build::role) > 0) {
    methods.push_back(Speculative::draft);
  }
  return methods;
}

// Those who quantize a model often leave its prediction layers out.
bool surely_drafts(const QuantizedModel& quantized, Speculative method) {
  if (quantized.drafting.method != method) {
    return false;
  }
  if (quantized.drafting.drafter != nullptr) {
    return true;
  }
  return quantized.build != nullptr
             ? quantized.build->has_mtp == true
             : !reads_gguf(quantized.runtime) && quantized.supply == Supply::published;
}

std::vector<KvType> cache_types(const Model& model, Runtime runtime, const Launch& asked) {
  std::vector<KvType> types;
  for (const KvType wanted : {KvType::f16, KvType::q8_0, KvType::q4_0}) {
    const KvType type = nearest_kv_type(asked.states_cache ? asked.kv_type : wanted, runtime);
    if (std::ranges::count(types, type) == 0 && can_store_cache(model, runtime, type)) {
      types.push_back(type);
    }
  }
  return types;
}

// The launch with each place for the tower, the one that leaves the device the most room first.
// Text alone frees as much as a tower in RAM does, so that is only for those who ask for images.
std::vector<Launch> tower_places(const Model& model, const BuildChoice& build, Runtime runtime,
                                 const Launch& launch) {
  if (model.architecture.vision_parameters == 0 || launch.is_tower_in_ram || !launch.has_vision) {
    return {launch};
  }
  // mlx-lm loads no tower, and llama.cpp's converter leaves it out.
  const bool can_see =
      runtime != Runtime::mlx && (!reads_gguf(runtime) || build.weights != nullptr);
  Launch moved = launch;
  moved.has_vision = moved.is_tower_in_ram = launch.states_vision;
  std::vector<Launch> places;
  if (!launch.states_vision || (can_see && runtime == Runtime::llama_cpp)) {
    places.push_back(moved);
  }
  if (can_see) {
    places.push_back(launch);
  }
  return places;
}

}  // namespace

Choices::Choices(const Model& model, std::span<const Quant> quants, const Launch& asked,
                 const ChoiceScope& scope)
    : model_(model) {
  Launch launch = asked;
  for (const Speculative method : drafting_methods(model, asked)) {
    launch.speculative = method;
    for (const BuildChoice& build : builds_for(model, quants, launch, scope)) {
      add_build(build, static_cast<int>(&build.quant - quants.data()), launch, scope);
    }
  }
  // A model that cannot draft goes without, but one that can is held to what was asked.
  const auto drafts = [&](const ChoiceGroup& group) {
    return quantized(choices_[group.first].loading).drafting.tokens > 0;
  };
  if (asked.states_drafting && std::ranges::any_of(groups_, drafts)) {
    std::erase_if(groups_, std::not_fn(drafts));
  }
  std::ranges::stable_sort(groups_, std::greater(), &ChoiceGroup::ceiling);
}

void Choices::add_build(const BuildChoice& build, int quant_id, const Launch& launch,
                        const ChoiceScope& scope) {
  const Runtime runtime = scope.runtime.value_or(build.quant.runtime);
  if (scope.quants.empty() && reads_gguf(runtime) != reads_gguf(build.quant.runtime)) {
    return;  // no command would load it
  }
  ChoiceGroup group{.quant_id = quant_id,
                    .runtime = runtime,
                    .is_in_ollama = build.weights != nullptr
                                        ? build.weights->is_in_ollama()
                                        : recorded_ollama_tag(model_, build.quant).has_value()};
  std::vector<int> loadings;
  for (const Launch& place :
       group.is_in_ollama ? std::vector{launch} : tower_places(model_, build, runtime, launch)) {
    loadings.push_back(static_cast<int>(loadings_.size()));
    loadings_.push_back({build, runtime, place});
  }
  if (loadings.empty()) {
    return;
  }
  const QuantizedModel& leanest = quantized(loadings.front());
  const bool is_trial = launch.speculative != Speculative::none && !launch.states_drafting;
  const bool is_ruined = leanest.quant_factor < least_quant_factor && !build.quant.in_grid &&
                         scope.quants.empty() && !has_only_own_files(model_);
  const Supply worst_supply = scope.only_published ? Supply::published : Supply::to_make;
  if (leanest.unsupported || leanest.supply > worst_supply || is_ruined ||
      (is_trial && !surely_drafts(leanest, launch.speculative))) {
    return;
  }
  for (const KvType kv_type : cache_types(model_, runtime, launch)) {
    Launch chosen = launch;
    chosen.kv_type = kv_type;
    // llama-server's drafting has been measured with one request alone.
    group.serves_several = !group.is_in_ollama && !(is_trial && reads_gguf(runtime)) &&
                           (runtime != Runtime::mlx || kv_type == KvType::f16);
    group.is_by_tensor = false;
    add_group(group, loadings, chosen);
    if (scope.may_split && runtime == Runtime::llama_cpp && !launch.split_mode) {
      group.is_by_tensor = true;
      chosen.split_mode = SplitMode::tensor;
      add_group(group, loadings, chosen);
    }
  }
}

void Choices::add_group(ChoiceGroup group, std::span<const int> loadings, Launch launch) {
  std::vector micro_batches = {launch.micro_batch_tokens};
  if (!launch.micro_batch_tokens && group.runtime == Runtime::llama_cpp) {
    micro_batches.insert(micro_batches.end(), larger_micro_batches.begin(),
                         larger_micro_batches.end());
  }
  const QuantizedModel& leanest = quantized(loadings.front());
  group.first = size();
  for (const std::optional<int> tokens : micro_batches) {
    for (const int loading : loadings) {
      launch.micro_batch_tokens = tokens;
      launch.has_vision = loadings_[loading].launch.has_vision;
      launch.is_tower_in_ram = loadings_[loading].launch.is_tower_in_ram;
      if (group.is_in_ollama && !ollama_can_start(model_, launch)) {
        continue;
      }
      const double ease = ease_of(complications_of(leanest, launch));
      choices_.push_back(
          {leanest.quant_factor * ease, ease, loading, tokens != micro_batches.front(), launch});
      group.ceiling = std::max(group.ceiling, choices_.back().ceiling);
    }
  }
  group.count = size() - group.first;
  if (group.count > 0) {
    groups_.push_back(group);
  }
}

const QuantizedModel& Choices::quantized(int loading) {
  Loading& files = loadings_[loading];
  if (!files.quantized) {
    files.quantized.emplace(quantized_model(model_, files.build, files.runtime, files.launch));
  }
  return *files.quantized;
}

const std::vector<GroupNeed>& Choices::needs(Task& task) {
  for (std::size_t group = task.needs.size(); group < groups_.size(); ++group) {
    const Demand& first = demand(groups_[group].first, task);
    const WeightFootprint& weights = first.quantized.footprint;
    constexpr int many = 1024;
    task.needs.push_back(
        {&first, weights.total_mgib + weights.vision_mgib + weights.tower_in_ram_mgib,
         weights.total_mgib - weights.less_embedding_mgib + weights.tower_in_ram_mgib,
         first.context, (loaded_context(first, many, first.context_tokens).cache_mgib - 1) / many});
  }
  return task.needs;
}

// Or a search, which is compiled as one function, would take in the whole estimator.
[[gnu::noinline]] const Demand& Choices::work_out(int choice, Task& task) {
  Launch launch = choices_[choice].launch;
  launch.context_tokens = task.context_tokens;
  task.demands.resize(choices_.size());
  task.demands[choice] = std::make_unique<Demand>(
      demand_of(quantized(choices_[choice].loading), task.workload, task.quality, launch));
  return *task.demands[choice];
}

}  // namespace fitgrid
