// Steps, trades and upgrades: rules that hold for every pair, and what each owner would do.

#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

const std::vector<std::string> owned_devices = {
    "rtx-3060-12gb",  "rtx-3090-24gb",     "2x-rtx-3090-24gb",
    "rtx-5060-8gb",   "rtx-5090-32gb",     "gtx-1080-8gb",
    "m4-16gb",        "m4-max-64gb",       "m5-max-64gb",
    "m3-ultra-512gb", "dgx-spark-128gb",   "ryzen-ai-max-395-128gb",
    "b200-sxm-180gb", "8x-b200-sxm-180gb", "cpu-ddr5-5600-2ch-64gb"};

void compute(const Sandbox& box, const std::vector<std::string>& models) {
  ingest_bundled_records(box, models, owned_devices);
  if (std::ranges::count(models, "qwen-3.8-27b") > 0) {
    box.must_run({"ingest", box.write("builds.csv",
                                      "model,quant,repo,has_mtp\nqwen-3.8-27b,AWQ,me/AWQ,yes\n")});
  }
  box.must_run({"compute"});
}

json page_of(const Sandbox& box, const std::string& model, const std::string& hardware,
             const std::string& workload = "coding") {
  return json::parse(box.must_run({"show", model, hardware, "--workload", workload, "--json"}));
}

json step_of(const json& steps, std::string_view code) {
  const auto found = std::ranges::find(
      steps, code, [](const json& step) { return step["code"].get<std::string>(); });
  if (found == steps.end()) {
    throw std::runtime_error(fmt::format("no {} among {}", code, steps.dump()));
  }
  return (*found)["outcome"];
}

TEST(Steps, DeliverWhatTheySay) {
  const Sandbox box;
  compute(box, {"llama-3.1-8b", "qwen-3-32b", "qwen-3.8-27b", "llama-3.3-70b", "qwen-3-235b-a22b"});
  // A step leads to the plan for the case that it makes.
  const std::string columns =
      "SELECT model, workload, step, iif(step = 'shorter_context', new_context_tokens, NULL) AS "
      "context_tokens, iif(step = 'other_runtime', new_runtime, NULL) AS runtime, new_fit, "
      "new_score, new_decode_tok_s";
  const auto promises = estimated(
      box,
      box.must_run({"query", "--format", "csv",
                    fmt::format("SELECT * FROM ({0}, new_hardware AS hardware, new_host_ram_gib "
                                "AS host_ram_gib FROM improvements UNION ALL {0}, hardware, "
                                "NULL FROM trades) WHERE step <> 'more_gpu_memory'",
                                columns)}));
  std::set<std::string> kinds;
  for (const CsvRow& row : promises) {
    SCOPED_TRACE(testing::PrintToString(row));
    kinds.insert(row.at("step"));
    ASSERT_EQ(row.at("est_fit"), row.at("new_fit"));
    ASSERT_EQ(row.at("est_score"), row.at("new_score"));
    ASSERT_EQ(std::stod(row.at("est_decode_tok_s")), std::stod(row.at("new_decode_tok_s")));
  }
  EXPECT_THAT(kinds,
              testing::ElementsAre("more_ram", "other_device", "other_runtime", "shorter_context"));
}

TEST(Steps, AreWhatTheOwnerWouldDoAboutA70B) {
  const Sandbox box;
  compute(box, {"llama-3.3-70b", "llama-3.1-8b", "qwen-3-32b"});
  const json card = page_of(box, "llama-3.3-70b", "rtx-3090-24gb", "chat");
  const json second = step_of(card["improvements"], "other_device");
  EXPECT_EQ(second["new_hardware"], "2x-rtx-3090-24gb");
  EXPECT_EQ(second["purchase"], "more_cards");
  EXPECT_EQ(
      second["cost_usd"],
      box.results(
          "SELECT launch_price_usd AS usd FROM hardware WHERE slug = 'rtx-3090-24gb'")[0]["usd"]);

  const json mac = page_of(box, "llama-3.3-70b", "m4-16gb", "chat");
  EXPECT_EQ(step_of(mac["improvements"], "other_device")["new_hardware"], "m4-max-64gb");
  EXPECT_EQ(mac["alternatives"].at(0)["model"], "llama-3.1-8b");

  const json cpu = page_of(box, "llama-3.1-8b", "cpu-ddr5-5600-2ch-64gb");
  EXPECT_EQ(step_of(cpu["improvements"], "other_device")["purchase"], "first_card");
  EXPECT_EQ(page_of(box, "llama-3.1-8b", "rtx-3090-24gb")["steps_note"]["code"], "no_steps");
}

TEST(Upgrades, AddASecondCardAndNotAnOldOne) {
  const Sandbox box;
  ingest_bundled_records(
      box, {"llama-3.3-70b"},
      {"rtx-3090-24gb", "2x-rtx-3090-24gb", "p40-24gb", "rtx-3090-24gb-and-p40-24gb"});
  box.must_run({"compute"});
  EXPECT_EQ(
      box.results("SELECT DISTINCT new_hardware FROM upgrades WHERE hardware = 'rtx-3090-24gb'"),
      R"([{"new_hardware": "2x-rtx-3090-24gb"}])"_json);
}

TEST(Steps, OfferRentingWhereTheDeviceHoldsTheModelBack) {
  const Sandbox box;
  ingest_bundled_records(box, {"llama-3.3-70b", "llama-3.1-8b"},
                         {"m4-16gb", "rtx-3090-24gb", "h100-sxm-80gb", "b200-sxm-180gb"});
  box.must_run({"ingest", box.write("prices.csv",
                                    "hardware,kind,usd,as_of,source\n"
                                    "h100-sxm-80gb,rent_hour,2.5,2026-08-01,test\nb200-sxm-180gb,"
                                    "rent_hour,5,2026-08-01,test\n")});
  box.must_run({"compute"});
  const json renting = page_of(box, "llama-3.3-70b", "m4-16gb")["alternatives"].back();
  EXPECT_EQ(renting["hardware"], "h100-sxm-80gb");
  EXPECT_THAT(renting["text"].get<std::string>(), HasSubstr("$2.50 an hour"));
  EXPECT_EQ(page_of(box, "llama-3.1-8b", "rtx-3090-24gb")["alternatives"], json::array());
}

TEST(Steps, OfferMoreRamForExpertsAndNotForADenseModel) {
  const Sandbox box;
  compute(box, {"qwen-3.5-397b-a17b", "llama-3.1-405b"});
  // Its four bits take about 200 GiB, of which the card holds 30.
  const json more = step_of(
      page_of(box, "qwen-3.5-397b-a17b", "rtx-5090-32gb", "chat")["improvements"], "more_ram");
  EXPECT_THAT(more["new_host_ram_gib"], testing::AnyOf(192, 256));
  EXPECT_EQ(box.results(
                "SELECT * FROM improvements WHERE step = 'more_ram' AND model = 'llama-3.1-405b'"),
            json::array());
}

TEST(Steps, OfferMoreRamForAModelInItsOwnFormat) {
  const Sandbox box;
  ingest_bundled_records(box, {"gpt-oss-120b"}, {"rtx-4060-laptop-8gb"});
  box.must_run({"compute"});
  // It takes 60 GiB, of which the card holds 7.
  const json more = step_of(
      page_of(box, "gpt-oss-120b", "rtx-4060-laptop-8gb", "chat")["improvements"], "more_ram");
  EXPECT_EQ(more["new_host_ram_gib"], 64);
}

TEST(Steps, OfferTheFasterRuntime) {
  const Sandbox box;
  compute(box, {"qwen-3.8-27b"});
  const json page = page_of(box, "qwen-3.8-27b", "2x-rtx-3090-24gb");
  json offered = page["improvements"];
  offered.insert(offered.end(), page["trades"].begin(), page["trades"].end());
  const json faster = step_of(offered, "other_runtime");
  EXPECT_EQ(faster["new_runtime"], "vllm");
  EXPECT_GT(faster["new_decode_tok_s"], 1.4 * page["result"]["decode_tok_s"].get<double>());
}

TEST(Upgrades, NeverSendASparkToASmallCardOrAnOwnerToASlowerOne) {
  const Sandbox box;
  compute(box, {"llama-3.1-8b", "qwen-3.6-35b-a3b"});
  EXPECT_THAT(page_of(box, "llama-3.1-8b", "dgx-spark-128gb")["upgrades"].dump(),
              Not(HasSubstr("rtx-")));
  const json page = page_of(box, "qwen-3.6-35b-a3b", "rtx-3090-24gb", "chat");
  EXPECT_EQ(page["result"]["placement"], "device");
  EXPECT_THAT(page["result"]["quant"], testing::AnyOf("Q4_K_M", "IQ4_XS"));
  EXPECT_GT(page["result"]["decode_tok_s"], 100);
  EXPECT_EQ(page["upgrades"], json::array());
}

TEST(BestHardware, LeadsWithTheLeastThatDoesTheJob) {
  const Sandbox box;
  compute(box, {"qwen-2.5-7b", "llama-3.3-70b"});
  const json small = page_of(box, "qwen-2.5-7b", "m4-16gb")["best_hardware"];
  EXPECT_THAT(small["best"].at(0)["hardware"], testing::AnyOf("rtx-5060-8gb", "rtx-3060-12gb"));
  EXPECT_THAT(small["best"].dump(), Not(HasSubstr("b200")));
  const json large = page_of(box, "llama-3.3-70b", "m4-16gb", "chat")["best_hardware"];
  ASSERT_FALSE(large["per_dollar"].empty());
  for (const json& device : large["per_dollar"]) {
    EXPECT_THAT(device["quant"].get<std::string>(), Not(testing::ContainsRegex("^Q[23]")));
  }
}

TEST(BestHardware, ListsNothingByItsPriceThatIsTooOldToBuy) {
  const Sandbox box;
  ingest_bundled_records(box, {"qwen-2.5-7b"}, {"gtx-1080-ti-11gb", "rtx-3090-24gb"});
  const auto by_price = [&] {
    box.must_run({"compute", "--force"});
    return page_of(box, "qwen-2.5-7b", "rtx-3090-24gb", "chat")["best_hardware"]["per_dollar"]
        .dump();
  };
  EXPECT_THAT(by_price(), testing::AllOf(HasSubstr("rtx-3090"), Not(HasSubstr("gtx"))));
  box.must_run({"ingest", box.write("settings.csv", "setting,value\noldest_to_buy_year,2015\n")});
  EXPECT_THAT(by_price(), HasSubstr("gtx"));
}

TEST(Ranking, PutsAbilityFirstOnceSpeedIsComfortable) {
  const Sandbox box;
  ingest_bundled_records(box, {"qwen-3.5-2b", "qwen-3.5-4b", "qwen-3.5-397b-a17b", "glm-5.2"},
                         {"m3-ultra-512gb"});
  // Without its published MLX build the large model waits twice as long, which is not comfortable.
  box.must_run({"ingest", box.write("builds.csv",
                                    "model,quant,repo\nqwen-3.5-397b-a17b,MLX-4bit,"
                                    "lmstudio-community/Qwen3.5-397B-A17B-MLX-4bit\n")});
  box.must_run({"compute"});
  const auto score = [&](const char* model) {
    return page_of(box, model, "m3-ultra-512gb")["result"]["score"].get<int>();
  };
  EXPECT_GE(score("qwen-3.5-397b-a17b"), score("qwen-3.5-4b") + 15);
  EXPECT_GE(score("glm-5.2"), score("qwen-3.5-2b") + 15);
}

TEST(Ranking, CountsThinkingInTheWait) {
  const Sandbox box;
  compute(box, {"qwen-3-30b-a3b-thinking-2507", "qwen-3-30b-a3b-instruct-2507"});
  const json rows = box.results(
      "SELECT decode_tok_s, speed_factor FROM results WHERE hardware LIKE 'cpu%' AND quant = "
      "'Q4_K_M' "
      "AND workload = 'reasoning' ORDER BY model");
  EXPECT_EQ(rows[1]["decode_tok_s"], rows[0]["decode_tok_s"]);
  EXPECT_LT(rows[1]["speed_factor"], rows[0]["speed_factor"].get<double>() - 0.03);
}

TEST(PageFigures, TellHowItRunsFromHowGoodTheModelIs) {
  const Sandbox box;
  compute(box, {"chatglm3-6b", "llama-2-7b", "llama-3.3-70b"});
  const json old = page_of(box, "chatglm3-6b", "rtx-3090-24gb", "chat");
  EXPECT_EQ(old["verdict"]["code"], "runs_great");
  EXPECT_EQ(old["grade"], R"({"code": "D", "text": "A basic model"})"_json);
  EXPECT_EQ(old["standing"]["code"], "weak_model");
  const json short_context = page_of(box, "llama-2-7b", "rtx-5090-32gb");
  EXPECT_EQ(short_context["steps_note"]["code"], "no_steps_context");
  EXPECT_EQ(short_context["standing"]["code"], "weak_model");
  const json crawling = page_of(box, "llama-3.3-70b", "rtx-3060-12gb");
  EXPECT_EQ(crawling["grade"]["text"], "Poor");
  EXPECT_EQ(crawling["standing"]["code"], "set_up");
}

TEST(PageFigures, SayWhatEachOfManyUsersGets) {
  const Sandbox box;
  compute(box, {"gpt-oss-120b"});
  const json page = page_of(box, "gpt-oss-120b", "ryzen-ai-max-395-128gb", "chat");
  const json& crowd = page["crowd"];
  EXPECT_EQ(crowd["users"], page["result"]["max_users"]);
  EXPECT_GE(crowd["decode_tok_s"], 4);  // the least that Chat calls usable
  EXPECT_LT(crowd["decode_tok_s"], page["result"]["decode_tok_s"].get<double>() / 3);
  EXPECT_GT(crowd["ttft_ms"], page["result"]["ttft_ms"]);
}

TEST(PageFigures, AgreeAndHaveTheDigitsThatTheirBandEarns) {
  const Sandbox box;
  compute(box, {"llama-3.3-70b", "llama-3.2-1b"});
  const std::string offloaded = box.must_run({"show", "llama-3.3-70b", "rtx-3090-24gb"});
  EXPECT_THAT(offloaded, Not(testing::ContainsRegex("afe context 0|GiB over")));
  for (const std::string& page :
       {offloaded, box.must_run({"show", "llama-3.2-1b", "b200-sxm-180gb"})}) {
    EXPECT_THAT(page, testing::ContainsRegex("[0-9] tok/s"));
    EXPECT_THAT(
        page, Not(testing::ContainsRegex("[1-9][0-9,.]*[0-9][,.]?[1-9] (tok/s|ms|s)[ ,.\n][^p]")));
  }
}

TEST(Stability, OneModelMovesNoOthersShard) {
  const Sandbox box;
  const auto shards = [&](const std::string& out) {
    box.must_run({"compute"});
    box.must_run({"export", "--format", "json", "--out", out});
    std::map<std::string, std::string> texts;
    for (const auto& file : std::filesystem::directory_iterator(box.path() / out / "models")) {
      texts[file.path().stem()] = read_file(file.path());
    }
    texts.erase("a-newcomer");
    return texts;
  };
  ingest_bundled_records(box, {"llama-3.1-8b", "gemma-3-27b", "qwen-3.5-4b", "llama-3.3-70b"},
                         {"rtx-3060-12gb", "rtx-3090-24gb", "m4-16gb"});
  const auto before = shards("before");
  ASSERT_EQ(before.size(), 4);
  box.must_run({"ingest", box.write("new.json", R"([{"slug": "a-newcomer", "nominal_params_b": 3,
      "released": "2026-09", "benchmarks": {"aa_index": 58, "arena_elo": 1100, "mmlu_pro": 20}}])")});
  EXPECT_TRUE(shards("added") == before);
}

}  // namespace
}  // namespace fitgrid::test
