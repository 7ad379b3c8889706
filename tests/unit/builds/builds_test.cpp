#include <fmt/format.h>

#include "compute/builds/families.hpp"
#include "compute/builds/supply.hpp"
#include "compute/commands/recipes.hpp"
#include "compute/estimators/calibrated/calibrated.hpp"
#include "ingest/remove.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"
#include "tests/support/locations.hpp"
#include "tests/unit/ingest/ingest_fixture.hpp"

namespace fitgrid::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Builds : public IngestTest {
 protected:
  void SetUp() override { must_load("models.csv", "slug,name,nominal_params_b\nm,My Model,8\n"); }

  std::vector<std::string> builds() {
    std::vector<std::string> all;
    for (const Build& build : model("m").builds) {
      all.push_back(build.quant.value_or("?") + " " + build.repo.value_or("") + " " +
                    build.file_name.value_or(""));
    }
    return all;
  }

  Quant quant(std::string_view slug) { return *find_slug(catalog().quants, slug); }

  static QuantizedModel in_quant(const Model& model, const Quant& quant) {
    return quantized_model(model, quant, quant.runtime);
  }
  Supply supply(const Model& model, std::string_view slug) {
    return in_quant(model, quant(slug)).supply;
  }
  std::int64_t bytes(std::string_view slug) {
    return in_quant(model("m"), quant(slug)).weights.total_bytes;
  }
};

TEST_F(Builds, ATableLoadsAsPeopleWriteIt) {
  must_load(
      "builds.csv",
      "Model;Format;Repository;Notes\n"
      "My Model;q4_k_m;https://huggingface.co/a/m-GGUF/blob/main/sub/m.Q4_K_M.gguf?download=true;\n"
      "m;Q8_0;a/m-GGUF:Q8_0;fast\nm;GGUF;b/m-GGUF;\nm;;c/m-GGUF;\nm;awq;hf.co/a/m-AWQ/;\n"
      "m;Q6_K;m:8b-q6_K;\n");
  EXPECT_THAT(builds(), ElementsAre("? b/m-GGUF ", "? c/m-GGUF ", "AWQ a/m-AWQ ",
                                    "Q4_K_M a/m-GGUF sub/m.Q4_K_M.gguf", "Q6_K m:8b-q6_K ",
                                    "Q8_0 a/m-GGUF "));
}

TEST_F(Builds, ALabelServesInPlaceOfAQuant) {
  must_load("builds.csv", "model,repo,label\nm,a/m-GGUF,UD-Q4_K_XL\n");
  EXPECT_THAT(builds(), ElementsAre("Q4_K_XL a/m-GGUF "));
}

TEST_F(Builds, ARowThatCouldGiveNoCommandIsRejectedWithItsCause) {
  const IngestReport report = load("builds.csv",
                                   "model,quant,repo\nnobody,AWQ,a/b\nm,Q9_Z,a/b\nm,AWQ,a/b; rm x\n"
                                   "m,AWQ,-a/b\nm,Q4_K_M,m:8b-cloud\nm,AWQ,\nm,,a/b\n");
  EXPECT_THAT(texts(report.rejected),
              ElementsAre(HasSubstr(":2: model"), HasSubstr(":3: quant"), HasSubstr("ORG/NAME"),
                          HasSubstr("ORG/NAME"), HasSubstr("cloud"), HasSubstr("repo: missing"),
                          HasSubstr("quant: missing")));
  EXPECT_THAT(builds(), IsEmpty());
}

TEST_F(Builds, ARowIsCorrectedInPlaceAndARemovedRepoStaysAway) {
  const std::string header = "model,quant,repo,file_name\n";
  must_load("builds.csv", header + "m,Q8_0,a/m,old.gguf\n");
  EXPECT_EQ(
      must_load("builds.csv", header + "m,Q8_0,a/m,new.gguf\n").counts[RecordKind::builds].updated,
      1);
  EXPECT_THAT(builds(), ElementsAre("Q8_0 a/m new.gguf"));
  remove_records(database, {"A/*"}, RecordKind::builds);
  load_as_bundled(RecordKind::builds, header + "m,Q8_0,a/m,\n");
  EXPECT_THAT(builds(), IsEmpty());
  must_load("builds.csv", header + "m,Q6_K,a/m,\n");
  EXPECT_THAT(builds(), ElementsAre("Q6_K a/m "));
}

TEST_F(Builds, AModelsFieldsAreRowsThatFollowTheirMostTrustedStatement) {
  load_as_bundled(RecordKind::models, "slug,gguf_repo,ollama\nm,old/m-GGUF,m:8b\n");
  must_load("m.json", R"([{"slug": "m", "gguf_repo": "new/m-GGUF",
      "files": {"Q4_K_M": {"weights_bytes": 4900000000, "file_name": "m.gguf"}}}])");
  EXPECT_THAT(builds(), ElementsAre("? m:8b ", "? new/m-GGUF ", "Q4_K_M  m.gguf"));
  EXPECT_EQ(model("m").builds[0].origin, "bundled");
  EXPECT_EQ(model("m").builds[1].origin, "user");
  remove_records(database, {"new/*"}, RecordKind::builds);
  EXPECT_EQ(model("m").named(BuildField::gguf_repo), std::nullopt);
}

TEST_F(Builds, OnlyAPublishersUsualQuantsArePresumed) {
  must_load("builds.csv", "model,quant,repo\nm,GGUF,TheBloke/m-GGUF\nm,Q6_K,a/m-GGUF\n");
  EXPECT_EQ(supply(model("m"), "Q6_K"), Supply::published);
  EXPECT_EQ(supply(model("m"), "Q4_K_M"), Supply::presumed);
  EXPECT_EQ(supply(model("m"), "IQ4_XS"), Supply::to_make);
  EXPECT_EQ(supply(model("m"), "INT4"), Supply::withheld);
  must_load("models.csv", "slug,nominal_params_b\nm,120\n");
  EXPECT_EQ(supply(model("m"), "Q4_K_M"), Supply::to_make);  // its parts are to be joined by hand
}

// In the listings that we have, Unsloth made IQ4_XS of 33 of 34 later models, and 5 of 9 earlier.
TEST_F(Builds, APublishersHabitsAreThoseOfTheModelsTime) {
  must_load("builds.csv", "model,quant,repo\nm,GGUF,unsloth/m-GGUF\n");
  Model dated = model("m");
  dated.released = "2025-01-20";
  EXPECT_EQ(supply(dated, "IQ4_XS"), Supply::to_make);
  dated.released = "2025-07";
  EXPECT_EQ(supply(dated, "IQ4_XS"), Supply::presumed);
}

TEST_F(Builds, ABuildsOwnBytesHoldWhetherLargerOrSmallerThanUsual) {
  must_load("builds.csv",
            "model,quant,repo,weights_bytes\nm,NVFP4,a/m,9000000000\nm,Q4_K_M,a/n,4000000000\n");
  EXPECT_EQ(bytes("NVFP4"), 9'000'000'000);
  EXPECT_EQ(bytes("Q4_K_M"), 4'000'000'000);
}

TEST_F(Builds, ALabelIsKeptBesideItsNearestQuantAndAnUnknownOneIsPlacedByItsBytes) {
  must_load("builds.csv",
            "model,quant,repo,file_name,weights_bytes\n"
            "m,UD-IQ4_XS,a/m-GGUF,,\nm,i1-IQ3_M,a/m-GGUF,,\nm,6bit,a/m-6bit,,\n"
            "m,BF16,a/m-GGUF,m-BF16.gguf,\nm,,a/m-GGUF,m-Q6_K_L.gguf,\n"
            "m,APEX-Mini,a/m-GGUF,m-APEX-Mini.gguf,8600000000\n"
            "m,,a/m-GGUF,mmproj-F16.gguf,900000000\nm,,a/m-GGUF,mtp-m-Q8_0.gguf,400000000\n");
  std::vector<std::string> placed;
  for (const Build& build : model("m").builds) {
    placed.push_back(
        fmt::format("{} {} {}", name_of(build.role), build.label_or_quant(), *build.quant));
  }
  EXPECT_THAT(placed, testing::UnorderedElementsAre(
                          "weights UD-IQ4_XS IQ4_XS", "weights i1-IQ3_M IQ3_M",
                          "weights 6bit MLX-6bit", "weights BF16 F16", "weights Q6_K_L Q6_K",
                          "weights APEX-Mini Q8_0", "mmproj F16 F16", "drafter mtp-Q8_0 Q8_0"));
}

TEST_F(Builds, QualityFollowsTheBytesWhereALabelMisleads) {
  const auto factor = [&](std::string_view slug) {
    return in_quant(model("m"), quant(slug)).quant_factor;
  };
  const double usual_two_bits = factor("Q2_K");
  const double usual_three_bits = factor("Q3_K_M");
  const double usual_four_bits = factor("Q4_K_M");
  const double usual_six_bits = factor("Q6_K");
  must_load("builds.csv",
            fmt::format("model,quant,repo,weights_bytes\nm,UD-IQ1_M,a/m-GGUF,{}\n"
                        "m,Q6_K,a/m-GGUF,{}\nm,Q4_K_M,a/m-GGUF,{}\n",
                        bytes("Q5_K_M"), bytes("Q3_K_S"), bytes("Q4_K_M") + 20'000'000));
  EXPECT_THAT(factor("IQ1_M"), AllOf(testing::Gt(usual_three_bits), testing::Lt(usual_six_bits)));
  EXPECT_THAT(factor("Q6_K"), AllOf(testing::Gt(usual_two_bits), testing::Lt(usual_four_bits)));
  EXPECT_EQ(factor("Q4_K_M"), usual_four_bits);
}

TEST_F(Builds, NothingIsMadeOfARepoThatHoldsNoCheckpoint) {
  must_load(
      "models.csv",
      "slug,nominal_params_b,hf_repo,gguf_repo,mlx_repo,base_model\n"
      "g,8,a/g-GGUF,a/g-GGUF,,\nx,8,a/x-4bit,,a/x-4bit,\n"
      "tuned,8,a/tuned-GGUF,a/tuned-GGUF,,org/base\nbuilt,8,a/base-GGUF,a/base-GGUF,,org/base\n");
  for (const char* slug : {"g", "x", "tuned"}) {
    EXPECT_EQ(checkpoint_of(model(slug)).repo, std::nullopt) << slug;
  }
  EXPECT_EQ(checkpoint_of(model("built")).repo, "org/base");
}

// By the words of the command alone, as each tool would read them.
std::vector<const Build*> builds_named_in(const Model& model, const RunRecipe& recipe) {
  std::vector<const Build*> named;
  const std::string words = lower_case(recipe.weights + recipe.ending) + ' ';
  const auto has = [&](const std::string& word) {
    return words.find(' ' + word + ' ') != std::string::npos;
  };
  for (const Build& build : model.builds) {
    if (build.role != BuildRole::weights || !build.quant) {
      continue;
    }
    const std::string repo = lower_case(*build.repo);
    const std::string label = lower_case(build.label_or_quant());
    const bool is_its_file =
        build.file_name &&
        (has("-hf " + repo) || words.starts_with(fmt::format(" -hf {}:", repo))) &&
        has("-hff " + lower_case(*build.file_name));
    if (is_its_file || (is_one_of(recipe.tool, {"vllm", "mlx"}) && has(repo)) ||
        has(fmt::format("hf.co/{}:{}", repo, label)) ||
        has(fmt::format("https://huggingface.co/{}@{}", repo, label))) {
      named.push_back(&build);
    }
  }
  return named;
}

// A model's recipes are the same on every device, so this holds over the whole grid.
TEST_F(Builds, EveryBundledQuantThatMayBeAdvisedHasACommandForTheFileThatWasSized) {
  const std::filesystem::path folder = source_dir() / "catalog";
  EXPECT_THAT(texts(ingest(database, {folder / "models.jsonl"}, {}).rejected), IsEmpty());
  load_as_bundled(RecordKind::builds, read_file(folder / "builds.csv"));
  const Catalog all = catalog();
  int commands = 0;
  int sized_commands = 0;
  for (const Model& each : all.models) {
    EXPECT_THAT(each.named(BuildField::ollama).value_or(":"),
                AllOf(HasSubstr(":"), Not(HasSubstr("cloud"))));
    for (const Build& build : each.builds) {
      EXPECT_TRUE(build.stated_in || find_slug(all.credits, *build.source) != nullptr)
          << *build.repo;
    }
    for (const Quant& format : all.quants) {
      if (!format.in_grid || why_not_loaded(each, format, format.runtime)) {
        continue;
      }
      const QuantizedModel quantized = in_quant(each, format);
      const std::int64_t bytes = quantized.weights.total_bytes;
      const Need need = need_row(demand_of(quantized, all.workloads.front(), 50));
      const std::vector<RunRecipe> recipes = run_recipes(each, format, need);
      EXPECT_TRUE(need.supply == Supply::withheld || !recipes.empty()) << each.slug << format.slug;
      for (const RunRecipe& recipe : recipes) {
        EXPECT_TRUE(recipe.download_gib > 0 || !each.hf_repo) << each.slug << ' ' << format.slug;
        EXPECT_THAT(recipe.weights, Not(HasSubstr(":F16")));
        for (const Build* named : builds_named_in(each, recipe)) {
          EXPECT_NEAR(static_cast<double>(named->weights_bytes.value_or(bytes)),
                      static_cast<double>(bytes),
                      named->is_in_ollama() ? 0.01 * static_cast<double>(bytes) : 0)
              << each.slug << ' ' << recipe.weights;
          EXPECT_FALSE(recipe.tool == "ollama" &&
                       named->file_name.value_or("").find("-of-0") != std::string::npos)
              << recipe.weights;
          sized_commands += named->weights_bytes ? 1 : 0;
        }
        ++commands;
      }
    }
  }
  EXPECT_GT(commands, 5000);
  EXPECT_GT(sized_commands, 4000);
}

}  // namespace
}  // namespace fitgrid::test
