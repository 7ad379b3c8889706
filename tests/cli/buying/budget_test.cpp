#include <random>
#include <set>

#include "tests/cli/buying/shop_fixture.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class Budgets : public ShopFixture {
 protected:
  void stock(const std::vector<std::string>& models) const {
    ingest_bundled_records(box, models, {"m4-max-128gb", "cpu-ddr5-5600-2ch-64gb"});
    add_cards({"small,consumer,12,400,170,2021-02", "big,consumer,24,1000,350,2022-10",
               "racked,datacenter,24,900,250,2021-02"});
    add_prices("small,used,300,2026-06-01\nbig,used,1500,2026-06-01\nracked,used,200,2026-06-01\n");
  }

  [[nodiscard]] json for_budget(int usd, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"recommend", "--budget", fmt::to_string(usd)});
    return answer(options);
  }
};

// A card needs a desktop of $800, and the racked one a server of $3,000. A dense 32B model holds
// four bits on 24 GiB and not on 12, so it scores most on the big card.
TEST_F(Budgets, ForAWholeMachineAgreeWithTheSumsOnPaper) {
  stock({"llama-3.1-8b", "qwen-3-32b"});
  const json enough = for_budget(2300);
  expect_members(enough.at(0), {{"hardware", "big"},
                                {"machine_usd", 2300},
                                {"model", "qwen-3-32b"},
                                {"placement", "device"},
                                {"bought_usd", 1500},
                                {"host_usd", 800},
                                {"ram_usd", 0}});
  expect_members(enough.back(), {{"hardware", "small"}, {"machine_usd", 1100}});
  EXPECT_EQ(for_budget(2299).at(0)["hardware"], "small");
  EXPECT_EQ(for_budget(1099), json::array());
  EXPECT_THAT(prose({"recommend", "--budget", "$1,099"}),
              HasSubstr("The cheapest is small, at $1,100"));
  EXPECT_THAT(prose({"recommend", "--budget", "2300"}),
              AllOf(HasSubstr("$1,500 used, 2026-06-01"), HasSubstr("$800 The computer around it"),
                    HasSubstr("llama-server")));
}

// The model's 59 GiB pass a card of 12 with 32 of RAM, and fit with 64. That kit is $640.
TEST_F(Budgets, ForAnOffloadAgreeWithTheSumsOnPaper) {
  stock({"gpt-oss-120b"});
  EXPECT_EQ(for_budget(1739), json::array());
  expect_members(for_budget(1740).at(0), {{"hardware", "small"},
                                          {"machine_usd", 1740},
                                          {"installed_ram_gib", 64},
                                          {"placement", "experts_on_host"}});
  // Its owner pays for the kit alone. A second card would still leave it short.
  EXPECT_EQ(for_budget(639, {"small"}), json::array());
  expect_members(
      for_budget(640, {"small"}).at(0),
      {{"hardware", "small"}, {"machine_usd", 640}, {"ram_usd", 640}, {"bought", nullptr}});
}

TEST_F(Budgets, AddToTheOwnersMachine) {
  stock({"llama-3.1-8b", "llama-3.3-70b"});
  const json added = for_budget(400, {"big", "--workload", "chat"});
  expect_members(added.at(0), {{"hardware", "big+small"},
                               {"bought", "small"},
                               {"machine_usd", 300},
                               {"model", "llama-3.3-70b"}});
  expect_members(added.back(), {{"hardware", "big"}, {"machine_usd", 0}});
  expect_members(for_budget(400, {"cpu-ddr5-5600-2ch-64gb"}).at(0),
                 {{"hardware", "small"}, {"machine_usd", 300}, {"installed_ram_gib", 64}});
  EXPECT_THAT(prose({"recommend", "m4-max-128gb", "--budget", "9000"}),
              HasSubstr("Leave HARDWARE out"));
}

TEST_F(Budgets, NeverScoreLessForMoreMoneyAndAreWhatRecommendSaysOfThatMachine) {
  stock({"llama-3.1-8b", "qwen-3-32b", "qwen-3-30b-a3b", "gpt-oss-120b", "llama-3.3-70b"});
  std::mt19937 random(27);
  for (const std::vector<std::string>& owned : {std::vector<std::string>{}, {"small"}}) {
    std::set<int> scores = {0};
    for (int usd = owned.empty() ? 1100 : 1; usd < 6000;
         usd += 200 + static_cast<int>(random() % 900)) {
      const json list = for_budget(usd, owned);
      const json& best = list.at(0);
      EXPECT_GE(best["score"], *scores.rbegin()) << usd;
      for (const json& entry : list) {
        EXPECT_LE(entry["machine_usd"], usd);
        EXPECT_LE(entry["score"], best["score"]);
      }
      if (scores.insert(best["score"].get<int>()).second) {
        std::vector<std::string> there = {"recommend", best["hardware"], "--host-ram",
                                          best["installed_ram_gib"].dump()};
        if (best["host_usd"] > 0 && best["ram_usd"] == 0) {
          there.emplace_back("--on-device");
        }
        expect_members(
            answer(there).at(0),
            {{"model", best["model"]}, {"score", best["score"]}, {"command", best["command"]}});
      }
    }
    EXPECT_GT(scores.size(), 2);
  }
}

TEST_F(Budgets, RefuseBadInputByTheOptionsName) {
  stock({"llama-3.1-8b"});
  for (const char* usd : {"0", "-5", "nan", "lots", "2,5"}) {
    expect_refused({"recommend", "--budget", usd}, "--budget");
  }
  expect_refused({"recommend", "--budget", "2000", "--min-speed", "-1"}, "--min-speed");
  expect_refused({"recommend", "--budget", "2000", "--context", "256K"}, "--context");
  expect_refused({"recommend", "--budget", "2000", "--host-ram", "64"}, "HARDWARE");
}

TEST_F(Budgets, LeaveRoomForAReserveAsEveryWhatIfDoes) {
  stock({"qwen-3-32b"});
  const auto available_gib = [&](const char* hardware, const char* reserve) {
    return answer({"show", "qwen-3-32b", hardware, "--quant", "Q4_K_M", "--reserve",
                   reserve})["result"]["available_gib"]
        .get<double>();
  };
  EXPECT_NEAR(available_gib("big", "0.5") - available_gib("big", "3.5"), 3, 0.002);
  EXPECT_NEAR(available_gib("big+small", "0") - available_gib("big+small", "3"), 6, 0.004);
  // 24 GiB less the driver's 0.44, the display's 0.5 and the reserve.
  EXPECT_GT(for_budget(2300).at(0)["required_gib"], 20.06);
  EXPECT_LE(for_budget(2300, {"--reserve", "3"}).at(0)["required_gib"], 20.06);
  EXPECT_LE(answer({"recommend", "big", "--on-device", "--reserve", "3"}).at(0)["required_gib"],
            20.06);
  EXPECT_THAT(box.must_run({"explain", "qwen-3-32b", "big", "--reserve", "3"}),
              HasSubstr("less 3 GiB reserved"));
  const auto rows = estimated(
      box, "model,hardware,quant,reserve_gib\nqwen-3-32b,big,IQ4_XS,0\nqwen-3-32b,big,IQ4_XS,3\n");
  EXPECT_THAT(rows[0].at("est_fit"), testing::AnyOf("runs_well", "tight_fit"));
  EXPECT_EQ(rows[1].at("est_fit"), "offload");
  expect_refused({"recommend", "small", "--reserve", "12"}, "--reserve");
}

}  // namespace
}  // namespace fitgrid::test
