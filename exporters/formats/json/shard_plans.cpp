#include "exporters/formats/json/shard_plans.hpp"

#include <algorithm>

#include "exporters/page/facts.hpp"
#include "schema/grid/advice_columns.hpp"

namespace fitgrid {
namespace {

// Of a record's stored fields but its id.
template <class Record>
Json field_names_of(const Record& record) {
  Json names = Json::array();
  Record::fields(record, [&](std::string_view name, const auto& /*value*/) {
    if (name != "id") {
      names.push_back(name);
    }
  });
  return names;
}

// Any value, and a comma. Most text needs no escaping, and so is spared the making of a document.
template <class T>
void append_field(const T& value, TextBuffer& out) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    const auto is_plain = [](char letter) {
      return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '<';
    };
    if (std::ranges::all_of(value, is_plain)) {
      out << '"' << value << "\",";
    } else {
      out << json_text(value) << ',';
    }
  } else if constexpr (std::is_arithmetic_v<T>) {
    out << fmt::to_string(value) << ',';
  } else {
    out << '[';
    for (const auto& item : value) {
      append_field(item, out);
    }
    out.close_list("],");
  }
}

template <class Record>
void append_set(const std::vector<Record>& rows, int set, TextBuffer& out) {
  for (const Record& row : rows_at(rows, set, most_tools)) {
    out << '[';
    Record::fields(row, [&](std::string_view name, const auto& value) {
      if (name != "id") {
        append_field(value, out);
      }
    });
    out.close_list("],");
  }
}

}  // namespace

void append_recipes(const ModelBlock& block, int set, TextBuffer& out) {
  append_set(block.recipes, set, out);
}

void append_machine_words(const ModelBlock& block, int set, TextBuffer& out) {
  append_set(block.machine_words, set, out);
}

void append_need_values(const ResultRow& row, TextBuffer& out) {
  const Need& need = row.need;
  need_columns(row, json_appender(out));
  setup_columns(need, [&](const Column& /*column*/, const auto& term) {
    if constexpr (std::is_same_v<decltype(term.value), Text>) {
      if (term.known) {
        append_field(term.value.words, out);
      } else {
        out << "null,";
      }
    } else {
      append_json(out, term);
    }
  });
  append_json(out, row.quant.slug, std::int64_t{row.quant.bits}, row.quant.swept_runtime,
              need.split_mode, need.tunings, need.build_id.has_value(),
              std::int64_t{need.recipes_id});
}

ShardPlans::ShardPlans(const Dimensions& dimensions, const Selection& selection,
                       const ModelBlock& block)
    : dimensions_(dimensions),
      selection_(selection),
      block_(block),
      used_needs_(block.needs.size()) {}

void ShardPlans::add_columns(Json& names) {
  Json& needs = names["needs"] = column_names(described_needs);
  for (const std::string_view name : column_names(described_setup)) {
    needs.push_back(name);
  }
  needs.insert(needs.end(),
               {"quant", "bits", "runtime", "split_mode", "tunings", "is_build", "recipes"});
  names["plans"] = {"task",          "least_ram_gib", "need", "ease", "full_decode_tok_s",
                    "full_prompt_s", "result"};
  names["support"] = column_names(described_support);
  names["recipes"] = field_names_of(RunRecipe{});
  names["machine_words"] = field_names_of(MachineWords{});
  names["rung_outcomes"] = column_names(described_context_fits, Part::outcome);
  names["rungs"] = column_names(described_context_fits, Part::speeds);
  names["rungs"].insert(names["rungs"].begin(), "outcome");
}

int ShardPlans::use_need(int need_id) {
  used_needs_[need_id] = true;
  return need_id;
}

int ShardPlans::use_machine_words(int machine_words_id) {
  used_machine_words_.resize(
      std::max<std::size_t>(used_machine_words_.size(), machine_words_id + 1));
  used_machine_words_[machine_words_id] = true;
  return machine_words_id;
}

void ShardPlans::append_device(const ResultRow& any, ResultRows& results, TextBuffer& out) {
  const std::vector<double> sizes_gib = any.hardware.ram_sizes_gib();
  std::map<Runtime, const Budget*> budgets;
  out << R"({"rows":[)";
  for (const PlanTask& task : block_.tasks) {
    if (!task.is_rung && !selection_.workloads.has(task.workload_id)) {
      continue;
    }
    for (const Plan& plan : plans_for(any, task)) {
      const ResultRow row = in_plan(any, task, plan);
      budgets.emplace(row.quant.swept_runtime, &row.budget);
      use_machine_words(plan.machine_words_id);
      append_json(out << '[', task.id);
      out << fmt::to_string(sizes_gib[plan.id % ram_levels]) << ',';
      append_json(out, std::int64_t{use_need(plan.need_id)}, ease(plan),
                  decimal<2>(of<&Plan::full_decode_centi_tok_s>(plan)),
                  decimal<3>(of<&Plan::full_prompt_ms>(plan)));
      results.append(row, out);
      out.close_list("],");
    }
  }
  out.close_list(R"(],"support":{)");
  for (const auto& [runtime, budget] : budgets) {
    support_columns(*budget, json_appender(append_key(out, name_of(runtime)) << '['));
    out.close_list("],");
  }
  out.close_list("}},");
}

void ShardPlans::append_rung(const ResultRow& rung, TextBuffer& out) {
  const auto append_part = [&](Part part, TextBuffer& text) {
    context_fit_columns(rung, rung.plan, [&](const Column& column, const auto& term) {
      if (column.part == part) {
        append_json(text, term);
      }
    });
  };
  values_.clear();
  append_part(Part::outcome, values_);
  append_json(out << '[', rung_outcomes_.place_of(values_.view()));
  append_part(Part::speeds, out);
  out.close_list("],");
}

void ShardPlans::append_tasks_and_needs(TextBuffer& out) {
  append_key(out << '\n', "tasks") << '[';
  for (const PlanTask& task : block_.tasks) {
    out << json_text({{"workload", dimensions_.workloads[task.workload_id].slug},
                      {"context_tokens", task.context_tokens},
                      {"is_usual", task.slot == task.workload_id},
                      {"is_rung", task.is_rung}})
        << ',';
  }
  out.close_list("],");
  append_key(out << '\n', "needs") << '{';
  for (const int workload : selection_.workloads.ids) {
    append_key(out, dimensions_.workloads[workload].slug) << '[';
    for (const int quant : selection_.quants.ids) {
      append_need(result_row(dimensions_, block_, 0, workload, quant), out);
    }
    out.close_list("],");
  }
  out.close_list("},");
}

void ShardPlans::append_plans(ResultRows& results, TextBuffer& out) {
  append_key(out << '\n', "plans") << '{';
  for (const int device : selection_.hardware.ids) {
    append_key(out << '\n', dimensions_.hardware[device].slug);
    append_device(result_row(dimensions_, block_, device, 0), results, out);
  }
  out.close_list("},");
}

void ShardPlans::append_ladders(TextBuffer& out) {
  append_key(out << '\n', "ladders") << '{';
  for (const int device : selection_.hardware.ids) {
    append_key(out << '\n', dimensions_.hardware[device].slug) << R"({"best":[)";
    for_each_context_fit(result_row(dimensions_, block_, device, 0),
                         [&](const ResultRow& rung) { append_rung(rung, out); });
    out.close_list("]},");
  }
  out.close_list("},");
  rung_outcomes_.append_to(out, "rung_outcomes");
}

void ShardPlans::append_need(const ResultRow& row, TextBuffer& out) {
  append_need_values(row, out << '[');
  out.close_list("],");
  used_recipes_.insert(row.need.recipes_id);
}

void ShardPlans::append_tables(TextBuffer& out) {
  append_key(out << '\n', "plan_needs") << '{';
  for (const Need& need : block_.needs) {
    if (used_needs_[need.id]) {
      // Only the grid's own needs name a smaller quant, and their ids give their workload.
      const GridShape& shape = dimensions_.shape();
      const std::int64_t workload = std::min(need.id / shape.quants, shape.workloads - 1);
      append_need(result_row(dimensions_, block_, 0, workload, block_.cells.front(), need, nullptr),
                  append_key(out << '\n', fmt::to_string(need.id)));
    }
  }
  out.close_list(R"(},"recipes":{)");
  for (const int set : used_recipes_) {
    append_recipes(block_, set, append_key(out << '\n', fmt::to_string(set)) << '[');
    out.close_list("],");
  }
  out.close_list(R"(},"machine_words":{)");
  for (int set = 0; set < std::ssize(used_machine_words_); ++set) {
    if (used_machine_words_[set]) {
      append_machine_words(block_, set, append_key(out, fmt::to_string(set)) << '[');
      out.close_list("],");
    }
  }
  out.close_list("},");
}

}  // namespace fitgrid
