#include <random>

#include "tests/cli/buying/shop_fixture.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class Fleets : public ShopFixture {
 protected:
  Fleets() {
    ingest_bundled_records(box, {"llama-3.1-8b", "llama-3.3-70b", "qwen-3.6-27b", "gpt-oss-20b"},
                           {"rtx-3090-24gb", "m4-max-128gb"});
    add_cards({"large,datacenter,80,3000,700,2023-01", "medium,datacenter,48,1500,300,2023-01"});
    ingest("rig.csv", "slug,rig_of,gpu_count\npair,large,2\n");
    add_prices(
        "large,rent_hour,2,2026-06-01\nmedium,rent_hour,1,2026-06-01\nlarge,new,18900,2026-06-01\n"
        "rtx-3090-24gb,rent_hour,0.4,2026-06-01\n");
  }

  // Requests of 32K tokens, at targets so easy that memory alone decides.
  static std::vector<std::string> long_requests(const char* model, const char* quant,
                                                const char* users) {
    return {"size",        model, "--quant",        quant, "--kv-type",       "f16",
            "--users",     users, "--input-tokens", "31K", "--output-tokens", "1K",
            "--min-speed", "1",   "--max-ttft",     "176"};
  }
};

// A token takes 2 x 32 layers x 8 heads x 128 x 2 bytes, so a request takes 4 GiB. vLLM has 92% of
// 79.1 GiB, or 72.8. The weights take 15.0 and the runtime about 3, which leaves room for 13. On
// 48 GiB, 43.6 - 15.0 - about 1.5 leaves room for 6.
TEST_F(Fleets, OfSingleCardsAgreeWithTheSumsOnPaper) {
  ingest("api.csv",
         "model,provider,usd_per_m_input,usd_per_m_output,as_of\nllama-3.1-8b,acme,0.25,1,2026-06-"
         "01\n");
  const auto arguments = long_requests("llama-3.1-8b", "BF16", "100");
  const json fleets = answer(arguments);
  const json large = entry_for(fleets, "large");
  expect_members(large, {{"replicas", 8},
                         {"users_each", 13},
                         {"rent_usd_per_hour", 16},
                         {"monthly_rent_usd", 3893.33},  // 16 x 8 hours x 365 / 12
                         {"always_on_monthly_rent_usd", 11680},
                         {"machine_usd", 175200},  // 8 x (18,900 + 3,000)
                         // Each is $20 a day over 1,095 days, and 1 kW for 8 hours is $1.44.
                         {"monthly_own_usd", 5217.07},
                         // 3 requests an hour of 176 + 1,024 s, each $0.00896, for 100 users.
                         {"monthly_api_usd", 654.08}});
  EXPECT_THAT(large["command"].get<std::string>(),
              AllOf(HasSubstr("--max-model-len 32768"), HasSubstr("--max-num-seqs 13")));
  expect_members(entry_for(fleets, "medium"), {{"replicas", 17},
                                               {"users_each", 6},
                                               {"rent_usd_per_hour", 17},
                                               {"machine_usd", nullptr},
                                               {"monthly_own_usd", nullptr},
                                               // 17 x (1 - 0.6 kW x 0.18) x 8 hours x 1,095 days
                                               {"break_even_machine_usd", 132836.64}});
  EXPECT_THAT(prose(arguments),
              AllOf(HasSubstr("$16.00 $3,893 $11,680"), HasSubstr("$175,200 $5,217"),
                    HasSubstr("$654 a month at acme"), HasSubstr("8 busy hours a day"),
                    HasSubstr("a margin of 10%")));
}

// Its 80 layers make a request 10 GiB. Two cards have 145.6, the weights take 67.7 and the runtime
// about 6, which leaves room for 7. One card has no room for any.
TEST_F(Fleets, OfRigsAgreeWithTheSumsOnPaper) {
  const json fleets = answer(long_requests("llama-3.3-70b", "FP8", "20"));
  ASSERT_EQ(fleets.size(), 1);
  expect_members(fleets[0], {{"hardware", "pair"},
                             {"replicas", 3},
                             {"users_each", 7},
                             {"rent_usd_per_hour", 12},
                             {"machine_usd", 122400}});  // 3 x (2 x 18,900 + 3,000)
  EXPECT_THAT(fleets[0]["command"].get<std::string>(), HasSubstr("--tensor-parallel-size 2"));
}

TEST_F(Fleets, AreConfirmedByEstimateAndNeverCostLessForMoreUsers) {
  std::mt19937 random(27);
  const auto one_of = [&](auto... values) {
    return std::array{values...}.at(random() % sizeof...(values));
  };
  std::string cases = "model,hardware,quant,kv_type,concurrency,input_tokens,output_tokens\n";
  std::vector<json> promised;
  for (const char* model : {"llama-3.1-8b", "llama-3.3-70b", "qwen-3.6-27b", "gpt-oss-20b",
                            "llama-3.1-8b", "qwen-3.6-27b"}) {
    const int input = one_of(300, 2048, 8192, 20'000);
    const int output = one_of(100, 1024, 3000);
    const int tok_s = one_of(5, 15, 30);
    const int wait_s = one_of(8, 20, 60);
    std::map<std::string, int> replicas;
    double least_usd = 0;
    for (const int users : {1, one_of(3, 7, 12), one_of(40, 41, 90), one_of(200, 1500)}) {
      const json fleets =
          answer({"size", model, "--users", fmt::to_string(users), "--input-tokens",
                  fmt::to_string(input), "--output-tokens", fmt::to_string(output), "--min-speed",
                  fmt::to_string(tok_s), "--max-ttft", fmt::to_string(wait_s), "--limit", "9"});
      ASSERT_FALSE(fleets.empty()) << model;
      EXPECT_GE(fleets[0]["rent_usd_per_hour"], least_usd);
      least_usd = fleets[0]["rent_usd_per_hour"];
      for (const json& fleet : fleets) {
        const int count = fleet["replicas"];
        EXPECT_GE(count, std::exchange(replicas[fleet["hardware"]], count));
        EXPECT_GE(count * fleet["users_each"].get<int>(), users);
        EXPECT_TRUE(fleet["rent_usd_per_hour"].is_null() ||
                    fleet["rent_usd_per_hour"] >= least_usd);
        cases += fmt::format("{},{},{},{},{},{},{}\n", model, fleet.value("hardware", ""),
                             fleet.value("quant", ""), fleet.value("kv_type", ""),
                             fleet.value("users_each", 0), input, output);
        promised.push_back(fleet);
      }
    }
  }
  const std::vector<CsvRow> rows = estimated(box, cases);
  ASSERT_EQ(rows.size(), promised.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const json& fleet = promised[row];
    SCOPED_TRACE(fleet.dump());
    const double tok_s = std::stod(rows[row].at("est_decode_tok_s"));
    const double ttft_ms = std::stod(rows[row].at("est_ttft_ms"));
    EXPECT_THAT(rows[row].at("est_fit"), testing::AnyOf("runs_well", "tight_fit"));
    EXPECT_EQ(fleet["decode_tok_s"], tok_s);
    EXPECT_EQ(fleet["ttft_ms"], ttft_ms);
    EXPECT_GE(tok_s + 0.005, 1.1 * fleet["min_decode_tok_s"].get<double>());
    EXPECT_LE(ttft_ms - 0.005, fleet["max_ttft_ms"].get<double>() / 1.1);
    EXPECT_NE(fleet["kv_type"], "q4_0");
  }
}

TEST_F(Fleets, NameTheTargetThatFailsAndTheNearestThatIsMet) {
  for (const auto& [option, value, other] :
       {std::tuple("--min-speed", "9000", "--max-ttft"), {"--max-ttft", "0.002", "--min-speed"}}) {
    std::vector<std::string> arguments = {"size",   "llama-3.1-8b", "--users", "4",
                                          "--json", option,         value};
    const Outcome outcome = box.run(arguments);
    EXPECT_EQ(outcome.out, "[]\n");
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(fmt::format("No fleet meets {} {}", option, value)),
                                   testing::Not(HasSubstr(other))));
    const std::string lead = fmt::format("The nearest is {} ", option);
    const double nearest = std::stod(outcome.err.substr(outcome.err.find(lead) + lead.size()));
    arguments.back() = fmt::to_string(nearest);
    EXPECT_NE(box.must_run(arguments), "[]\n");
    // Two digits are within a tenth.
    arguments.back() = fmt::to_string(nearest * (nearest < std::stod(value) ? 1.11 : 0.89));
    EXPECT_EQ(box.must_run(arguments), "[]\n");
  }
  EXPECT_THAT(prose({"size", "llama-3.3-70b", "--hardware", "3090"}),
              HasSubstr("No machine runs Llama 3.3 70B"));
}

TEST_F(Fleets, MayBeOfARigThatTheCatalogLacks) {
  const json fleets =
      answer({"size", "--hardware", "4x medium", "llama-3.3-70b", "--min-speed", "5"});
  ASSERT_EQ(fleets.size(), 1);
  expect_members(fleets[0], {{"replicas", 1}, {"rent_usd_per_hour", 4}});
  EXPECT_EQ(
      estimated(box, "model,hardware\nllama-3.3-70b," + fleets[0].value("hardware", "") + "\n")[0]
          .at("est_split_mode"),
      "tensor");
}

// 16 GiB are the room of four requests.
TEST_F(Fleets, LeaveRoomForAReserve) {
  auto arguments = long_requests("llama-3.1-8b", "BF16", "90");
  arguments.insert(arguments.end(), {"--reserve", "16"});
  const json fleet = entry_for(answer(arguments), "large");
  expect_members(fleet, {{"replicas", 10}, {"users_each", 9}});
  // 0.92 - 16 / 79.1, rounded down
  EXPECT_THAT(fleet["command"].get<std::string>(), HasSubstr("--gpu-memory-utilization 0.71 "));
}

TEST_F(Fleets, RefuseBadInputByTheOptionsName) {
  for (const auto& [option, value] : {std::pair("--users", "0"),
                                      {"--users", "2.5"},
                                      {"--min-speed", "-5"},
                                      {"--min-speed", "nan"},
                                      {"--max-ttft", "0"},
                                      {"--input-tokens", "0"},
                                      {"--input-tokens", "128K"},
                                      {"--output-tokens", "200K"},
                                      {"--margin", "-1"},
                                      {"--reserve", "-1"}}) {
    expect_refused({"size", "llama-3.1-8b", option, value}, option);
  }
}

}  // namespace
}  // namespace fitgrid::test
