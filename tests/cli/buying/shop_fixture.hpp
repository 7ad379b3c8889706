#pragma once

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {

// A catalog that each test stocks with its own devices and prices.
class ShopFixture : public testing::Test {
 protected:
  void ingest(const std::string& name, const std::string& content) const {
    box.must_run({"ingest", box.write(name, content)});
  }

  // Rows of slug, segment, memory_gib, bandwidth_gb_s, tdp_w and released, all NVIDIA cards.
  void add_cards(const std::vector<std::string>& rows) const {
    ingest("cards.csv", fmt::format("vendor,architecture,memory_kind,fp16_matrix_tflops,formats,"
                                    "slug,segment,memory_gib,bandwidth_gb_s,tdp_w,released\n"
                                    "{0}{1}\n",
                                    card_prefix, fmt::join(rows, std::string("\n") + card_prefix)));
  }

  void add_prices(const std::string& rows) const {
    ingest("prices.csv", "hardware,kind,usd,as_of\n" + rows);
  }

  [[nodiscard]] nlohmann::json answer(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(box.must_run(arguments));
  }

  // With its lines unwrapped.
  [[nodiscard]] std::string prose(const std::vector<std::string>& arguments) const {
    std::string text = box.must_run(arguments);
    std::ranges::replace(text, '\n', ' ');
    text.erase(
        std::ranges::unique(text, [](char one, char next) { return one == ' ' && next == ' '; })
            .begin(),
        text.end());
    return text;
  }

  static nlohmann::json entry_for(const nlohmann::json& list, const std::string& hardware) {
    for (const nlohmann::json& entry : list) {
      if (entry.at("hardware") == hardware) {
        return entry;
      }
    }
    throw std::runtime_error(hardware + " is not in " + list.dump());
  }

  static void expect_members(const nlohmann::json& entry, const nlohmann::json& expected) {
    for (const auto& [name, value] : expected.items()) {
      EXPECT_EQ(entry.at(name), value) << name;
    }
  }

  void expect_refused(const std::vector<std::string>& arguments, const std::string& words) const {
    const Outcome outcome = box.run(arguments);
    EXPECT_NE(outcome.status, 0) << words;
    EXPECT_EQ(outcome.out, "") << words;
    EXPECT_THAT(outcome.err, testing::HasSubstr(words));
  }

  static constexpr const char* card_prefix = "nvidia,ada,discrete,330,bf16|fp8,";
  Sandbox box;
};

}  // namespace fitgrid::test
