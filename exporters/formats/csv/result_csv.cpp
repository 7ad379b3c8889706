#include "exporters/formats/csv/result_csv.hpp"

#include "exporters/formats/csv/csv_text.hpp"
#include "exporters/formats/decimal_text.hpp"
#include "exporters/reader/export_source.hpp"
#include "schema/grid/advice_columns.hpp"
#include "schema/grid/ladder_columns.hpp"

namespace fitgrid {
namespace {

// Six slugs, and room to spare for fifty numbers and codes and for every limit at once.
constexpr std::size_t longest_result_line = 6 * longest_exported_slug + 4096;

// Text is a slug or a code, which needs no quoting.
template <class T>
char* put_csv(char* cursor, const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return put_text(cursor, name_of(value));
  } else if constexpr (IsCodeSet<T>) {
    value.for_each_name(
        [&](std::string_view name) { cursor = put_text(put_text(cursor, name), " "); });
    return value.empty() ? put_text(cursor, "\"\"") : cursor - 1;
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return put_text(cursor, value);
  } else {
    return put_number<WholeReal::with_point>(cursor, value);
  }
}

// With its comma.
template <class T>
char* put_field(char* cursor, const Value<T>& term) {
  return put_text(term.known ? put_csv(cursor, term.value) : cursor, ",");
}

// Flattened, the cursor stays in a register for the whole line.
[[gnu::flatten]] void append_result_line(const ResultRow& row, TextBuffer& out) {
  char* cursor = out.room_for(longest_result_line);
  result_columns(
      row, [&](const Column& /*column*/, const auto& term) { cursor = put_field(cursor, term); });
  out.advance_to(put_text(cursor - 1, csv_line_end));
}

[[gnu::flatten]] void append_rung_line(const ResultRow& row, const RungNeed& need, const Rung* rung,
                                       TextBuffer& out) {
  char* cursor = out.room_for(longest_result_line);
  cursor = put_field(put_field(cursor, value_of(row.model.slug)), value_of(row.hardware.slug));
  rung_columns(row, need, rung, [&](const Column& /*column*/, const auto& term) {
    cursor = put_field(cursor, term);
  });
  out.advance_to(put_text(cursor - 1, csv_line_end));
}

void append_plan_line(const ResultRow& row, const PlanTask& task, double ram_gib, TextBuffer& out) {
  append_csv_real(out << row.model.slug << ',' << row.hardware.slug << ',', ram_gib);
  out << ',';
  plan_columns(row, task, row.plan, [&]<class T>(const Column& /*column*/, const Value<T>& term) {
    if constexpr (std::is_same_v<T, Text>) {
      if (term.known) {
        append_csv_text(out, term.value.words);
      }
      out << ',';
    } else {
      out.advance_to(put_field(out.room_for(longest_result_line), term));
    }
  });
  if (const auto command = first_command(row.block, row.need, row.cell.machine_words_id)) {
    append_csv_text(out, *command);
  }
  out << csv_line_end;
}

void append_device_plans(const ResultRow& any, double ram_gib, const Selection& selection,
                         TextBuffer& out) {
  for (const PlanTask& task : any.block.tasks) {
    const ResultRow row = with_ram(any, task, ram_gib);
    if (selection.workloads.has(task.workload_id) &&
        (!selection.quants.is_filtered || selection.quants.has(row.quant.id))) {
      append_plan_line(row, task, ram_gib, out);
    }
  }
}

}  // namespace

std::vector<CsvField> result_fields() {
  std::vector<CsvField> fields;
  described_results([&]<class T>(const Column& column, const Sql<T>& /*term*/) {
    const ColumnType other = IsReal<T> ? ColumnType::number : ColumnType::string;
    fields.push_back({column.name, std::is_integral_v<T> ? ColumnType::integer : other});
  });
  return fields;
}

void append_result_rows(const Dimensions& dimensions, const Selection& selection,
                        const ModelBlock& block, TextBuffer& out) {
  for (const int device : selection.hardware.ids) {
    for (const int workload : selection.workloads.ids) {
      for (const int quant : selection.quants.ids) {
        append_result_line(result_row(dimensions, block, device, workload, quant), out);
      }
    }
  }
}

void append_plan_rows(const Dimensions& dimensions, const Selection& selection,
                      const ModelBlock& block, TextBuffer& out) {
  for (const int device : selection.hardware.ids) {
    const ResultRow any = result_row(dimensions, block, device, 0);
    for (const double gib : any.hardware.ram_sizes_gib()) {
      if (gib > 0 || gib == any.hardware.installed_ram_gib()) {
        append_device_plans(any, gib, selection, out);
      }
    }
  }
}

void append_rung_rows(const Dimensions& dimensions, const Selection& selection,
                      const ModelBlock& block, TextBuffer& out) {
  for (const int device : selection.hardware.ids) {
    for (const int quant : selection.quants.ids) {
      const ResultRow row = result_row(dimensions, block, device, 0, quant);
      const std::span<const Rung> running =
          rows_at(block.rungs, dimensions.shape().budget_index(device, quant), rung_slots);
      auto next = running.begin();
      for (const RungNeed& need : rows_at(block.rung_needs, quant, rung_slots)) {
        const bool runs = next != running.end() && next->id % rung_slots == need.id % rung_slots;
        append_rung_line(row, need, runs ? &*next++ : nullptr, out);
      }
    }
  }
}

}  // namespace fitgrid
