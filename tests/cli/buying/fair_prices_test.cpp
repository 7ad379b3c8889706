#include "tests/cli/buying/shop_fixture.hpp"
#include "tests/support/locations.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class FairPrices : public ShopFixture {
 protected:
  [[nodiscard]] json machine(const std::string& hardware) const {
    return box.results("SELECT * FROM machine_prices WHERE hardware = '" + hardware + "'").at(0);
  }
};

TEST_F(FairPrices, TheOwnerOfA4070AddsOne3060) {
  ingest_bundled_records(
      box, {"qwen-3.6-27b"},
      {"rtx-4070-12gb", "rtx-3060-12gb", "2x-rtx-3060-12gb", "rtx-3090-24gb", "rx-7900-xtx-24gb"});
  add_prices("rtx-3060-12gb,used,330,2026-11-26\nrtx-3090-24gb,used,1650,2026-11-23\n");
  box.must_run({"compute"});
  const std::string rig = "rtx-4070-12gb+rtx-3060-12gb";
  const std::string of_owner = " WHERE hardware = 'rtx-4070-12gb' AND workload = 'coding'";
  const json upgrade = box.results("SELECT * FROM upgrades" + of_owner + " AND position = 1").at(0);
  const json step =
      box.results("SELECT * FROM improvements" + of_owner + " AND step = 'other_device'").at(0);
  // What it promises is what the rig's own page says.
  const json there = answer({"show", "qwen-3.6-27b", rig, "--host-ram", "32"});
  const json promise = {{"new_hardware", rig},
                        {"purchase", "more_cards"},
                        {"cost_usd", 330},
                        {"new_quant", there["result"]["quant"]},
                        {"new_fit", there["result"]["fit"]},
                        {"new_score", there["result"]["score"]},
                        {"new_decode_tok_s", there["result"]["decode_tok_s"]}};
  expect_members(upgrade, promise);
  expect_members(step, promise);
  EXPECT_EQ(upgrade["new_grade"], there["result"]["grade"]);
  EXPECT_EQ(step["command"], there["commands"][0]["command"]);
  expect_members(answer({"show", "qwen-3.6-27b", "4070"})["upgrades"].at(0),
                 {{"hardware", rig}, {"total_usd", 330}, {"score", upgrade["new_score"]}});
  EXPECT_THAT(prose({"show", "qwen-3.6-27b", "4070"}),
              AllOf(HasSubstr("Add one NVIDIA GeForce RTX 3060 12GB beside your card ($330 "),
                    Not(HasSubstr("Move to"))));
  // Another maker's card would need another build of llama.cpp.
  EXPECT_EQ(box.results("SELECT * FROM upgrades WHERE new_hardware LIKE '%+%' AND new_hardware "
                        "LIKE '%rtx%' AND new_hardware LIKE '%rx-7900%'"),
            json::array());
}

TEST_F(FairPrices, ACheapCardThatNeedsAServerCountsWithIt) {
  ingest_bundled_records(box, {"qwen-3-32b"}, {"p40-24gb", "rx-7600-8gb"});
  add_cards({"racked,datacenter,48,1500,250,2021-02", "gaming,consumer,24,700,350,2022-10"});
  add_prices(
      "p40-24gb,used,285,2026-11-23\nracked,used,285,2026-11-23\ngaming,used,1500,2026-11-23\n");
  box.must_run({"compute"});
  EXPECT_EQ(machine("p40-24gb")["machine_usd"], 3285);
  const json page = answer({"show", "qwen-3-32b", "rx-7600-8gb"});
  EXPECT_EQ(page["best_hardware"]["best"].at(0)["hardware"], "gaming");
  expect_members(page["upgrades"].at(0), {{"hardware", "gaming"}, {"total_usd", 1500}});
  EXPECT_EQ(box.results("SELECT * FROM upgrades a JOIN upgrades b USING (model, hardware, "
                        "workload) WHERE a.position < b.position AND a.total_usd > b.total_usd"),
            json::array());
  EXPECT_EQ(box.results("SELECT DISTINCT cost_usd, total_usd FROM upgrades WHERE hardware = "
                        "'rx-7600-8gb' AND new_hardware = 'racked'"),
            R"([{"cost_usd": 285, "total_usd": 3285}])"_json);
  EXPECT_THAT(answer({"recommend", "--budget", "3284"}).dump(), Not(HasSubstr("racked")));
}

// Since June 2025, three cards of its year have risen by a half, doubled, and risen fivefold. One
// of 2020 has fallen.
TEST_F(FairPrices, NoneWinsByBeingOld) {
  ingest_bundled_records(box, {"qwen-3-32b"}, {"m4-16gb"});
  add_cards({"old,consumer,24,1000,300,2025-01", "fresh,consumer,24,1000,300,2025-01",
             "risen,consumer,8,300,150,2025-02", "soared,consumer,8,300,150,2025-03",
             "fallen,consumer,8,300,150,2020-03"});
  ingest("rig.csv", "slug,rig_of,gpu_count\npair,old,2\n");
  add_prices("old,new,900,2025-06-01\nfresh,new,750,2025-06-01\nfresh,used,1500,2026-11-01\n");
  box.must_run({"compute"});
  EXPECT_EQ(machine("old")["estimated_usd"], nullptr) << "one device is no trend";

  add_prices(
      "risen,new,200,2025-06-01\nrisen,used,300,2026-11-01\nsoared,new,200,2025-06-01\nsoared,used,"
      "1000,2026-11-01\n"
      "fallen,new,400,2025-06-01\nfallen,used,100,2026-11-01\n");
  box.must_run({"compute"});
  expect_members(machine("old"), {{"price_usd", 900},
                                  {"price_as_of", "2025-06-01"},
                                  {"estimated_usd", 1800},
                                  {"machine_usd", 2600}});
  expect_members(machine("pair"), {{"price_usd", 1800}, {"estimated_usd", 3600}});
  expect_members(machine("fresh"), {{"estimated_usd", nullptr}, {"machine_usd", 2300}});
  const json page = answer({"show", "qwen-3-32b", "old"});
  EXPECT_EQ(page["costs"]["lines"][0]["text"],
            "To buy: $1,800 by estimate (was $900 new, 2025-06-01, stale).");
  EXPECT_EQ(page["best_hardware"]["best"].at(0)["hardware"], "fresh");
  EXPECT_EQ(page["best_hardware"]["per_dollar"].at(0)["hardware"], "fresh");
  EXPECT_EQ(answer({"recommend", "--budget", "2600"}).at(0)["hardware"], "fresh");
}

// A month is 8 x 365 / 12 busy hours. The machine is $2 a day, and its 400 W are $0.576.
TEST_F(FairPrices, ATeamsPageHasEachCostByTheMonthWithItsAssumption) {
  ingest_bundled_records(box, {"llama-3.1-8b"}, {"m4-16gb"});
  add_cards({"card,consumer,24,1000,300,2022-10"});
  add_prices("card,used,1390,2026-06-01\ncard,rent_hour,0.60,2026-06-01\n");
  ingest(
      "api.csv",
      "model,provider,usd_per_m_input,usd_per_m_output,as_of\nllama-3.1-8b,acme,1,1,2026-06-01\n");
  box.must_run({"compute"});
  const json cost =
      box.results("SELECT * FROM costs WHERE (hardware, workload, users) = ('card', 'coding', 4)")
          .at(0);
  expect_members(cost, {{"monthly_own_usd", 78}, {"monthly_rent_usd", 146}});
  EXPECT_NEAR(cost["monthly_api_usd"].get<double>(),
              cost["max_tokens_per_day"].get<double>() / 3 * 365 / 12 / 1e6, 0.51);
  EXPECT_THAT(prose({"show", "llama-3.1-8b", "card"}),
              AllOf(HasSubstr("count busy hours alone; left on, it is $438 a month"),
                    HasSubstr("to own $78, to rent $146, by API $"),
                    HasSubstr("no discount for cached prompts")));
}

// One dataset files a reseller's price under the model's maker.
TEST(BundledApiPrices, NameNoMakerThatOnlyPublishesTheWeights) {
  const std::vector<CsvRow> offers = csv_rows(read_file(source_dir() / "catalog/api-prices.csv"));
  ASSERT_GT(offers.size(), 1000);
  for (const CsvRow& offer : offers) {
    EXPECT_THAT(offer.at("provider"), Not(testing::AnyOf("openai", "google", "nvidia")))
        << offer.at("model");
  }
}

}  // namespace
}  // namespace fitgrid::test
