// The set-ups that owners tune. Each expected speed was published by one of them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using testing::HasSubstr;

class TunedSetUp : public testing::Test {
 protected:
  TunedSetUp() {
    ingest_bundled_records(box,
                           {"gpt-oss-120b", "qwen-3.8-27b", "qwen-3.6-35b-a3b", "gemma-4-31b",
                            "qwen-3-32b", "qwen-3-coder-30b-a3b", "nemotron-3-nano-30b-a3b"},
                           {"rtx-3090-24gb", "rtx-5060-ti-16gb", "ryzen-ai-max-395-128gb",
                            "dgx-spark-128gb", "h100-sxm-80gb"});
  }

  // One column of the answers to these cases.
  [[nodiscard]] std::vector<double> figures(const char* column, const std::string& cases) const {
    std::vector<double> values;
    for (const CsvRow& row : estimated(box, cases)) {
      values.push_back(std::stod(row.at(column)));
    }
    return values;
  }

  static auto within(double share, double measured) {
    return testing::DoubleNear(measured, share * measured);
  }

  Sandbox box;
};

// A post in r/LocalLLaMA, which does not say how fast its RAM or its slot is.
TEST_F(TunedSetUp, ALargerMicroBatchReadsAnOffloadedPromptFasterAndTakesMemory) {
  std::string cases =
      "model,hardware,quant,depth_tokens,prompt_tokens,cpu_moe_layers,micro_batch_tokens\n";
  for (const int tokens : {512, 2048, 4096, 8192}) {
    cases += fmt::format("gpt-oss-120b,rtx-3090-24gb,MXFP4,0,{},26,{}\n", std::max(4096, tokens),
                         tokens);
  }
  EXPECT_THAT(figures("est_prefill_tok_s", cases),
              testing::ElementsAre(within(0.25, 380), within(0.25, 1113), within(0.25, 1682),
                                   within(0.25, 2091)));
  const std::vector<double> bytes = figures("est_compute_bytes", cases);
  EXPECT_EQ(bytes.at(3), 16 * bytes.at(0));
}

TEST_F(TunedSetUp, APromptsLengthMakesNoCliffAndANarrowSlotSlowsIt) {
  const std::vector<double> tok_s =
      figures("est_prefill_tok_s", R"(model,hardware,quant,prompt_tokens,cpu_moe_layers,pcie_gb_s
qwen-3.6-35b-a3b,rtx-3090-24gb,Q4_K_M,2048,40,
qwen-3.6-35b-a3b,rtx-3090-24gb,Q4_K_M,4096,40,
qwen-3.6-35b-a3b,rtx-3090-24gb,Q4_K_M,4096,40,3.9
qwen-3.6-35b-a3b,rtx-3090-24gb,Q4_K_M,4096,40,3.0 x4
)");
  EXPECT_THAT(tok_s.at(1), within(0.03, tok_s.at(0)));
  EXPECT_LT(tok_s.at(2), tok_s.at(1) / 3);
  EXPECT_EQ(tok_s.at(3), tok_s.at(2));
}

TEST_F(TunedSetUp, EveryKindOfRowReadsEveryLever) {
  const auto with = [&](const char* column, const char* lever, const char* value) {
    std::string cases =
        fmt::format("model,hardware,gpu_count,quant,backend,concurrency,{}\n", lever);
    for (const char* kind : {",", "cuda,", ",4"}) {
      cases += fmt::format("qwen-3.8-27b,rtx-3090-24gb,2,Q4_K_M,{},{}\n", kind, value);
    }
    return figures(column, cases);
  };
  const auto exceeds =
      testing::Pointwise(testing::Gt(), with("est_decode_tok_s", "speculative", ""));
  EXPECT_THAT(with("est_decode_tok_s", "speculative", "mtp"), exceeds);
  EXPECT_THAT(with("est_decode_tok_s", "split_mode", "tensor"), exceeds);
  EXPECT_THAT(with("est_ttft_ms", "micro_batch_tokens", "32"),
              testing::Pointwise(testing::Gt(), with("est_ttft_ms", "micro_batch_tokens", "")));
}

// llama.cpp's pull request 23398: 6.7 tok/s becomes 18 to 22.
TEST_F(TunedSetUp, ADrafterOfItsOwnCostsItsFileAndGainsSpeed) {
  box.must_run(
      {"ingest",
       box.write("builds.csv",
                 "model,quant,repo,file_name,weights_bytes,role,has_mtp\n"
                 "gemma-4-31b,Q8_0,ggml-org/"
                 "gemma-4-31B-it-GGUF,mtp-gemma-4-31B-it-Q8_0.gguf,515000000,drafter,1\n")});
  const std::string cases = R"(model,hardware,quant,context_tokens,speculative
gemma-4-31b,ryzen-ai-max-395-128gb,Q8_0,2048,
gemma-4-31b,ryzen-ai-max-395-128gb,Q8_0,2048,draft
gemma-4-31b,ryzen-ai-max-395-128gb,Q8_0,2048,mtp
)";
  EXPECT_THAT(figures("est_decode_tok_s", cases),
              testing::ElementsAre(within(0.1, 6.7), within(0.2, 20), within(0.2, 20)));
  const std::vector<double> gib = figures("est_required_gib", cases);
  EXPECT_NEAR(gib.at(1) - gib.at(0), 0.5, 0.1);
  const Outcome refused =
      box.run({"explain", "qwen-3-coder-30b-a3b", "3090", "--speculative", "draft"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("no drafter of qwen-3-coder-30b-a3b is on record"));
}

TEST_F(TunedSetUp, ADrafterThatNoRunHasTimedIsExtrapolatedAndDoubtedMore) {
  const auto with_drafter = [&](int has_mtp) {
    box.must_run(
        {"ingest",
         box.write(
             "builds.csv",
             fmt::format("model,quant,repo,file_name,weights_bytes,role,has_mtp\n"
                         "gemma-4-31b,Q8_0,a/drafter-GGUF,drafter-Q8_0.gguf,515000000,drafter,{}\n",
                         has_mtp))});
    return nlohmann::json::parse(
        box.must_run({"show", "gemma-4-31b", "ryzen-ai-max-395-128gb", "--quant", "Q8_0",
                      "--speculative", "draft", "--json"}))["result"];
  };
  const auto low_end = [](const nlohmann::json& result) {
    return result["decode_low_tok_s"].get<double>() / result["decode_tok_s"].get<double>();
  };
  const nlohmann::json own_layers = with_drafter(1);
  const nlohmann::json other = with_drafter(0);
  EXPECT_NE(own_layers["evidence"], "extrapolated");
  EXPECT_EQ(other["evidence"], "extrapolated");
  EXPECT_LT(low_end(other), 0.9 * low_end(own_layers));
}

// Published gains with experts in RAM run from 0.47 to 1.45 times, and on a dense model from 1.25.
TEST_F(TunedSetUp, DraftingGainsLessWithExpertsInSlowRam) {
  const std::vector<double> tok_s = figures(
      "est_decode_tok_s", R"(model,hardware,quant,cpu_moe_layers,host_bandwidth_gb_s,speculative
qwen-3.6-35b-a3b,rtx-3090-24gb,Q4_K_M,0,,
qwen-3.6-35b-a3b,rtx-3090-24gb,Q4_K_M,0,,mtp
qwen-3.6-35b-a3b,rtx-3090-24gb,Q4_K_M,40,DDR4-2400,
qwen-3.6-35b-a3b,rtx-3090-24gb,Q4_K_M,40,DDR4-2400,mtp
)");
  EXPECT_LT(tok_s.at(3) / tok_s.at(2), tok_s.at(1) / tok_s.at(0));
  EXPECT_LT(tok_s.at(3) / tok_s.at(2), 1.45);
}

// qwen38-mtp's pull request 24: 22 becomes 37. llama.cpp's 19378: 0.7 to 0.8 times with experts.
TEST_F(TunedSetUp, ASplitByTensorSpeedsADenseModelAndNotOneWithExperts) {
  const std::vector<double> tok_s =
      figures("est_decode_tok_s", R"(model,hardware,gpu_count,quant,depth_tokens,split_mode
qwen-3.8-27b,rtx-5060-ti-16gb,2,Q4_K_XL,0,layer
qwen-3.8-27b,rtx-5060-ti-16gb,2,Q4_K_XL,0,tensor
qwen-3-coder-30b-a3b,rtx-3090-24gb,2,Q4_K_M,0,layer
qwen-3-coder-30b-a3b,rtx-3090-24gb,2,Q4_K_M,0,tensor
)");
  EXPECT_THAT(tok_s.at(0), within(0.12, 22));
  EXPECT_THAT(tok_s.at(1), within(0.12, 37));
  EXPECT_LT(tok_s.at(3), tok_s.at(2));
  EXPECT_EQ(box.run({"explain", "qwen-3.8-27b", "3090", "--split-mode", "tensor"}).status, 2);
}

// Nathanw1014's runs are 38% faster in q8_0, and Memoriant's 34% slower.
TEST_F(TunedSetUp, AQuantizedCacheGainsUnderVulkanAndLosesUnderCuda) {
  const std::vector<double> tok_s =
      figures("est_decode_tok_s", R"(model,hardware,quant,backend,depth_tokens,kv_type
qwen-3-coder-30b-a3b,ryzen-ai-max-395-128gb,Q6_K_XL,vulkan,65536,f16
qwen-3-coder-30b-a3b,ryzen-ai-max-395-128gb,Q6_K_XL,vulkan,65536,q8_0
nemotron-3-nano-30b-a3b,dgx-spark-128gb,Q4_K_XL,cuda,110019,f16
nemotron-3-nano-30b-a3b,dgx-spark-128gb,Q4_K_XL,cuda,110019,q8_0
)");
  EXPECT_THAT(tok_s.at(1) / tok_s.at(0), within(0.2, 1.38));
  EXPECT_THAT(tok_s.at(3) / tok_s.at(2), within(0.25, 0.66));
}

TEST_F(TunedSetUp, ManyRequestsAtOnceGetTheFitOfThatLoad) {
  const auto rows = estimated(box, R"(model,hardware,quant,input_tokens,output_tokens,concurrency
qwen-3-32b,h100-sxm-80gb,FP8,8192,1024,200
qwen-3-32b,h100-sxm-80gb,FP8,8192,1024,8
)");
  // A token takes 64 layers x 2 x 1,024 values x 2 bytes, so a request takes 2.25 GiB.
  EXPECT_EQ(rows.at(0).at("est_fit"), "too_heavy");
  EXPECT_EQ(rows.at(1).at("est_fit"), "runs_well");
  EXPECT_NEAR(std::stod(rows[0].at("est_required_gib")) - std::stod(rows[1].at("est_required_gib")),
              192 * 2.25, 0.01);
}

TEST_F(TunedSetUp, TheCommandAndTheBenchmarkSayEachLever) {
  std::vector<std::string> question = {
      "show",         "qwen-3.8-27b", "3090",          "--quant", "Q4_K_M",          "--gpus", "2",
      "--split-mode", "tensor",       "--micro-batch", "4096",    "--vision-in-ram", "--json"};
  EXPECT_THAT(box.must_run(question),
              HasSubstr(" -b 4096 -ub 4096 -sm tensor --no-mmproj-offload"));
  question.front() = "explain";
  EXPECT_THAT(
      box.must_run(question),
      testing::ContainsRegex("llama-bench .* -sm tensor -b 4096 -ub 4096 -p [0-9]+ -n 128 -d 0,"));
}

TEST_F(TunedSetUp, ATowerInRamFreesACardButNotSharedMemory) {
  const std::vector<double> gib =
      figures("est_required_gib", R"(model,hardware,quant,vision,vision_in_ram
qwen-3.8-27b,rtx-3090-24gb,Q4_K_M,0,
qwen-3.8-27b,rtx-3090-24gb,Q4_K_M,1,1
qwen-3.8-27b,rtx-3090-24gb,Q4_K_M,1,
qwen-3.8-27b,dgx-spark-128gb,Q4_K_M,1,1
qwen-3.8-27b,dgx-spark-128gb,Q4_K_M,1,
)");
  EXPECT_EQ(gib.at(1), gib.at(0));
  EXPECT_LT(gib.at(1), gib.at(2) - 0.5);
  EXPECT_EQ(gib.at(3), gib.at(4));
}

TEST_F(TunedSetUp, RamIsNamedAsOwnersKnowIt) {
  const auto with_ram = [&](const char* ram) {
    return box.run(
        {"explain", "gpt-oss-120b", "3090", "--quant", "MXFP4", "--host-bandwidth", ram});
  };
  EXPECT_THAT(with_ram("DDR4-3200").out, HasSubstr("at 51.2 GB/s"));
  EXPECT_EQ(with_ram("DDR4-3200").out, with_ram("51.2").out);
  EXPECT_THAT(with_ram("DDR4").err,
              HasSubstr("'DDR4' is neither GB/s nor a name such as DDR4-3200"));
}

}  // namespace
}  // namespace fitgrid::test
