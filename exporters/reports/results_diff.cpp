#include "exporters/reports/results_diff.hpp"

#include <algorithm>

#include "schema/catalog/changes.hpp"
#include "schema/catalog/fingerprint.hpp"
#include "schema/grid/result_row.hpp"
#include "schema/sqlite/record_json.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

struct GridTwin : Twin {
  bool changed = false;
};

template <class GridRecord>
std::vector<GridTwin> grid_twins(const std::vector<GridRecord>& before,
                                 const std::vector<GridRecord>& after) {
  std::vector<GridTwin> found;
  for (const Twin& twin : twins(before, after)) {
    found.push_back({twin, fingerprint(before[twin.before]) != fingerprint(after[twin.after])});
  }
  return found;
}

template <class Record>
Json stated_fields(const Record& record) {
  Json fields = record_json(record);
  fields.erase("origin");
  fields.erase("loaded_from");
  if constexpr (std::same_as<Record, Model>) {
    fields["builds"] = Json::array();
    std::ranges::transform(record.builds, std::back_inserter(fields["builds"]), record_json<Build>);
  }
  return fields;
}

template <class Record, class GridRecord>
Json record_changes(const std::vector<GridRecord>& before, const std::vector<GridRecord>& after) {
  Json changed = Json::array();
  for (const GridTwin& twin : grid_twins(before, after)) {
    if (!twin.changed) {
      continue;
    }
    changed.push_back({{"slug", after[twin.after].slug},
                       {"fields", differing_fields(stated_fields<Record>(before[twin.before]),
                                                   stated_fields<Record>(after[twin.after]))}});
  }
  return {{"added", slugs_only_in(after, before)},
          {"removed", slugs_only_in(before, after)},
          {"changed", std::move(changed)}};
}

// Where neither changed on record, the program did without a new version number.
std::string_view cause_of(bool data_changed, bool engine_changed) {
  if (!data_changed) {
    return "engine";
  }
  return engine_changed ? "both" : "data";
}

struct PairSide {
  const Dimensions& dimensions;
  const ModelBlock& block;
  std::int64_t device;
  std::int64_t workload;

  [[nodiscard]] ResultRow row(std::int64_t quant) const {
    return result_row(dimensions, block, device, workload, quant);
  }
  [[nodiscard]] ResultRow picked() const { return result_row(dimensions, block, device, workload); }
};

ChangedAnswer compare_pair(const PairSide& before, const PairSide& after,
                           const std::vector<GridTwin>& quants) {
  const auto fits_changed = std::ranges::count_if(quants, [&](const GridTwin& quant) {
    return before.row(quant.before).cell.outcome.fit != after.row(quant.after).cell.outcome.fit;
  });
  const ResultRow old = before.picked();
  const ResultRow now = after.picked();
  return {.before = old,
          .after = now,
          .fits_changed = static_cast<int>(fits_changed),
          .has_other_verdict = fits_changed > 0 || old.quant.slug != now.quant.slug ||
                               old.outcome.verdict != now.outcome.verdict ||
                               old.outcome.grade != now.outcome.grade,
          .advice = changed_advice(old, now)};
}

bool is_other_engine(const RunInfo& before, const RunInfo& after) {
  return before.fitgrid_version != after.fitgrid_version || before.estimator != after.estimator;
}

}  // namespace

ResultsDiff::ResultsDiff(const DiffRequest& request)
    : before_file_(open_results(request.before)),
      after_file_(open_results(request.after)),
      before_(read_dimensions(before_file_)),
      after_(read_dimensions(after_file_)),
      before_run_(before_.run) {
  if (const std::optional<Night>& night = request.recomputed) {
    before_run_.computed_at = night->computed_at;
    before_run_.fitgrid_version = night->fitgrid_version;
  }
}

bool ResultsDiff::calibration_changed() const {
  return before_.run.calibration_sha256 != after_.run.calibration_sha256;
}

Json ResultsDiff::catalog_changes() const {
  return {{"before", record_json(before_run_)},
          {"after", record_json(after_.run)},
          {"data_changed", before_.run.inputs_sha256 != after_.run.inputs_sha256},
          {"engine_changed", is_other_engine(before_run_, after_.run)},
          {"calibration_changed", calibration_changed()},
          {"models", record_changes<Model>(before_.models, after_.models)},
          {"hardware", record_changes<Hardware>(before_.hardware, after_.hardware)},
          {"quants", record_changes<Quant>(before_.quants, after_.quants)},
          {"workloads", record_changes<Workload>(before_.workloads, after_.workloads)}};
}

void ResultsDiff::for_each_changed_answer(const std::function<void(const ChangedAnswer&)>& visit) {
  const std::vector<GridTwin> devices = grid_twins(before_.hardware, after_.hardware);
  const std::vector<GridTwin> workloads = grid_twins(before_.workloads, after_.workloads);
  const std::vector<GridTwin> quants = grid_twins(before_.quants, after_.quants);
  const bool other_quants =
      before_.run.estimator == after_.run.estimator &&
      (quants.size() != before_.quants.size() || quants.size() != after_.quants.size());
  const bool touches_all =
      calibration_changed() || other_quants || std::ranges::any_of(quants, &GridTwin::changed);
  BlockReader before_reader(before_file_);
  BlockReader after_reader(after_file_);
  ModelBlock before_block;
  ModelBlock after_block;
  for (const GridTwin& model : grid_twins(before_.models, after_.models)) {
    throw_if_stopped();
    before_reader.read(before_, model.before, before_block);
    after_reader.read(after_, model.after, after_block);
    for (const GridTwin& device : devices) {
      for (const GridTwin& workload : workloads) {
        const PairSide before{before_, before_block, device.before, workload.before};
        const PairSide after{after_, after_block, device.after, workload.after};
        ChangedAnswer change = compare_pair(before, after, quants);
        if (&device == &devices.front()) {
          if (auto best = changed_best_hardware(change.before, change.after)) {
            change.advice.push_back(std::move(*best));
          }
        }
        if (change.has_other_verdict || !change.advice.empty()) {
          change.cause =
              cause_of(touches_all || model.changed || device.changed || workload.changed,
                       is_other_engine(before_.run, after_.run));
          visit(change);
        }
      }
    }
  }
}

}  // namespace fitgrid
