#include "exporters/formats/csv/result_csv.hpp"

#include "exporters/formats/csv/csv_text.hpp"
#include "exporters/formats/decimal_text.hpp"
#include "exporters/reader/export_source.hpp"
#include "schema/grid/advice_columns.hpp"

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

// Flattened, the cursor stays in a register for the whole line.
[[gnu::flatten]] void append_result_line(const ResultRow& row, TextBuffer& out) {
  char* cursor = out.room_for(longest_result_line);
  result_columns(row, [&](const Column& /*column*/, const auto& term) {
    cursor = put_text(term.known ? put_csv(cursor, term.value) : cursor, ",");
  });
  out.advance_to(put_text(cursor - 1, csv_line_end));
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

}  // namespace fitgrid
