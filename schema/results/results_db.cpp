#include "schema/results/results_db.hpp"

#include <exception>
#include <functional>
#include <ranges>
#include <span>

#include <sqlite3.h>

#include "schema/catalog/hashed_records.hpp"
#include "schema/grid/stored_tables.hpp"
#include "schema/results/block_encoding.hpp"
#include "schema/results/stored_variants.hpp"
#include "schema/support/checksum.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

// "immutable" also makes SQLite ignore a stray journal beside the file.
std::string immutable_uri(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char letter : std::filesystem::absolute(path).string()) {
    const bool is_special = letter == '%' || letter == '?' || letter == '#';
    uri += is_special ? fmt::format("%{:02X}", letter) : std::string(1, letter);
  }
  return uri + "?immutable=1";
}

DamagedDatabase damaged(SQLite::Database& results) {
  return DamagedDatabase{fmt::format("{} has rows missing or altered. {}",
                                     sqlite3_db_filename(results.getHandle(), "main"),
                                     results_format.remedy)};
}

[[noreturn]] void throw_results_error(const SQLite::Exception& cause,
                                      const std::filesystem::path& path) {
  throw_database_error(cause, path, results_format);
}

template <class Record>
std::vector<Record> read_stored(SQLite::Database& results, std::string_view table,
                                std::string_view condition = "true") {
  try {
    return read_records<Record>(
        results, fmt::format("SELECT * FROM {} WHERE {} ORDER BY rowid", table, condition));
  } catch (const SQLite::Exception& cause) {
    throw_results_error(cause, sqlite3_db_filename(results.getHandle(), "main"));
  }
}

template <class Record>
std::vector<Record> read_of_model(SQLite::Database& results, std::string_view table,
                                  std::int64_t model_id) {
  const std::int64_t first = model_id * record_ids_per_model;
  std::vector<Record> rows = read_stored<Record>(
      results, table, fmt::format("id >= {} AND id < {}", first, first + record_ids_per_model));
  for (Record& row : rows) {
    row.id -= first;
  }
  return rows;
}

void read_facts(SQLite::Database& results, Dimensions& dimensions) {
  WorldFacts::fields(dimensions.facts, [&]<class Row>(const char* table, std::vector<Row>& rows) {
    rows = read_stored<Row>(results, fmt::format("_{}", table));
  });
  const FactIndex facts(dimensions.facts);
  for (GridModel& model : dimensions.models) {
    model.facts = facts.of(model);
  }
}

void read_prices(SQLite::Database& results, Dimensions& dimensions) {
  dimensions.prices = read_stored<Price>(results, "_prices");
  dimensions.api_prices = read_stored<ApiPrice>(results, "_api_prices");
  dimensions.cost_settings = read_stored<CostSetting>(results, "_cost_settings");
  const auto assumed = read_stored<Assumptions>(results, "_assumed");
  if (assumed.size() != 1) {
    throw damaged(results);
  }
  dimensions.assumed = assumed.front();
}

}  // namespace

SQLite::Database open_results_for_sql(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    throw Error(ExitCode::failed,
                fmt::format("there are no results at {}. Run `fitgrid run` first, or name another "
                            "directory with --dir",
                            path.string()));
  }
  try {
    SQLite::Database results(immutable_uri(path),
                             SQLite::OPEN_READONLY | SQLite::OPEN_URI | SQLite::OPEN_NOMUTEX);
    obey_stop_signals(results);
    if (checked_format_version(results, results_format) == 0) {
      throw DamagedDatabase(fmt::format("{} is empty. {}", path.string(), results_format.remedy));
    }
    return results;
  } catch (const SQLite::Exception& cause) {
    throw_results_error(cause, path);
  }
}

bool is_outdated(SQLite::Database& results) {
  return checked_format_version(results, results_format) < results_format.version;
}

SQLite::Database open_results(const std::filesystem::path& path) {
  SQLite::Database results = open_results_for_sql(path);
  if (is_outdated(results)) {
    throw OutdatedResults(path.string() + " is of an earlier fitgrid, and must be computed again");
  }
  return results;
}

RunInfo read_run_info(SQLite::Database& results) {
  const auto rows = read_stored<RunInfo>(results, "_run");
  if (rows.size() != 1) {
    throw damaged(results);
  }
  return rows.front();
}

Dimensions read_dimensions(SQLite::Database& results) {
  Dimensions read{
      .run = read_run_info(results),
      .models = read_stored<GridModel>(results, "_models"),
      .hardware = read_stored<GridHardware>(results, "_hardware"),
      .workloads = read_stored<GridWorkload>(results, "_workloads"),
      .quants = read_stored<GridQuant>(results, "_quants"),
      .other_quants = read_stored<GridQuant>(results, "_other_quants"),
      .budgets = read_stored<Budget>(results, "_budgets"),
      .modes = read_stored<Mode>(results, "_modes"),
      .credits = read_stored<Credit>(results, "_credits"),
      .calibration = read_stored<Coefficient>(results, "_calibration"),
      .measurements = read_stored<PredictedMeasurement>(results, "_measurements"),
      .serving_measurements = read_stored<PredictedServing>(results, "_serving_measurements")};
  const GridShape& shape = read.shape();
  if (std::ssize(read.models) != shape.models || std::ssize(read.hardware) != shape.hardware ||
      std::ssize(read.workloads) != shape.workloads || std::ssize(read.quants) != shape.quants ||
      std::ssize(read.budgets) != shape.hardware * shape.quants) {
    throw damaged(results);
  }
  read_prices(results, read);
  read_facts(results, read);
  deal_builds(read_stored<Build>(results, "_builds"), read.models);
  try {
    read_top_variants(results, read);
  } catch (const SQLite::Exception& cause) {
    throw_results_error(cause, sqlite3_db_filename(results.getHandle(), "main"));
  }
  return read;
}

std::vector<std::string> model_digests(SQLite::Database& results, const Dimensions& dimensions) {
  const auto stored = read_stored<BlockDigest>(results, "_digests");
  if (stored.size() != dimensions.models.size()) {
    throw damaged(results);
  }
  Checksum shared;
  const auto add_all = [&](const auto&... lists) {
    (std::ranges::for_each(lists, [&](const auto& record) { hash_record(shared, record); }), ...);
  };
  add_all(dimensions.hardware, dimensions.workloads, dimensions.quants, dimensions.other_quants,
          dimensions.budgets, dimensions.modes);
  shared.add(name_of(dimensions.run.estimator));
  std::vector<std::string> digests;
  for (GridModel model : dimensions.models) {
    Checksum digest;
    digest.add(shared.hex()).add(stored[std::exchange(model.id, 0)].digest);
    hash_record(digest, model);
    digests.push_back(digest.hex());
  }
  return digests;
}

BlockReader::BlockReader(SQLite::Database& results)
    : results_(results), outcomes_(read_stored<Outcome>(results, "_outcomes")) {
  try {
    for (const auto& [table, columns] : packed_tables()) {
      scans_.try_emplace(table, results, std::string(table), columns);
    }
  } catch (const SQLite::Exception& cause) {
    throw_results_error(cause, sqlite3_db_filename(results.getHandle(), "main"));
  }
}

void BlockReader::scan(std::string_view table, std::int64_t first_id, std::int64_t count,
                       const TableScan::Visit& visit) {
  try {
    scans_.at(table).for_each(first_id, first_id + count, visit);
  } catch (const SQLite::Exception& cause) {
    throw_results_error(cause, sqlite3_db_filename(results_.getHandle(), "main"));
  }
}

void BlockReader::find_outcome(GridCell& cell) const {
  if (cell.outcome_id >= std::ssize(outcomes_)) {
    throw damaged(results_);
  }
  cell.outcome = outcomes_[cell.outcome_id];
}

void BlockReader::scan_plans(const GridShape& shape, std::int64_t model_id, ModelBlock& block) {
  const std::int64_t plan_ids = shape.plan_ids_per_model();
  block.model_id = model_id;
  block.needs = read_of_model<Need>(results_, "_needs", model_id);
  block.tasks = read_of_model<PlanTask>(results_, "_tasks", model_id);
  block.plans.clear();
  scan("_plans", model_id * plan_ids, plan_ids, [&](const std::int64_t* row) {
    Plan& plan = block.plans.emplace_back(unpack<Plan>(row));
    plan.id -= model_id * plan_ids;
    find_outcome(plan);
    if (plan.need_id >= std::ssize(block.needs)) {
      throw damaged(results_);
    }
  });
}

void BlockReader::read_file_list(const Dimensions& dimensions, std::int64_t id, ModelBlock& block) {
  scan_plans(dimensions.shape(), id, block);
  if (!block.plans.empty() && std::ssize(block.plans) != dimensions.shape().picks_per_model()) {
    throw damaged(results_);
  }
  block.recipes = read_of_model<RunRecipe>(results_, "_recipes", id);
  block.machine_words = read_of_model<MachineWords>(results_, "_machine_words", id);
}

void BlockReader::read_plans(const Dimensions& dimensions, std::int64_t model_id,
                             ModelBlock& block) {
  const GridShape& shape = dimensions.shape();
  const std::int64_t pick_count = shape.picks_per_model();
  scan_plans(shape, model_id, block);
  block.picks.clear();
  scan("_picks", model_id * pick_count, pick_count, [&](const std::int64_t* values) {
    PackedPick row;
    std::copy_n(values, row.size(), row.begin());
    block.picks.push_back(unpack_pick(row));
  });
  if (std::ssize(block.needs) < shape.workloads * shape.quants ||
      std::ssize(block.picks) != pick_count || !link_plans(shape, block)) {
    throw damaged(results_);
  }
}

void BlockReader::read(const Dimensions& dimensions, std::int64_t model_id, ModelBlock& block) {
  const GridShape& shape = dimensions.shape();
  const std::int64_t cell_count = shape.cells_per_model();
  read_plans(dimensions, model_id, block);
  block.cells.clear();
  scan("_cells", 1 + model_id * cell_count, cell_count, [&](const std::int64_t* row) {
    find_outcome(block.cells.emplace_back(unpack<GridCell>(row)));
  });
  if (std::ssize(block.cells) != cell_count) {
    throw damaged(results_);
  }
  block.recipes = read_of_model<RunRecipe>(results_, "_recipes", model_id);
  block.machine_words = read_of_model<MachineWords>(results_, "_machine_words", model_id);
  read_sparse_tables(shape, block, false);
  auto advice = read_stored<ModelAdvice>(results_, "_advice", fmt::format("id = {}", model_id));
  if (advice.empty()) {
    throw damaged(results_);
  }
  block.advice = std::move(advice.front());
}

void BlockReader::read_ladder(const GridShape& shape, ModelBlock& block) {
  read_sparse_tables(shape, block, true);
}

// All but the plans.
void BlockReader::read_sparse_tables(const GridShape& shape, ModelBlock& block, bool of_ladder) {
  for_each_sparse_table(
      shape, [&]<class Row>(std::string_view table, std::vector<Row> ModelBlock::* member,
                            std::int64_t ids) {
        if (table == "_plans" || is_one_of(table, {"_rungs", "_rung_needs"}) != of_ladder) {
          return;
        }
        std::vector<Row>& rows = block.*member;
        const std::int64_t first_id = block.model_id * ids;
        rows.clear();
        scan(table, first_id, ids,
             [&](const std::int64_t* row) { rows.emplace_back(unpack<Row>(row)).id -= first_id; });
      });
}

}  // namespace fitgrid
