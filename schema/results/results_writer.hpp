#pragma once

#include <filesystem>

#include "schema/grid/dimensions.hpp"
#include "schema/results/block_encoding.hpp"
#include "schema/sqlite/database.hpp"

namespace fitgrid {

// Writes a new results database. It has no journal: a file that was not finished is worthless.
class ResultsWriter {
 public:
  ResultsWriter(const std::filesystem::path& path, const Dimensions& dimensions);

  // Each of these two takes blocks in the order of their models. They may run at the same time.
  void number_outcomes(PackedBlock& block);
  void append(const PackedBlock& block);

  // Sets the disk to work on what is written so far, so that the last sync is short and a stop
  // signal is obeyed in time. Any thread may call it.
  void start_syncing() const;

  // Adds the catalog's variants and the views, and puts the file on the disk.
  void finish(SQLite::Database* catalog = nullptr);

 private:
  std::filesystem::path path_;
  std::int64_t model_count_;
  std::map<std::string_view, std::uint32_t> roots_;
  PageAppender pages_;
  // SQLite cannot write to the file while pages are added, so the small rows wait in another.
  TemporaryPath side_path_;
  SQLite::Database side_;
  OutcomeNumbers outcomes_;
};

}  // namespace fitgrid
