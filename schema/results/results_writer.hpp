#pragma once

#include <cstdint>
#include <filesystem>
#include <unordered_map>
#include <vector>

#include "schema/results/dimensions.hpp"
#include "schema/results/packing.hpp"
#include "schema/results/row_appender.hpp"
#include "schema/system/files.hpp"

namespace fitgrid {

// Numbers outcomes in the order in which they first appear.
class OutcomeNumbers {
 public:
  std::int64_t number(const Outcome& outcome);
  [[nodiscard]] const std::vector<Outcome>& outcomes() const { return outcomes_; }
  void clear();

 private:
  struct Hash {
    std::size_t operator()(const Outcome& outcome) const;
  };
  std::unordered_map<Outcome, std::int64_t, Hash> numbers_;
  std::vector<Outcome> outcomes_;
};

// A block made ready by a worker, so that the one writer has little left to do.
struct PackedBlock {
  std::vector<Need> needs;
  std::vector<PackedCell> cells;  // with the block's own outcome numbers
  std::vector<PackedPick> picks;
  std::vector<PackedStep> steps;
  OutcomeNumbers outcomes;
};

// Fills `packed`, reusing its memory.
void pack_block(const GridShape& shape, const ModelBlock& block, PackedBlock& packed);

// Writes a new results database. It has no journal: a file that was not finished is worthless.
class ResultsWriter {
 public:
  ResultsWriter(const std::filesystem::path& path, const Dimensions& dimensions);

  // Blocks must come in the order of their models.
  void append(PackedBlock& block);

  // Sets the disk to work on what is written so far, so that the last sync is short and a stop
  // signal is obeyed in time. Any thread may call it.
  void start_syncing() const;

  // Adds the views, and puts the file on the disk.
  void finish();

 private:
  SQLite::Database database_;
  FileDescriptor file_;
  RowAppender cells_;
  RowAppender picks_;
  RowAppender steps_;
  OutcomeNumbers outcomes_;
};

}  // namespace fitgrid
