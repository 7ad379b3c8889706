#include <set>

#include <gmock/gmock.h>

#include "tests/cli/nightly/generation.hpp"
#include "tests/support/bundled_models.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

json diff_json(const Sandbox& box, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"diff", "--json"});
  return json::parse(box.must_run(options));
}

std::map<std::string, json> page_documents(const Sandbox& box) {
  std::map<std::string, json> pages;
  for (const json& page : json_lines(box.must_run({"export", "--format", "pages", "--out", "-"}))) {
    pages[page["slug"]] = page;
  }
  return pages;
}

TEST(Diff, SinceSaysWhatChangedInAMonthAndOnWhichNight) {
  const Published box;
  pass_days(box, 10);
  box.must_run({"run", box.write("old.csv", "slug,tdp_w\nrtx-3060-12gb,150\n")});
  std::filesystem::copy_file(box.data().results(), box.path() / "month-ago.db");
  pass_days(box, 20);
  box.must_run({"run", "--force", box.write("big.csv", "slug,memory_gib\nrtx-4090-24gb,48\n")});
  pass_days(box, 15);
  box.must_run({"run", box.write("new.csv", "slug,nominal_params_b\nnewcomer,3\n")});

  const json since = diff_json(box, {"--since", "30d"});
  EXPECT_EQ(since["models"]["added"], json({"newcomer"}));
  EXPECT_EQ(since["hardware"]["changed"].size(), 1);
  ASSERT_EQ(since["nights"].size(), 2);
  EXPECT_EQ(since["nights"][0]["passed_gate"], false);
  const json& change = since["nights"][0]["changes"][0];
  EXPECT_EQ(change["source"], "big.csv");
  EXPECT_EQ(change["fields"]["memory_gib"], json({{"before", 24}, {"after", 48}}));
  EXPECT_THAT(box.must_run({"diff", "--since", "30d"}),
              AllOf(HasSubstr("night-3"), HasSubstr("memory_gib 24.0 -> 48.0, from big.csv")));
  EXPECT_EQ(diff_json(box, {"--since", "1h"})["hardware"]["changed"], json::array());
  EXPECT_EQ(diff_json(box, {"--since", "night-4"})["verdicts"], json::array());
  EXPECT_THAT(box.run({"diff", "--since", "2020-01-01"}).err, HasSubstr("from the oldest"));
  EXPECT_EQ(box.run({"diff", "--since", "lately"}).status, 2);

  // The night that was computed again gives what its own results would have.
  std::filesystem::rename(box.path() / "month-ago.db", box.data().previous_results());
  const json direct = diff_json(box);
  EXPECT_GT(direct["verdicts"].size(), 5);
  for (const char* member : {"before", "verdicts", "advice"}) {
    EXPECT_EQ(since[member], direct[member]) << member;
  }
}

TEST(Diff, ListsJustThePagesWhoseDocumentsChanged) {
  const Published box;
  auto before = page_documents(box);
  for (const char* source : {"slug,license\nllama-3.1-8b,ours\n", "slug,nominal_params_b\nnew,3\n",
                             "slug,launch_price_usd\nrtx-3060-12gb,250\n"}) {
    box.must_run({"run", box.write("edit.csv", source)});
    const auto after = page_documents(box);
    json expected = {
        {"added", json::array()}, {"removed", json::array()}, {"changed", json::array()}};
    for (const auto& [slug, page] : after) {
      if (!before.contains(slug) || before[slug] != page) {
        expected[before.contains(slug) ? "changed" : "added"].push_back(slug);
      }
    }
    EXPECT_NE(expected["changed"], json::array());
    EXPECT_EQ(diff_json(box, {"--pages"})["pages"], expected) << source;
    before = after;
  }
  box.must_run({"remove", "new"});
  box.must_run({"run"});
  EXPECT_THAT(box.must_run({"diff", "--pages"}), HasSubstr("removed  new-on-m4-16gb"));
}

TEST(Diff, ReportsAdviceThatChangedWhereNoVerdictDid) {
  const Published box;
  box.must_run({"run", box.write("card.csv",
                                 "slug,vendor,architecture,memory_gib,bandwidth_gb_s,"
                                 "launch_price_usd\nbargain,nvidia,ada,96,1800,100\n")});
  const json diff = diff_json(box);
  EXPECT_EQ(diff["verdicts"], json::array());
  std::set<json> reported;
  for (const json& change : diff["advice"]) {
    if (change["part"] == "upgrades") {
      EXPECT_THAT(change["after"].dump(), HasSubstr("bargain"));
      reported.insert(json{{"model", change["model"]},
                           {"hardware", change["hardware"]},
                           {"workload", change["workload"]}});
    }
  }
  const json advised = box.results(
      "SELECT model, hardware, workload FROM upgrades WHERE new_hardware LIKE '%bargain'");
  EXPECT_GT(advised.size(), 5);
  EXPECT_EQ(reported, advised.get<std::set<json>>());

  box.must_run({"run", box.write("repo.csv", "slug,gguf_repo\nllama-3.1-8b,ours/llama-GGUF\n")});
  EXPECT_THAT(diff_json(box)["advice"].dump(), HasSubstr("ours/llama-GGUF"));
  EXPECT_THAT(box.must_run({"diff"}), AllOf(HasSubstr("Advice changed"), HasSubstr("in commands")));
}

}  // namespace
}  // namespace fitgrid::test
