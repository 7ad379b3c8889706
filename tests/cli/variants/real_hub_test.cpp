#include "tests/support/real_hub.hpp"

#include <algorithm>
#include <iostream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "ingest/ingest.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;

// Every bundled model, on few devices.
class RealTail : public testing::Test {
 protected:
  void SetUp() override {
    if (!outside_data("evidence/long-tail.csv")) {
      GTEST_SKIP() << "needs evidence/ and hub/, which others published, in $FITGRID_TEST_DATA";
    }
    box.must_run({"ingest", "--bundled"});
    std::vector<std::string> removal = {"remove", "--kind", "hardware"};
    std::ranges::transform(box.catalog("SELECT slug FROM hardware WHERE slug NOT IN "
                                       "('rtx-3090-24gb', 'rtx-3060-12gb')"),
                           std::back_inserter(removal),
                           [](const json& row) { return row["slug"]; });
    box.must_run(removal);
    box.must_run({"run"});
  }

  json bundled_answers() {
    return {box.results("SELECT model, hardware, workload, label, repo, score, command FROM "
                        "best_fits WHERE model NOT GLOB 'hf-*' ORDER BY 1, 2, 3"),
            box.results("SELECT hardware, workload, mode, model FROM rankings WHERE model NOT GLOB "
                        "'hf-*' ORDER BY 1, 2, 3, rank_score DESC, model")};
  }

  json unvouched_leaders() {
    return box.results(
        "SELECT * FROM (SELECT hardware, workload, model, max(rank_score) FROM rankings "
        "WHERE mode = 'balanced' GROUP BY 1, 2) WHERE model GLOB 'hf-*'");
  }

  Sandbox box;
};

TEST_F(RealTail, LlmfitsListLeavesTheBundledAnswersAsTheyWere) {
  const json before = bundled_answers();
  const Outcome night = box.run({"run", *outside_data("hub/catalog-llmfit-2026-05.json")});
  EXPECT_EQ(night.status, 3) << night.err;  // it has counts that nothing bears out
  EXPECT_TRUE(bundled_answers() == before);
  EXPECT_EQ(unvouched_leaders(), json::array());
  EXPECT_GT(box.results("SELECT * FROM variants WHERE model NOT GLOB 'hf-*'").size(), 600);
  EXPECT_THAT(box.run({"ingest", *outside_data("hub/catalog-llmfit-2026-05.json")}).out,
              testing::ContainsRegex("variants: 0 added, 0 updated"));
}

// Counts the folded files whose real size is known.
int check_real_sizes(const Sandbox& box, const RealHub& real) {
  std::map<std::string, std::vector<std::int64_t>> real_bytes;
  for (const RealHub::Repo& repo : real.repos) {
    for (const RealFile& file : repo.files) {
      real_bytes[repo.id + " " + file.name].push_back(file.bytes);
    }
  }
  int checked = 0;
  for (const json& row : box.catalog(
           "SELECT repo || ' ' || replace(value ->> 'file_name', '{stem}', ifnull(file_stem, "
           "'{stem}')) AS file, value ->> 'weights_bytes' AS bytes FROM variants JOIN file_lists l "
           "ON l.id = file_list_id, json_each(files) WHERE bytes NOT NULL AND file NOT NULL")) {
    const auto is_near = [&](std::int64_t bytes) {
      return std::abs(row["bytes"].get<double>() / static_cast<double>(bytes) - 1) <= 0.05;
    };
    EXPECT_TRUE(std::ranges::any_of(real_bytes[row["file"]], is_near)) << row;
    ++checked;
  }
  return checked;
}

TEST_F(RealTail, TwentyThousandReposFoldWithinTheHubsLimits) {
  const json before = bundled_answers();
  const Catalog bundled = bundled_catalog();
  MockHub hub;
  const RealHub real(hub, real_repos(), bundled);
  hub.ration(500, 3000);
  const Outcome night = box.run({"run", "hf:top:30000", "--save"}, hub.environment());
  ASSERT_THAT(night.status, testing::AnyOf(0, 3)) << night.err;
  const std::vector<MockRequest> requests = hub.take_requests();
  const auto api_requests = std::ranges::count_if(
      requests, [](const MockRequest& request) { return request.path.starts_with("/api/"); });
  std::cout << night.out
            << fmt::format("{} API requests, {} for files\n", api_requests,
                           std::ssize(requests) - api_requests);
  EXPECT_LT(api_requests, std::ssize(real.repos));
  EXPECT_GT(box.results("SELECT count(*) AS n FROM variants")[0]["n"], 18'000);
  EXPECT_TRUE(bundled_answers() == before);
  EXPECT_EQ(unvouched_leaders(), json::array());
  EXPECT_GT(check_real_sizes(box, real), 100'000);

  const Outcome second = box.run({"run", "--quiet"}, hub.environment());
  EXPECT_EQ(second.status, 0);
  EXPECT_EQ(second.out + second.err, "");
  EXPECT_THAT(hub.take_requests(),
              testing::Each(testing::Field(&MockRequest::path, "/api/models")));
}

}  // namespace
}  // namespace fitgrid::test
