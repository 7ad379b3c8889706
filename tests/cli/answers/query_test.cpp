#include <gmock/gmock.h>

#include "tests/support/locations.hpp"
#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using testing::HasSubstr;

struct Computed : Sandbox {
  Computed() {
    ingest_small_catalog(*this);
    must_run({"compute"});
  }
};

TEST(Query, PrintsATableCsvOrJson) {
  const Computed box;
  const std::string sql = "SELECT 'a,b' AS text, -1.5 AS real, NULL AS unknown, '=1' AS formula";
  EXPECT_EQ(box.must_run({"query", sql}),
            "text  real  unknown  formula\na,b   -1.5  NULL     =1\n");
  EXPECT_EQ(box.must_run({"query", sql, "--format", "csv"}),
            "text,real,unknown,formula\n\"a,b\",-1.5,,'=1\n");
  EXPECT_EQ(nlohmann::json::parse(box.must_run({"query", sql, "--format", "json"})),
            R"([{"text": "a,b", "real": -1.5, "unknown": null, "formula": "=1"}])"_json);
  EXPECT_EQ(box.must_run({"query", "SELECT 1 WHERE 0", "--format", "json"}), "[]\n");
}

TEST(Query, ReportsFaultySqlPlainly) {
  const Computed box;
  const Outcome outcome = box.run({"query", "SELECT model,\n speed FROM results"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("no such column: speed, on line 2"));
  EXPECT_THAT(box.run({"query", "SELECT * FROM result"}).err, HasSubstr("best_fits"));
  EXPECT_THAT(Sandbox().run({"query", "SELECT 1"}).err, HasSubstr("fitgrid run"));
}

TEST(Query, CannotWrite) {
  const Computed box;
  const std::string before = read_file(box.data().results());
  for (const char* sql :
       {"DELETE FROM _cells", "CREATE TABLE t (x)", "SELECT 1; DROP VIEW results",
        "ATTACH 'other.db' AS other", "VACUUM INTO 'other.db'", "PRAGMA user_version = 5"}) {
    EXPECT_EQ(box.run({"query", sql}).status, 2) << sql;
  }
  EXPECT_TRUE(read_file(box.data().results()) == before);
  EXPECT_FALSE(std::filesystem::exists(box.path() / "other.db"));
}

TEST(Query, EveryColumnDeclaresTheTypeThatItHolds) {
  const Computed box;
  const nlohmann::json columns = box.results(
      "SELECT v.name AS view, c.name, c.type FROM sqlite_schema v, pragma_table_info(v.name) c "
      "WHERE v.type = 'view' AND v.name NOT GLOB '_*'");
  ASSERT_GT(columns.size(), 200);
  for (const nlohmann::json& column : columns) {
    const std::string type = column.value("type", "");
    EXPECT_THAT(type, testing::AnyOf("INTEGER", "REAL", "TEXT")) << column;
    EXPECT_THAT(
        box.results("SELECT 1 FROM " + column.value("view", "") + " WHERE upper(typeof(" +
                    column.value("name", "") + ")) NOT IN ('NULL', '" + type + "') LIMIT 1"),
        testing::IsEmpty())
        << column;
  }
}

// A view has a section of its own, or else a row in the last table.
std::string description_of(const std::string& view, const std::string& manual) {
  if (const std::size_t start = manual.find("### `" + view + "`"); start != std::string::npos) {
    return manual.substr(start, manual.find("\n#", start) - start);
  }
  const std::size_t row = manual.find("\n| `" + view + "` |", manual.find("\n| View |"));
  return row == std::string::npos ? "" : manual.substr(row, manual.find('\n', row + 1) - row);
}

TEST(Query, TheManualDescribesEveryViewAndColumn) {
  const Computed box;
  const std::string manual = read_file(source_dir() / "docs/sql.md");
  // Two views are said to have the columns of `plans` and `results`.
  const nlohmann::json columns = box.results(
      "SELECT v.name AS view, c.name FROM sqlite_schema v, pragma_table_info(v.name) c "
      "WHERE v.type = 'view' AND v.name NOT GLOB '_*' AND NOT ("
      "v.name IN ('best_fits', 'variant_fits') AND c.name IN (SELECT name FROM "
      "pragma_table_info('plans') UNION SELECT name FROM pragma_table_info('results')))");
  ASSERT_GT(columns.size(), 150);
  for (const nlohmann::json& column : columns) {
    EXPECT_THAT(description_of(column.value("view", ""), manual),
                HasSubstr("`" + column.value("name", "") + "`"))
        << column;
  }
}

}  // namespace
}  // namespace fitgrid::test
