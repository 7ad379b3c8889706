#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/bundled_models.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;

// Page N becomes the model and the device "pN". Some rows of some pages lack the factor for
// grouped heads, which the model "pN-alternate" lacks too.
std::vector<json> load_pages(const Sandbox& box) {
  std::vector<json> pages =
      json_lines(read_file(source_dir() / "tests/cli/reference/page_figures.jsonl"));
  pages.erase(pages.begin());
  json models;
  json devices;
  for (json& page : pages) {
    const std::string slug = fmt::format("p{}", devices.size());
    page["slug"] = page["model"]["slug"] = page["hardware"]["slug"] = slug;
    devices.push_back(page["hardware"]);
    models.push_back(page["model"]);
    if (page.dump().find("alternate") != std::string::npos) {
      json& alternate = models.emplace_back(page["model"]);
      alternate["slug"] = slug + "-alternate";
      alternate["shape"].erase("heads");
    }
  }
  box.must_run({"ingest", box.write("models.json", models.dump()),
                box.write("devices.json", devices.dump())});
  return pages;
}

// How many figures were compared, and how many of them were near misses.
struct Tally {
  int compared = 0;
  int missed = 0;

  void expect_near(double ours, double theirs, double tolerance) {
    EXPECT_NEAR(ours, theirs, tolerance);
    ++compared;
    missed += ours == theirs ? 0 : 1;
  }
};

double grade_band(const std::string& grade) {
  return static_cast<double>(std::string_view("SABCDF").find(grade));
}

std::string as_pages_show(double tokens) {
  return tokens >= 1e6 ? fmt::format("{:.1f}M", tokens / 1e6)
                       : fmt::format("{}K", std::lround(tokens / 1000));
}

TEST(ReferencePages, EveryRowOfAll41PagesMatches) {
  const Sandbox box;
  const std::vector<json> pages = load_pages(box);
  ASSERT_EQ(pages.size(), 41);
  std::string cases = "model,hardware,quant,workload,runtime\n";
  for (const json& page : pages) {
    for (const json& row : page["rows"]) {
      cases += fmt::format("{0}{1},{0},{2},{3},{4}\n", page.value("slug", ""),
                           row.contains("alternate") ? "-alternate" : "",
                           page["model"].value("reference_default_quant", ""),
                           row.value("workload", ""), page.value("runtime", ""));
    }
  }
  const std::vector<CsvRow> answers = estimated(box, cases, "reference");
  auto answer = answers.begin();
  std::map<std::string, Tally> tallies;
  for (const json& page : pages) {
    for (const json& row : page["rows"]) {
      SCOPED_TRACE(page.value("page", "") + " " + row.dump());
      const CsvRow& ours = *answer++;
      const auto check = [&](const char* figure, const char* column, double tolerance) {
        if (row.contains(figure)) {
          tallies[figure].expect_near(std::stod(ours.at(column)), row[figure], tolerance);
        }
      };
      EXPECT_EQ(ours.at("est_fit"), row.value("fit", ours.at("est_fit")));
      if (row.contains("context")) {
        EXPECT_EQ(as_pages_show(std::stod(ours.at("est_safe_context_tokens"))),
                  row.value("context", ""));
      }
      check("required", "est_required_gib", 0);
      check("score", "est_score", 2);
      if (!page.contains("speed_differs")) {
        check("decode", "est_decode_tok_s", 0);
        check("ttft", "est_ttft_ms", 1);
      }
      if (row.contains("grade")) {
        tallies["grade"].expect_near(grade_band(ours.at("est_grade")), grade_band(row["grade"]), 1);
      }
    }
  }
  // The misses that the formulas are known to have.
  EXPECT_LE(tallies["ttft"].missed, 2);
  EXPECT_LE(tallies["grade"].missed, 6);
  EXPECT_LE(tallies["score"].missed, 1);
  for (const auto& [figure, tally] : tallies) {
    fmt::print("{}: {} of {} equal\n", figure, tally.compared - tally.missed, tally.compared);
  }
}

json codes_of(const json& list) {
  json codes = json::array();
  for (const json& entry : list) {
    codes.push_back(entry["code"]);
  }
  return codes;
}

void expect_quant_table(const json& ours, const json& theirs, Tally& scores) {
  for (std::size_t index = 0; index < theirs.size(); ++index) {
    const json& row = ours[index];
    // A quant, its size, its score and whether it is the best. Null: the page did not show it.
    const json& shown = theirs[index];
    EXPECT_EQ(row["quant"], shown[0]);
    EXPECT_TRUE(shown[1].is_null() || row["weights_gib"] == shown[1]) << row;
    EXPECT_EQ(row["is_highest"], shown[3]);
    if (!shown[2].is_null()) {
      scores.expect_near(row["quant_table_score"], shown[2], 2);
    }
  }
}

void expect_panels(const json& ours, const json& page) {
  for (const char* section : {"summary", "memory"}) {
    for (const auto& [name, figure] : page[section].items()) {
      EXPECT_EQ(ours[section][name], figure) << name;
    }
  }
  EXPECT_EQ(ours["result"]["offload_pct"], page.value("offload_pct", 0));
  if (page.contains("advice")) {
    EXPECT_EQ(json::array({ours["limits"]["headline"]["code"], codes_of(ours["limits"]["notes"]),
                           codes_of(ours["improvements"])}),
              page["advice"]);
  }
}

TEST(ReferencePages, PanelsAdviceAndQuantTablesMatch) {
  const Sandbox box;
  const std::vector<json> pages = load_pages(box);
  box.must_run({"compute", "--estimator", "reference"});
  Tally scores;
  for (const json& page : pages) {
    SCOPED_TRACE(page.value("page", ""));
    const json ours = json::parse(box.must_run({"show", page["slug"], page["slug"], "--json"}));
    expect_quant_table(ours["quants"], page.value("quants", json::array()), scores);
    if (page["runtime"] == "llama.cpp") {  // the sweep's runtime
      expect_panels(ours, page);
    }
  }
  EXPECT_GT(scores.compared, 100);
  EXPECT_LE(scores.missed, 19);
  fmt::print("quant scores: {} of {} equal\n", scores.compared - scores.missed, scores.compared);
}

void run_example(const Sandbox& box, const std::string& estimator) {
  const std::filesystem::path example = source_dir() / "catalog/examples/reference-pages";
  box.must_run(
      {"run", "--estimator", estimator, example / "hardware.csv", example / "models.json"});
}

TEST(ReferencePages, TheExampleCatalogReproducesThem) {
  const Sandbox box;
  run_example(box, "reference");
  EXPECT_EQ(
      box.must_run(
          {"query", "--format", "csv",
           "SELECT required_gib, decode_tok_s, ttft_ms FROM best_fits WHERE (model, hardware) = "
           "('qwen-2.5-vl-7b', 'instinct-mi325x-256gb') OR (model, hardware, workload) = "
           "('qwen-2.5-coder-32b', 'instinct-mi300a-128gb', 'coding') ORDER BY ttft_ms"}),
      "required_gib,decode_tok_s,ttft_ms\n37.1,205.3,943\n31.2,98.0,1078\n31.6,98.0,1976\n"
      "31.6,98.0,2335\n32.5,98.0,2873\n32.5,98.0,3592\n");
}

TEST(ReferencePages, ShowFillsEverySectionUnderBothEstimators) {
  for (const char* estimator : {"reference", "calibrated"}) {
    const Sandbox box;
    run_example(box, estimator);
    for (const auto& [model, device] : {std::pair("qwen-2.5-vl-7b", "MI325X"),
                                        {"starling", "MI325X"},
                                        {"zephyr", "MI325X"},
                                        {"Qwen2.5 Coder 32B", "MI300A"}}) {
      const std::string page = box.must_run({"show", model, device});
      for (const char* section :
           {"Yes", "Runtime: ", "Mode: Balanced", "Capabilities: ", "KV cache", "Decode",
            "What limits", "improvement path", "Agentic Coding", "Q5_K_M", "recommended", "Run it",
            "Best hardware", "How long a context", "<iframe"}) {
        EXPECT_THAT(page, testing::HasSubstr(section)) << estimator;
      }
    }
  }
}

}  // namespace
}  // namespace fitgrid::test
