#include "compute/sweep/calibrated_grid.hpp"

#include <cmath>
#include <map>
#include <set>

#include <oneapi/tbb/parallel_for_each.h>

#include "compute/advice/advice.hpp"
#include "compute/advice/page_decisions.hpp"
#include "compute/scoring/quality.hpp"
#include "compute/scoring/score.hpp"
#include "compute/speed/runs.hpp"
#include "compute/sweep/published_builds.hpp"
#include "compute/sweep/variant_plans.hpp"

namespace fitgrid {
namespace {

// The bounds are judgements, set so that the labels are the reference pages' own.
std::string quality_label_of(const Quant& quant) {
  constexpr std::array<std::pair<double, const char*>, 4> label_up_to_loss = {
      {{0.0002, "Maximum"}, {0.003, "Very High"}, {0.018, "High"}, {0.06, "Medium"}}};
  for (const auto& [loss, label] : label_up_to_loss) {
    if (quality_loss(quant) <= loss) {
      return label;
    }
  }
  return "Low";
}

double to_hundredths(double value) {
  return std::round(value * 100) / 100;
}

void predict_measurements(const Catalog& catalog, const SpeedModel& speeds,
                          Dimensions& dimensions) {
  tbb::parallel_for_each(dimensions.measurements, [&](PredictedMeasurement& run) {
    const std::optional<Setup> machine = machine_of(catalog.hardware, run);
    if (const std::optional<RunRecords> with = records_of(catalog, run); with && machine) {
      const Speed speed = predict_run(speeds, with->model, *machine, with->quant, run);
      run.est_decode_tok_s = to_hundredths(speed.decode_tok_s);
      run.est_decode_low_tok_s = to_hundredths(speed.decode_tok_s * speed.decode_band.low_ratio);
      run.est_decode_high_tok_s = to_hundredths(speed.decode_tok_s * speed.decode_band.high_ratio);
      run.est_prefill_tok_s = to_hundredths(speed.prefill_tok_s);
    }
  });
  tbb::parallel_for_each(dimensions.serving_measurements, [&](PredictedServing& run) {
    const std::optional<Setup> machine = machine_of(catalog.hardware, run);
    if (const std::optional<RunRecords> with = records_of(catalog, run); with && machine) {
      const ServingSpeed speed = predict_serving(speeds, with->model, *machine, with->quant, run);
      run.est_ttft_ms = to_hundredths(speed.ttft_ms);
      run.est_tpot_ms = to_hundredths(speed.tpot_ms);
    }
  });
}

class CalibratedGrid final : public GridEstimator {
 public:
  CalibratedGrid(const Catalog& catalog, const Launch& launch, Extent extent, PlanOrder order)
      : GridEstimator(grid_dimensions(catalog, Estimator::calibrated)),
        extent_(extent),
        order_(std::move(order)),
        file_lists_(catalog.file_lists),
        inputs_{.dimensions = dimensions_, .launch = launch},
        advice_{dimensions_, market_of(dimensions_)} {
    order_.is_brief = extent == Extent::ranking;
    order_.scope.may_split = std::ranges::any_of(
        catalog.hardware, [](const Hardware& device) { return device.gpu_count > 1; });
    const SpeedModel speeds = speed_model(catalog.calibration);
    for (GridModel& model : dimensions_.models) {
      model.has_unseen_mechanism =
          (traits_of_layers(model.architecture) & unseen_mechanisms(speeds)) != 0;
      const ModelQuality quality = quality_of(model);
      model.quality = quality.of(Skill::general);
      model.coding_quality = quality.of(Skill::coding);
      model.reasoning_quality = quality.of(Skill::reasoning);
      model.quality_basis = quality.basis;
    }
    list_quants(catalog);
    make_offers(speeds);
    predict_measurements(catalog, speeds, dimensions_);
  }

  void estimate_cells(std::int64_t model_id, ModelBlock& block) const override {
    start_block(dimensions_.shape(), model_id, block);
    ModelStages stages(inputs_, block);
    FittedOffers offers(dimensions_.models[model_id]);
    for (const GridHardware& device : dimensions_.hardware) {
      offers.move_to(*inputs_.devices[device.id]);
      stages.estimate(device.id, offers);
    }
  }

  [[nodiscard]] std::int64_t block_count() const override {
    return dimensions_.shape().models + std::ssize(file_lists_);
  }

  void estimate_block(std::int64_t model_id, ModelBlock& block) const override {
    if (model_id >= dimensions_.shape().models) {
      const FileList& list = file_lists_[model_id - dimensions_.shape().models];
      const GridModel& base = *find_slug(dimensions_.models, list.model);
      if (plan_scores_.of(base.id).empty()) {  // another thread may still be at it
        estimate_block(base.id, block);
      }
      block = {.model_id = model_id};
      plan_file_list(inputs_, base, plan_scores_.of(base.id), list, block);
      return;
    }
    const GridModel& model = dimensions_.models[model_id];
    start_block(dimensions_.shape(), model_id, block);
    ModelStages stages(inputs_, block);
    FittedOffers offers(model);
    CommandBook commands(model, block);
    ModelPlans plans(inputs_, order_, stages, offers, commands, block);
    std::optional<PublishedBuilds> published;
    std::optional<Ladder> ladder;
    if (extent_ != Extent::ranking) {
      stages.add_recipes(commands);
      published.emplace(inputs_, block);
    }
    if (extent_ == Extent::night) {
      ladder.emplace(inputs_, stages, block);
    }
    for (const GridHardware& device : dimensions_.hardware) {
      offers.move_to(*inputs_.devices[device.id]);
      stages.estimate(device.id, offers);
      if (published) {
        stages.add_commands(device.id, offers, commands);
        published->estimate(device.id, offers);
      }
      if (ladder) {
        ladder->climb(device.id, offers);
      }
      plans.add(device);
    }
    link_plans(dimensions_.shape(), block);
    plan_scores_.note(block);
    find_upgrades(advice_, added_cards_->plan(plans.planning(), block), block);
    find_best_buys(advice_, block);
    finish_steps(block);
    decide_pages(dimensions_, block);
  }

 private:
  void list_quants(const Catalog& catalog) {
    for (const Quant& quant : catalog.quants) {
      if (!quant.in_grid) {
        const auto id = std::ssize(dimensions_.quants) + std::ssize(dimensions_.other_quants);
        dimensions_.other_quants.push_back({{quant, id}});
      }
    }
    for (auto* quants : {&dimensions_.quants, &dimensions_.other_quants}) {
      for (GridQuant& quant : *quants) {
        quant.swept_runtime = quant.runtime;
        quant.quality_label = quality_label_of(quant);
        inputs_.quants.push_back(quant);
      }
    }
    inputs_.usual_quant = usual_quant(std::span(inputs_.quants).first(dimensions_.quants.size()));
  }

  void make_offers(const SpeedModel& speeds) {
    std::set<std::string> published(order_.scope.quants.begin(), order_.scope.quants.end());
    for (const GridModel& model : dimensions_.models) {
      for (const Build& build : model.builds) {
        published.insert(build.quant.value_or(""));
      }
    }
    std::vector<bool> wanted;
    wanted.reserve(inputs_.quants.size());
    for (const Quant& quant : inputs_.quants) {
      wanted.push_back(quant.in_grid || !file_lists_.empty() || published.contains(quant.slug));
    }
    added_cards_.emplace(advice_, speeds, inputs_.quants, wanted, inputs_.launch.split_mode);
    inputs_.devices.resize(dimensions_.hardware.size());
    tbb::parallel_for_each(dimensions_.hardware, [&](const GridHardware& hardware) {
      Setup setup = setup_of(hardware);
      setup.split_mode = inputs_.launch.split_mode;
      inputs_.devices[hardware.id].emplace(speeds, std::move(setup), inputs_.quants, wanted);
    });
    std::map<std::pair<int, UsableMemory>, std::int64_t> first_budgets;
    for (const std::optional<DeviceOffers>& device : inputs_.devices) {
      for (int quant = 0; quant < std::ssize(dimensions_.quants); ++quant) {
        const std::int64_t id = std::ssize(dimensions_.budgets);
        dimensions_.budgets.emplace_back(budget_row(*device->of(quant))).id = id;
        inputs_.memory_twins.push_back(
            first_budgets.try_emplace({quant, device->of(quant)->memory}, id).first->second);
      }
    }
  }

  Extent extent_;
  PlanOrder order_;
  std::vector<FileList> file_lists_;
  mutable PlanScores plan_scores_;  // for the variants, which are held to them
  GridInputs inputs_;
  AdviceContext advice_;
  std::optional<AddedCards> added_cards_;
};

}  // namespace

std::unique_ptr<GridEstimator> calibrated_grid(const Catalog& catalog, const Launch& launch,
                                               Extent extent, PlanOrder order) {
  return std::make_unique<CalibratedGrid>(catalog, launch, extent, std::move(order));
}

}  // namespace fitgrid
