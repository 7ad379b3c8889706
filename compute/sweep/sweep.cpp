#include "compute/sweep/sweep.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "compute/sweep/invariants.hpp"
#include "schema/results/results_writer.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

// More blocks in flight keep the writer fed through a slow model; each costs a few megabytes.
constexpr std::int64_t blocks_per_thread = 2;
// Bounds memory at about 150 MB, however many cores and devices there are.
constexpr std::int64_t most_cells_in_flight = 700'000;

struct Parcel {
  std::int64_t model_id = 0;
  PackedBlock packed;
  SweepReport report;
};

SweepReport report_on(const Dimensions& dimensions, const ModelBlock& block) {
  SweepReport report{.results = std::ssize(block.cells),
                     .contradiction = find_contradiction(dimensions, block)};
  for (const GridCell& cell : block.cells) {
    ++report.results_by_fit[static_cast<std::size_t>(cell.outcome.fit)];
  }
  return report;
}

void add_to(SweepReport& total, const SweepReport& part) {
  total.results += part.results;
  std::ranges::transform(total.results_by_fit, part.results_by_fit, total.results_by_fit.begin(),
                         std::plus());
  if (!total.contradiction) {
    total.contradiction = part.contradiction;
  }
}

}  // namespace

void with_threads(int threads, const std::function<void()>& work) {
  const int count = threads > 0 ? threads : tbb::info::default_concurrency();
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena(count).execute(work);
}

SweepReport sweep(const GridEstimator& estimator, ResultsWriter* writer,
                  const OnProgress& on_progress) {
  const Dimensions& dimensions = estimator.dimensions();
  const GridShape& shape = dimensions.shape();
  const std::int64_t most_blocks = std::max<std::int64_t>(
      2, most_cells_in_flight / std::max<std::int64_t>(1, shape.cells_per_model()));
  const int threads = tbb::this_task_arena::max_concurrency();

  // A model's parcel is free again once the model that many places before it has been written.
  std::vector<Parcel> parcels(std::min(blocks_per_thread * threads, most_blocks));
  // A worker mostly takes back the block that it just left, which is still in its core's cache.
  tbb::concurrent_queue<ModelBlock> spare_blocks;
  std::int64_t next_model = 0;
  SweepReport total;

  const auto take_model = [&](tbb::flow_control& flow) -> Parcel* {
    if (next_model == estimator.block_count()) {
      flow.stop();
      return nullptr;
    }
    Parcel& parcel = parcels[next_model % parcels.size()];
    parcel.model_id = next_model++;
    return &parcel;
  };
  const auto estimate_model = [&](Parcel* parcel) {
    throw_if_stopped();
    ModelBlock block;
    spare_blocks.try_pop(block);
    estimator.estimate_block(parcel->model_id, block);
    parcel->report = parcel->model_id < shape.models ? report_on(dimensions, block) : SweepReport();
    if (writer != nullptr) {
      pack_block(shape, block, parcel->packed);
    }
    spare_blocks.push(std::move(block));
    return parcel;
  };
  const auto number_outcomes = [&](Parcel* parcel) {
    writer->number_outcomes(parcel->packed);
    return parcel;
  };
  const auto encode_model = [&](Parcel* parcel) {
    encode_cells(parcel->packed);
    writer->start_syncing();
    return parcel;
  };
  const auto finish_model = [&](Parcel* parcel) {
    if (writer != nullptr) {
      writer->append(parcel->packed);
    }
    add_to(total, parcel->report);
    on_progress(total.results);
  };

  constexpr auto in_order = tbb::filter_mode::serial_in_order;
  constexpr auto parallel = tbb::filter_mode::parallel;
  auto stages = tbb::make_filter<void, Parcel*>(in_order, take_model) &
                tbb::make_filter<Parcel*, Parcel*>(parallel, estimate_model);
  if (writer != nullptr) {
    stages = stages & tbb::make_filter<Parcel*, Parcel*>(in_order, number_outcomes) &
             tbb::make_filter<Parcel*, Parcel*>(parallel, encode_model);
  }
  tbb::parallel_pipeline(parcels.size(),
                         stages & tbb::make_filter<Parcel*, void>(in_order, finish_model));
  return total;
}

}  // namespace fitgrid
