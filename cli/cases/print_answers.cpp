#include <cstdlib>

#include <fmt/format.h>

#include "cli/cases/case_table.hpp"
#include "exporters/formats/csv/csv_text.hpp"
#include "schema/support/printable.hpp"

namespace fitgrid {
namespace {

bool is_plain_number(const std::string& text) {
  char* end = nullptr;
  std::strtod(text.c_str(), &end);
  return text.find_first_not_of("0123456789.eE+-") == std::string::npos && *end == '\0';
}

void append_field(TextBuffer& line, const std::string& text) {
  if (is_plain_number(text)) {
    line << text;
  } else {
    append_csv_text(line, printable(text, "\t\n"));
  }
}

void print_line(const std::vector<std::string>& fields) {
  TextBuffer line;
  for (const std::string& field : fields) {
    append_field(line, field);
    line << (&field == &fields.back() ? "\n" : ",");
  }
  fmt::print("{}", line.view());
}

template <class T>
std::string field_text(const std::optional<T>& value) {
  return value ? fmt::to_string(*value) : "";
}

}  // namespace

void print_answer_header(const Table& table, bool with_quant) {
  std::vector<std::string> fields;
  fields.reserve(table.columns.size());
  for (const TableColumn& column : table.columns) {
    fields.push_back(column.header);
  }
  const auto add = [&](const char* name, const auto&) {
    fields.push_back(fmt::format("est_{}", name));
  };
  for_each_answer_field({}, add);
  fields.emplace_back("est_error");
  if (with_quant) {
    for_each_setup_field({}, add);
  }
  print_line(fields);
}

void print_answer_row(const Table& table, bool with_quant, const TableRow& row,
                      const std::optional<CaseAnswer>& answer, std::string_view error) {
  std::vector<std::string> fields;
  fields.reserve(table.columns.size());
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    fields.push_back(row.cells[column].text);
  }
  const auto add = [&](const char*, const auto& value) {
    fields.push_back(answer ? field_text(std::optional(value)) : "");
  };
  for_each_answer_field(answer.value_or(CaseAnswer{}), add);
  fields.emplace_back(error);
  if (with_quant) {
    for_each_setup_field(answer.value_or(CaseAnswer{}), add);
  }
  print_line(fields);
}

}  // namespace fitgrid
