#include "schema/history/carried_catalog.hpp"

#include <fmt/format.h>

#include "schema/catalog/catalog_db.hpp"
#include "schema/results/results_db.hpp"

namespace fitgrid {
namespace {

static_assert(results_format.version == catalog_format.version,
              "say here which format of the catalog each format of results carries");

// The catalog's table T is the results' _T, with more columns, and perhaps with no origin.
constexpr const char* carried_tables = R"(
  SELECT t.name, group_concat(c.name), group_concat(iif(r.name IS NULL, '''user''', c.name))
  FROM main.sqlite_schema t
  JOIN results.sqlite_schema s ON s.name = '_' || t.name
  JOIN pragma_table_info(t.name, 'main') c
  LEFT JOIN pragma_table_info(s.name, 'results') r ON r.name = c.name
  WHERE t.type = 'table' AND t.name NOT IN ('variants', 'file_lists') AND (r.name IS NOT NULL OR c.name = 'origin')
  GROUP BY t.name)";

}  // namespace

Catalog carried_catalog(const std::filesystem::path& results) {
  SQLite::Database file = open_results_for_sql(results);
  return naming_errors(results, results_format, [&] {
    DatabaseFormat of_that_time = catalog_format;
    of_that_time.version = checked_format_version(file, results_format);
    SQLite::Database catalog(":memory:", SQLite::OPEN_READWRITE | SQLite::OPEN_URI);
    migrate(catalog, of_that_time, sql_files());
    SQLite::Statement attach(catalog, "ATTACH ? AS results");
    attach.bind(1, file.getFilename());
    attach.exec();
    std::string copies = "PRAGMA ignore_check_constraints = ON;";
    for (SQLite::Statement table(catalog, carried_tables); table.executeStep();) {
      copies += fmt::format("INSERT OR IGNORE INTO main.{0} ({1}) SELECT {2} FROM results._{0};",
                            table.getColumn(0).getText(), table.getColumn(1).getText(),
                            table.getColumn(2).getText());
    }
    catalog.exec(copies + "DETACH results");
    migrate(catalog, catalog_format, sql_files());
    return read_catalog(catalog);
  });
}

}  // namespace fitgrid
