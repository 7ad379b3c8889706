#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "tests/support/locations.hpp"
#include "tests/support/mock_hub.hpp"
#include "tests/support/sample_models.hpp"
#include "tests/support/sandbox.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const MockReply gated = {401, "", {{"X-Error-Code", "GatedRepo"}}};
const MockReply outage = {503, "", {{"Retry-After", "0"}}};

class HubIngest : public testing::Test {
 protected:
  json add_llama(const std::string& id, const json& changes = json::object()) {
    json info = {{"id", id},
                 {"sha", "first"},
                 {"pipeline_tag", "text-generation"},
                 {"createdAt", "2024-07-18T08:56:00.000Z"},
                 {"config", {{"model_type", "llama"}}},
                 {"cardData", {{"license", "mit"}}},
                 {"safetensors", {{"total", llama_8b_parameters}}}};
    info.update(changes);
    hub.add_repo(info, {{"config.json", llama_8b_config().dump()}});
    return info;
  }

  Outcome ingest(std::vector<std::string> arguments, const std::string& token = "") {
    arguments.insert(arguments.begin(), "ingest");
    return box.run(std::move(arguments), hub.environment(token));
  }

  std::vector<std::string> slugs() {
    std::vector<std::string> all;
    for (const json& row : box.catalog("SELECT slug FROM models ORDER BY slug")) {
      all.push_back(row["slug"]);
    }
    return all;
  }

  json model(const std::string& slug) {
    return box
        .catalog("SELECT *, architecture ->> 'basis' AS basis FROM models WHERE slug = '" + slug +
                 "'")
        .at(0);
  }

  // In GB.
  std::string file_sizes() {
    return box.catalog(
        "SELECT coalesce(group_concat(quant || '=' || (weights_bytes / 1e9), ' '), '') AS sizes "
        "FROM (SELECT * FROM builds WHERE stated_in = 'files' ORDER BY model, quant)")[0]["sizes"];
  }

  Outcome ingest_ggufs(const std::map<std::string, double>& bytes) {
    add_llama("org/x");
    hub.add_repo({{"id", "q/x-GGUF"},
                  {"sha", json(bytes).dump()},
                  {"gguf", {{"total", llama_8b_parameters}}},
                  {"cardData", {{"base_model", "org/x"}}}},
                 {});
    hub.list_sizes("q/x-GGUF", bytes);
    return ingest({"hf:q/x-GGUF"});
  }

  MockHub hub;
  Sandbox box;
};

TEST_F(HubIngest, LoadsARepoAndFetchesItAgainOnlyOnceItChanges) {
  add_llama("Org/Llama-8B");
  const Outcome first = ingest({"hf:Org/Llama-8B", "--log-level", "debug"}, "hf_secret");
  ASSERT_EQ(first.status, 0) << first.err;
  const json stored = model("hf-org--llama-8b");
  EXPECT_EQ(
      json::array({stored["parameters"], stored["context_limit"], stored["basis"],
                   stored["license"], stored["released"], stored["loaded_from"]}),
      json::array({llama_8b_parameters, 131072, "exact", "mit", "2024-07-18", "hf:Org/Llama-8B"}));
  const std::string bytes = read_file(box.data().catalog());
  EXPECT_THAT(first.out + first.err + bytes, Not(HasSubstr("hf_secret")));

  hub.take_requests();
  EXPECT_THAT(ingest({"hf:Org/Llama-8B"}).out, HasSubstr("1 unchanged"));
  EXPECT_THAT(hub.take_requests(),
              ElementsAre(Field(&MockRequest::path, "/api/models/Org/Llama-8B")));
  EXPECT_TRUE(read_file(box.data().catalog()) == bytes);

  add_llama("Org/Llama-8B", {{"sha", "second"}, {"cardData", {{"license", "apache-2.0"}}}});
  EXPECT_THAT(ingest({"hf:Org/Llama-8B"}).out, HasSubstr("1 updated"));
}

TEST_F(HubIngest, JoinsOnTheWholeRepoIdAndOverwritesNothingStated) {
  box.must_run(
      {"ingest",
       box.write("mine.csv", "slug,hf_repo,nominal_params_b,license\nmine,org/llama-8b,8,ours\n")});
  add_llama("Org/Llama-8B");
  add_llama("stranger/Llama-8B");
  EXPECT_EQ(ingest({"hf:Org/Llama-8B", "hf:stranger/Llama-8B"}).status, 0);
  EXPECT_THAT(slugs(), ElementsAre("hf-stranger--llama-8b", "mine"));
  EXPECT_EQ(model("mine")["license"], "ours");
  EXPECT_EQ(model("mine")["basis"], "exact");
}

TEST_F(HubIngest, SkipsWhatIsNoTextGeneratorWithAReason) {
  json list = {add_llama("org/chat"), add_llama("org/painter", {{"pipeline_tag", "text-to-image"}}),
               add_llama("org/tiny-random-llama"),
               add_llama("org/bert", {{"config", {{"model_type", "bert"}}}}),
               add_llama("org/judge")};
  hub.set(
      "/org/judge/resolve/main/config.json",
      {{.body =
            R"({"model_type": "llama", "architectures": ["LlamaForSequenceClassification"]})"}});
  hub.set("/api/models", {{.body = list.dump()}});
  const Outcome outcome = ingest({"hf:org/*"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("text-to-image"), HasSubstr("test stub"),
                                 HasSubstr("an encoder"), HasSubstr("a classifier")));
  hub.take_requests();
  EXPECT_THAT(ingest({"hf:org/*"}).out, HasSubstr("4 passed over"));
  EXPECT_THAT(hub.take_requests(),
              ElementsAre(Field(&MockRequest::target, HasSubstr("author=org"))));
  EXPECT_THAT(slugs(), ElementsAre("hf-org--chat"));
}

TEST_F(HubIngest, TakesTheTopReposAcrossPages) {
  hub.set("/api/models", {{200,
                           json::array({add_llama("a/one")}).dump(),
                           {{"Link", "<" + hub.url() + "/page-2>; rel=\"next\""}}}});
  add_llama("b/two");
  hub.set("/page-2",
          {{.body = json{{{"id", "b/two"}, {"likes", 1}}, add_llama("c/three")}.dump()}});
  EXPECT_EQ(ingest({"hf:top:2"}).status, 0);
  EXPECT_THAT(slugs(), ElementsAre("hf-a--one"));
  EXPECT_EQ(box.catalog("SELECT slug FROM variants"), json({{{"slug", "hf-b--two"}}}));
  EXPECT_THAT(hub.take_requests().front().target,
              HasSubstr("pipeline_tag=text-generation&sort=downloads"));
}

TEST_F(HubIngest, GivesAQuantizedRepoItsBasesCount) {
  add_llama("org/Llama-8B");
  add_llama("q/Llama-8B-GPTQ",
            {{"cardData", {{"base_model", {"org/Llama-8B"}}}},
             {"safetensors", {{"total", 1990000000}, {"parameters", {{"I32", 900000000}}}}}});
  json config = llama_8b_config();
  config["quantization_config"] = {{"quant_method", "gptq"}, {"bits", 4}};
  hub.set("/q/Llama-8B-GPTQ/resolve/main/config.json", {{.body = config.dump()}});
  EXPECT_EQ(ingest({"hf:q/Llama-8B-GPTQ"}).status, 0);
  EXPECT_EQ(model("hf-q--llama-8b-gptq")["parameters"], llama_8b_parameters);
  EXPECT_EQ(model("hf-q--llama-8b-gptq")["base_model"], "org/Llama-8B");
}

TEST_F(HubIngest, AddsUpAGgufReposShardsAndTakesItsBasesShape) {
  add_llama("org/Llama-8B");
  hub.add_repo({{"id", "q/Llama-8B-GGUF"},
                {"gguf", {{"total", 8030261312}}},
                {"cardData", {{"base_model", "org/Llama-8B"}}}},
               {});
  hub.list_sizes("q/Llama-8B-GGUF", {{"Llama-8B-Q4_K_M.gguf", 4.9e9},
                                     {"Q8_0/Llama-8B-Q8_0-00001-of-00002.gguf", 5e9},
                                     {"Q8_0/Llama-8B-Q8_0-00002-of-00002.gguf", 3.5e9},
                                     {"Llama-8B-Q6_K-00001-of-00002.gguf", 5e9},
                                     {"Llama-8B-FP16.gguf", 16e9},
                                     {"mmproj-F16.gguf", 6e8},
                                     {"Llama-8B-Q9_Z.gguf", 9e9}});
  const Outcome outcome = ingest({"hf:q/Llama-8B-GGUF"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(box.catalog("SELECT quant FROM builds WHERE label = 'Q9_Z'").at(0)["quant"], "Q8_0");
  EXPECT_EQ(file_sizes(), "F16=16.0 Q4_K_M=4.9 Q8_0=8.5");
  EXPECT_EQ(model("hf-q--llama-8b-gguf")["layers"], 32);
  EXPECT_EQ(model("hf-q--llama-8b-gguf")["parameters"], llama_8b_parameters);
}

TEST_F(HubIngest, ReadsAGgufsHeaderByRangeWhenItsBaseIsGated) {
  add_llama("org/base", {{"safetensors", {{"total", small_gguf_parameters}}}});
  hub.set("/org/base/resolve/main/config.json", {gated});
  GgufWriter gguf = small_gguf();
  gguf.metadata["tokenizer.huggingface.json"] =
      std::string(1'200'000, 'x');  // past the first request
  hub.add_repo({{"id", "q/Small-GGUF"}, {"cardData", {{"base_model", "org/base"}}}},
               {{"small f16/Small-F16.gguf", gguf.bytes()}});
  hub.list_sizes("q/Small-GGUF", {{"small f16/Small-F16.gguf", 2.0 * small_gguf_parameters}});
  const Outcome outcome = ingest({"hf:q/Small-GGUF"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(model("hf-q--small-gguf")["layers"], 1);
  EXPECT_EQ(model("hf-q--small-gguf")["parameters"], small_gguf_parameters);
  EXPECT_THAT(hub.take_requests().back().range, testing::StartsWith("bytes=0-"));
}

TEST_F(HubIngest, InfersAGatedReposShapeUntilATokenOpensIt) {
  add_llama("org/gated", {{"gated", "manual"}});
  hub.set("/org/gated/resolve/main/config.json", {gated, {.body = llama_8b_config().dump()}});
  EXPECT_THAT(ingest({"hf:org/gated"}).err, HasSubstr("HF_TOKEN"));
  EXPECT_EQ(model("hf-org--gated")["basis"], "inferred");
  EXPECT_EQ(ingest({"hf:org/gated"}, "hf_secret").status, 0);
  EXPECT_EQ(model("hf-org--gated")["basis"], "exact");
}

TEST_F(HubIngest, TellsAMissingRepoFromAHubThatIsDown) {
  const Outcome missing = ingest({"hf:org/missing"});
  EXPECT_EQ(missing.status, 3);
  EXPECT_THAT(missing.err, HasSubstr("hf:org/missing: the Hub has no such repo"));
  hub.set("/api/models/org/a", {outage});
  EXPECT_EQ(ingest({"hf:org/a"}).status, 1);

  hub.take_requests();
  auto offline = hub.environment();
  offline["HF_HUB_OFFLINE"] = "1";
  EXPECT_THAT(box.run({"ingest", "hf:org/a"}, offline).err, HasSubstr("HF_HUB_OFFLINE"));
  EXPECT_EQ(ingest({"hf:../../other"}).status, 3);
  EXPECT_THAT(hub.take_requests(), IsEmpty());
}

TEST_F(HubIngest, KeepsWhatItGotWhenItIsStopped) {
  hub.set("/api/models", {{.body = json{add_llama("org/first"), add_llama("org/second")}.dump()}});
  hub.set("/org/second/resolve/main/config.json",
          {{429, "", {{"RateLimit", "\"resolvers\";r=0;t=200"}}}});
  Process sync({program_path(), "ingest", "hf:org/*"},
               {.working_dir = box.path(), .environment = hub.environment()});
  while (sync.err().find("trying again in 201 s") == std::string::npos && !sync.has_ended()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  sync.signal(SIGTERM);
  EXPECT_NE(sync.wait().status, 0);
  EXPECT_THAT(slugs(), ElementsAre("hf-org--first"));
}

TEST_F(HubIngest, IsRefreshedByTheNightlyRunWhichOutlivesAnOutage) {
  box.must_run({"ingest", box.write("gpus.csv", "slug,memory_gib,bandwidth_gb_s\ncard,24,1000\n")});
  const json first = add_llama("org/first");
  const json unwanted = add_llama("org/unwanted");
  hub.set("/api/models", {{.body = json{first, unwanted}.dump()},
                          {.body = json{first, unwanted, add_llama("org/new")}.dump()},
                          outage});
  EXPECT_EQ(ingest({"hf:org/*", "--save"}).status, 0);
  box.must_run({"remove", "hf-org--unwanted"});
  EXPECT_EQ(box.run({"run"}, hub.environment()).status, 0);
  EXPECT_THAT(slugs(), ElementsAre("hf-org--first"));
  EXPECT_EQ(box.results("SELECT slug FROM variants"), json({{{"slug", "hf-org--new"}}}));

  const Outcome down = box.run({"run", "--quiet"}, hub.environment());
  EXPECT_EQ(down.status, 0);
  EXPECT_THAT(down.err, HasSubstr("going on with the stored catalog"));
  EXPECT_EQ(box.results("SELECT count(*) AS n FROM variants")[0]["n"], 1);
}

TEST_F(HubIngest, ForgetsAFileThatANewRevisionDropped) {
  ingest_ggufs({{"x-Q4_K_M.gguf", 4.9e9}, {"x-Q8_0.gguf", 8.5e9}});
  ingest_ggufs({{"x-Q8_0.gguf", 8.5e9}});
  EXPECT_EQ(file_sizes(), "Q8_0=8.5");
}

TEST_F(HubIngest, TellsADrafterFromItsModelByItsBytes) {
  EXPECT_THAT(ingest_ggufs({{"MTP/x-Q8_0-MTP.gguf", 5e8}, {"x-Q8_0.gguf", 8.5e9}}).out,
              HasSubstr("MTP/x-Q8_0-MTP.gguf"));
  EXPECT_EQ(file_sizes(), "Q8_0=8.5");
  ingest_ggufs({{"mtp-x-Q8_0.gguf", 5e8}, {"mtp-x-F16.gguf", 9e8}, {"x-Q4_K_M.gguf", 4.9e9}});
  EXPECT_EQ(file_sizes(), "Q4_K_M=4.9");
  ingest_ggufs({{"x-Q8_0-mtp.gguf", 8.8e9}, {"x-Q4_K_M.gguf", 4.9e9}});
  EXPECT_EQ(file_sizes(), "Q4_K_M=4.9 Q8_0=8.8");
  EXPECT_THAT(ingest_ggufs({{"x-Q8_0.gguf", 5e8}}).err, HasSubstr("it is not this model"));
  EXPECT_EQ(file_sizes(), "");
}

TEST_F(HubIngest, ReadsTheHeaderOfAModelThatIsSmallerThanItsBase) {
  add_llama("org/base", {{"safetensors", {{"total", 44e6}}}});
  json config = llama_8b_config();
  config.update({{"num_hidden_layers", 4},
                 {"hidden_size", 512},
                 {"intermediate_size", 1024},
                 {"vocab_size", 32000}});
  hub.set("/org/base/resolve/main/config.json", {{.body = config.dump()}});
  hub.add_repo({{"id", "q/pruned-GGUF"},
                {"gguf", {{"total", small_gguf_parameters}}},
                {"cardData", {{"base_model", "org/base"}}}},
               {{"pruned-F16.gguf", small_gguf().bytes()}});
  ingest({"hf:q/pruned-GGUF"});
  EXPECT_EQ(model("hf-q--pruned-gguf")["layers"], 1);
  EXPECT_EQ(model("hf-q--pruned-gguf")["parameters"], small_gguf_parameters);
}

TEST_F(HubIngest, SizesAQuantizedRepoByOneCopyOfItsFiles) {
  add_llama("q/Llama-8B-NVFP4");
  hub.set("/q/Llama-8B-NVFP4/resolve/main/hf_quant_config.json",
          {{.body = R"({"quantization": {"quant_algo": "NVFP4"}})"}});
  hub.list_sizes("q/Llama-8B-NVFP4", {{"model-00001-of-00002.safetensors", 5e9},
                                      {"model-00002-of-00002.safetensors", 3e9},
                                      {"consolidated.safetensors", 8e9},
                                      {"original/model.safetensors", 16e9},
                                      {"tokenizer.json", 9e6}});
  ingest({"hf:q/Llama-8B-NVFP4"});
  EXPECT_EQ(file_sizes(), "NVFP4=8.0");
}

TEST_F(HubIngest, ChargesACountThatTheConfigCannotExplain) {
  add_llama("org/larger", {{"safetensors", {{"total", llama_8b_parameters + 4'000'000'000}}}});
  EXPECT_THAT(ingest({"hf:org/larger"}).err, HasSubstr("the other 4.0B are added"));
  EXPECT_EQ(model("hf-org--larger")["basis"], "approximate");
}

TEST_F(HubIngest, GivesAMirrorOnlyATokenThatAVariableNames) {
  add_llama("org/chat");
  const std::string home = box.path();
  box.write(".cache/huggingface/token", "hf_home\n");
  box.write("cache/huggingface/token", "hf_cache");
  box.write("hf/token", " hf_own\r\n");
  box.write("elsewhere", "hf_path");
  auto environment = hub.environment();
  environment["HF_HOME"] = environment["XDG_CACHE_HOME"] = "";
  const auto sent_with = [&](const char* variable, const std::string& value) {
    environment[variable] = value;
    const Outcome outcome = box.run({"ingest", "hf:org/chat", "--log-level", "debug"}, environment);
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("hf_")));
    return hub.take_requests().at(0).authorization;
  };
  EXPECT_EQ(sent_with("HOME", home), "");
  EXPECT_EQ(sent_with("XDG_CACHE_HOME", home + "/cache"), "");
  EXPECT_EQ(sent_with("HF_HOME", "~/hf"), "");
  EXPECT_EQ(sent_with("HF_TOKEN_PATH", home + "/elsewhere"), "");
  EXPECT_EQ(sent_with("HUGGING_FACE_HUB_TOKEN", "hf_older"), "Bearer hf_older");
  EXPECT_EQ(sent_with("HF_TOKEN", "hf_stated"), "Bearer hf_stated");
}

}  // namespace
}  // namespace fitgrid::test
