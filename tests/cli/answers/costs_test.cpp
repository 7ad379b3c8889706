#include <fmt/format.h>
#include <gmock/gmock.h>

#include "schema/support/clock.hpp"
#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Costs : public testing::Test {
 protected:
  Costs() {
    ingest_bundled_records(box, {"llama-3.2-3b", "llama-3.1-8b", "llama-3.3-70b"},
                           {"rtx-3060-12gb"});
    ingest("devices.csv",
           "slug,vendor,architecture,memory_kind,memory_gib,bandwidth_gb_s,tdp_w,launch_price_usd,"
           "released\n"
           "card,nvidia,ada,discrete,24,1000,300,1000,2022-10\n"
           "rival,nvidia,ada,discrete,24,1000,300,1500,2022-10\n"
           "unpriced,nvidia,ada,discrete,24,1000,,,\n"
           "mac,apple,apple-m4,unified,128,546,150,3650,2025-03\n");
    ingest("rig.csv", "slug,rig_of,gpu_count\nrig,card,4\n");
  }

  void ingest(const std::string& name, const std::string& content) const {
    box.must_run({"ingest", box.write(name, content)});
  }

  void price(const std::string& rows) const {
    ingest("prices.csv", "hardware,kind,usd,as_of\n" + rows);
  }

  void price_apis(const std::string& rows) const {
    ingest("api.csv", "model,provider,usd_per_m_input,usd_per_m_output,as_of\n" + rows);
  }

  // Round speeds in place of the estimates, so that the sums can be done on paper.
  void compute_with_speeds(int decode_tok_s, int ttft_ms) const {
    box.must_run({"compute"});
    query_rows(box.data().results(),
               fmt::format("UPDATE _serving SET decode_centi = {}, ttft_ms = {}",
                           100 * decode_tok_s, ttft_ms));
  }

  [[nodiscard]] json page(const std::string& model, const std::string& hardware,
                          const std::string& workload = "chat") const {
    return json::parse(box.must_run({"show", model, hardware, "--workload", workload, "--json"}));
  }

  // In the view and on the page. Volumes are worked out to five digits.
  void expect_costs(const std::string& model, const std::string& hardware,
                    const std::string& workload, int users, const json& expected) const {
    const json in_view = box.results(fmt::format("SELECT * FROM costs WHERE (model, hardware, "
                                                 "workload, users) = ('{}', '{}', '{}', {})",
                                                 model, hardware, workload, users))
                             .at(0);
    const json rows = page(model, hardware, workload)["costs"]["rows"];
    const json on_page =
        *std::ranges::find_if(rows, [&](const json& row) { return row["users"] == users; });
    for (const auto& [column, value] : expected.items()) {
      EXPECT_EQ(on_page.at(column), in_view.at(column)) << column;
      if (column.ends_with("_per_day") && value.is_number()) {
        EXPECT_NEAR(in_view[column].get<double>() / value.get<double>(), 1, 1e-4) << column;
      } else {
        EXPECT_EQ(in_view[column], value) << column;
      }
    }
  }

  [[nodiscard]] json machine(const std::string& columns, const std::string& hardware) const {
    return box
        .results(
            fmt::format("SELECT {} FROM machine_prices WHERE hardware = '{}'", columns, hardware))
        .at(0);
  }

  Sandbox box;
  std::string today = utc_now().substr(0, 10);
};

// A request of 512 + 512 tokens takes 2 + 512 / 64 = 10 s, which is 368,640 tokens an hour.
// $2,000 + $800 over 1,095 days is $2.55708 a day, or $0.31963 for each of 8 hours. 400 W cost
// $0.072 an hour, or $0.19531 a million tokens.
TEST_F(Costs, OfACardInADesktopAgreeWithTheSumsOnPaper) {
  price("card,used,2000,2025-06-01\ncard,rent_hour,0.50,2025-06-01\n");
  price_apis("llama-3.1-8b,acme,0.50,1.50,2025-06-01\n");
  compute_with_speeds(64, 2000);
  expect_costs("llama-3.1-8b", "card", "chat", 1,
               {{"machine_usd", 2800},
                {"own_usd_per_m_tokens", 1.0624},             // 0.39163 / 0.36864
                {"rent_usd_per_m_tokens", 1.3563},            // 0.50 / 0.36864
                {"api_usd_per_m_tokens", 1.0},                // (0.50 + 1.50) / 2
                {"break_even_tokens_per_day", 3177700},       // 2.55708 / (1 - 0.19531)
                {"rent_break_even_tokens_per_day", 2202400},  // 2.55708 / (1.35634 - 0.19531)
                {"max_tokens_per_day", 8847360},
                {"rated_kwh_per_m_tokens", 1.0851}});  // 0.4 / 0.36864
  expect_costs("llama-3.1-8b", "unpriced", "chat", 1,
               {{"machine_usd", nullptr},
                {"own_usd_per_m_tokens", nullptr},
                {"rent_usd_per_m_tokens", nullptr},
                {"api_usd_per_m_tokens", 1.0},
                {"break_even_tokens_per_day", nullptr},
                {"rated_kwh_per_m_tokens", nullptr}});
  EXPECT_EQ(
      box.results("SELECT model, hardware, workload, users, quant FROM costs ORDER BY 1, 2, 3, 4"),
      box.results(
          "SELECT model, hardware, workload, users, quant FROM serving ORDER BY 1, 2, 3, 4"));
  const std::string shown = box.must_run({"show", "llama-3.1-8b", "card", "--workload", "chat"});
  EXPECT_THAT(shown, HasSubstr("To buy: $2,000 used, 2025-06-01, stale."));
  EXPECT_THAT(shown, testing::ContainsRegex(
                         R"(1 +\S+ +\$1\.06 +\$1\.36 +\$1\.00 +3\.2M tokens a day +1\.09 kWh)"));
}

// Four requests of 16,384 + 512 tokens take 8 + 512 / 16 = 40 s: 6,082,560 tokens an hour.
// $3,650 over 730 days is $5 a day, or $0.50 for each of 10 hours. 150 W cost $0.045 an hour.
TEST_F(Costs, OfAMacUnderOtherSettingsAgreeWithTheSumsOnPaper) {
  ingest("settings.csv",
         "setting,value\nlifetime_years,2\nhours_per_day,10\nelectricity_usd_per_kwh,0.30\n");
  price_apis("llama-3.1-8b,acme,0.50,1.50,2025-06-01\n");
  compute_with_speeds(16, 8000);
  expect_costs("llama-3.1-8b", "mac", "rag", 4,
               {{"machine_usd", 3650},
                {"own_usd_per_m_tokens", 0.0896},  // 0.545 / 6.08256
                {"rent_usd_per_m_tokens", nullptr},
                {"api_usd_per_m_tokens", 0.5303},        // (8,192 + 768) / 16,896
                {"break_even_tokens_per_day", 9562000},  // 5 / (0.530303 - 0.007398)
                {"rated_kwh_per_m_tokens", 0.0247}});
}

// Sixteen requests of 2,048 + 512 tokens take 4 + 512 / 32 = 20 s: 7,372,800 tokens an hour.
// 4 x $2,000 + $3,000 is $10.04566 a day, or $1.25571 an hour. 1,500 W cost $0.27 an hour.
TEST_F(Costs, OfARigInAServerAgreeWithTheSumsOnPaper) {
  price("card,used,2000,2025-06-01\ncard,rent_hour,0.50,2025-06-01\n");
  price_apis("llama-3.2-3b,acme,0.04,0.09,2025-06-01\n");
  compute_with_speeds(32, 4000);
  expect_costs("llama-3.2-3b", "rig", "coding", 16,
               {{"machine_usd", 11000},
                {"own_usd_per_m_tokens", 0.2069},   // 1.52571 / 7.3728
                {"rent_usd_per_m_tokens", 0.2713},  // 2 / 7.3728
                {"api_usd_per_m_tokens", 0.05},
                {"break_even_tokens_per_day", nullptr},          // 751M, and it can serve 177M
                {"rent_break_even_tokens_per_day", 42812000}});  // 10.04566 / 1.73 hours
}

TEST_F(Costs, AnOffloadPaysForTheRamThatItFills) {
  box.must_run({"compute"});
  const json shown =
      json::parse(box.must_run({"show", "llama-3.3-70b", "card", "--quant", "Q4_K_M", "--json"}));
  const double ram_gib = shown["result"]["host_ram_gib"];
  ASSERT_GT(ram_gib, 15);
  EXPECT_NEAR(shown["costs"]["machine_usd"].get<double>(), 1000 + 800 + 10 * ram_gib, 0.5);
  const json offloaded = box.results(
                                "SELECT machine_usd, host_ram_gib FROM costs JOIN best_fits USING "
                                "(model, hardware, workload) "
                                "WHERE hardware = 'card' AND host_ram_gib > 0")
                             .at(0);
  EXPECT_NEAR(offloaded["machine_usd"].get<double>(),
              1800 + 10 * offloaded["host_ram_gib"].get<double>(), 0.5);
}

TEST_F(Costs, AnUpgradeNamesTheHostThatItNeeds) {
  // Two cards would hold a 70B model, and need no server.
  ingest_bundled_records(box, {"mistral-large-2-123b"}, {"rtx-3060-12gb"});
  box.must_run({"compute"});
  const json upgrades = page("mistral-large-2-123b", "card")["upgrades"];
  const auto rig =
      std::ranges::find_if(upgrades, [](const json& it) { return it["hardware"] == "rig"; });
  ASSERT_NE(rig, upgrades.end());
  EXPECT_EQ((*rig)["cost_text"],
            "$3,000 for what you add, at launch, 2022-10, stale, plus about $3,000 if you have no "
            "computer that can hold it");
}

// With an index of its own making, SQLite takes minutes over the bundled grid.
TEST_F(Costs, AFilterLeavesRowsToBeFoundByTheirIds) {
  box.must_run({"compute"});
  for (const std::string rows :
       {"costs WHERE users = 16", "serving WHERE users = 16", "context_fits WHERE quant = 'Q8_0'",
        "context_results WHERE context_tokens = 8192",
        "improvements WHERE new_context_tokens = 4096"}) {
    EXPECT_THAT(
        box.results("EXPLAIN QUERY PLAN SELECT * FROM " + rows + " AND model = 'llama-3.1-8b'")
            .dump(),
        Not(HasSubstr("AUTOMATIC")))
        << rows;
  }
}

TEST_F(Costs, GoByTheFreshestPriceAndMarkTheStale) {
  price("card,new,1800,2024-01\ncard,used,2100," + today + "\ncard,new,2500," + today +
        "\nrival,used,900,2021\nrig,rent_hour,1.75,2025-02\ncard,rent_hour,0.50,2025-01\n");
  price_apis(
      "llama-3.1-8b,gone,0.10,0.10,2024-01-01\nllama-3.1-8b,raised,0.20,0.20,2025-05-01\n"
      "llama-3.1-8b,raised,0.90,0.90,2025-06-01\nllama-3.1-8b,steady,0.50,0.50,2025-04-01\n");
  box.must_run({"compute"});
  const std::string columns = "price_usd, price_kind, price_is_stale, rent_usd_per_hour";
  EXPECT_EQ(
      machine(columns, "card"),
      R"({"price_usd": 2100, "price_kind": "used", "price_is_stale": 0, "rent_usd_per_hour": 0.5})"_json);
  EXPECT_EQ(
      machine(columns, "rig"),
      R"({"price_usd": 8400, "price_kind": "used", "price_is_stale": 0, "rent_usd_per_hour": 1.75})"_json);
  EXPECT_EQ(
      machine(columns, "rival"),
      R"({"price_usd": 1500, "price_kind": "launch", "price_is_stale": 1, "rent_usd_per_hour": null})"_json);
  EXPECT_EQ(
      box.results("SELECT kind, usd, is_stale FROM prices WHERE hardware = 'card' ORDER BY usd"),
      R"([
      {"kind": "rent_hour", "usd": 0.5, "is_stale": 1}, {"kind": "launch", "usd": 1000, "is_stale": 1},
      {"kind": "new", "usd": 1800, "is_stale": 1}, {"kind": "used", "usd": 2100, "is_stale": 0},
      {"kind": "new", "usd": 2500, "is_stale": 0}])"_json);
  const json shown = page("llama-3.1-8b", "card");
  EXPECT_EQ(shown["costs"]["api"]["api_provider"], "steady");
  EXPECT_EQ(shown["costs"]["lines"][0]["text"], "To buy: $2,100 used, " + today + ".");
  EXPECT_THAT(shown["costs"]["lines"].dump(), HasSubstr("mixed_years"));
  EXPECT_THAT(shown["price_note"], HasSubstr("different kinds or years"));
  EXPECT_EQ(box.results("SELECT DISTINCT mixes_years, is_stale FROM costs WHERE hardware = 'card'"),
            R"([{"mixes_years": 1, "is_stale": 1}])"_json);
}

TEST_F(Costs, AUsersPriceMovesCostsAndAdviceAndNothingElse) {
  const auto tonight = [&] {
    box.must_run({"run"});
    json state;
    for (const json& view :
         box.results("SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*'")) {
      state[view["name"]] = box.results("SELECT * FROM " + view.value("name", ""));
    }
    const json manifest = json::parse(read_file(box.data().json_export() / "manifest.json"));
    for (const json& file : manifest["files"]) {
      state[file["path"]] = file["sha256"];
    }
    return state;
  };
  auto move = [&, before = tonight()](const std::string& rows) mutable {
    box.write("feed.csv", "hardware,kind,usd,as_of\n" + rows);
    box.must_run({"ingest", "--save", "feed.csv"});
    const json after = tonight();
    std::vector<std::string> moved;
    for (const auto& [name, content] : after.items()) {
      if (content != before[name]) {
        moved.push_back(name);
      }
    }
    before = after;
    return moved;
  };
  const auto advised = [&] {
    return page("llama-3.1-8b", "rtx-3060-12gb", "rag")["best_hardware"]["best"].dump();
  };
  EXPECT_THAT(advised(), Not(HasSubstr("rival")));

  // It changes no order, and so no shard.
  EXPECT_THAT(move("card,new,1010,2025-01-01\n"),
              testing::AllOf(testing::IsSupersetOf({"costs", "prices.json"}),
                             testing::IsSubsetOf({"costs", "improvements", "machine_prices",
                                                  "prices", "prices.json", "run", "upgrades"})));

  const std::vector<std::string> moved = move("card,used,3000,2025-06-01\n");
  EXPECT_THAT(advised(), HasSubstr("rival"));
  EXPECT_THAT(moved, Contains("models/llama-3.1-8b.json"));
  for (const char* same : {"results", "rankings", "serving", "context_results", "hardware",
                           "hardware.json", "hardware/card.json"}) {
    EXPECT_THAT(moved, Not(Contains(same)));
  }
}

}  // namespace
}  // namespace fitgrid::test
