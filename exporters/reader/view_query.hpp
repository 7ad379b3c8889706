#pragma once

// Reads a public view of the results through SQL, with the export's filters.

#include <functional>
#include <string>
#include <vector>

#include "exporters/reader/export_source.hpp"

namespace fitgrid {

// A filter applies to a view that has its column, and to the slugs of the dimension's own view.
class ViewQuery {
 public:
  ViewQuery(ExportSource& source, std::string view);

  [[nodiscard]] const std::string& view() const { return view_; }
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  // Empty for a column that has none.
  [[nodiscard]] const std::vector<std::string>& declared_types() const { return declared_types_; }
  // Such a view is best read a model at a time, by all threads.
  [[nodiscard]] bool grows_with_models() const;

  using Visit = std::function<void(sqlite3_stmt*)>;
  void for_each_row(SQLite::Database& results, const Visit& visit) const;
  // For a view that has a `model` column.
  void for_each_row_of(const GridModel& model, SQLite::Database& results, const Visit& visit) const;

 private:
  [[nodiscard]] std::string condition(const std::string& column, const std::string& own_view,
                                      const Kept& kept,
                                      const std::vector<std::string>& slugs) const;
  void run(SQLite::Database& results, const std::string& model_condition, const Visit& visit) const;

  std::string view_;
  std::vector<std::string> columns_;
  std::vector<std::string> declared_types_;
  std::string select_;  // ends in a WHERE clause
  std::string model_filter_;
};

}  // namespace fitgrid
