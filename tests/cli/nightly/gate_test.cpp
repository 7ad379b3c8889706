#include <gmock/gmock.h>

#include "tests/cli/nightly/generation.hpp"

namespace fitgrid::test {
namespace {

void expect_refusal(const Published& box, const std::string& reason) {
  const Outcome outcome = box.run({"run"});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.err,
              testing::AllOf(testing::HasSubstr(reason), testing::HasSubstr("--force")));
  EXPECT_EQ(published(box), box.first);
  EXPECT_EQ(box.last_run()["status"], "refused");
}

TEST(Gate, RefusesAnEmptyCatalogUnlessForced) {
  const Published box;
  box.must_run({"remove", "--kind", "models", "*"});
  expect_refusal(box, "empty");
  box.must_run({"run", "--force"});
  EXPECT_EQ(box.results("SELECT count(*) AS n FROM results")[0]["n"], 0);
}

TEST(Gate, RefusesASharplyShrunkenCatalogUpToItsSetting) {
  const Published box;
  box.must_run({"remove", "llama-3.1-8b", "llama-3.3-70b"});
  expect_refusal(box, "2 of the 3 published models are gone");
  box.must_run({"run", "--max-shrink", "70"});
  EXPECT_EQ(box.results("SELECT count(*) AS n FROM models")[0]["n"], 1);
}

TEST(Gate, RefusesWhenManyFitsFlipUpToItsSetting) {
  const Published box;
  box.must_run(
      {"ingest",
       box.write("shrunk.csv", "slug,memory_gib\nm4-16gb,2\nrtx-3060-12gb,2\nrtx-4090-24gb,2\n")});
  expect_refusal(box, "flipped");
  box.must_run({"run", "--max-flipped", "100"});
  EXPECT_NE(published(box), box.first);
}

TEST(Gate, LetsOneRecordGoAndTheEstimatorChange) {
  const Published box;
  box.must_run({"remove", "llama-3.1-8b"});
  EXPECT_EQ(box.run({"run"}).status, 0);
  EXPECT_EQ(box.run({"run", "--estimator", "reference"}).status, 0);
}

TEST(Gate, RefusesWhenWorkloadsGoOrOtherRecordsTakeThePlaceOfOurs) {
  const Published box;
  box.must_run({"remove", "--kind", "workloads", "rag", "chat"});
  expect_refusal(box, "2 of the 5 published workloads");
  box.must_run({"remove", "--kind", "models", "*"});
  box.must_run({"ingest", box.write("m.csv", "slug,nominal_params_b\na,1\nb,2\nc,3\nd,4\n")});
  expect_refusal(box, "3 of the 3 published models");
}

TEST(Gate, CannotBeForcedWithoutAWorkloadAQuantOrAMode) {
  for (const std::string kind : {"workload", "quant", "mode"}) {
    const Published box;
    box.must_run({"remove", "--kind", kind + "s", "*"});
    const Outcome outcome = box.run({"run", "--force"});
    EXPECT_EQ(outcome.status, 4);
    EXPECT_THAT(outcome.err, testing::HasSubstr("has no " + kind));
    EXPECT_EQ(published(box), box.first);
  }
}

}  // namespace
}  // namespace fitgrid::test
