#include "compute/sweep/published_builds.hpp"

#include <algorithm>

namespace fitgrid {
namespace {

// A judgement: a larger download has to earn this much more.
constexpr float least_gain_of_larger_build = 1.003F;

ListedBuild listed_form(const Build& build, const Quant& quant) {
  return {.label = build.label.value_or(quant.slug),
          .quant = quant.slug,
          .runtime = quant.runtime,
          .repo = build.repo,
          .file_name = build.file_name,
          .weights_bytes = build.weights_bytes};
}

// A grid quant's build is often not the one that its label prefers: a what-if may need another.
void list_quants_builds(const Dimensions& dimensions, const std::vector<const Build*>& labelled,
                        ModelBlock& block) {
  const Model& model = dimensions.models[block.model_id];
  std::vector<ListedBuild>& listed = block.advice.builds;
  for (const GridQuant& quant : dimensions.quants) {
    if (const std::optional<int> id = block.needs[quant.id].build_id) {
      const Build& build = model.builds[*id];
      const auto found = std::ranges::find(labelled, &build);
      ListedBuild& entry = found != labelled.end() ? listed[found - labelled.begin()]
                                                   : listed.emplace_back(listed_form(build, quant));
      entry.quant_id = static_cast<int>(quant.id);
    }
  }
}

}  // namespace

PublishedBuilds::PublishedBuilds(const GridInputs& inputs, ModelBlock& block) : block_(block) {
  const Dimensions& dimensions = inputs.dimensions;
  const GridModel& model = dimensions.models[block.model_id];
  const GridWorkload& workload = default_workload(dimensions);
  const auto quant_of = [&](const Build* build) { return find_slug(inputs.quants, *build->quant); };
  std::vector<const Build*> builds = builds_by_label(model);
  std::erase_if(builds, [&](const Build* build) { return quant_of(build) == nullptr; });
  builds.resize(std::min<std::size_t>(builds.size(), most_labels));
  std::ranges::stable_sort(builds, {}, [&](const Build* build) {
    const Quant& quant = *quant_of(build);
    const double usual_bytes =
        static_cast<double>(model.text_parameters) * quant.bits_per_weight / 8;
    return std::pair(quant.runtime,
                     build->weights_bytes.value_or(static_cast<std::int64_t>(usual_bytes)));
  });
  for (const Build* build : builds) {
    const Quant& quant = *quant_of(build);
    block.advice.builds.emplace_back(listed_form(*build, quant)).slot =
        static_cast<int>(labels_.size());
    builds_.push_back(quantized_model(model, with_companions(model, quant, build, inputs.launch),
                                      quant.runtime, inputs.launch));
    labels_.push_back(
        {static_cast<int>(&quant - inputs.quants.data()),
         demand_of(builds_.back(), workload, quality_for(model, workload.skill), inputs.launch)});
  }
  list_quants_builds(dimensions, builds, block);
}

void PublishedBuilds::estimate(std::int64_t device, FittedOffers& offers) {
  std::vector<BuildResult>& results = block_.build_results;
  std::optional<std::size_t> best;
  float best_merit = 0;
  std::int64_t id = device * most_labels;
  for (const Label& label : labels_) {
    const GridCell cell = estimate_fit_and_speed(label.demand, *offers.of(label.quant_id));
    if (cell.merit > best_merit * least_gain_of_larger_build) {
      best = results.size();
      best_merit = cell.merit;
    }
    results.push_back({.id = id++,
                       .fit = cell.outcome.fit,
                       .score = cell.score,
                       .has_speed = cell.has_speed,
                       .required_mgib = cell.required_mgib,
                       .decode_centi_tok_s = cell.decode_centi_tok_s});
  }
  if (best) {
    results[*best].is_best = true;
  }
}

}  // namespace fitgrid
