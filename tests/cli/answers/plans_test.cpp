// The best way to run a model, as experienced owners of these machines run it.

#include <fmt/format.h>

#include "tests/cli/launch/offered.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Plans = Offered;

TEST_F(Plans, CombineEveryFreeChange) {
  compute({"qwen-3.6-27b"}, {"rtx-4070-12gb"});
  const json shown = page({"qwen-3.6-27b", "rtx-4070-12gb"});
  EXPECT_EQ(shown["result"]["quant"], "IQ3_XXS");
  EXPECT_EQ(shown["result"]["placement"], "device");
  EXPECT_GE(shown["result"]["score"], 62);
  EXPECT_NEAR(shown["result"]["decode_tok_s"], 31, 2);
  EXPECT_THAT(command_in(shown), AllOf(HasSubstr("-ctk q8_0"), HasSubstr("--no-mmproj")));
  EXPECT_THAT(shown["plan"]["gives_up"], AllOf(HasSubstr("images"), HasSubstr("cache")));

  const std::string text = box.must_run({"show", "qwen-3.6-27b", "rtx-4070-12gb"});
  EXPECT_LT(std::ranges::count(text.substr(0, text.find(command_in(shown))), '\n'), 12);
}

// An owner reports 47 to 56 tok/s for this set-up.
TEST_F(Plans, HoldALongContextWithTheTowerInRam) {
  compute({"qwen-3.8-27b"}, {"rtx-3090-24gb"});
  const json shown = page({"qwen-3.8-27b", "rtx-3090-24gb", "--context", "215K", "--vision"});
  EXPECT_EQ(shown["result"]["quant"], "IQ4_XS");
  EXPECT_EQ(shown["result"]["placement"], "device");
  EXPECT_NEAR(shown["result"]["decode_tok_s"], 50, 10);
  EXPECT_THAT(command_in(shown), AllOf(HasSubstr("-ctk q8_0"), HasSubstr("--spec-type draft"),
                                       HasSubstr("--no-mmproj-offload")));
}

TEST_F(Plans, ShortenAnOffloadedWaitWithALargerMicroBatch) {
  compute({"gpt-oss-120b"}, {"rtx-3090-24gb"});
  const Words pair = {"gpt-oss-120b", "rtx-3090-24gb", "--workload", "rag"};
  const json shown = page(pair);
  EXPECT_THAT(command_in(shown), HasSubstr("-ub 4096"));
  EXPECT_LT(shown["result"]["ttft_ms"], 20'000);
  EXPECT_THAT(shown["plan"]["ram_note"], HasSubstr("64.0 GiB of RAM"));

  Words fixed = pair;
  fixed.insert(fixed.end(), {"--micro-batch", "512"});
  EXPECT_EQ(page(fixed)["plan"]["micro_batch_tokens"], 512);
  EXPECT_GT(page(fixed)["result"]["ttft_ms"], 40'000);
}

TEST_F(Plans, RaiseAMacsGpuShareOnlyWhereTheSystemKeepsEnough) {
  compute({"gpt-oss-20b", "llama-3.3-70b"}, {"m2-16gb", "m4-24gb"});
  const json step = page({"gpt-oss-20b", "m2-16gb"})["improvements"].at(0);
  ASSERT_EQ(step["code"], "more_gpu_memory");
  const int mib = step["outcome"]["new_gpu_memory_mib"];
  EXPECT_GE(mib, 1024 * step["outcome"]["new_required_gib"].get<double>());
  EXPECT_LE(mib, 13 * 1024);
  EXPECT_THAT(step["command"], HasSubstr(fmt::format("sysctl iogpu.wired_limit_mb={}", mib)));
  EXPECT_THAT(page({"llama-3.3-70b", "m2-16gb"}).dump(), Not(HasSubstr("iogpu")));
}

TEST_F(Plans, AssumeTheRamThatSuchAMachineHas) {
  compute({"gpt-oss-120b", "qwen-3.6-35b-a3b", "llama-3.3-70b"},
          {"rtx-4060-laptop-8gb", "rtx-4070-12gb", "rtx-3090-24gb", "m4-max-64gb"});
  EXPECT_EQ(
      box.results("SELECT DISTINCT hardware, installed_ram_gib AS gib FROM best_fits "
                  "ORDER BY 2, 1"),
      R"([{"hardware": "rtx-4060-laptop-8gb", "gib": 16}, {"hardware": "rtx-4070-12gb", "gib": 32},
                {"hardware": "m4-max-64gb", "gib": 64}, {"hardware": "rtx-3090-24gb", "gib": 64}])"_json);
  const json most = box.results(
      "SELECT max(host_ram_gib) AS gib FROM plans WHERE installed_ram_gib = 32")[0]["gib"];
  EXPECT_GT(most, 15);
  EXPECT_LE(most, 26);

  // 60 GiB of weights, of which the card holds 11.
  const json sizes = box.results(
      "SELECT installed_ram_gib, fit, score FROM plans WHERE model = 'gpt-oss-120b' AND hardware = "
      "'rtx-4070-12gb' AND workload = 'chat' ORDER BY 1");
  ASSERT_EQ(sizes.size(), 5);
  EXPECT_EQ(sizes[1]["fit"], "too_heavy");
  EXPECT_EQ(sizes[2]["fit"], "offload");
  const json asked =
      page({"gpt-oss-120b", "rtx-4070-12gb", "--workload", "chat", "--host-ram", "64"});
  EXPECT_EQ(asked["result"]["score"], sizes[2]["score"]);
}

TEST_F(Plans, ServeSeveralUsersInTheirOwnSetUpOrSayWhyNot) {
  compute({"qwen-3-32b", "llama-3.3-70b"}, {"h100-sxm-80gb", "m4-max-64gb"});
  const auto level = [&](const std::string& model, const std::string& hardware) {
    return box.results(
        fmt::format("SELECT * FROM serving WHERE (model, hardware, workload, users) = ('{}', '{}', "
                    "'coding', 16)",
                    model, hardware));
  };
  const json served = level("qwen-3-32b", "h100-sxm-80gb").at(0);
  EXPECT_EQ(served["quant"], "FP8");
  EXPECT_EQ(served["kv_type"], "fp8");
  EXPECT_NEAR(served["decode_tok_s"], 53, 6);
  EXPECT_THAT(served["command"], HasSubstr("--max-num-seqs 16"));
  EXPECT_EQ(level("llama-3.3-70b", "m4-max-64gb"), json::array());
  EXPECT_THAT(box.must_run({"show", "llama-3.3-70b", "m4-max-64gb"}), HasSubstr("too slow to use"));
}

TEST_F(Plans, AreOneAnswerEverywhere) {
  const Words models = {"qwen-3.6-27b", "gpt-oss-120b", "llama-3.3-70b", "gemma-4-12b"};
  compute(models, {"rtx-3090-24gb", "2x-rtx-3090-24gb", "rtx-4070-12gb", "m4-max-64gb"});
  const std::string columns = "model, hardware, quant, label, kv_type, fit, score, command";
  const json best =
      box.results("SELECT " + columns +
                  " FROM best_fits WHERE workload = 'coding' AND grade <> 'F' ORDER BY 1, 2");
  ASSERT_GE(best.size(), 12);
  EXPECT_EQ(
      box.results("SELECT " + columns +
                  " FROM context_fits WHERE context_tokens = 16384 AND score > 0 ORDER BY 1, 2"),
      best);
  for (const json& plan : best) {
    SCOPED_TRACE(plan.dump());
    const json shown = page({plan["model"], plan["hardware"]});
    EXPECT_EQ(shown["result"]["score"], plan["score"]);
    EXPECT_EQ(command_in(shown), plan["command"].get<std::string>());
    const json listed = json::parse(box.must_run({"recommend", plan["hardware"], "--json"}));
    const auto entry =
        std::ranges::find(listed, plan["model"], [](const json& other) { return other["model"]; });
    ASSERT_NE(entry, listed.end());
    EXPECT_EQ((*entry)["score"], plan["score"]);
    EXPECT_EQ((*entry)["command"], plan["command"]);
  }
  EXPECT_EQ(
      box.results("SELECT count(*) AS n FROM rankings r JOIN best_fits b USING (model, "
                  "hardware, workload) WHERE (r.quant, r.score) <> (b.quant, b.score)")[0]["n"],
      0);

  const auto replayed = estimated(
      box,
      box.must_run({"query", "--format", "csv",
                    "SELECT model, hardware, workload, coalesce(label, quant) AS quant, kv_type, "
                    "speculative, vision, micro_batch_tokens, split_mode, context_tokens, "
                    "installed_ram_gib AS host_ram_gib, score, required_gib, decode_tok_s "
                    "FROM plans WHERE decode_tok_s > 0"}));
  ASSERT_GT(replayed.size(), 400);
  for (const CsvRow& row : replayed) {
    for (const std::string column : {"score", "required_gib", "decode_tok_s"}) {
      ASSERT_EQ(std::stod(row.at("est_" + column)), std::stod(row.at(column)))
          << column << testing::PrintToString(row);
    }
  }
}

}  // namespace
}  // namespace fitgrid::test
