#include <gmock/gmock.h>

#include "tests/support/mock_hub.hpp"
#include "tests/support/sample_models.hpp"
#include "tests/support/sandbox.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class HubBuilds : public testing::Test {
 protected:
  void SetUp() override {
    hub.add_repo({{"id", "org/X-8B"}, {"safetensors", {{"total", llama_8b_parameters}}}},
                 {{"config.json", llama_8b_config().dump()}});
    ingest("hf:org/X-8B");
    ingest(box.write("gpu.csv", "slug,memory_gib,bandwidth_gb_s\ngpu,24,900\n"));
    ingest(box.write("publishers.csv", "name,preference\nq,5\n"));
    slug = box.catalog("SELECT slug FROM models")[0]["slug"];
  }

  Outcome ingest(const std::string& source) {
    Outcome outcome = box.run({"ingest", source}, hub.environment());
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome;
  }

  void publish(const std::string& repo, const std::map<std::string, double>& bytes) {
    hub.add_repo(
        {{"id", repo}, {"sha", json(bytes).dump()}, {"cardData", {{"base_model", "org/X-8B"}}}},
        {});
    hub.list_sizes(repo, bytes);
  }

  std::string builds() {
    box.must_run({"compute", "--force"});
    return box.results(
        "SELECT coalesce(group_concat(coalesce(quant, '?') || ' ' || repo, ', '), '') "
        "AS all_builds FROM (SELECT * FROM builds ORDER BY repo, quant) WHERE model = '" +
        slug + "'")[0]["all_builds"];
  }

  MockHub hub;
  Sandbox box;
  std::string slug;
};

TEST_F(HubBuilds, ARepoOfQuantsBecomesItsBasesBuildsAndStaysCurrent) {
  publish("q/org_X-8B-GGUF", {{"X-Q4_K_M.gguf", 4.9e9}, {"X-Q8_0.gguf", 8.5e9}});
  ingest("hf:q/org_X-8B-GGUF");
  EXPECT_EQ(builds(), "Q4_K_M q/org_X-8B-GGUF, Q8_0 q/org_X-8B-GGUF");
  EXPECT_THAT(box.must_run({"show", slug, "gpu", "--quant", "Q8_0"}),
              HasSubstr("-hf q/org_X-8B-GGUF:Q8_0 -hff X-Q8_0.gguf "));
  publish("q/org_X-8B-GGUF", {{"X-Q4_K_M.gguf", 4.9e9}, {"X-Q6_K.gguf", 6.6e9}});
  ingest("hf:q/org_X-8B-GGUF");
  EXPECT_EQ(builds(), "Q4_K_M q/org_X-8B-GGUF, Q6_K q/org_X-8B-GGUF");
}

TEST_F(HubBuilds, ATunedModelIsNoBuildOfItsBase) {
  publish("q/X-8B-abliterated-GGUF", {{"X-Q4_K_M.gguf", 4.9e9}});
  ingest("hf:q/X-8B-abliterated-GGUF");
  EXPECT_EQ(builds(), "");
}

TEST_F(HubBuilds, TheReposOnRecordAreListedWithoutAddingModels) {
  ingest(box.write("builds.csv",
                   "model,quant,repo\n" + slug + ",GGUF,q/any-GGUF\n" + slug + ",Q8_0,q/gone\n"));
  publish("q/any-GGUF", {{"X-Q6_K.gguf", 6.6e9}});
  const Outcome outcome = ingest("hf:builds");
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("so its builds are withdrawn"));
  EXPECT_EQ(builds(), "Q6_K q/any-GGUF");
  EXPECT_THAT(box.must_run({"show", slug, "gpu", "--quant", "Q8_0"}),
              testing::Not(HasSubstr("q/gone")));
  EXPECT_EQ(box.catalog("SELECT * FROM models").size(), 1);
  EXPECT_THAT(
      box.must_run({"show", slug, "gpu", "--quant", "Q4_K_M"}),
      testing::Not(HasSubstr("-hf q/any-GGUF:Q4_K_M")));  // it is no longer presumed to have it
}

TEST_F(HubBuilds, NewOnesAreFoundInEveryFormatAndListedAgainOnlyWhenTheyChange) {
  const auto list = [&](const std::string& revision) {
    json found = json::array();
    for (const char* repo : {"q/X-8B-GGUF", "mlx-community/X-8B-6bit", "q/X-8B-AWQ",
                             "q/X-8B-bnb-4bit", "q/X-8B-uncensored-GGUF"}) {
      found.push_back(
          {{"id", repo}, {"sha", revision}, {"lastModified", "2026-03-04T05:06:07.000Z"}});
      hub.list_sizes(repo, {{"model.safetensors", 6.5e9}, {"config.json", 900}});
    }
    hub.set("/api/models", {{.body = found.dump()}});
  };
  const auto rows = [&] {
    box.must_run({"compute", "--force"});
    return box.results(
        "SELECT group_concat(format('%s %s %s %d %s %s', label, quant, role, weights_bytes / 1e8, "
        "revision, as_of), ', ') AS rows FROM (SELECT * FROM builds ORDER BY label)")[0]["rows"];
  };
  list("one");
  hub.list_sizes("q/X-8B-GGUF", {{"X-8B-UD-Q4_K_XL.gguf", 5e9},
                                 {"X-8B-APEX-Mini.gguf", 4e9},
                                 {"mmproj-F16.gguf", 9e8},
                                 {"mtp-X-8B-Q8_0.gguf", 4e8}});
  ingest("hf:builds");
  EXPECT_EQ(rows(),
            "6bit MLX-6bit weights 65 one 2026-03-04, APEX-Mini Q3_K_M weights 40 one 2026-03-04, "
            "AWQ AWQ weights 65 one 2026-03-04, F16 F16 mmproj 9 one 2026-03-04, "
            "UD-Q4_K_XL Q4_K_XL weights 50 one 2026-03-04, mtp-Q8_0 Q8_0 drafter 4 one 2026-03-04");
  hub.take_requests();
  ingest("hf:builds");
  for (const MockRequest& request : hub.take_requests()) {
    EXPECT_EQ(request.path, "/api/models");
  }
  list("two");
  hub.list_sizes("q/X-8B-GGUF", {{"X-8B-UD-Q4_K_XL.gguf", 5.2e9}});
  hub.list_sizes("q/X-8B-AWQ", {{"README.md", 900}});
  ingest("hf:builds");
  EXPECT_EQ(
      rows(),
      "6bit MLX-6bit weights 65 two 2026-03-04, UD-Q4_K_XL Q4_K_XL weights 52 two 2026-03-04");
}

TEST_F(HubBuilds, AWithdrawnRepoComesBackAndAHubThatRefusesAllWithdrawsNone) {
  ingest(box.write("named.csv", "slug,gguf_repo\n" + slug + ",q/X-8B-GGUF\n"));
  ingest("hf:builds");
  EXPECT_EQ(builds(), "");
  publish("q/X-8B-GGUF", {{"X-Q6_K.gguf", 6.6e9}});
  ingest("hf:builds");
  EXPECT_EQ(builds(), "Q6_K q/X-8B-GGUF");

  std::string many = "model,quant,repo\n";
  for (int index = 0; index < 10; ++index) {
    many += slug + ",AWQ,q/copy-" + std::to_string(index) + "\n";
  }
  ingest(box.write("many.csv", many));
  hub.set("/api/models/q/X-8B-GGUF", {{.status = 401}});
  EXPECT_EQ(box.run({"ingest", "hf:builds"}, hub.environment()).status, 1);
  EXPECT_THAT(builds(), testing::AllOf(HasSubstr("q/X-8B-GGUF"), HasSubstr("q/copy-9")));
}

}  // namespace
}  // namespace fitgrid::test
