#include <fmt/format.h>

#include "tests/cli/variants/tail_fixture.hpp"

namespace fitgrid::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

nlohmann::json deeper_llama() {
  nlohmann::json config = llama_8b_config();
  config["num_hidden_layers"] = 48;
  return config;
}
// Each of Llama 3.1 8B's layers has 218,112,000.
constexpr std::int64_t deeper_llama_parameters = llama_8b_parameters + 16 * 218'112'000L;

TEST_F(LongTail, AListedRepoOfAKnownShapeIsAVariantAndCostsNoRequest) {
  list_checkpoint("a/Sparkle", qwen_8b_config(), qwen_8b_parameters,
                  stating("Qwen/Qwen3-8B", "finetune"));
  list_checkpoint("a/Blend", qwen_8b_config(), qwen_8b_parameters,
                  stating("Qwen/Qwen3-8B", "merge"));
  list_ggufs("b/Qwen3-8B-GGUF", {{"Qwen3-8B-Q4_K_M.gguf", 5.03e9}}, stating("Qwen/Qwen3-8B"));
  list_ggufs("b/Blend-GGUF", {{"Blend-Q8_0.gguf", 8.71e9}}, stating("a/Blend"));
  list_ggufs("c/no-claim", {{"x.Q6_K.gguf", 6.73e9}});
  EXPECT_THAT(sync().out, HasSubstr("variants: 5 added"));
  EXPECT_THAT(variants(),
              ElementsAre("a/Blend qwen-3-8b merge", "a/Sparkle qwen-3-8b finetune",
                          "b/Blend-GGUF qwen-3-8b merge", "b/Qwen3-8B-GGUF qwen-3-8b build",
                          "c/no-claim qwen-3-8b finetune"));
  EXPECT_THAT(new_models(), IsEmpty());
  EXPECT_THAT(paths_asked(), IsEmpty());
}

TEST_F(LongTail, AStatedBaseOrANameIsBelievedOnlyWhereTheFiguresBearItOut) {
  const json base = stating("meta-llama/Llama-3.1-8B-Instruct");
  list_checkpoint("a/Llama-3.1-8B-Instruct-XL", deeper_llama(), deeper_llama_parameters, base);
  json uncounted = base;
  uncounted["gguf"] = {{"architecture", "llama"}};
  list_ggufs("b/true-GGUF", {{"t-Q8_0.gguf", 8.54e9}}, uncounted);
  list_ggufs("b/false-GGUF", {{"f-Q8_0.gguf", 3.76e7}}, uncounted);
  hub.set("/b/false-GGUF/resolve/main/f-Q8_0.gguf", {{.body = small_gguf().bytes()}});
  sync();
  EXPECT_THAT(variants(), ElementsAre("b/true-GGUF llama-3.1-8b finetune"));
  EXPECT_THAT(new_models(), ElementsAre("hf-a--llama-3.1-8b-instruct-xl", "hf-b--false-gguf"));
}

TEST_F(LongTail, AmongModelsOfOneShapeABaseOrANameChoosesAndElseTheOldestHasIt) {
  const json llama = {{"gguf", {{"total", llama_8b_parameters}, {"architecture", "llama"}}}};
  json of_a_tune = stating("x/tune");
  of_a_tune.update(llama);
  json tune = stating("meta-llama/Llama-3.1-8B-Instruct", "finetune");
  hub.set("/api/models/x/tune", {{.body = tune.dump()}});
  list_ggufs("a/Dark-Llama-3.1-8B-GGUF", {{"d-Q8_0.gguf", 8.54e9}}, llama);
  list_ggufs("a/chained-GGUF", {{"c-Q8_0.gguf", 8.54e9}}, of_a_tune);
  list_ggufs("a/mute-GGUF", {{"m-Q8_0.gguf", 8.54e9}}, llama);
  sync();
  EXPECT_THAT(variants(), ElementsAre("a/Dark-Llama-3.1-8B-GGUF llama-3.1-8b finetune",
                                      "a/chained-GGUF llama-3.1-8b finetune",
                                      "a/mute-GGUF llama-3-8b finetune"));
}

TEST_F(LongTail, ReposOfAnUnknownBaseShareOneModelAndTheBaseIsFetchedOnce) {
  hub.add_repo({{"id", "org/Deep"}, {"safetensors", {{"total", deeper_llama_parameters}}}},
               {{"config.json", deeper_llama().dump()}});
  json changes = stating("org/Deep");
  changes["gguf"] = {{"total", deeper_llama_parameters}, {"architecture", "llama"}};
  std::vector<std::string> by_name = {"ingest"};
  for (int copy = 0; copy < 10; ++copy) {
    list_ggufs(fmt::format("q{}/Deep-GGUF", copy), {{"Deep-Q8_0.gguf", 12.2e9}}, changes);
    by_name.push_back(fmt::format("hf:q{}/Deep-GGUF", copy));
  }
  const auto asked_of_base = [&] {
    std::vector<std::string> paths = paths_asked();
    std::erase_if(paths, [](auto& path) { return path.find("org/Deep") == std::string::npos; });
    return paths;
  };
  const auto once = ElementsAre("/api/models/org/Deep", "/org/Deep/resolve/main/config.json");
  by_name.emplace_back("--dry-run");
  sync(by_name);
  EXPECT_THAT(asked_of_base(), once);
  sync();
  EXPECT_THAT(asked_of_base(), once);
  EXPECT_THAT(new_models(), ElementsAre("hf-org--deep"));
  EXPECT_EQ(variants().size(), 10);
  EXPECT_THAT(variants(), Contains("q9/Deep-GGUF hf-org--deep build"));
}

TEST_F(LongTail, ASecondSyncCostsOnlyTheListingAndReportsNoRejectionAgain) {
  list_ggufs("a/x-GGUF", {{"x-Q4_K_M.gguf", 5.03e9}, {"x-Q8_0.gguf", 8.71e9}});
  list_checkpoint("a/deep", deeper_llama(), deeper_llama_parameters);
  list_checkpoint("a/broken", {{"model_type", "llama"}, {"num_hidden_layers", -3}}, 123'456'789);
  EXPECT_THAT(box.run({"ingest", "hf:top:9"}, hub.environment()).err, HasSubstr("a/broken"));
  const std::string bytes = read_file(box.data().catalog());
  const Outcome second = sync();
  EXPECT_EQ(second.err, "");
  EXPECT_THAT(second.out, HasSubstr("1 passed over"));
  EXPECT_THAT(paths_asked(), IsEmpty());
  EXPECT_TRUE(read_file(box.data().catalog()) == bytes);

  list_ggufs("a/x-GGUF", {{"x-Q4_K_M.gguf", 5.03e9}, {"x-Q8_0.gguf", 8.71e9}}, {{"downloads", 77}});
  list_checkpoint("a/broken", qwen_8b_config(), qwen_8b_parameters, {{"sha", "mended"}});
  EXPECT_THAT(sync().out, HasSubstr("variants: 1 added, 0 updated, 1 unchanged"));
  EXPECT_THAT(paths_asked(), IsEmpty());
  EXPECT_EQ(box.catalog("SELECT max(downloads) AS most FROM variant_downloads")[0]["most"], 77);
}

TEST_F(LongTail, SeveralFilesCostOneListAndShareItsSizesWithinAPercent) {
  for (const auto& [name, bytes] : {std::pair("One", 8.71e9), {"Two", 8.72e9}, {"Wide", 9.1e9}}) {
    list_ggufs(fmt::format("a/{}-GGUF", name), {{fmt::format("{}.Q4_K_M.gguf", name), 5.03e9},
                                                {fmt::format("{}.Q8_0.gguf", name), bytes}});
  }
  sync();
  EXPECT_THAT(paths_asked(),
              ElementsAre("/api/models/a/One-GGUF/tree/main", "/api/models/a/Two-GGUF/tree/main",
                          "/api/models/a/Wide-GGUF/tree/main"));
  EXPECT_EQ(variants().size(), 3);
  EXPECT_EQ(box.catalog("SELECT * FROM file_lists").size(), 2);
}

TEST_F(LongTail, TheTopReposAreOfEveryPipelineByTheirDownloads) {
  hub.answer_the_rest([](const MockRequest& request) {
    json page = json::array();
    for (const auto& [pipeline, downloads] : {std::pair("text-generation", 50),
                                              {"text-generation", 10},
                                              {"image-text-to-text", 90},
                                              {"any-to-any", 30}}) {
      if (request.target.find(fmt::format("pipeline_tag={}&", pipeline)) != std::string::npos) {
        page.push_back({{"id", fmt::format("a/{}", downloads)},
                        {"sha", "1"},
                        {"downloads", downloads},
                        {"config", {{"model_type", "qwen3"}, {"architectures", {"ForCausalLM"}}}},
                        {"safetensors", {{"total", qwen_8b_parameters}}}});
      }
    }
    return MockReply{.body = page.dump()};
  });
  sync({"ingest", "hf:top:3"});
  EXPECT_THAT(texts(box.catalog("SELECT repo FROM variants ORDER BY id")),
              ElementsAre("a/90", "a/50", "a/30"));
}

TEST_F(LongTail, ASyncThatIsCutShortKeepsTheMostDownloaded) {
  list_ggufs("a/first-GGUF", {{"x-Q4_K_M.gguf", 5.03e9}}, {{"downloads", 9}});
  list_ggufs("a/second-GGUF", {{"x-Q4_K_M.gguf", 5.03e9}, {"x-Q8_0.gguf", 8.71e9}});
  hub.set("/api/models/a/second-GGUF/tree/main",
          {{429, "", {{"RateLimit", R"("api";r=0;t=200)"}}}});
  const Outcome cut = box.run({"ingest", "hf:top:9", "--source-timeout", "2s"}, hub.environment());
  EXPECT_THAT(cut.err, HasSubstr("--source-timeout"));
  EXPECT_THAT(variants(), ElementsAre("a/first-GGUF qwen-3-8b finetune"));
}

TEST_F(LongTail, ARepoNamedSinglyIsAModelAndStaysOne) {
  list_checkpoint("a/Qwen3-8B-Coder", qwen_8b_config(), qwen_8b_parameters,
                  stating("Qwen/Qwen3-8B", "finetune"));
  sync();
  EXPECT_EQ(variants().size(), 1);
  sync({"ingest", "hf:a/Qwen3-8B-Coder"});
  sync();
  EXPECT_THAT(variants(), IsEmpty());
  EXPECT_THAT(new_models(), ElementsAre("hf-a--qwen3-8b-coder"));
}

TEST_F(LongTail, ADateOrAWordInANameEarnsNothing) {
  list_checkpoint("a/Super-Coder", qwen_8b_config(), qwen_8b_parameters,
                  stating("Qwen/Qwen3-8B", "finetune"));
  list_checkpoint("a/Deep-Coder", deeper_llama(), deeper_llama_parameters);
  list_checkpoint("a/Deep-Plain", deeper_llama(), deeper_llama_parameters,
                  {{"createdAt", "2024-07-01T00:00:00.000Z"}});
  json on_disk = qwen_8b_config();
  on_disk["_name_or_path"] = "Qwen/Qwen3-8B";
  sync({"run", "hf:a/Super-Coder", "hf:a/Deep-Coder", "hf:a/Deep-Plain",
        box.write("my-coder/config.json", on_disk.dump())});
  const auto quality = [&](const std::string& slug) {
    return box.results("SELECT quality, coding_quality FROM models WHERE slug = '" + slug + "'")
        .at(0);
  };
  EXPECT_EQ(quality("hf-a--super-coder"), quality("qwen-3-8b"));
  EXPECT_EQ(quality("my-coder"), quality("qwen-3-8b"));
  EXPECT_EQ(quality("hf-a--deep-coder"), quality("hf-a--deep-plain"));
}

TEST_F(LongTail, OnlyATrustedPublishersClaimMakesABuild) {
  for (const char* owner : {"stranger", "bartowski", "Qwen"}) {
    list_ggufs(fmt::format("{}/Qwen3-8B-GGUF", owner), {{"Qwen3-8B-Q5_K_S.gguf", 5.7e9}},
               stating("Qwen/Qwen3-8B"));
  }
  const auto repos = [&] {
    return texts(box.catalog(
        "SELECT DISTINCT repo FROM builds WHERE model = 'qwen-3-8b' AND origin = 'hub'"));
  };
  sync();
  EXPECT_THAT(repos(), IsEmpty());
  sync({"ingest", "hf:builds"});
  sync({"ingest", "hf:stranger/Qwen3-8B-GGUF"});
  EXPECT_THAT(repos(), UnorderedElementsAre("bartowski/Qwen3-8B-GGUF", "Qwen/Qwen3-8B-GGUF"));
}

TEST_F(LongTail, LlmfitsCopyOfAModelGetsItsCacheAndItsQuality) {
  const json copy = {{"name", "cyankiwi/gemma-4-31B-it-AWQ-4bit"},
                     {"parameters_raw", 33103510176},
                     {"min_vram_gb", 17},
                     {"context_length", 262144},
                     {"architecture", "gemma4"},
                     {"hf_downloads", 1396381},
                     {"num_hidden_layers", 60},
                     {"num_attention_heads", 32},
                     {"num_key_value_heads", 16},
                     {"head_dim", 256},
                     {"hidden_size", 5376},
                     {"vocab_size", 262144}};
  box.must_run({"ingest", box.write("llmfit.json", json::array({copy}).dump())});
  EXPECT_THAT(variants(), ElementsAre("cyankiwi/gemma-4-31B-it-AWQ-4bit gemma-4-31b build"));
  const std::vector<CsvRow> rows = estimated(box,
                                             "model,hardware,quant\n"
                                             "cyankiwi/gemma-4-31B-it-AWQ-4bit,rtx-4090-24gb,AWQ\n"
                                             "gemma-4-31b,rtx-4090-24gb,AWQ\n");
  for (const char* column : {"est_kv_bytes", "est_required_gib", "est_score"}) {
    EXPECT_EQ(rows.at(0).at(column), rows.at(1).at(column)) << column;
  }
}

TEST_F(LongTail, RemoveTakesVariantsInBulkAndNoNightBringsThemBack) {
  for (const char* repo : {"a/one-GGUF", "a/two-GGUF", "b/three-GGUF"}) {
    list_ggufs(repo, {{"x-Q4_K_M.gguf", 5.03e9}});
  }
  sync({"run", "hf:top:9", "--save"});
  EXPECT_EQ(box.must_run({"remove", "hf-a--*"}), "removed 2 variants\n");
  const Outcome refused = box.run({"run"}, hub.environment());
  EXPECT_EQ(refused.status, 4);
  EXPECT_THAT(refused.err, HasSubstr("2 of the 3 published variants are gone"));
  sync({"run", "--force"});
  EXPECT_THAT(variants(), ElementsAre("b/three-GGUF qwen-3-8b finetune"));
  EXPECT_THAT(box.must_run({"diff"}),
              HasSubstr("variants hf-a--one-gguf, hf-a--two-gguf: removed"));
  EXPECT_EQ(box.must_run({"remove", "--kind", "variants", "*", "--dry-run"}),
            "would remove 1 variant\n");
  EXPECT_EQ(box.must_run({"remove", "qwen-3-8b"}), "removed models/qwen-3-8b\nremoved 1 variant\n");
  EXPECT_THAT(box.catalog("SELECT * FROM file_lists"), IsEmpty());
}

TEST_F(LongTail, ARollbackBringsBackTheVariantsOfThatNight) {
  list_ggufs("a/one-GGUF", {{"x-Q4_K_M.gguf", 5.03e9}});
  sync({"run", "hf:top:9"});
  list_ggufs("a/two-GGUF", {{"x-Q8_0.gguf", 8.71e9}});
  sync({"run", "hf:top:9"});
  box.must_run({"rollback", "--to", "night-1"});
  EXPECT_THAT(variants(), ElementsAre("a/one-GGUF qwen-3-8b finetune"));
}

TEST_F(LongTail, AUsersRecordOfAVariantIsCheckedAndOutranksTheHubs) {
  const Outcome outcome = box.run({"ingest", box.write("tunes.jsonl", R"(
{"slug": "mine", "variant_of": "later", "relation": "merge", "gguf_repo": "a/x-GGUF", "files": {"i1-IQ3_M": 3900000000}}
{"slug": "later", "nominal_params_b": 8}
{"slug": "lost", "variant_of": "qwen-3-8x"}
{"slug": "tiny", "variant_of": "qwen-3-8b", "files": {"Q8_0": 8000000}}
{"slug": "odd", "variant_of": "qwen-3-8b", "gguf_repo": "a/b; rm x"}
{"slug": "llama-3-8b", "variant_of": "llama-3.1-8b"}
)")});
  EXPECT_EQ(outcome.status, 3);
  for (const char* fault : {"lost: variant_of: ", "tiny: files: the size of 'Q8_0'",
                            "odd: gguf_repo: ", "llama-3-8b is a model of its own"}) {
    EXPECT_THAT(outcome.err, HasSubstr(fault));
  }
  list_ggufs("a/x-GGUF", {{"x-Q4_K_M.gguf", 5.03e9}});
  sync();
  box.must_run({"ingest", box.write("edit.csv", "slug,relation\nmine,build\n")});
  EXPECT_THAT(variants(), ElementsAre("a/x-GGUF later build"));
  EXPECT_THAT(box.catalog("SELECT files FROM file_lists").dump(), Not(HasSubstr("Q4_K_M")));
}

}  // namespace
}  // namespace fitgrid::test
