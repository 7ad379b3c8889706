// llama_cpp_sizes.jsonl holds what llama.cpp build 9222 reported for sparse GGUF files with real
// tensor names and shapes; scripts/remake/llama-cpp-sizes.sh makes it again. A context is
// [tokens, cache type, flash attention, micro-batch, KV, recurrent and compute bytes].

#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compute/memory/cache.hpp"
#include "compute/memory/weights.hpp"
#include "ingest/model_config/describe.hpp"
#include "schema/support/files.hpp"
#include "tests/support/bundled_models.hpp"
#include "tests/support/locations.hpp"
#include "tests/unit/memory/spread.hpp"

namespace fitgrid {
namespace {

// llama.cpp logs sizes to 0.01 MiB, and a model with windows has two caches.
constexpr double log_precision_bytes = 11 * 1024;

std::vector<nlohmann::json> measured_sizes() {
  return test::json_lines(
      read_file(test::source_dir() / "tests/unit/memory/llama_cpp_sizes.jsonl"));
}

void expect_weights(const Model& model, const nlohmann::json& bytes_by_mix) {
  for (const auto& [mix, bytes] : bytes_by_mix.items()) {
    EXPECT_EQ(weight_sizes(model, {.slug = mix, .mix = mix}).total_bytes, bytes)
        << model.slug << " in " << mix;
  }
}

TEST(LlamaCppSizes, WeightsMatchToTheByte) {
  const std::vector<nlohmann::json> sizes = measured_sizes();
  ASSERT_GT(sizes.size(), 60);
  for (const nlohmann::json& measured : sizes) {
    const Model model = test::bundled_model(measured["model"].get<std::string>());
    expect_weights(model, measured["weights"]);
    if (measured.contains("parameters")) {
      EXPECT_EQ(parameter_counts(model.architecture).total, measured["parameters"]) << model.slug;
    }
  }
}

TEST(LlamaCppSizes, CachesMatchTheLogAndComputeBuffersComeClose) {
  std::vector<double> errors;
  for (const nlohmann::json& measured : measured_sizes()) {
    const Model model = test::bundled_model(measured["model"].get<std::string>());
    for (const nlohmann::json& row : measured["contexts"]) {
      const CacheSettings settings{stored_enum<KvType>(row[1].get<std::string>()), row[2], row[3]};
      const ContextBytes bytes = context_bytes(cache_profile(model.architecture, settings), row[0]);
      EXPECT_NEAR(static_cast<double>(bytes.kv_bytes), row[4], log_precision_bytes)
          << model.slug << row;
      EXPECT_NEAR(static_cast<double>(bytes.recurrent_bytes), row[5], log_precision_bytes)
          << model.slug;
      errors.push_back(
          std::abs(static_cast<double>(bytes.compute_bytes) / row[6].get<double>() - 1));
    }
  }
  fmt::print("compute buffer, {} contexts: median {:.3f}, 90th percentile {:.3f}, worst {:.3f}\n",
             errors.size(), test::quantile(errors, 0.5), test::quantile(errors, 0.9),
             test::quantile(errors, 1));
  EXPECT_LT(test::quantile(errors, 0.5), 0.03);
  EXPECT_LT(test::quantile(errors, 1), 0.3);
}

TEST(LlamaCppSizes, WeightsMatchFromTheModelsOwnConfigs) {
  const auto path = test::outside_data("llama-cpp-memory.json");
  if (!path) {
    GTEST_SKIP() << "needs llama-cpp-memory.json, which others published, in $FITGRID_TEST_DATA";
  }
  const nlohmann::json models = nlohmann::json::parse(read_file(*path))["models"];
  ASSERT_FALSE(models.empty());
  for (const nlohmann::json& measured : models) {
    expect_weights({.slug = measured["repo"],
                    .architecture = describe_config(measured["config"]).architecture},
                   measured["weights_bytes"]);
  }
}

// The figure in llama.cpp's quantization guide. A dry run cannot give it, having no importance
// matrix.
TEST(LlamaCppSizes, Iq3XxsIsSizedWithAnImportanceMatrix) {
  const WeightSizes sizes = weight_sizes(test::bundled_model("llama-3.1-8b"), {.mix = "IQ3_XXS"});
  EXPECT_NEAR(8.0 * static_cast<double>(sizes.total_bytes) / 8'030'261'248, 3.2548, 0.0001);
}

}  // namespace
}  // namespace fitgrid
