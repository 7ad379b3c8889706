#pragma once

// A shard's plans, and the needs and the halves of commands that its rows name by key.

#include <set>

#include "exporters/formats/json/result_rows.hpp"
#include "exporters/reader/selection.hpp"

namespace fitgrid {

// Each appends what stands between the brackets of one row of a shard's table. Variants' plans have
// the same tables.
void append_need_values(const ResultRow& row, TextBuffer& out);
void append_recipes(const ModelBlock& block, int set, TextBuffer& out);
void append_machine_words(const ModelBlock& block, int set, TextBuffer& out);

class ShardPlans {
 public:
  ShardPlans(const Dimensions& dimensions, const Selection& selection, const ModelBlock& block);

  static void add_columns(Json& names);

  // Each notes a key, so that its table has that row, and returns it.
  int use_need(int need_id);
  int use_machine_words(int machine_words_id);

  // Each appends the members of its name.
  void append_tasks_and_needs(TextBuffer& out);
  void append_plans(ResultRows& results, TextBuffer& out);
  void append_ladders(TextBuffer& out);

  // The tables of all that was used.
  void append_tables(TextBuffer& out);

 private:
  void append_device(const ResultRow& any, ResultRows& results, TextBuffer& out);
  void append_rung(const ResultRow& rung, TextBuffer& out);
  void append_need(const ResultRow& row, TextBuffer& out);

  const Dimensions& dimensions_;
  const Selection& selection_;
  const ModelBlock& block_;
  std::vector<bool> used_needs_;
  std::vector<bool> used_machine_words_;
  std::set<int> used_recipes_;
  TextBuffer values_;
  SharedRows rung_outcomes_;
};

}  // namespace fitgrid
