#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "ingest/model_config/cross_check.hpp"
#include "ingest/model_config/describe.hpp"
#include "schema/architecture/tensors.hpp"
#include "schema/support/files.hpp"
#include "tests/support/bundled_models.hpp"
#include "tests/support/locations.hpp"

namespace fitgrid {
namespace {

// A prediction layer is one more of the last, behind a matrix that joins two hidden states.
// DeepSeek's and GLM's also have an embedding and an output of their own.
double checkpoint_parameters(Architecture architecture) {
  const LayerGroup last = architecture.layer(architecture.layer_count - 1);
  for (int layer = 0; layer < architecture.prediction_layers; ++layer) {
    add_layer(architecture, last);
  }
  const ParameterCounts counts = parameter_counts(architecture);
  const bool has_tables =
      architecture.family.starts_with("deepseek") || architecture.family.starts_with("glm4");
  return static_cast<double>(counts.total + counts.vision) +
         2.0 * architecture.prediction_layers * architecture.hidden_size *
             (architecture.hidden_size + (has_tables ? architecture.vocabulary : 0));
}

TEST(BundledShapes, GiveThePublishedParameterCounts) {
  int published = 0;
  std::vector<std::string> further_off;
  for (const Model& model : test::bundled_models()) {
    if (!model.parameters) {
      continue;
    }
    ++published;
    const double ratio =
        checkpoint_parameters(model.architecture) / static_cast<double>(*model.parameters);
    if (std::abs(ratio - 1) > 0.02) {
      further_off.push_back(model.slug);
    }
  }
  fmt::print("{} of {} are more than 2% off\n", further_off.size(), published);
  EXPECT_LE(std::ssize(further_off), published / 20);
  // Five counts have the tied embedding twice. Step 3.5 Flash's prediction layers have no experts,
  // where this comparison takes them to be like its last layer.
  EXPECT_THAT(further_off,
              testing::UnorderedElementsAre("qwen-3-0.6b", "qwen-3-1.7b", "gemma-4-26b-a4b",
                                            "gemma-4-31b", "falcon-7b", "step-3.5-flash"));
}

TEST(BundledShapes, AgreeWithTheirCountsAndNames) {
  for (const Model& model : test::bundled_models()) {
    Architecture checked = model.architecture;
    cross_check(checked, {.count = model.parameters, .name = model.slug});
    EXPECT_EQ(checked.basis_reason, model.architecture.basis_reason) << model.slug;
  }
}

// From vllm-project/recipes.
TEST(BundledShapes, SayWhichCheckpointsArePublishedInFp8) {
  for (const char* slug :
       {"deepseek-v3.1-671b", "deepseek-r1-0528", "minimax-m2", "minimax-m2.1", "ministral-3-14b",
        "mistral-small-4-119b", "mistral-medium-3.5-128b", "mistral-large-3-675b"}) {
    EXPECT_EQ(test::bundled_model(slug).architecture.published_quant, "FP8") << slug;
  }
  EXPECT_EQ(test::bundled_model("step-3.5-flash").architecture.published_quant, std::nullopt);
}

// This shows only that the bundled shapes are up to date. The test above checks the reader.
TEST(BundledShapes, AreWhatTheReaderMakesOfTheirSources) {
  const auto path = test::outside_data("models.json");
  if (!path) {
    GTEST_SKIP() << "needs models.json, which others published, in $FITGRID_TEST_DATA";
  }
  const nlohmann::json sources = nlohmann::json::parse(read_file(*path));
  ASSERT_FALSE(sources.empty());
  for (const nlohmann::json& source : sources) {
    const std::filesystem::path config = source.value("config", "");
    ModelDescription description =
        config.empty() ? describe_shape(source["shape"], std::nullopt, std::nullopt)
                       : describe_config(parse_config_json(
                             read_file(path->parent_path() / "hf-configs" / config.filename())));
    const Architecture bundled =
        test::bundled_model(source["slug"].get<std::string>()).architecture;
    // A relative's config, or a copy that was trimmed, does not say how this one is published.
    if (description.architecture.published_quant != bundled.published_quant) {
      description.architecture.published_quant = bundled.published_quant;
      description.architecture.published_millibits.reset();
    }
    if (description.architecture.prediction_layers == 0) {  // not every config mentions them
      description.architecture.prediction_layers = bundled.prediction_layers;
    }
    EXPECT_EQ(nlohmann::json(bundled), nlohmann::json(description.architecture)) << source["slug"];
  }
}

// By vllm-project/recipes. The counts of the last two leave no room for such a layer.
TEST(BundledShapes, HavePredictionLayersWhereTheCheckpointDoes) {
  for (const auto& [slug, layers] : {std::pair{"qwen-3.5-2b", 1},
                                     {"qwen-3.5-4b", 1},
                                     {"qwen-3-next-80b-a3b", 1},
                                     {"ernie-4.5-21b-a3b", 1},
                                     {"qwen-3-coder-next", 0},
                                     {"minimax-m2.5", 0}}) {
    EXPECT_EQ(test::bundled_model(slug).architecture.prediction_layers, layers) << slug;
  }
}

TEST(BundledShapes, EveryPublishedConfigIsOfAKnownFamily) {
  const auto folder = test::outside_data("hf-configs");
  if (!folder) {
    GTEST_SKIP() << "needs hf-configs, which others published, in $FITGRID_TEST_DATA";
  }
  int configs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    if (entry.path().extension() == ".json") {
      SCOPED_TRACE(entry.path().filename());
      const ModelDescription description = describe_config(parse_config_json(read_file(entry)));
      EXPECT_THAT(description.architecture.basis_reason.value_or(""),
                  testing::Not(testing::HasSubstr("sized as Llama's")));
      ++configs;
    }
  }
  EXPECT_GT(configs, 0);
}

}  // namespace
}  // namespace fitgrid
