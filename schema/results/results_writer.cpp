#include "schema/results/results_writer.hpp"

#include <bit>

#include <fcntl.h>

#include "schema/results/results_db.hpp"
#include "schema/sqlite/record_io.hpp"

namespace fitgrid {
namespace {

// Larger pages split less often, but a query by device reads one page for each model.
constexpr int page_bytes = 16384;

template <class T>
std::string_view column_type() {
  if constexpr (Optional<T>) {
    return column_type<typename T::value_type>();
  } else if constexpr (std::integral<T>) {
    return "INTEGER";
  } else {
    return std::floating_point<T> ? "REAL" : "TEXT";
  }
}

template <class Record>
void create_table(SQLite::Database& database, std::string_view table,
                  const std::vector<Record>& records) {
  std::vector<std::string> columns;
  const Record blank{};
  Record::fields(blank, [&]<class T>(std::string_view name, const T& /*value*/) {
    columns.push_back(fmt::format("{} {}{}{}", name, column_type<T>(),
                                  name == "id" ? " PRIMARY KEY" : "",
                                  name == "slug" ? " NOT NULL UNIQUE" : ""));
  });
  database.exec(fmt::format("CREATE TABLE {} ({})", table, fmt::join(columns, ", ")));
  insert_records(database, table, records);
}

void insert_names(SQLite::Database& database, std::string_view table, const auto& names) {
  SQLite::Statement insert(database, fmt::format("INSERT INTO {} VALUES (?, ?)", table));
  for (int id = 0; id < std::ssize(names); ++id) {
    insert.bind(1, id);
    insert.bind(2, std::string(names[id]));
    insert.exec();
    insert.reset();
  }
}

void write_code_names(SQLite::Database& database) {
  insert_names(database, "_fits", names_of<Fit>);
  insert_names(database, "_step_kinds", names_of<StepKind>);
  std::vector<std::string> reason_sets(1U << names_of<UpgradeReason>.size());
  for (std::uint32_t bits = 0; bits < reason_sets.size(); ++bits) {
    reason_sets[bits] = joined_names(CodeSet<UpgradeReason>{bits});
  }
  insert_names(database, "_reason_sets", reason_sets);
}

void write_dimensions(SQLite::Database& database, const Dimensions& dimensions) {
  std::vector<ModelFile> files;
  for (const GridModel& model : dimensions.models) {
    files.insert(files.end(), model.files.begin(), model.files.end());
  }
  create_table(database, "_run", std::vector{dimensions.run});
  create_table(database, "_models", dimensions.models);
  create_table(database, "_model_files", files);
  create_table(database, "_hardware", dimensions.hardware);
  create_table(database, "_workloads", dimensions.workloads);
  create_table(database, "_quants", dimensions.quants);
  create_table(database, "_budgets", dimensions.budgets);
  create_table(database, "_modes", dimensions.modes);
  create_table(database, "_credits", dimensions.credits);
  create_table(database, "_calibration", dimensions.calibration);
  create_table(database, "_measurements", dimensions.measurements);
  create_table(database, "_serving_measurements", dimensions.serving_measurements);
  create_table(database, "_needs", std::vector<Need>{});
}

SQLite::Database start_results(const std::filesystem::path& path, const Dimensions& dimensions) {
  SQLite::Database database = open_database(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  database.exec(fmt::format(
      "PRAGMA page_size = {}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN",
      page_bytes));
  run_sql_file(database, "results/tables.sql");
  write_code_names(database);
  write_dimensions(database, dimensions);
  return database;
}

}  // namespace

std::size_t OutcomeNumbers::Hash::operator()(const Outcome& outcome) const {
  const auto [codes, sets] = std::bit_cast<std::array<std::uint64_t, 2>>(outcome);
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  return codes * golden_ratio + sets;
}

std::int64_t OutcomeNumbers::number(const Outcome& outcome) {
  const auto [entry, is_new] = numbers_.try_emplace(outcome, std::ssize(outcomes_));
  if (is_new) {
    outcomes_.push_back(outcome);
  }
  return entry->second;
}

void OutcomeNumbers::clear() {
  numbers_.clear();
  outcomes_.clear();
}

void pack_block(const GridShape& shape, const ModelBlock& block, PackedBlock& packed) {
  packed.needs = block.needs;
  std::int64_t id = block.model_id * std::ssize(block.needs);
  for (Need& need : packed.needs) {
    need.id = id++;
  }
  packed.outcomes.clear();
  packed.cells.clear();
  const Outcome* previous = nullptr;
  std::int64_t outcome_number = 0;
  for (const GridCell& cell : block.cells) {
    if (previous == nullptr || *previous != cell.outcome) {
      outcome_number = packed.outcomes.number(cell.outcome);
    }
    previous = &cell.outcome;
    packed.cells.push_back(pack_cell(outcome_number, cell));
  }
  const std::int64_t first_pick = block.model_id * shape.picks_per_model();
  packed.picks.clear();
  for (const Pick& pick : block.picks) {
    packed.picks.push_back(pack_pick(first_pick + std::ssize(packed.picks), pick));
  }
  packed.steps.clear();
  for (const Step& step : block.steps) {
    packed.steps.push_back(pack_step(first_pick, step));
  }
}

ResultsWriter::ResultsWriter(const std::filesystem::path& path, const Dimensions& dimensions)
    : database_(start_results(path, dimensions)),
      file_(path, O_WRONLY),
      cells_(database_, "_cells"),
      picks_(database_, "_picks"),
      steps_(database_, "_steps") {}

void ResultsWriter::append(PackedBlock& block) {
  std::vector<std::int64_t> ids;
  for (const Outcome& outcome : block.outcomes.outcomes()) {
    ids.push_back(outcomes_.number(outcome));
  }
  for (PackedCell& cell : block.cells) {
    set_outcome_id(cell, ids[outcome_id_of(cell)]);
  }
  insert_records(database_, "_needs", block.needs);
  cells_.append(block.cells);
  picks_.append(block.picks);
  steps_.append(block.steps);
}

void ResultsWriter::start_syncing() const {
  ::sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void ResultsWriter::finish() {
  std::vector<StoredOutcome> outcomes;
  for (const Outcome& outcome : outcomes_.outcomes()) {
    outcomes.push_back({std::ssize(outcomes), outcome, joined_names(outcome.limits)});
  }
  create_table(database_, "_outcomes", outcomes);
  run_sql_file(database_, "results/views.sql");
  stamp_format(database_, results_format);
  database_.exec("COMMIT");
  file_.sync();
}

}  // namespace fitgrid
