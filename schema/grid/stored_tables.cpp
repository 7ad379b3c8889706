#include "schema/grid/stored_tables.hpp"

#include <map>

#include "schema/grid/advice_columns.hpp"
#include "schema/grid/build_columns.hpp"
#include "schema/grid/cost_columns.hpp"
#include "schema/grid/ladder_columns.hpp"
#include "schema/grid/plan_columns.hpp"
#include "schema/sqlite/database.hpp"

namespace fitgrid {
namespace {

constexpr std::size_t first_upgrade_column = Packed<Pick>{}.size();

template <class Record>
std::vector<std::string> word_names(int upgrades = 0) {
  std::vector<std::string> names;
  for_each_word<Record>([&](auto word, std::size_t /*column*/) { names.emplace_back(word.name); });
  for (int slot = 1; slot <= upgrades; ++slot) {
    names.push_back(fmt::format("upgrade_{}", slot));
  }
  return names;
}

// The pattern for each slot of an upgrade, from 1.
std::string for_each_slot(std::string_view pattern) {
  std::string text;
  for (int slot = 1; slot <= most_upgrades; ++slot) {
    text += fmt::format(fmt::runtime(pattern), slot);
  }
  return text;
}

template <class Record>
void add_code_names(std::map<std::pair<std::string, std::int64_t>, std::string>& names) {
  for_each_word<Record>([&](auto word, std::size_t /*column*/) {
    word.fields([&]<class F>(F /*field*/, int /*first_bit*/) {
      using T = TypeOf<F::member>;
      if constexpr (std::is_enum_v<T> || IsCodeSet<T>) {
        for (std::int64_t id = 0; id <= F::most; ++id) {
          names[{code_type_name<T>(), id}] = name_of(static_cast<T>(id));
        }
      }
    });
  });
}

std::string code_rows() {
  std::map<std::pair<std::string, std::int64_t>, std::string> names;
  add_code_names<GridCell>(names);
  add_code_names<Pick>(names);
  add_code_names<Upgrade>(names);
  for_each_sparse_table({}, [&]<class Row>(auto /*table*/, std::vector<Row> ModelBlock::* /*rows*/,
                                           auto /*ids*/) { add_code_names<Row>(names); });
  std::vector<std::string> rows;
  rows.reserve(names.size());
  for (const auto& [key, name] : names) {
    rows.push_back(fmt::format("('{}', {}, '{}')", key.first, key.second, name));
  }
  return fmt::to_string(fmt::join(rows, ", "));
}

// Makes "(SELECT formula" a column of the declared type. views.sql says why.
std::string declared_as(std::string_view type) {
  return fmt::format("UNION ALL SELECT {} FROM _types", type);
}

template <class T>
std::string typed(const Sql<T>& term) {
  const bool is_stored = term.text.find(' ') == std::string::npos;
  const char* other = IsReal<T> ? "real" : "text";
  return is_stored || term.text.starts_with("(SELECT name")
             ? term.text
             : fmt::format("(SELECT {} {})", term.text,
                           declared_as(std::is_integral_v<T> ? "integer" : other));
}

// {name} is all of a description's columns, and {name.column} the formula of one.
void add_placeholders(const std::string& name, auto described,
                      std::map<std::string, std::string>& texts) {
  described([&](const Column& column, const auto& term) {
    texts[name + "." + column.name] = typed(term);
    texts[name] += fmt::format("{}\n       /* {} */ {} AS {}", texts[name].empty() ? "" : ",",
                               column.meaning, typed(term), column.name);
  });
}

// From a plan `c` of a block, on a device `h`, to all that it refers to.
std::string plan_joins(std::string_view block_id) {
  return fmt::format(R"(LEFT JOIN _outcomes o ON o.id = {outcome_id}
LEFT JOIN _needs n ON n.id = {first_id} + {need_id}
LEFT JOIN _any_quants q ON q.id = n.quant_id
LEFT JOIN _budgets b ON b.id = h.id * g.quant_count + n.budget_quant_id
LEFT JOIN _machine_words k ON k.id = {first_id} + c.machine_words_id * {tools}
LEFT JOIN _recipes r ON r.id = {first_id} + n.recipes_id * {tools} + k.recipe_place)",
                     fmt::arg("outcome_id", of<&GridCell::outcome_id>(Alias{"c"}).text),
                     fmt::arg("first_id", fmt::format("{} * {}", block_id, record_ids_per_model)),
                     fmt::arg("need_id", of<&Plan::need_id>(Alias{"c"}).text),
                     fmt::arg("tools", most_tools));
}

// A view's columns keep their places from release to release, so the monthly ones come last.
auto costs_by_month(bool is_monthly) {
  return [=](auto&& visit) {
    described_costs([&](const Column& column, const auto& term) {
      if (std::string_view(column.name).starts_with("monthly_") == is_monthly) {
        visit(column, term);
      }
    });
  };
}

auto upgrade_usd() {
  const Alias upgrade{"u"};
  return purchase_usd(of<&Upgrade::purchase>(upgrade), of<&Upgrade::is_beside>(upgrade),
                      Alias{"own"}, Alias{"h"});
}

}  // namespace

PackedPick pack_pick(const Pick& pick) {
  PackedPick row{};
  std::ranges::copy(pack(pick), row.begin());
  for (int slot = 0; slot < most_upgrades; ++slot) {
    row[first_upgrade_column + slot] = pack(pick.upgrades[slot])[0];
  }
  return row;
}

Pick unpack_pick(const PackedPick& row) {
  Pick pick = unpack<Pick>(row.data());
  for (int slot = 0; slot < most_upgrades; ++slot) {
    pick.upgrades[slot] = unpack<Upgrade>(&row[first_upgrade_column + slot]);
  }
  return pick;
}

// A row's id is its place in the grid, so rows are appended in order and need no other index. A
// cell's is its rowid: naming it would cost a search or a copy for each row, and counting from 1
// survives a VACUUM.
const PackedTables& packed_tables() {
  static const PackedTables tables = [] {
    PackedTables all = {{"_cells", word_names<GridCell>()},
                        {"_picks", word_names<Pick>(most_upgrades)}};
    for_each_sparse_table({}, [&]<class Row>(auto table, std::vector<Row> ModelBlock::* /*rows*/,
                                             auto /*ids*/) { all[table] = word_names<Row>(); });
    return all;
  }();
  return tables;
}

std::string packed_tables_sql() {
  std::string sql;
  for (const auto& [table, columns] : packed_tables()) {
    sql += fmt::format("CREATE TABLE {} ({} INTEGER{}, {} INTEGER);", table, columns.front(),
                       columns.front() == "id" ? " PRIMARY KEY" : "",
                       fmt::join(columns.begin() + 1, columns.end(), " INTEGER, "));
  }
  return sql;
}

std::string views_sql() {
  std::map<std::string, std::string> texts = {
      {"codes", code_rows()},
      {"as_integer", declared_as("integer")},
      {"as_real", declared_as("real")},
      {"as_text", declared_as("text")},
      {"stem_mark", std::string(stem_mark)},
      {"any_slug", any_variant().slug},
      {"any_repo", *any_variant().repo},
      {"any_stem", *any_variant().file_stem},
      {"most_steps", fmt::to_string(most_steps)},
      {"most_rungs", fmt::to_string(most_rungs)},
      {"most_tools", fmt::to_string(most_tools)},
      {"ram_levels", fmt::to_string(ram_levels)},
      {"record_ids", fmt::to_string(record_ids_per_model)},
      {"plan_need_id", of<&Plan::need_id>(Alias{"c"}).text},
      {"plan_joins", plan_joins("m.id")},
      {"variant_plan_joins", plan_joins("v.file_list_id")},
      {"pick_ram_level", of<&Pick::ram_level>(Alias{"p"}).text},
      {"ease", typed(ease(Alias{"c"}))},
      {"split_mode", typed(split_mode(Alias{"n"}, Alias{"b"}))},
      // As command_text has it.
      {"command", typed(Sql<Text>{"r.preparation || k.program || r.weights || k.sizes || r.options "
                                  "|| k.placement || r.ending"})},
      {"most_labels", fmt::to_string(most_labels)},
      {"rung_slots", fmt::to_string(rung_slots)},
      {"user_levels", fmt::to_string(user_levels)},
      {"upgrade_slots", for_each_slot(", ({})").substr(2)},
      {"upgrade_in_slot", "CASE slot.id" + for_each_slot(" WHEN {0} THEN p.upgrade_{0}") + " END"},
      {"upgrade_hardware_id", of<&Upgrade::hardware_id>(Alias{"u"}).text},
      {"outcome_id", of<&GridCell::outcome_id>(Alias{"c"}).text},
      {"step_usd",
       typed(only_if(is<StepKind::other_device>(of<&Step::kind>(Alias{"s"})),
                     purchase_usd(of<&Step::purchase>(Alias{"s"}), of<&Step::is_beside>(Alias{"s"}),
                                  Alias{"own"}, Alias{"h"})))},
      {"upgrade_usd", typed(upgrade_usd())},
      {"upgrade_total_usd",
       typed(total_usd(upgrade_usd(), of<&Upgrade::needs_host>(Alias{"u"}), Alias{"h"}))},
      {"added_quant_id", of<&Pick::added_quant_id>(Alias{"u"}).text},
      // As is_stale in price_dates.cpp. A date that is less than this text is stale.
      {"fresh_since",
       "(SELECT date(computed_at, -CAST(stale_after_days AS INTEGER) || ' days') FROM _run, "
       "_assumed)"},
      {"machine_usd", typed(machine_usd(Alias{"h"}))},
      {"launch_price_usd", typed(of_all_cards<&Hardware::launch_price_usd>(Alias{"h"}))},
      {"rank_score", typed(rank_score(Alias{"c"}, Alias{"p"}, Alias{"d"}))}};
  add_placeholders("results", described_results, texts);
  add_placeholders("needs", described_needs, texts);
  add_placeholders("support", described_support, texts);
  add_placeholders("standing", described_standing, texts);
  add_placeholders("pick", described_pick, texts);
  add_placeholders("step", described_steps, texts);
  add_placeholders("rung", described_rungs, texts);
  add_placeholders("plan", described_plans, texts);
  add_placeholders("setup", described_setup, texts);
  add_placeholders("context_fit", described_context_fits, texts);
  add_placeholders("serving", described_serving, texts);
  add_placeholders("build", described_builds, texts);
  add_placeholders("costs", costs_by_month(false), texts);
  add_placeholders("monthly_costs", costs_by_month(true), texts);
  add_placeholders("upgrade", described_upgrades, texts);
  return filled(embedded_content(sql_files(), "grid/views.sql"),
                [&](const std::string& name) { return texts.at(name); });
}

}  // namespace fitgrid
