// Set-ups outside the nightly grid, the context ladder, and several users at once.

#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json answer(const Sandbox& box, std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  return json::parse(box.must_run(arguments));
}

// Dense, experts, a sliding window and recurrent layers; a card, a rig, a Mac and a server.
void ingest_varied_catalog(const Sandbox& box) {
  ingest_bundled_records(
      box, {"llama-3.1-8b", "qwen-3-30b-a3b", "gemma-3-27b", "qwen-3.8-27b"},
      {"rtx-3080-10gb", "rtx-3090-24gb", "2x-rtx-3090-24gb", "m4-16gb", "h100-sxm-80gb"});
}

TEST(Ladder, RowsEqualExplainForTheSameSetUp) {
  const Sandbox box;
  ingest_varied_catalog(box);
  box.must_run({"compute"});
  json::array_t rows = box.results("SELECT * FROM context_results WHERE fit <> 'unsupported'");
  std::ranges::shuffle(rows, std::mt19937(13));  // NOLINT(cert-msc*)
  rows.resize(16);
  for (const json& row : rows) {
    SCOPED_TRACE(row.dump());
    const json explained =
        answer(box, {"explain", row["model"], row["hardware"], "--quant", row["quant"], "--kv-type",
                     row["kv_type"], "--context", row["context_tokens"].dump()});
    for (const char* name : {"fit", "required_gib", "score", "full_prompt_s"}) {
      EXPECT_EQ(explained[name], row[name]) << name;
    }
    EXPECT_EQ(explained["full_decode_tok_s"], row["decode_tok_s"]);
  }
}

TEST(Ladder, ALongerContextNeverNeedsLessAndEachRungThatRunsHasAPlan) {
  const Sandbox box;
  ingest_varied_catalog(box);
  box.must_run({"compute"});
  const json steps = box.results(R"(
      SELECT count(*) AS steps, total(required_gib < less_gib) AS falls,
             total(score > 0 AND shorter_score = 0) AS revivals,
             total(full_prompt_s <= shorter_s) AS quicker
      FROM (SELECT *, lag(required_gib) OVER up AS less_gib, lag(score) OVER up AS shorter_score,
                   lag(full_prompt_s) OVER up AS shorter_s FROM context_results
            WINDOW up AS (PARTITION BY model, hardware, quant, kv_type ORDER BY context_tokens))
      WHERE less_gib IS NOT NULL)")[0];
  EXPECT_GT(steps["steps"], 2000);
  EXPECT_EQ(steps["falls"], 0);
  EXPECT_EQ(steps["revivals"], 0);
  EXPECT_EQ(steps["quicker"], 0);
  EXPECT_THAT(
      box.results(
          "SELECT model, hardware, context_tokens FROM context_results WHERE fit = 'runs_well' "
          "EXCEPT SELECT model, hardware, context_tokens FROM context_fits WHERE score > 0"),
      testing::IsEmpty());
  // Llama 3.1's limit is 131,072, and its cache takes 128 KiB a token.
  const json llama = box.results(
      "SELECT context_tokens, required_gib FROM context_results WHERE model = 'llama-3.1-8b' AND "
      "hardware = 'rtx-3090-24gb' AND quant = 'Q4_K_M' AND kv_type = 'f16'");
  ASSERT_EQ(llama.size(), 6);
  EXPECT_EQ(llama[5]["context_tokens"], 131072);
  EXPECT_NEAR(llama[5]["required_gib"].get<double>() - llama[4]["required_gib"].get<double>(), 8,
              0.25);
}

TEST(Serving, MoreUsersGetLessEachAndMoreInAll) {
  const Sandbox box;
  ingest_varied_catalog(box);
  box.must_run({"compute"});
  const json levels = box.results(
      "SELECT * FROM serving WHERE model = 'llama-3.1-8b' AND hardware = 'h100-sxm-80gb' AND "
      "workload = 'chat' ORDER BY users");
  ASSERT_EQ(levels.size(), 4);
  EXPECT_EQ(levels[3]["users"], 64);
  EXPECT_LT(levels[3]["decode_tok_s"], levels[0]["decode_tok_s"]);
  EXPECT_GT(levels[2]["total_tok_s"], 6 * levels[0]["total_tok_s"].get<double>());
  EXPECT_THAT(box.results("SELECT model, hardware, workload, quant, decode_tok_s FROM best_fits "
                          "WHERE score > 0 AND verdict NOT IN ('slow', 'barely') EXCEPT SELECT "
                          "model, hardware, workload, quant, "
                          "decode_tok_s FROM serving WHERE users = 1"),
              testing::IsEmpty());
  // Sixteen contexts of 16K take 17 GiB in eight bits, and 64 take 36 GiB even in four.
  EXPECT_EQ(box.results("SELECT max(users) AS most FROM serving WHERE model = 'llama-3.1-8b' AND "
                        "hardware = 'rtx-3090-24gb' AND workload = 'coding'")[0]["most"],
            16);
}

// vLLM's log of this set-up shows room for 302,921 tokens.
TEST(WhatIf, TwoCardsHoldAQuarterMillionTokensInAnFp8Cache) {
  const Sandbox box;
  ingest_varied_catalog(box);
  const json page = answer(box, {"show", "qwen-3.8-27b", "rtx-3090-24gb", "--gpus", "2", "--quant",
                                 "FP8", "--kv-type", "fp8", "--context", "256K"});
  EXPECT_EQ(page["hardware"]["slug"], "2x-rtx-3090-24gb");
  EXPECT_EQ(page["result"]["placement"], "device");
  EXPECT_EQ(page["result"]["context_tokens"], 262144);
  EXPECT_THAT(page["marks"].dump(), HasSubstr("quantized_cache"));
  EXPECT_TRUE(page["more_models"].empty());  // none of the others holds so long a context
  EXPECT_FALSE(answer(box, {"show", "qwen-3.8-27b", "rtx-3090-24gb", "--gpus", "2", "--context",
                            "32K"})["more_models"]
                   .empty());
}

// Measured at 9,156 MiB and 45 tok/s.
TEST(WhatIf, WithoutItsVisionTowerAModelStaysOnTheCard) {
  const Sandbox box;
  ingest_varied_catalog(box);
  const std::vector<CsvRow> rows = estimated(box,
                                             "model,hardware,quant,context_tokens,kv_type,vision\n"
                                             "qwen-3.8-27b,rtx-3080-10gb,IQ2_XXS,16K,q8_0,1\n"
                                             "qwen-3.8-27b,rtx-3080-10gb,IQ2_XXS,16K,q8_0,0\n");
  EXPECT_EQ(rows[0].at("est_fit"), "offload");
  EXPECT_EQ(rows[1].at("est_fit"), "tight_fit");
  EXPECT_NEAR(std::stod(rows[1].at("est_required_gib")), 9156.0 / 1024, 0.6);
  EXPECT_NEAR(std::stod(rows[1].at("est_decode_tok_s")), 45, 12);
}

TEST(WhatIf, TheHostsRamAndItsSpeedAreColumnsToo) {
  const Sandbox box;
  ingest_varied_catalog(box);
  const std::vector<CsvRow> rows =
      estimated(box,
                "model,hardware,quant,host_ram_gib,host_bandwidth_gb_s\n"
                "qwen-3-30b-a3b,rtx-3080-10gb,Q8_0,16,\n"
                "qwen-3-30b-a3b,rtx-3080-10gb,Q8_0,64,40\n"
                "qwen-3-30b-a3b,rtx-3080-10gb,Q8_0,64,100\n");
  EXPECT_EQ(rows[0].at("est_fit"), "too_heavy");
  EXPECT_GT(std::stod(rows[2].at("est_decode_tok_s")),
            1.3 * std::stod(rows[1].at("est_decode_tok_s")));
  const json page = answer(box, {"show", "qwen-3-30b-a3b", "rtx-3080-10gb", "--quant", "Q8_0",
                                 "--host-ram", "64", "--host-bandwidth", "40"});
  EXPECT_EQ(page["result"]["decode_tok_s"], std::stod(rows[1].at("est_decode_tok_s")));
}

TEST(WhatIf, DraftingCostsMemoryAndGainsSpeedForAModelThatShipsIt) {
  const Sandbox box;
  ingest_varied_catalog(box);
  std::vector<std::string> question = {"explain", "qwen-3.8-27b", "3090", "--quant", "Q4_K_M"};
  const json plain = answer(box, question);
  question.insert(question.end(), {"--speculative", "mtp"});
  const json drafting = answer(box, question);
  const auto ratio = [&](const char* name) {
    return drafting[name].get<double>() / plain[name].get<double>();
  };
  EXPECT_GT(ratio("required_gib"), 1.01);
  // The published pairs of dense models gain 1.25 to 2.46 times.
  EXPECT_NEAR(ratio("decode_tok_s"), 1.85, 0.4);
  EXPECT_GT(ratio("decode_high_tok_s"), ratio("decode_low_tok_s"));

  question[1] = "llama-3.1-8b";
  const Outcome refused = box.run(question);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("llama-3.1-8b ships no multi-token prediction layers"));
}

TEST(WhatIf, ThatChangesNothingGivesTheNightsPage) {
  const Sandbox box;
  ingest_varied_catalog(box);
  box.must_run({"compute"});
  EXPECT_EQ(answer(box, {"show", "gemma-3-27b", "rtx-3080-10gb", "--gpus", "1"}),
            answer(box, {"show", "gemma-3-27b", "rtx-3080-10gb"}));
}

TEST(Estimate, PicksTheQuantThatACaseLeavesOut) {
  const Sandbox box;
  ingest_varied_catalog(box);
  box.must_run({"compute"});
  const std::vector<CsvRow> rows = estimated(
      box, box.must_run({"query", "--format", "csv",
                         "SELECT model, hardware, quant AS pick FROM best_fits WHERE workload = "
                         "'coding'"}));
  ASSERT_EQ(rows.size(), 20);
  for (const CsvRow& row : rows) {
    EXPECT_EQ(row.at("est_quant"), row.at("pick")) << testing::PrintToString(row);
  }
}

}  // namespace
}  // namespace fitgrid::test
