#include "schema/results/results_writer.hpp"

#include <fcntl.h>

#include "schema/results/results_db.hpp"
#include "schema/results/stored_variants.hpp"
#include "schema/sqlite/record_io.hpp"

namespace fitgrid {
namespace {

SQLite::Database open_unjournaled(const std::filesystem::path& path) {
  SQLite::Database database = open_database(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  database.exec(fmt::format(
      "PRAGMA page_size = {}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN",
      results_page_bytes));
  return database;
}

void create_side_tables(SQLite::Database& database) {
  for_each_record_table(
      [&](const char* table, auto rows) { create_table(database, table, ModelBlock{}.*rows); });
  create_table(database, "_advice", std::vector<ModelAdvice>{});
  create_table(database, "_digests", std::vector<BlockDigest>{});
}

struct RamSizeRow {
  std::int64_t id = 0;  // device x ram_levels + the level
  double installed_ram_gib = 0;
  bool is_own = false;

  FITGRID_FIELDS(id, installed_ram_gib, is_own);
};

std::vector<RamSizeRow> ram_size_rows(const Dimensions& dimensions) {
  std::vector<RamSizeRow> rows;
  for (const GridHardware& device : dimensions.hardware) {
    std::int64_t id = device.id * ram_levels;
    for (const double gib : device.ram_sizes_gib()) {
      rows.push_back({id++, gib, gib == device.installed_ram_gib()});
    }
  }
  return rows;
}

void write_dimensions(SQLite::Database& database, const Dimensions& dimensions) {
  std::vector<Build> builds;
  for (const GridModel& model : dimensions.models) {
    builds.insert(builds.end(), model.builds.begin(), model.builds.end());
  }
  create_table(database, "_run", std::vector{dimensions.run});
  create_table(database, "_models", dimensions.models);
  create_table(database, "_builds", builds);
  create_table(database, "_hardware", dimensions.hardware);
  create_table(database, "_workloads", dimensions.workloads);
  create_table(database, "_quants", dimensions.quants);
  create_table(database, "_other_quants", dimensions.other_quants);
  create_table(database, "_ram_sizes", ram_size_rows(dimensions));
  create_table(database, "_budgets", dimensions.budgets);
  create_table(database, "_modes", dimensions.modes);
  create_table(database, "_credits", dimensions.credits);
  create_table(database, "_calibration", dimensions.calibration);
  create_table(database, "_measurements", dimensions.measurements);
  create_table(database, "_serving_measurements", dimensions.serving_measurements);
  create_table(database, "_prices", dimensions.prices);
  create_table(database, "_api_prices", dimensions.api_prices);
  create_table(database, "_cost_settings", dimensions.cost_settings);
  WorldFacts::fields(dimensions.facts, [&](const char* table, const auto& rows) {
    create_table(database, fmt::format("_{}", table), rows);
  });
  create_table(database, "_assumed", std::vector{dimensions.assumed});
  create_side_tables(database);
}

// Returns the root pages of the big tables.
std::map<std::string_view, std::uint32_t> start_results(const std::filesystem::path& path,
                                                        const Dimensions& dimensions) {
  SQLite::Database database = open_unjournaled(path);
  database.exec(packed_tables_sql());
  write_dimensions(database, dimensions);
  std::map<std::string_view, std::uint32_t> roots;
  for (const auto& [table, columns] : packed_tables()) {
    roots[table] =
        database
            .execAndGet(fmt::format("SELECT rootpage FROM sqlite_schema WHERE name = '{}'", table))
            .getUInt();
  }
  database.exec("COMMIT");
  return roots;
}

}  // namespace

ResultsWriter::ResultsWriter(const std::filesystem::path& path, const Dimensions& dimensions)
    : path_(path),
      model_count_(dimensions.shape().models),
      roots_(start_results(path, dimensions)),
      pages_(path, results_page_bytes),
      side_path_(path.string() + ".side"),
      side_(open_unjournaled(side_path_.path())) {
  create_side_tables(side_);
}

void ResultsWriter::number_outcomes(PackedBlock& block) {
  block.outcome_ids.clear();
  for (const Outcome& outcome : block.outcomes.outcomes()) {
    block.outcome_ids.push_back(outcomes_.number(outcome));
  }
  if (std::ssize(outcomes_.outcomes()) > most_outcomes) {
    throw Error(ExitCode::failed, "there are too many outcomes to store. Please report this fault");
  }
}

void ResultsWriter::append(const PackedBlock& block) {
  for (const auto& [table, leaves] : block.leaves) {
    pages_.append(roots_.at(table), leaves);
  }
  for_each_record_table(
      [&](const char* table, auto rows) { insert_records(side_, table, block.records.*rows); });
  if (block.digest.id < model_count_) {  // and not a list of files
    insert_records(side_, "_advice", std::vector{block.records.advice});
    insert_records(side_, "_digests", std::vector{block.digest});
  }
}

void ResultsWriter::start_syncing() const {
  ::sync_file_range(pages_.file().get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void ResultsWriter::finish(SQLite::Database* catalog) {
  std::vector<Numbered<Outcome>> outcomes;
  for (const Outcome& outcome : outcomes_.outcomes()) {
    outcomes.push_back({outcome, std::ssize(outcomes)});
  }
  pages_.finish();
  side_.exec("COMMIT");
  SQLite::Database database = open_unjournaled(path_);
  SQLite::Statement attach(database, "ATTACH ? AS side");
  attach.bind(1, std::filesystem::absolute(side_path_.path()).string());
  attach.exec();
  const auto copy = [&](const char* table, auto... /*rows*/) {
    database.exec(fmt::format("INSERT INTO main.{0} SELECT * FROM side.{0}", table));
  };
  for_each_record_table(copy);
  copy("_advice");
  copy("_digests");
  create_table(database, "_outcomes", outcomes);
  write_variants(database, catalog);
  database.exec(views_sql());
  stamp_format(database, results_format);
  database.exec("COMMIT");
  pages_.file().sync();
}

}  // namespace fitgrid
