#pragma once

// A result as a short row. Its decisions, and its memory figures, are the same on many devices, so
// they go to tables of the shard, and the row gives their places.

#include <array>
#include <cstdint>
#include <vector>

#include "exporters/formats/json/json_row.hpp"
#include "exporters/page/wording.hpp"
#include "schema/results/results_writer.hpp"

namespace fitgrid {

class ResultRows {
 public:
  // A brief row has, for the bands and the cold start, the few factors that they follow from. That
  // halves what it packs into. client/light.js works them out again.
  explicit ResultRows(bool is_brief) : is_brief_(is_brief) {}

  // The columns of "results", "outcomes" and "memory", and of the view that they make up.
  [[nodiscard]] static Json columns();

  // Appends the row and a comma. Nulls at the row's end are left out.
  void append(const ResultRow& row, TextBuffer& out);

  void append_tables_to(TextBuffer& out) const;

 private:
  // Most shared rows have been met before, and are found by their numbers without being written.
  using Figures = std::array<std::int64_t, 16>;
  struct FiguresHash {
    std::size_t operator()(const Figures& figures) const;
  };

  std::int64_t place_of_outcome(const ResultRow& row);
  std::string_view values_in(Part part, const ResultRow& row);

  bool is_brief_;
  OutcomeNumbers outcome_numbers_;
  std::vector<std::array<std::int64_t, 4>> outcome_places_;  // by which figures the cell has
  std::vector<std::size_t> last_numbers_;  // by need: the device before often has the same
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<Figures, std::int64_t, FiguresHash> memory_places_{&arena_};
  TextBuffer values_;
  SharedRows outcomes_;
  SharedRows memory_;
};

}  // namespace fitgrid
