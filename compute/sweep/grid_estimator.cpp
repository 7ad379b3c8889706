#include "compute/sweep/grid_estimator.hpp"

#include <algorithm>

#include <oneapi/tbb/parallel_invoke.h>

#include "compute/advice/page_lists.hpp"
#include "compute/advice/price_rule.hpp"
#include "compute/scoring/grade.hpp"
#include "compute/scoring/model_size.hpp"
#include "compute/sweep/calibrated_grid.hpp"
#include "compute/sweep/reference_grid.hpp"
#include "schema/catalog/fingerprint.hpp"
#include "schema/support/clock.hpp"

namespace fitgrid {
namespace {

template <class GridRecord, class Record>
GridRecord& add_to_grid(std::vector<GridRecord>& records, const Record& record) {
  GridRecord& added = records.emplace_back();
  static_cast<Record&>(added) = record;
  added.id = std::ssize(records) - 1;
  return added;
}

void add_model(Dimensions& dimensions, const Model& model) {
  const ParameterCounts counts = parameter_counts(model.architecture);
  GridModel& added = add_to_grid(dimensions.models, model);
  added.shape_basis = model.architecture.basis;
  added.shape_note = model.architecture.basis_reason;
  added.layer_count = model.architecture.layer_count;
  added.params_b =
      model.nominal_params_b ? params_b(model) : std::round(params_b(model) * 100) / 100;
  added.lineage = lineage_of(model);
  added.text_parameters = counts.total;
  added.active_parameters = counts.active;
}

void add_device(Dimensions& dimensions, const Hardware& hardware) {
  GridHardware& added = add_to_grid(dimensions.hardware, hardware);
  added.bandwidth_class = bandwidth_class_of(hardware.bandwidth_gb_s);
  if (hardware.memory_kind == MemoryKind::discrete) {
    added.used_host_ram_gib = host_of(hardware).ram_gib;
    added.used_host_bandwidth_gb_s = host_of(hardware).bandwidth_gb_s;
  }
}

}  // namespace

std::vector<Quant> swept_quants(std::vector<Quant> quants, Estimator estimator) {
  if (estimator == Estimator::reference) {
    std::erase_if(quants, [](const Quant& quant) { return !quant.reference_gb_per_b; });
    std::ranges::stable_sort(quants, {}, [](auto& quant) { return *quant.reference_gb_per_b; });
  } else {
    std::erase_if(quants, [](const Quant& quant) { return !quant.in_grid; });
    std::ranges::stable_sort(quants, {}, &Quant::runtime);
  }
  return quants;
}

std::unique_ptr<GridEstimator> grid_estimator(const Catalog& catalog, Estimator estimator) {
  std::unique_ptr<GridEstimator> grid;
  std::string inputs_sha256;
  // Hashing the catalog takes about as long as preparing the grid.
  tbb::parallel_invoke([&] { inputs_sha256 = fingerprint(catalog); },
                       [&] {
                         grid = estimator == Estimator::reference ? reference_grid(catalog)
                                                                  : calibrated_grid(catalog);
                       });
  grid->dimensions_.run.inputs_sha256 = inputs_sha256;
  return grid;
}

Dimensions grid_dimensions(const Catalog& catalog, Estimator estimator) {
  Dimensions dimensions{.modes = catalog.modes,
                        .credits = catalog.credits,
                        .calibration = catalog.calibration,
                        .prices = catalog.prices,
                        .api_prices = catalog.api_prices,
                        .cost_settings = catalog.cost_settings,
                        .facts = catalog.facts};
  for (const Model& model : catalog.models) {
    add_model(dimensions, model);
  }
  for (const Hardware& hardware : catalog.hardware) {
    add_device(dimensions, hardware);
  }
  for (const Workload& workload : catalog.workloads) {
    add_to_grid(dimensions.workloads, workload).swept_context_tokens = workload.context_tokens;
  }
  for (const Quant& quant : swept_quants(catalog.quants, estimator)) {
    add_to_grid(dimensions.quants, quant);
  }
  for (const Measurement& run : catalog.measurements) {
    if (run.hardware) {  // the rest are of machines that the grid lacks
      dimensions.measurements.push_back({run});
    }
  }
  for (const ServingMeasurement& run : catalog.serving_measurements) {
    dimensions.serving_measurements.push_back({run});
  }
  dimensions.run = {.computed_at = utc_now(),
                    .fitgrid_version = FITGRID_VERSION,
                    .estimator = estimator,
                    .calibration_sha256 = fingerprint(catalog.calibration),
                    .shape = {.models = std::ssize(dimensions.models),
                              .hardware = std::ssize(dimensions.hardware),
                              .workloads = std::ssize(dimensions.workloads),
                              .quants = std::ssize(dimensions.quants)}};
  choose_prices(dimensions);
  return dimensions;
}

std::vector<int> devices_by_price(const Dimensions& dimensions) {
  std::vector<int> priced;
  for (const GridHardware& device : dimensions.hardware) {
    if (device.launch_price_usd) {
      priced.push_back(static_cast<int>(device.id));
    }
  }
  std::ranges::stable_sort(priced, {},
                           [&](int id) { return *dimensions.hardware[id].total_price_usd(); });
  return priced;
}

void start_block(const GridShape& shape, std::int64_t model_id, ModelBlock& block) {
  block.model_id = model_id;
  for_each_record_table([&](const char* /*table*/, auto rows) { (block.*rows).clear(); });
  block.needs.resize(shape.workloads * shape.quants);
  block.cells.resize(shape.cells_per_model());
  block.picks.resize(shape.picks_per_model());
  for_each_sparse_table(
      shape, [&](const char* /*table*/, auto rows, auto /*ids*/) { (block.*rows).clear(); });
  block.advice = {};
}

void link_smaller_quants(const Dimensions& dimensions, ModelBlock& block) {
  const GridShape& shape = dimensions.shape();
  for (const GridQuant& quant : dimensions.quants) {
    std::optional<int> smaller;
    const auto size_of = [&](std::int64_t id) { return block.needs[id].weights_mgib; };
    for (const GridQuant& other : dimensions.quants) {
      if (other.swept_runtime == quant.swept_runtime && size_of(other.id) < size_of(quant.id) &&
          (!smaller || size_of(other.id) >= size_of(*smaller))) {
        smaller = static_cast<int>(other.id);
      }
    }
    for (std::int64_t workload = 0; workload < shape.workloads; ++workload) {
      block.needs[shape.need_index(workload, quant.id)].smaller_quant_id = smaller;
    }
  }
}

}  // namespace fitgrid
