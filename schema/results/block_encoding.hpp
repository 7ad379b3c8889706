#pragma once

// What the workers do to a model's block, so that the one writer only copies finished pages.

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "schema/grid/dimensions.hpp"
#include "schema/grid/stored_tables.hpp"

namespace fitgrid {

// Larger pages waste less, but a query by device reads one page for each model.
inline constexpr int results_page_bytes = 16384;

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

// Of all a model's stored rows, but not of their ids, which move when another model is added.
struct BlockDigest {
  std::int64_t id = 0;
  std::string digest;

  FITGRID_FIELDS(id, digest);
};

// A block's rows. Its memory serves one block after another.
struct PackedBlock {
  std::int64_t first_cell_id = 0;
  std::vector<Packed<GridCell>> cells;  // with the block's own outcome numbers, until encoded
  std::vector<Packed<Plan>> plans;      // likewise
  OutcomeNumbers outcomes;
  std::vector<std::int64_t> outcome_ids;  // the file's number for each of those
  ModelBlock records;                     // its advice and its record tables, with the file's ids
  BlockDigest digest;
  std::vector<std::int64_t> words;            // of the table that is being packed
  std::map<std::string_view, Leaves> leaves;  // by table
};

// All but the leaves of the cells and the plans, which wait for `outcome_ids`.
void pack_block(const GridShape& shape, const ModelBlock& block, PackedBlock& packed);
void encode_cells(PackedBlock& packed);

}  // namespace fitgrid
