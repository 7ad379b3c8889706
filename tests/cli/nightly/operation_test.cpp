#include <fstream>
#include <set>

#include <gmock/gmock.h>

#include "schema/history/published.hpp"
#include "tests/cli/nightly/generation.hpp"
#include "tests/support/bundled_models.hpp"
#include "tests/support/locations.hpp"

namespace fitgrid::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Operation, OneThreadAndManyStoreTheSameRows) {
  const Sandbox box;
  std::vector<std::string> models;
  for (const Model& model : bundled_models()) {
    if (model.slug.starts_with("gemma") || model.slug.starts_with("glm")) {
      models.push_back(model.slug);
    }
  }
  ingest_bundled_records(box, models, {"m4-16gb", "rtx-3060-12gb", "h100-sxm-80gb"});
  box.must_run({"compute", "--threads", "1"});
  const auto by_one = box.path() / "one.db";
  std::filesystem::rename(box.data().results(), by_one);
  box.must_run({"compute", "--threads", "7"});
  for (const std::string table : {"_cells", "_picks", "_plans", "_steps", "_needs", "_outcomes"}) {
    const nlohmann::json many = box.results("SELECT * FROM " + table);
    EXPECT_GT(many.size(), 10);
    EXPECT_TRUE(many == query_rows(by_one, "SELECT * FROM " + table)) << table;
  }
}

TEST(Operation, ANightSweepsOnlyIfSomethingMayHaveChanged) {
  const Published box;
  const auto sweeps = [&](std::vector<std::string> options) {
    options.insert(options.begin(), "run");
    return box.must_run(options).find("Confirmed 810 results") == std::string::npos;
  };
  EXPECT_FALSE(sweeps({}));
  EXPECT_EQ(published(box), box.first);
  EXPECT_TRUE(sweeps({"--force"}));
  EXPECT_TRUE(sweeps({box.other_bandwidth(900)}));
  EXPECT_FALSE(sweeps({box.other_bandwidth(900)}));

  const std::string views = box.write("views.sql", "CREATE TABLE mine AS SELECT random() AS n;");
  EXPECT_TRUE(sweeps({"--views", views}));
  EXPECT_TRUE(sweeps({"--views", views}));
  EXPECT_TRUE(sweeps({}));
  EXPECT_FALSE(sweeps({}));

  change_database(box.data().results(), "UPDATE _cells SET required_mgib = 1");
  EXPECT_TRUE(sweeps({}));
  EXPECT_TRUE(sweeps({"--estimator", "reference"}));
}

TEST(Operation, AnotherBuildOfTheProgramSweepsAgain) {
  const Published box;
  const auto other = box.path() / "fitgrid";
  std::filesystem::copy_file(program_path(), other);
  std::ofstream(other, std::ios::app) << '\n';
  const Outcome outcome = Process({other, "run"}, {.working_dir = box.path()}).wait();
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("Computed 810"), HasSubstr("so those stay")));
}

TEST(Operation, APriceThatGoesStaleIsAChange) {
  Dimensions dimensions;
  dimensions.assumed.stale_after_days = 10;
  dimensions.prices.emplace_back().as_of = "2026-03-01";
  const auto made_from_on = [&](const std::string& day) {
    dimensions.run.computed_at = day + "T02:00:00Z";
    return results_made_from(dimensions);
  };
  EXPECT_EQ(made_from_on("2026-03-02"), made_from_on("2026-03-11"));
  EXPECT_NE(made_from_on("2026-03-11"), made_from_on("2026-03-12"));
}

TEST(Operation, ADryRunWritesNothing) {
  const Sandbox box;
  ingest_small_catalog(box);
  const std::string catalog = read_file(box.data().catalog());
  EXPECT_THAT(box.must_run({"compute", "--dry-run"}), HasSubstr("810 results"));
  EXPECT_FALSE(std::filesystem::exists(box.data().results()));
  EXPECT_TRUE(read_file(box.data().catalog()) == catalog);
}

TEST(Operation, QuietPrintsNothingWhenAllIsWell) {
  const Published box;
  const Outcome outcome = box.run({"run", "--quiet"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out + outcome.err, "");
}

TEST(Operation, ProgressAndColourAppearOnlyOnATerminal) {
  const Published box;
  const auto on_terminal = [&](const std::string& arguments) {
    return Process(
               {"script", "-qec", "\"$PROGRAM\" " + arguments, "/dev/null"},
               {.working_dir = box.path(),
                .environment = {{"PROGRAM", program_path()}, {"TERM", "xterm"}, {"NO_COLOR", ""}}})
        .wait()
        .out;
  };
  EXPECT_THAT(on_terminal("compute --force"), AllOf(HasSubstr("results/s"), HasSubstr("s left")));
  EXPECT_THAT(on_terminal("show llama-3.1-8b 4090"), HasSubstr("\033[32m"));
  EXPECT_EQ(box.run({"compute"}).err, "");
  EXPECT_THAT(box.must_run({"show", "llama-3.1-8b", "4090"}), Not(HasSubstr("\033")));
}

TEST(Operation, JsonLogsAreOneObjectALine) {
  const Published box;
  const Outcome outcome =
      box.run({"run", "--log-format", "json", "--log-level", "info", "no \"such\" file.csv"});
  std::set<std::string> levels;
  for (const nlohmann::json& entry : json_lines(outcome.err)) {
    levels.insert(entry.at("level"));
    EXPECT_TRUE(entry.contains("time") && entry.contains("message"));
  }
  EXPECT_THAT(levels, testing::IsSupersetOf({"info", "error"}));
}

TEST(Operation, TheDirectoryComesFromTheFlagThenTheEnvironment) {
  const Sandbox box;
  const std::string source = box.write("a.csv", "name,memory_gib,bandwidth_gb_s\nA,8,300\n");
  const std::string odd = "it's 100% odd?#";
  EXPECT_EQ(box.run({"run", "--force", source}, {{"FITGRID_DIR", "there"}}).status, 0);
  EXPECT_EQ(box.run({"run", "--force", source, "--dir", odd}, {{"FITGRID_DIR", "unused"}}).status,
            0);
  EXPECT_TRUE(std::filesystem::exists(box.path() / "there/results.db"));
  EXPECT_FALSE(std::filesystem::exists(box.path() / "unused"));
  EXPECT_EQ(box.must_run({"query", "SELECT slug FROM hardware", "--format", "csv", "--dir", odd}),
            "slug\na\n");
}

TEST(Operation, AConfigFileHoldsAllThatARunNeeds) {
  const Sandbox box;
  write_bundled_records(box, {"llama-3.1-8b"}, {"m4-16gb"});
  box.write("etc/our #1, views.sql", "CREATE VIEW mine AS SELECT count(*) AS n FROM results;");
  const std::string config = box.write("etc/fitgrid.conf", R"(# tonight
dir = "../fitgrid-data"
sources = [
  "../models.jsonl",  # ours
  "../hardware.csv",
]
views = "our #1, views.sql"   # ours
estimator = "reference"
max_shrink = 50
quiet = true
)");
  EXPECT_EQ(box.must_run({"run", "--config", config}), "");
  EXPECT_EQ(box.results("SELECT n FROM mine")[0]["n"], 8 * 5);
  box.must_run({"run", "--config", config, "--estimator", "calibrated"});
  EXPECT_EQ(
      box.run({"query", "SELECT n FROM mine", "--format", "csv"}, {{"FITGRID_CONFIG", config}}).out,
      "n\n90\n");
}

TEST(Operation, AFaultInTheConfigFileNamesItsLine) {
  const Sandbox box;
  for (const auto& [text, message] :
       {std::pair("quiet = true\nthreds = 2\n", "Did you mean threads"),
        {"\nthreads = \"many\"\n", "many"},
        {"\r\ndir = /data\r\n", "TOML"}}) {
    const Outcome outcome = box.run({"run", "--config", box.write("bad.conf", text)});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("bad.conf:2"), HasSubstr(message)));
  }
}

TEST(Operation, FaultyOrOverreachingViewsPublishNothing) {
  const Published box;
  for (const auto& [sql, message] :
       {std::pair("-- mine\nCREATE VIEW a AS SELECT 1;\nCREATE VEIW b AS SELECT 2;", "views.sql:3"),
        {"CREATE VIEW a AS SELECT speed FROM results;", "no such column: speed"},
        {"DROP VIEW results;", "only add"},
        {"DELETE FROM _cells;", "only add"},
        {"ATTACH 'other.db' AS other;", "only add"}}) {
    const Outcome outcome =
        box.run({"run", box.other_bandwidth(900), "--views", box.write("views.sql", sql)});
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(published(box), box.first);
}

TEST(Operation, EveryCommandHasHelpWithAnExample) {
  const Sandbox box;
  for (const std::string command :
       {"run", "ingest", "remove", "compute", "export", "query", "show", "explain", "estimate",
        "calibrate", "validate", "status", "diff", "rollback"}) {
    EXPECT_THAT(
        box.must_run({command, "--help"}),
        AllOf(HasSubstr("--dir"), testing::ContainsRegex("Example:\n.*fitgrid " + command)));
    EXPECT_EQ(box.run({command, "--no-such-option"}).status, 2);
  }
  EXPECT_THAT(box.run({"compte"}).err, HasSubstr("Did you mean compute"));
}

}  // namespace
}  // namespace fitgrid::test
