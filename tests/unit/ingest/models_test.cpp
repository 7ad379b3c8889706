#include "schema/architecture/tensors.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/sample_models.hpp"
#include "tests/unit/ingest/ingest_fixture.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class ModelIngest : public IngestTest {
 protected:
  std::string model_of_variant_with(const std::string& slug) {
    return database
        .execAndGet(
            "SELECT model FROM variants JOIN file_lists l ON l.id = file_list_id WHERE slug = '" +
            slug + "'")
        .getString();
  }
};

double described_billions(const Model& model) {
  return static_cast<double>(parameter_counts(model.architecture).total) / 1e9;
}

TEST_F(ModelIngest, ReadsASpreadsheetOfSizes) {
  must_load("models.csv",
            "Model,Parameters,Context,Capabilities,benchmarks.aa_index\nMy Model,7B,128K,\"Chat, "
            "tools\",12.5\n");
  const Model mine = model("my-model");
  EXPECT_EQ(mine.nominal_params_b, 7);
  EXPECT_EQ(mine.parameters, std::nullopt);
  EXPECT_EQ(mine.context_limit, 131072);
  EXPECT_EQ(mine.layers, std::nullopt);
  EXPECT_THAT(mine.capabilities, ElementsAre("chat", "tools"));
  EXPECT_EQ(mine.benchmarks.at("aa_index"), 12.5);
  EXPECT_EQ(mine.architecture.basis, ShapeBasis::inferred);
  must_load("larger.csv", "slug,nominal_params_b,active_parameters\nmy-model,70,7500000000\n");
  EXPECT_EQ(model("my-model").active_params_b, 7.5);
  EXPECT_NEAR(described_billions(model("my-model")), 70, 7);
}

TEST_F(ModelIngest, FindsAConfigInlineBesideTheFileOrInTheConfigDir) {
  sandbox.write("lists/beside.json", llama_8b_config().dump());
  sandbox.write("configs/apart.json", llama_8b_config().dump());
  const json records = {
      {{"slug", "inline"}, {"config", llama_8b_config()}},
      {{"slug", "beside"}, {"config", "beside.json"}},
      {{"slug", "apart"}, {"config", "apart.json"}},
      {{"slug", "tuned"}, {"config", "apart.json"}, {"same_shape_as", "org/base"}}};
  must_load("lists/models.json", records.dump(),
            {.read = {.config_dir = sandbox.path() / "configs"}});
  for (const Model& each : catalog().models) {
    EXPECT_EQ(parameter_counts(each.architecture).total, llama_8b_parameters) << each.slug;
    EXPECT_EQ(each.context_limit, each.slug == "tuned" ? std::nullopt : std::optional(131072));
  }
  EXPECT_THAT(catalog().models, SizeIs(4));
}

TEST_F(ModelIngest, RejectsByLineAndField) {
  const IngestReport report = load("models.jsonl", R"({"slug": "good", "nominal_params_b": 7}
{"slug": "sizeless", "license": "MIT"}
{"slug": "heads", "nominal_params_b": 7, "shape": {"heads": 8, "kv_heads": 16}}
{"slug": "lost", "config": "nowhere.json"}
{"slug": "active", "nominal_params_b": 7, "active_params_b": 30}
{"slug": "scores", "nominal_params_b": 7, "benchmarks": {"mmlu": "high"}}
{"slug": "layers", "architecture": {"layer_count": "many"}}
{"slug": "bge-reranker-v2-m3", "config": {"model_type": "xlm-roberta", "hidden_size": 1024}}
)");
  EXPECT_THAT(
      texts(report.rejected),
      ElementsAre(HasSubstr(":2: sizeless: nominal_params_b: missing"),
                  HasSubstr(":3: heads: kv_heads:"),
                  HasSubstr(":4: lost: config: there is no file"),
                  HasSubstr(":5: active: active_params_b:"), HasSubstr(":6: scores: benchmarks:"),
                  HasSubstr(":7: layers: architecture:")));
  EXPECT_THAT(texts(report.skipped),
              ElementsAre(HasSubstr("bge-reranker-v2-m3: not a text generator")));
  EXPECT_THAT(catalog().models, SizeIs(1));
}

TEST_F(ModelIngest, ReadsNumbersInQuotes) {
  must_load(
      "m.json",
      R"({"slug": "m", "nominal_params_b": "8", "shape": {"layers": "32"}, "benchmarks": {"mmlu": "74.2"}})");
  EXPECT_EQ(model("m").layers, 32);
  EXPECT_EQ(model("m").benchmarks.at("mmlu"), 74.2);
}

TEST_F(ModelIngest, KeepsADescriptionUnlessAnEditContradictsIt) {
  must_load("m.json", json{{"slug", "m"}, {"config", llama_8b_config()}}.dump());
  must_load("agrees.csv", "slug,nominal_params_b,layers\nm,8,32\n");
  EXPECT_EQ(model("m").architecture.basis, ShapeBasis::exact);
  must_load("edit.csv", "slug,kv_heads\nm,4\n");
  const Architecture edited = model("m").architecture;
  EXPECT_EQ(edited.layer(0).attention->kv_heads, 4);
  EXPECT_EQ(edited.layer(0).ffn->width, 14336);
  EXPECT_EQ(edited.basis, ShapeBasis::approximate);
}

TEST_F(ModelIngest, NamesLocalModelsAfterTheirFolders) {
  sandbox.write("models/My-8B/config.json", llama_8b_config().dump());
  sandbox.write("models/My-8B/tokenizer.json", "not read");
  sandbox.write("models/My-8B/model.safetensors",
                GgufWriter::text(
                    R"({"w": {"dtype": "BF16", "shape": [1000, 8], "data_offsets": [0, 16000]}})") +
                    std::string(16000, ' '));
  sandbox.write("models/models--org--Cached/snapshots/0123abc/config.json",
                llama_8b_config().dump());
  sandbox.write("models/notes.csv", "who,when\nAna,today\n");
  sandbox.write("models/loose.json", llama_8b_config().dump());
  EXPECT_THAT(texts(ingest(database, {sandbox.path() / "models"}, {}).rejected), IsEmpty());
  EXPECT_EQ(model("my-8b").parameters, 8000);
  EXPECT_EQ(model("cached").name, "Cached");
  EXPECT_EQ(model("loose").kv_heads, 8);
  must_load("config.json", llama_8b_config().dump(), {.read = {.slug = "mine", .name = "Mine"}});
  EXPECT_EQ(model("mine").name, "Mine");
}

TEST_F(ModelIngest, TakesAGgufsExactSizeUnderItsOwnQuant) {
  must_load("Small-1L-FP16.gguf", small_gguf().bytes());
  const Model small = model("small-1l");
  EXPECT_EQ(small.parameters, small_gguf_parameters);
  EXPECT_EQ(small.context_limit, 2048);
  ASSERT_THAT(small.builds, SizeIs(1));
  EXPECT_EQ(small.builds[0].quant, "F16");
  EXPECT_EQ(small.builds[0].weights_bytes, 2 * small_gguf_parameters);

  GgufWriter unknown = small_gguf();
  unknown.metadata.erase("general.file_type");
  EXPECT_THAT(texts(load("Other.gguf", unknown.bytes(), {.read = {.quant = "Q9_Z"}}).rejected),
              ElementsAre(HasSubstr("unknown quant 'Q9_Z'")));
  EXPECT_THAT(load("cut.gguf", small_gguf().bytes().substr(0, 100)).rejected, SizeIs(1));
}

TEST_F(ModelIngest, DoesNotLetAFilesNameReplaceAnotherModel) {
  must_load("m.json", json{{"slug", "small"}, {"config", llama_8b_config()}}.dump());
  EXPECT_THAT(texts(load("small-F16.gguf", small_gguf().bytes()).rejected),
              ElementsAre(HasSubstr("another shape")));
  EXPECT_EQ(model("small").layers, 32);
}

json listed_repo(const std::string& name, double parameters, const json& more = json::object()) {
  json record = {{"name", name},
                 {"parameters_raw", parameters},
                 {"min_vram_gb", 1},
                 {"pipeline_tag", "unknown"},
                 {"architecture", "llama"},
                 {"context_length", 1048576},
                 {"num_hidden_layers", 32},
                 {"hidden_size", 4096},
                 {"num_attention_heads", 32},
                 {"num_key_value_heads", 8},
                 {"vocab_size", 128256},
                 {"moe_intermediate_size", 14336}};
  record.update(more);
  return record;
}

TEST_F(ModelIngest, BelievesAScrapedListOnlyWhereItAgreesWithItself) {
  const json experts = {{"architecture", "mixtral"},
                        {"num_experts", 8},
                        {"active_experts", 2},
                        {"vocab_size", 32000}};
  const json list = {listed_repo("org/Llama-8B", llama_8b_parameters),
                     listed_repo("org/Llama-8B-GPTQ", 1.99e9),
                     listed_repo("org/Mixtral", 46.7e9, experts),
                     listed_repo("org/Mixtral-GGUF", 6e9, experts),
                     listed_repo("org/Lonely-GGUF", 6e9, {{"num_hidden_layers", nullptr}}),
                     listed_repo("tiny-random/Llama-8B", 2e7),
                     listed_repo("org/encoder", 5e8, {{"architecture", "bert"}})};
  const IngestReport report = load("list.json", list.dump(1));
  EXPECT_EQ(parameter_counts(model("hf-org--llama-8b").architecture).total, llama_8b_parameters);
  EXPECT_EQ(model("hf-org--llama-8b").context_limit, std::nullopt);
  EXPECT_EQ(model_of_variant_with("hf-org--llama-8b-gptq"), "hf-org--llama-8b");
  EXPECT_NEAR(described_billions(model(model_of_variant_with("hf-org--mixtral-gguf"))), 46.7, 1);
  EXPECT_THAT(texts(report.rejected), ElementsAre(HasSubstr("org/Lonely-GGUF: parameters_raw")));
  EXPECT_THAT(texts(report.skipped), ElementsAre(HasSubstr("test stub"), HasSubstr("an encoder")));
}

TEST_F(ModelIngest, AccountsForEveryRecordOfLlmfitsCatalog) {
  const std::optional<std::filesystem::path> file = outside_data("hub/catalog-llmfit-2026-05.json");
  if (!file) {
    GTEST_SKIP()
        << "needs hub/catalog-llmfit-2026-05.json, which others published, in $FITGRID_TEST_DATA";
  }
  IngestReport report = ingest(database, {*file}, {});
  EXPECT_EQ(report.counts[RecordKind::models].added + report.variants.added +
                report.rejected.size() + report.skipped.size(),
            1852);
  const std::vector<Model> models = catalog().models;
  // The list has 29.6B for it, and 16 experts and 4,096 tokens for Maverick.
  EXPECT_NEAR(described_billions(
                  *find_slug(models, model_of_variant_with("hf-unsloth--deepseek-r1-0528-gguf"))),
              671, 0.05 * 671);
  EXPECT_EQ(find_slug(models, "hf-meta-llama--llama-4-maverick-17b-128e-instruct")->context_limit,
            std::nullopt);
  EXPECT_EQ(find_slug(models, "hf-baai--bge-reranker-large"), nullptr);
}

TEST_F(ModelIngest, BelievesAGgufsHeaderOverItsName) {
  EXPECT_THAT(must_load("Small-Q4_K_M.gguf", small_gguf().bytes()).warnings,
              ElementsAre(HasSubstr("its header says F16")));
  EXPECT_EQ(model("small").builds.at(0).quant, "F16");
}

}  // namespace
}  // namespace fitgrid::test
