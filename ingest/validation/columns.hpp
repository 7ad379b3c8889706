#pragma once

// Binds a table's columns to fields, for `ingest` and `estimate` alike. Every word of a header is
// accounted for: it names the field, or is converted, or else the column is refused.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/validation/field_names.hpp"

namespace fitgrid {

// A header as the user spelled it, to the field that the column holds; "" to ignore the column.
using ColumnMap = std::map<std::string, std::string>;

// The entry of `map` for this header, or null.
const std::string* mapped_field(const ColumnMap& map, std::string_view header);

// Throws a bad-input Error if the map gives a column of the table to a field that there is not.
void check_column_map(const Table& table, const FieldNames& names, std::string_view sort,
                      const ColumnMap& map);

struct Binding {
  std::size_t index = 0;  // of the table's column
  const RecordField* field = nullptr;
  int distance = 0;
  TableColumn column;  // with its header's whole unit, and the decimal mark that all share
  std::string member;  // for a column such as "benchmarks.aa_index" or "files.Q4_K_M"
  std::vector<std::size_t> unit_columns;  // such as "Currency": their cells add to the unit
  std::optional<std::string> refusal;     // why none of its cells can be read
};

class BoundColumns {
 public:
  BoundColumns(const Table& table, const FieldNames& names, const ColumnMap& map);

  [[nodiscard]] const std::vector<Binding>& bindings() const { return bindings_; }
  [[nodiscard]] const std::vector<std::string>& unread_headers() const { return unread_; }

  // The closest match for the field that has a cell in this row, or null.
  [[nodiscard]] const Binding* filled(const TableRow& row, std::string_view field) const;
  [[nodiscard]] bool has_column_for(std::string_view field) const;

  // A header that is not read, though it has the name of this field, which no other column holds.
  [[nodiscard]] std::optional<std::string> near_miss(std::string_view field) const;

  // What to say where the field is needed and no column holds it.
  [[nodiscard]] std::string why_no_column(std::string_view field) const;

 private:
  bool bind(std::size_t index, const ColumnMap& map);
  bool bind_unit_column(std::size_t index, const ColumnMap& map);
  void take_lists_of_cards();
  void refuse_doubtful_count();
  void take_unit_of_title();
  void refuse_doubtful_title();
  void share_decimal_mark();

  const Table& table_;
  const FieldNames& names_;
  std::vector<Binding> bindings_;  // the closest match first
  std::vector<std::string> unread_;
};

// How to read the binding's cell in this row. Throws a CellError that names a refused column.
TableColumn column_in_row(const Binding& binding, const TableRow& row);

}  // namespace fitgrid
