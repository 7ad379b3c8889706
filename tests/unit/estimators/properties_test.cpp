#include <random>

#include <gmock/gmock.h>

#include "compute/advice/page_decisions.hpp"
#include "compute/sweep/grid_estimator.hpp"
#include "compute/sweep/invariants.hpp"
#include "compute/what_if/case_estimator.hpp"
#include "ingest/ingest.hpp"
#include "schema/grid/packing.hpp"

namespace fitgrid {
namespace {

// Seeded random cases from the bundled catalog.
class Properties : public testing::Test {
 protected:
  static constexpr int trials = 1500;

  template <class Record>
  const Record& any_of(const std::vector<Record>& records) {
    return records[random_() % records.size()];
  }

  Case any_case() {
    Case input{.model = &any_of(catalog_.models),
               .workload = &any_of(catalog_.workloads),
               .setup = setup_of(any_of(catalog_.hardware))};
    do {
      input.quant = &any_of(catalog_.quants);
    } while (!input.quant->in_grid);
    input.setup.kv_type = static_cast<KvType>(random_() % 3);
    trace_.emplace(__FILE__, __LINE__,
                   input.model->slug + " " + input.setup.card().slug + " " + input.quant->slug +
                       " " + input.workload->slug);
    return input;
  }

  GridCell cell_of(const Case& input) { return estimator_.work_out(input).cell; }
  double growth() { return std::uniform_real_distribution(1.0, 2.0)(random_); }
  const Catalog& catalog() { return catalog_; }
  const CaseEstimator& estimator() { return estimator_; }

 private:
  Catalog catalog_ = bundled_catalog();
  CaseEstimator estimator_{catalog_};
  std::mt19937 random_{7};
  std::optional<testing::ScopedTrace> trace_;
};

TEST_F(Properties, MoreContextNeverNeedsLessMemoryNorDecodesFaster) {
  for (int trial = 0; trial < trials; ++trial) {
    Case input = any_case();
    input.setup.context_tokens = static_cast<int>(std::pow(growth(), 10) * 100);
    const GridCell shorter = cell_of(input);
    input.setup.context_tokens = static_cast<int>(*input.setup.context_tokens * growth());
    const GridCell longer = cell_of(input);
    ASSERT_GE(longer.required_mgib, shorter.required_mgib);
    ASSERT_LE(longer.decode_centi_tok_s, shorter.decode_centi_tok_s);
  }
}

TEST_F(Properties, AStepUpInQuantNeverNeedsLessMemory) {
  for (int trial = 0; trial < trials / 5; ++trial) {
    Case input = any_case();
    // Of the usual sizes. Real files come from different repos, whose towers differ too.
    Model unpublished = *input.model;
    unpublished.builds.clear();
    input.model = &unpublished;
    std::int64_t before = 0;
    for (const char* quant : {"Q3_K_S", "Q4_K_M", "Q5_K_M", "Q6_K", "Q8_0", "F16"}) {
      input.quant = find_slug(catalog().quants, quant);
      const std::int64_t required = cell_of(input).required_mgib;
      ASSERT_GE(required, std::exchange(before, required)) << quant;
    }
  }
}

TEST_F(Properties, BetterHardwareNeverWorsensAFitOrAScore) {
  for (int trial = 0; trial < 2 * trials; ++trial) {
    Case input = any_case();
    const GridCell before = cell_of(input);
    Hardware device = input.setup.card();
    const double factor = growth();
    if (trial % 4 == 0) {
      device.memory_gib *= factor;
    } else if (trial % 4 == 1) {
      device.bandwidth_gb_s *= factor;
    } else if (trial % 4 == 2) {
      input.setup.host.ram_gib *= factor;
      input.setup.host.bandwidth_gb_s *= factor;
    } else if (device.fp32_tflops) {
      *device.fp32_tflops *= factor;
    }
    std::ranges::fill(input.setup.cards, device);
    const GridCell after = cell_of(input);
    ASSERT_LE(after.outcome.fit, before.outcome.fit) << trial % 4;
    ASSERT_GE(after.score, before.score) << trial % 4;
    ASSERT_GE(after.safe_context_tokens, before.safe_context_tokens);
  }
}

TEST_F(Properties, SafeContextIsTheInverseOfTheMemoryFunction) {
  int bound_by_memory = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Case input = any_case();
    const GridCell cell = cell_of(input);
    const auto fit_at = [&](std::int64_t tokens) {
      input.setup.context_tokens = static_cast<int>(tokens);
      return cell_of(input).outcome.fit;
    };
    if (cell.safe_context_tokens > 0) {
      ASSERT_TRUE(is_on_device(fit_at(cell.safe_context_tokens)));
    }
    if (cell.has_safe_context && cell.safe_context_tokens < input.model->context_limit) {
      ASSERT_FALSE(is_on_device(fit_at(cell.safe_context_tokens + 256)));
      bound_by_memory += cell.safe_context_tokens > 0 ? 1 : 0;
    }
    if (const int tokens = cell.offload_context_tokens; tokens > 0) {
      ASSERT_TRUE(runs(fit_at(tokens)));
      ASSERT_TRUE(tokens == input.model->context_limit || !runs(fit_at(tokens + 256)));
    }
  }
  EXPECT_GT(bound_by_memory, 50);
}

// The bounds are arithmetic on what llama.cpp reported (tests/unit/memory/llama_cpp_sizes.jsonl)
// and on what CUDA sees of the card.
TEST_F(Properties, SafeContextIsWhatTheCardHasRoomFor) {
  constexpr double mib = 1 << 20;
  constexpr double weights_bytes = 16'061'055'232;
  constexpr double embedding_bytes = 128'256.0 * 4096 * 2;  // stays in host memory
  constexpr double compute_bytes = 279'445'504;
  constexpr double token_bytes = 4'294'967'296.0 / 32'768;
  constexpr double room_bytes = 24'123 * mib - (weights_bytes - embedding_bytes) - compute_bytes;
  constexpr double most_for_the_runtime_bytes = 600 * mib;
  const GridCell cell =
      cell_of({.model = find_slug(catalog().models, "llama-3.1-8b"),
               .quant = find_slug(catalog().quants, "F16"),
               .workload = find_slug(catalog().workloads, "chat"),
               .setup = setup_of(*find_slug(catalog().hardware, "rtx-3090-24gb"))});
  EXPECT_LT(cell.safe_context_tokens, room_bytes / token_bytes);
  EXPECT_GT(cell.safe_context_tokens, (room_bytes - most_for_the_runtime_bytes) / token_bytes);
}

TEST_F(Properties, ACellSurvivesPacking) {
  for (int trial = 0; trial < trials; ++trial) {
    const GridCell cell = cell_of(any_case());
    GridCell unpacked = unpack<GridCell>(pack(cell).data());
    unpacked.outcome = cell.outcome;
    unpacked.is_snug = cell.is_snug;  // these two are not stored
    unpacked.merit = cell.merit;
    ASSERT_TRUE(unpacked == cell);
  }
}

TEST_F(Properties, TheSweepsOwnCheckFindsASpoiledResult) {
  const auto grid = grid_estimator(catalog(), Estimator::calibrated);
  ModelBlock sound;
  grid->estimate_block(find_slug(grid->dimensions().models, "llama-3.1-8b")->id, sound);
  ASSERT_EQ(find_contradiction(grid->dimensions(), sound), std::nullopt);
  ModelBlock without_command = sound;
  without_command.machine_words.clear();
  EXPECT_THAT(find_contradiction(grid->dimensions(), without_command).value_or(""),
              testing::HasSubstr("no command runs it"));
  const std::vector<void (*)(GridCell&)> faults = {
      [](GridCell& cell) { cell.required_mgib += 1; },
      [](GridCell& cell) { cell.outcome.fit = Fit::offload; },
      [](GridCell& cell) { cell.outcome.grade = Grade::f; },
      [](GridCell& cell) { cell.score = 99; },
      [](GridCell& cell) { cell.has_speed = false; },
      [](GridCell& cell) { cell.safe_context_tokens = 200'000; }};
  for (const auto spoil : faults) {
    ModelBlock block = sound;
    spoil(*std::ranges::find(block.cells, Fit::runs_well,
                             [](auto& cell) { return cell.outcome.fit; }));
    EXPECT_THAT(find_contradiction(grid->dimensions(), block).value_or(""),
                testing::HasSubstr("llama-3.1-8b"));
  }
}

// What the drivers report, in MiB, as others logged it.
TEST_F(Properties, UsableMemoryIsWhatTheDriversReport) {
  const auto usable_mib = [&](const char* device, Runtime runtime = Runtime::llama_cpp) {
    return static_cast<double>(
               usable_memory(
                   with_runtime(setup_of(*find_slug(catalog().hardware, device)), runtime))
                   .available_mgib) *
           1.024;
  };
  // The rules were drawn through these, so they show only that the rules were copied right.
  EXPECT_NEAR(usable_mib("rtx-3090-24gb"), 24123, 20);      // llama.cpp, issue 24608
  EXPECT_NEAR(usable_mib("rtx-pro-6000-96gb"), 97247, 20);  // llama.cpp, issue 23604
  EXPECT_NEAR(usable_mib("2x-rtx-3090-24gb"), 2 * 24123, 40);
  EXPECT_NEAR(usable_mib("m4-16gb"), 11.84 * 1024, 2);  // Metal's limit on macOS 26
  EXPECT_NEAR(usable_mib("m4-max-128gb"), 107.52 * 1024, 2);
  EXPECT_NEAR(usable_mib("m3-ultra-512gb"), 464 * 1024, 2);
  EXPECT_NEAR(usable_mib("ryzen-ai-max-395-128gb"), 96 * 1024, 2);  // AMD's limit under Windows

  // The rules have not seen these. The H100's is in llm-d-planner's logs of vLLM.
  EXPECT_NEAR(usable_mib("h100-sxm-80gb"), 79.19 * 1024, 128);
  EXPECT_NEAR(usable_mib("m4-pro-48gb"), 37.44 * 1024, 2);
  EXPECT_LT(usable_mib("h100-sxm-80gb", Runtime::vllm), 0.95 * 79.19 * 1024);
  EXPECT_GE(usable_mib("h100-sxm-80gb", Runtime::vllm), 0.90 * 79.19 * 1024);

  // nvidia-smi's totals, and CUDA's on the Spark. The driver keeps some, but under 4%.
  for (const auto& [device, total_mib] : {std::pair("t4-16gb", 15360),
                                          {"l40s-48gb", 46068},
                                          {"rtx-5090-32gb", 32607},
                                          {"dgx-spark-128gb", 122570}}) {
    EXPECT_LT(usable_mib(device), total_mib) << device;
    EXPECT_GT(usable_mib(device), 0.96 * total_mib) << device;
  }
}

}  // namespace
}  // namespace fitgrid
