#include "compute/sweep/invariants.hpp"

#include <fmt/format.h>

#include "compute/builds/long_context.hpp"
#include "compute/scoring/grade.hpp"
#include "schema/grid/columns.hpp"

namespace fitgrid {
namespace {

const char* shared_contradiction(const ResultRow& row) {
  const GridCell& cell = row.cell;
  if (runs(cell.outcome.fit) == (cell.outcome.grade == Grade::f)) {
    return "it runs with grade F, or has a grade without running";
  }
  if (cell.score > 100 || cell.required_mgib <= 0) {
    return "its score or its memory is out of range";
  }
  if (cell.has_speed && (cell.decode_centi_tok_s <= 0 || cell.ttft_ms < 0)) {
    return "its speed is not a positive number";
  }
  return nullptr;
}

const char* memory_contradiction(const ResultRow& row) {
  const GridCell& cell = row.cell;
  const Fit fit = cell.outcome.fit;
  if (weights_mgib(row).value + row.need.kv_cache_mgib + cell.runtime_mgib != cell.required_mgib) {
    return "its parts do not add up to the memory required";
  }
  // A plan also leaves a display its room.
  const bool has_room = spare_mgib(row).value >= 0;
  if (fit != Fit::unsupported && is_on_device(fit) != has_room &&
      (row.plan == nullptr || !has_room)) {
    return "its fit disagrees with its headroom";
  }
  if (runs(fit) && (cell.host_ram_mgib < -spare_mgib(row).value ||
                    cell.host_ram_mgib > row.budget.host_mgib.value_or(0))) {
    return "its offload does not cover the shortfall, or exceeds the host's RAM";
  }
  const std::optional<int> limit = takes_yarn(row.model, row.need.context_tokens)
                                       ? yarn_context_limit(row.model)
                                       : row.model.context_limit;
  if (cell.has_safe_context &&
      (cell.safe_context_tokens > limit.value_or(0) ||
       is_on_device(fit) != (cell.safe_context_tokens >= row.need.context_tokens))) {
    return "its safe context disagrees with the model's limit or with its fit";
  }
  return nullptr;
}

const char* command_contradiction(const ResultRow& row) {
  if (runs(row.outcome.fit) == (row.outcome.command_variant == CommandVariant::none)) {
    return "it runs without a form of command, or has one without running";
  }
  if (runs(row.outcome.fit) && row.need.supply != Supply::withheld &&
      rows_at(row.block.machine_words, row.cell.machine_words_id, most_tools).empty()) {
    return "it may be advised, but no command runs it";
  }
  return nullptr;
}

const char* calibrated_contradiction(const ResultRow& row) {
  const GridCell& cell = row.cell;
  if (runs(cell.outcome.fit) != cell.has_speed) {
    return "it runs without a speed, or has a speed without running";
  }
  if (cell.has_speed && cell.outcome.grade != grade_of(cell.score)) {
    return "its grade disagrees with its score";
  }
  const char* problem = memory_contradiction(row);
  return problem != nullptr ? problem : command_contradiction(row);
}

const char* pick_contradiction(const ResultRow& planned) {
  const ResultRow picked = in_quant(planned, planned.pick.quant_id);
  for (const GridQuant& quant : picked.dimensions.quants) {
    const ResultRow other = in_quant(picked, quant.id);
    if (other.need.supply == Supply::withheld) {
      continue;
    }
    if (picked.need.supply == Supply::withheld || planned.need.supply == Supply::withheld) {
      return "it is recommended, though there is no reason to want it";
    }
    if (other.cell.has_speed && !picked.cell.has_speed) {
      return "it is recommended and does not run, though another quant does";
    }
    // A plain result may take the memory or the RAM that a plan leaves to the desktop.
    if (is_on_device(other.outcome.fit) && !other.cell.is_snug && !planned.cell.has_speed) {
      return "it has no plan, though a quant runs";
    }
  }
  return nullptr;
}

const char* advice_contradiction(const ResultRow& picked) {
  const Dimensions& dimensions = picked.dimensions;
  for (const Step& step : steps_of(picked)) {
    if (step.is_trade == (step.score > picked.cell.score)) {
      return "an improvement does not raise its score, or a trade does";
    }
    if (step.is_trade && step.fit >= picked.outcome.fit &&
        step.decode_centi_tok_s <= picked.cell.decode_centi_tok_s) {
      return "a trade gains nothing";
    }
    if (!runs(step.fit) || picked.block.needs[step.need_id].supply == Supply::withheld) {
      return "a step leads to what does not run, or to a quant that is never advised";
    }
  }
  for (const Upgrade& upgrade : picked.pick.offered_upgrades()) {
    if (upgrade.is_beside) {
      if (picked.pick.added_score <= picked.cell.score || !is_on_device(picked.pick.added_fit)) {
        return "an added card raises no score, or leaves an offload";
      }
      continue;
    }
    const ResultRow there =
        result_row(dimensions, picked.block, upgrade.hardware_id, picked.workload.id);
    if (there.cell.score <= picked.cell.score || !is_on_device(there.outcome.fit) ||
        there.outcome.limits.has(Limit::heavy_quantization)) {
      return "an upgrade scores no more, or does not hold four bits by itself";
    }
    if (picked.hardware.memory_kind != MemoryKind::system &&
        there.hardware.memory_gib * there.hardware.gpu_count <
            picked.hardware.memory_gib * picked.hardware.gpu_count) {
      return "an upgrade has less memory";
    }
  }
  return pick_contradiction(picked);
}

}  // namespace

std::optional<std::string> find_contradiction(const Dimensions& dimensions,
                                              const ModelBlock& block) {
  const GridShape& shape = dimensions.shape();
  const bool is_calibrated = dimensions.run.estimator == Estimator::calibrated;
  for (std::int64_t pick = 0; pick < shape.picks_per_model(); ++pick) {
    const ResultRow planned =
        result_row(dimensions, block, pick / shape.workloads, pick % shape.workloads);
    for (std::int64_t quant = 0; quant <= shape.quants; ++quant) {
      const ResultRow row = quant < shape.quants ? in_quant(planned, quant) : planned;
      const char* problem = shared_contradiction(row);
      if (problem == nullptr && is_calibrated) {
        problem = calibrated_contradiction(row);
      }
      if (problem == nullptr && is_calibrated && row.plan != nullptr) {
        problem = advice_contradiction(row);
      }
      if (problem != nullptr) {
        return fmt::format("{} in {} on {} for {}: {}", row.model.slug, row.quant.slug,
                           row.hardware.slug, row.workload.slug, problem);
      }
    }
  }
  return std::nullopt;
}

}  // namespace fitgrid
