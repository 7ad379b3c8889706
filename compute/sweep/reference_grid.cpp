#include "compute/sweep/reference_grid.hpp"

#include <algorithm>
#include <span>

#include "compute/advice/page_decisions.hpp"
#include "compute/advice/upgrades.hpp"
#include "compute/commands/device_words.hpp"
#include "compute/commands/recipes.hpp"
#include "compute/estimators/reference/reference.hpp"
#include "compute/scoring/grade.hpp"
#include "compute/speed/runs.hpp"

namespace fitgrid {
namespace {

constexpr int most_page_steps = 3;
// The pages do not say how their modes rank. These are the half-way points of our two measures.
constexpr double middling_tok_s = 40;
constexpr double middling_spare_mgib = 24'000;

class ReferenceGrid final : public GridEstimator {
 public:
  explicit ReferenceGrid(const Catalog& catalog)
      : GridEstimator(grid_dimensions(catalog, Estimator::reference)),
        by_price_(devices_by_price(dimensions_)) {
    for (GridModel& model : dimensions_.models) {
      model.quality = reference_model(model).quality;
      model.quality_basis =
          model.reference_quality ? QualityBasis::stated : QualityBasis::estimated;
    }
    for (GridWorkload& workload : dimensions_.workloads) {
      workload.swept_context_tokens =
          workload.reference_context_tokens.value_or(workload.context_tokens);
    }
    for (GridQuant& quant : dimensions_.quants) {
      quant.quality_label = quant.reference_quality_label;
    }
    for (const GridHardware& hardware : dimensions_.hardware) {
      add_budgets(devices_.emplace_back(reference_device(setup_of(hardware))));
    }
    for (PredictedMeasurement& run : dimensions_.measurements) {
      predict(catalog, run);
    }
  }

  void estimate_cells(std::int64_t model_id, ModelBlock& block) const override {
    const GridShape& shape = dimensions_.shape();
    const ReferenceModel model = reference_model(dimensions_.models[model_id]);
    start_block(shape, model_id, block);
    for (std::int64_t device = 0; device < shape.hardware; ++device) {
      for (const GridWorkload& workload : dimensions_.workloads) {
        for (const GridQuant& quant : dimensions_.quants) {
          const ReferenceCase input =
              reference_case(model, devices_[device], runtime_, quant, workload);
          const ReferenceFigures figures = reference_figures(input);
          block.cells[shape.cell_index(device, workload.id, quant.id)] =
              reference_cell(input, figures);
          if (device == 0) {
            const std::int64_t id = shape.need_index(workload.id, quant.id);
            Need& need = block.needs[id] = page_need(input, figures);
            need.id = id;
            need.quant_id = need.budget_quant_id = static_cast<int>(quant.id);
          }
        }
      }
    }
    link_smaller_quants(dimensions_, block);
  }

  void estimate_block(std::int64_t model_id, ModelBlock& block) const override {
    estimate_cells(model_id, block);
    add_commands(block);
    const GridShape& shape = dimensions_.shape();
    const int usual_quant = default_quant(dimensions_.models[block.model_id]);
    for (std::int64_t device = 0; device < shape.hardware; ++device) {
      for (std::int64_t workload = 0; workload < shape.workloads; ++workload) {
        const auto pick_index = static_cast<int>(shape.pick_index(device, workload));
        const auto cells = std::span(block.cells).subspan(pick_index * shape.quants, shape.quants);
        Pick& pick = block.picks[pick_index] = page_pick(cells, usual_quant, devices_[device]);
        add_upgrades(block, workload, cells[usual_quant], pick);
        add_steps(cells[pick.summary_quant_id].outcome.limits, devices_[device], pick_index, block);
        Plan& plan = block.plans.emplace_back(Plan{cells[usual_quant]});
        plan.id = shape.task_index(device, workload) * ram_levels;
        plan.need_id = static_cast<int>(shape.need_index(workload, usual_quant));
      }
    }
    for (const GridWorkload& workload : dimensions_.workloads) {
      const auto id = static_cast<int>(workload.id);
      block.tasks.push_back({id, id, id, block.needs[shape.need_index(id, 0)].context_tokens});
    }
    link_plans(shape, block);
    decide_pages(dimensions_, block);
  }

 private:
  void add_commands(ModelBlock& block) const {
    const GridShape& shape = dimensions_.shape();
    block.recipes.emplace_back(reference_recipe(dimensions_.models[block.model_id])).id =
        most_tools;
    block.machine_words.push_back({.id = most_tools});
    for (Need& need : block.needs) {
      need.recipes_id = 1;
    }
    const std::int64_t per_device = shape.workloads * shape.quants;
    for (const GridHardware& device : dimensions_.hardware) {
      const Setup setup = setup_of(device);
      for (GridCell& cell : std::span(block.cells).subspan(device.id * per_device, per_device)) {
        cell.outcome.command_variant = command_variant(setup, cell);
        cell.machine_words_id = runs(cell.outcome.fit) ? 1 : 0;
      }
    }
  }

  void add_budgets(const ReferenceDevice& device) {
    for (std::size_t quant = 0; quant < dimensions_.quants.size(); ++quant) {
      dimensions_.budgets.push_back({.id = std::ssize(dimensions_.budgets),
                                     .stack = traits_of(Runtime::llama_cpp).stack,
                                     .available_mgib = shown_thousandths(device.available_gb),
                                     .overhead_mgib = shown_thousandths(runtime_.overhead_gb),
                                     .reserved_mgib = shown_thousandths(device.headroom_gb)});
    }
  }

  static void predict(const Catalog& catalog, PredictedMeasurement& run) {
    const std::optional<Setup> machine = machine_of(catalog.hardware, run);
    if (const std::optional<RunRecords> records = records_of(catalog, run); records && machine) {
      const ReferenceFigures figures = reference_run(records->model, *machine, records->quant, run);
      run.est_decode_tok_s = static_cast<double>(shown_thousandths(figures.decode_tok_s)) / 1000;
      run.est_prefill_tok_s = static_cast<double>(shown_thousandths(figures.prefill_tok_s)) / 1000;
    }
  }

  static Need page_need(const ReferenceCase& input, const ReferenceFigures& figures) {
    return {.weights_mgib = shown_thousandths(figures.weights_gb),
            .weights_less_embedding_mgib = shown_thousandths(figures.weights_gb),
            .kv_cache_mgib = shown_thousandths(figures.kv_gb),
            .context_tokens = input.context_tokens,
            .weights_basis = WeightsBasis::approximate,
            .quality = input.model.quality};
  }

  [[nodiscard]] int default_quant(const Model& model) const {
    for (const std::string& slug : {model.reference_default_quant.value_or(""), {"Q4_K_M"}}) {
      if (const GridQuant* quant = find_slug(dimensions_.quants, slug)) {
        return static_cast<int>(quant->id);
      }
    }
    return 0;
  }

  // Also tells the cells that are too heavy whether a smaller quant would do.
  static Pick page_pick(std::span<GridCell> cells, int usual_quant, const ReferenceDevice& device) {
    const GridCell& usual = cells[usual_quant];
    const auto spare_mgib =
        static_cast<double>(shown_thousandths(device.available_gb) - usual.required_mgib);
    Pick pick{.quant_id = usual_quant,
              .summary_quant_id = usual_quant,
              .responsiveness_pct = saturating_pct(
                  static_cast<double>(usual.decode_centi_tok_s) / 100, middling_tok_s),
              .serving_pct = saturating_pct(spare_mgib, middling_spare_mgib)};
    for (int quant = 0; quant < std::ssize(cells); ++quant) {
      Outcome& outcome = cells[quant].outcome;
      if (runs(outcome.fit) && quant <= usual_quant) {
        pick.summary_quant_id = quant;
      }
      if (outcome.quant_table_grade != Grade::f) {
        pick.has_highest_quant = true;
        pick.highest_quant_id = quant;
      }
      if (!runs(outcome.fit) && runs(cells.front().outcome.fit)) {
        outcome.verdict = Verdict::with_smaller_quant;
      }
    }
    return pick;
  }

  void add_upgrades(const ModelBlock& block, std::int64_t workload, const GridCell& here,
                    Pick& pick) const {
    if (here.outcome.fit == Fit::runs_well && here.outcome.grade <= Grade::b) {
      return;
    }
    for (const int device : by_price_) {
      const CodeSet<UpgradeReason> reasons = upgrade_reasons(
          here, block.cells[dimensions_.shape().cell_index(device, workload, pick.quant_id)]);
      if (!reasons.empty() && !pick.offer_upgrade(device, reasons)) {
        return;
      }
    }
  }

  static void add_steps(CodeSet<Limit> limits, const ReferenceDevice& device, int pick_index,
                        ModelBlock& block) {
    const bool unified = device.link == ReferenceLink::unified;
    const std::array<std::pair<Limit, StepKind>, 6> remedies = {
        {{Limit::not_enough_memory, unified ? StepKind::larger_pool : StepKind::more_vram},
         {Limit::offload_active, StepKind::remove_offload},
         {Limit::shared_is_slower, StepKind::more_bandwidth},
         {Limit::narrow_ecosystem, StepKind::prefer_cuda},
         {Limit::little_headroom, StepKind::buy_headroom},
         {Limit::offload_active, StepKind::more_host_ram}}};
    int position = 0;
    for (const auto& [limit, kind] : remedies) {
      if (limits.has(limit) && position < most_page_steps) {
        block.steps.push_back({std::int64_t{pick_index} * most_steps + position++, kind});
      }
    }
  }

  std::vector<int> by_price_;
  std::vector<ReferenceDevice> devices_;
  ReferenceRuntime runtime_ = *traits_of(Runtime::llama_cpp).reference;
};

}  // namespace

std::unique_ptr<GridEstimator> reference_grid(const Catalog& catalog) {
  return std::make_unique<ReferenceGrid>(catalog);
}

}  // namespace fitgrid
