// Set-ups whose right answer is well known, and the advice that one would give a friend about them.

#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;

struct Judgement {
  std::string model;
  std::string hardware;
  std::string workload;
  std::set<std::string> quants;
  std::set<std::string> verdicts;
  double least_tok_s;
  double most_tok_s;
};

const std::set<std::string> four_bits = {"IQ4_XS", "Q4_K_M", "MLX-4bit"};
const std::set<std::string> four_or_five_bits = {"IQ4_XS", "Q4_K_M", "Q5_K_M", "MLX-4bit"};
const std::set<std::string> many_bits = {"Q6_K", "Q8_0", "MLX-8bit"};
const std::set<std::string> on_device = {"runs_great", "runs", "tight_fit"};

const std::vector<Judgement> judgements = {
    {"llama-3.1-8b", "rtx-4060-laptop-8gb", "chat", four_or_five_bits, on_device, 28, 50},
    {"qwen-3-30b-a3b", "rtx-4060-laptop-8gb", "chat", four_or_five_bits, {"with_offload"}, 15, 45},
    // Q8_0 takes 9 of the card's 12 GiB and outruns a reader, so it is as sound a pick as Q6_K.
    {"llama-3.1-8b", "rtx-3060-12gb", "chat", many_bits, {"runs_great"}, 35, 60},
    {"qwen-3-14b", "rtx-3060-12gb", "coding", four_bits, on_device, 22, 38},
    {"qwen-3.5-35b-a3b", "rtx-3060-12gb", "coding", four_or_five_bits, {"with_offload"}, 20, 60},
    {"llama-3.1-8b", "rtx-4090-24gb", "coding", many_bits, {"runs_great"}, 80, 130},
    {"qwen-2.5-coder-32b", "rtx-4090-24gb", "coding", four_bits, on_device, 32, 48},
    {"llama-3.3-70b", "rtx-4090-24gb", "agentic_coding", {}, {"barely"}, 1, 8},
    // Split by tensor, both cards read at once: 1,872 GB/s over 40 GB is 47 tok/s at the most.
    {"llama-3.3-70b", "2x-rtx-3090-24gb", "chat", four_bits, on_device, 20, 35},
    {"llama-3.1-8b", "m4-16gb", "chat", four_or_five_bits, on_device, 15, 25},
    {"qwen-2.5-coder-32b", "m4-16gb", "coding", {"Q4_K_M"}, {"wont_fit"}, 0, 0},
    {"llama-3.3-70b", "m4-max-128gb", "chat", four_bits, {"runs"}, 7, 13},
    {"gpt-oss-120b", "m4-max-128gb", "coding", {}, {"runs_great"}, 50, 100},
    {"qwen-2.5-coder-32b", "h100-sxm-80gb", "coding", {"FP8"}, {"runs_great"}, 50, 95},
    {"qwen-3-30b-a3b", "cpu-ddr5-5600-2ch-64gb", "chat", four_or_five_bits, {"runs"}, 12, 32},
    {"llama-3.3-70b", "cpu-ddr5-5600-2ch-64gb", "chat", four_bits, {"slow"}, 0.8, 2}};

void compute_known_set_ups(const Sandbox& box) {
  std::vector<std::string> models = {"deepseek-v3-671b"};
  std::vector<std::string> hardware = {"rtx-3090-24gb", "rtx-5090-32gb", "gtx-1080-8gb",
                                       "rx-7900-xtx-24gb"};
  for (const Judgement& judgement : judgements) {
    models.push_back(judgement.model);
    hardware.push_back(judgement.hardware);
  }
  ingest_bundled_records(box, models, hardware);
  box.must_run({"compute"});
}

json rows_for(const Sandbox& box, std::string_view view, std::string_view model,
              std::string_view hardware, std::string_view condition) {
  return box.results(fmt::format("SELECT * FROM {} WHERE model = '{}' AND hardware = '{}' AND {}",
                                 view, model, hardware, condition));
}

TEST(Advice, IsWhatAnExperiencedUserWouldGive) {
  const Sandbox box;
  compute_known_set_ups(box);
  for (const Judgement& known : judgements) {
    SCOPED_TRACE(known.model + " on " + known.hardware);
    const json best = rows_for(box, "best_fits", known.model, known.hardware,
                               "workload = '" + known.workload + "'")[0];
    EXPECT_TRUE(known.quants.empty() || known.quants.contains(best["quant"])) << best["quant"];
    EXPECT_THAT(known.verdicts, testing::Contains(best["verdict"].get<std::string>()));
    const double decode = best["decode_tok_s"].is_null() ? 0 : best["decode_tok_s"].get<double>();
    EXPECT_GE(decode, known.least_tok_s);
    EXPECT_LE(decode, known.most_tok_s);
  }
}

// Wrong answers that users reported against other tools.
TEST(Advice, AvoidsFaultsKnownFromTheField) {
  const Sandbox box;
  compute_known_set_ups(box);
  const auto result = [&](const char* model, const char* hardware, const std::string& quant) {
    return rows_for(box, "results", model, hardware,
                    "workload = 'chat' AND quant = '" + quant + "'")[0];
  };
  EXPECT_NEAR(result("deepseek-v3-671b", "h100-sxm-80gb", "Q4_K_M")["required_gib"], 380, 15);
  EXPECT_EQ(result("qwen-3.5-35b-a3b", "rtx-3060-12gb", "Q4_K_M")["placement"], "experts_on_host");
  EXPECT_EQ(result("llama-3.3-70b", "m4-16gb", "Q2_K")["fit"],
            "too_heavy");  // nowhere to offload to
  EXPECT_EQ(result("llama-3.1-8b", "rtx-4090-24gb", "MLX-4bit")["unsupported_reason"],
            "needs_apple_silicon");
  EXPECT_EQ(result("llama-3.1-8b", "m4-max-128gb", "FP8")["unsupported_reason"],
            "needs_server_gpu");
  EXPECT_EQ(result("llama-3.1-8b", "gtx-1080-8gb", "AWQ")["unsupported_reason"], "gpu_too_old");
  EXPECT_EQ(result("llama-3.1-8b", "rx-7900-xtx-24gb", "NVFP4")["unsupported_reason"],
            "needs_nvidia");
  EXPECT_EQ(result("llama-3.1-8b", "rx-7900-xtx-24gb", "FP8")["unsupported_reason"],
            "needs_number_format");
  EXPECT_EQ(result("gpt-oss-120b", "h100-sxm-80gb", "Q2_K")["mxfp4_experts"], 1);
}

TEST(Advice, MoreCardsNeverLowerAScore) {
  const Sandbox box;
  ingest_bundled_records(box, {"llama-3.2-1b", "qwen-2.5-7b", "qwen-3-30b-a3b", "llama-3.3-70b"},
                         {"rtx-3090-24gb", "2x-rtx-3090-24gb", "4x-rtx-3090-24gb"});
  box.must_run({"compute"});
  const json pairs = box.results(
      "SELECT count(*) AS n, total(more.score < fewer.score) AS lower, "
      "total(more.decode_tok_s < fewer.decode_tok_s) AS slower "
      "FROM results fewer JOIN results more USING (model, quant, workload) "
      "JOIN hardware a ON a.slug = fewer.hardware JOIN hardware b ON b.slug = more.hardware "
      "WHERE a.gpu_count < b.gpu_count")[0];
  EXPECT_GT(pairs["slower"], 0);
  EXPECT_EQ(pairs["lower"], 0);
}

TEST(Advice, ServesAsVllmWould) {
  const Sandbox box;
  ingest_bundled_records(box, {"qwen-2.5-7b", "deepseek-v3-671b", "gpt-oss-120b", "llama-3.3-70b"},
                         {"h200-sxm-141gb", "8x-h200-sxm-141gb", "h20-141gb"});
  box.must_run({"compute"});
  const auto page = [&](const char* model, const char* hardware) {
    return json::parse(box.must_run({"show", model, hardware, "--quant", "FP8", "--json"}));
  };
  // Its 28 heads go into four, and not into eight.
  EXPECT_THAT(page("qwen-2.5-7b", "8x-h200-sxm-141gb")["commands"][0]["command"].get<std::string>(),
              testing::HasSubstr("--tensor-parallel-size 4 --pipeline-parallel-size 2"));
  const json native =
      json::parse(box.must_run({"show", "gpt-oss-120b", "h200-sxm-141gb", "--json"}));
  EXPECT_THAT(native["commands"][0]["command"].get<std::string>(),
              testing::StartsWith("vllm serve openai/gpt-oss-120b --max-model-len"));

  // Each of the eight GPUs holds all of each user's latent cache.
  const json latent = page("deepseek-v3-671b", "8x-h200-sxm-141gb")["result"];
  EXPECT_LE((latent["max_users"].get<double>() - 1) * 8 * latent["kv_cache_gib"].get<double>(),
            latent["headroom_gib"].get<double>());

  // 296 TFLOPS in FP8, and two for each of the 68 billion weights in its layers.
  EXPECT_LT(page("llama-3.3-70b", "h20-141gb")["result"]["prefill_tok_s"], 296e12 / (2 * 68e9));
}

TEST(Advice, CallsMinutesBeforeTheFirstTokenTooSlow) {
  const Sandbox box;
  ingest_bundled_records(box, {"deepseek-coder-v2-236b"}, {"cpu-ddr5-4800-8ch-512gb"});
  box.must_run({"compute"});
  EXPECT_EQ(box.results("SELECT verdict, bottleneck FROM best_fits WHERE workload = 'rag'"),
            R"([{"verdict": "slow", "bottleneck": "compute"}])"_json);
}

}  // namespace
}  // namespace fitgrid::test
