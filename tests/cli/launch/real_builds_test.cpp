// Answers for published files. The sizes that are expected are the Hub's, and not the catalog's.

#include <fmt/format.h>

#include "tests/cli/launch/offered.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class RealBuilds : public Offered {
 protected:
  json explained(Words arguments) {
    arguments.insert(arguments.begin(), {"explain", "--json"});
    return json::parse(box.must_run(arguments));
  }

  static double gib_of(const json& bytes) { return bytes.get<double>() / (1 << 30); }
};

TEST_F(RealBuilds, AnMlxRepoIsAnsweredForItsOwnWidth) {
  compute({"qwen-3.5-122b-a10b"}, {"m4-max-128gb"});
  const json shown = page({"mlx-community/Qwen3.5-122B-A10B-8bit", "m4-max-128gb"});
  EXPECT_EQ(shown["result"]["fit"], "too_heavy");
  EXPECT_NEAR(
      shown["memory"]["weights_gib"].get<double>() + shown["memory"]["vision_gib"].get<double>(),
      121.7, 0.05);
  EXPECT_THAT(command_in(page({"mlx-community/Qwen3.5-122B-A10B-5bit", "m4-max-128gb"})),
              HasSubstr("--model mlx-community/Qwen3.5-122B-A10B-5bit "));
}

TEST_F(RealBuilds, EveryWayToNameAFileKeepsIt) {
  compute({"qwen-3.6-27b", "llama-3.1-8b"}, {"rtx-3090-24gb"});
  const std::string repo = "unsloth/Qwen3.6-27B-GGUF";
  const std::string file = "Qwen3.6-27B-UD-Q4_K_XL.gguf";
  const std::string address = "https://huggingface.co/" + repo;
  std::string cases = "model,hardware,quant\nqwen-3.6-27b,rtx-3090-24gb,ud-q4_k_xl\n" + repo +
                      ",rtx-3090-24gb,UD-Q4_K_XL\n";
  const std::vector<std::string> names = {repo + ":UD-Q4_K_XL",
                                          "hf.co/" + repo + ":Q4_K_XL",
                                          file,
                                          "/home/me/models/" + file,
                                          address + "/blob/main/" + file,
                                          address + "/resolve/main/" + file + "?download=true",
                                          address + "?show_file_info=" + file,
                                          "qwen 3.6 27b UD-Q4_K_XL"};
  for (const std::string& name : names) {
    cases.append(name).append(",rtx-3090-24gb,\n");
  }
  const std::vector<CsvRow> rows = estimated(box, cases);
  ASSERT_EQ(rows.size(), 10);
  for (const CsvRow& row : rows) {
    EXPECT_EQ(row.at("est_weights_bytes"), "17612564704") << row.at("model");
  }
  EXPECT_THAT(command_in(page({"qwen-3.6-27b", "3090", "--quant", "UD-Q4_K_XL"})),
              StartsWith("llama-server -hf " + repo + ":UD-Q4_K_XL -hff " + file + " "));
  EXPECT_EQ(explained({"bartowski/Qwen_Qwen3.6-27B-GGUF", "3090"})["repo"],
            "bartowski/Qwen_Qwen3.6-27B-GGUF");
  EXPECT_THAT(command_in(page({"someone/Qwen3.6-27B-GGUF:Q5_K_M", "3090"})),
              StartsWith("llama-server -hf someone/Qwen3.6-27B-GGUF:Q5_K_M "));
  EXPECT_THAT(command_in(page({"llama3.1:8b-instruct-q8_0", "3090"})),
              HasSubstr(" llama3.1:8b-instruct-q8_0 "));
  EXPECT_EQ(explained({"llama3.1:8b", "3090"})["quant"], "Q4_K_M");
}

TEST_F(RealBuilds, NoPartOfANameThatMattersIsDropped) {
  compute({"qwen-3.6-27b"}, {"rtx-3090-24gb"});
  const auto refusal = [&](Words arguments) {
    arguments.insert(arguments.begin(), "explain");
    arguments.insert(arguments.begin() + 2, "3090");
    const Outcome outcome = box.run(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments[1];
    return outcome.err;
  };
  EXPECT_THAT(refusal({"a/Qwen3.6-27B-FP8-pruned"}), HasSubstr("unknown model"));
  EXPECT_THAT(refusal({"unsloth/Qwen3.6-27B-bnb-4bit"}), HasSubstr("unknown quant"));
  EXPECT_THAT(refusal({"unsloth/Qwen3.6-27B-GGUF:TQ2_0"}), HasSubstr("It has BF16, "));
  EXPECT_THAT(refusal({"mlx-community/Qwen3.6-27B-8bit", "--quant", "Q4_K_M"}),
              HasSubstr("only one"));
}

TEST_F(RealBuilds, AnyPublishedLabelIsAnsweredWithACommand) {
  compute({"qwen-3.6-27b", "qwen-3.6-35b-a3b"}, {"rtx-3090-24gb"});
  EXPECT_THAT(command("qwen-3.6-35b-a3b", "3090", "UD-IQ4_XS"), HasSubstr("-UD-IQ4_XS.gguf "));
  EXPECT_THAT(command("qwen-3.6-27b", "3090", "i1-IQ3_M"), HasSubstr(".i1-IQ3_M.gguf "));
  const Outcome other = box.run({"show", "qwen-3.6-27b", "3090", "--quant", "UD-IQ4_XS"});
  EXPECT_THAT(other.err, HasSubstr("so this is for IQ4_XS"));
  EXPECT_THAT(other.out, HasSubstr("-hff Qwen3.6-27B-IQ4_XS.gguf "));
}

TEST_F(RealBuilds, WhatIsWhollyOnTheCardLeavesRoomForTheFileInItsCommand) {
  compute({"qwen-3.6-35b-a3b", "gemma-4-31b"}, {"p40-24gb", "rtx-5060-ti-16gb"});
  for (const auto& [model, device] :
       {std::pair("qwen-3.6-35b-a3b", "p40"), {"gemma-4-31b", "5060 ti"}}) {
    const json shown = page({model, device, "--speculative", "none"});
    const std::string file = shown["build"]["file_name"];
    EXPECT_THAT(command_in(shown), HasSubstr(" -hff " + file + " "));
    const json row =
        box.results(fmt::format(
                        "SELECT weights_bytes FROM builds WHERE file_name = '{}' AND repo = '{}'",
                        file, shown["build"]["repo"].get<std::string>()))
            .at(0);
    // A page's weights leave out the embedding that stays in RAM, and these do not.
    const json sized = explained({model, device, "--speculative", "none"});
    EXPECT_NEAR(gib_of(sized["weights_bytes"]), gib_of(row["weights_bytes"]), 0.002);
  }
}

TEST_F(RealBuilds, NoTightFitOfAServersBuildRestsOnAGuess) {
  compute({"qwen-3.6-27b"}, {"rtx-4090-24gb"});
  EXPECT_EQ(explained({"qwen-3.6-27b", "4090", "--quant", "NVFP4"})["fit"], "too_heavy");
  const json unsized = explained({"unsloth/Qwen3.6-27B-NVFP4", "4090"});
  EXPECT_EQ(unsized["fit"], "too_heavy");
  EXPECT_GT(unsized["weights_bytes"], 21.3e9);  // what its users report
}

TEST_F(RealBuilds, GiantsFitInTheFilesThatNarrowThem) {
  compute({"deepseek-v4-flash", "deepseek-v3.1-671b"},
          {"ryzen-ai-max-395-128gb", "m3-ultra-256gb"});
  const json flash =
      explained({"deepseek-v4-flash", "ryzen-ai-max-395-128gb", "--quant", "UD-IQ2_XXS"});
  EXPECT_NEAR(gib_of(flash["weights_bytes"]), 84.6, 0.05);
  EXPECT_GT(flash["decode_tok_s"], 0);
  EXPECT_GT(
      explained({"deepseek-v3.1-671b", "m3-ultra-256gb", "--quant", "IQ2_XXS"})["decode_tok_s"], 0);
  EXPECT_EQ(page({"deepseek-v3.1-671b", "m3-ultra-256gb"})["result"]["placement"], "device");
}

TEST_F(RealBuilds, APickThatRunsIsAPublishedFile) {
  compute({"step-3.5-flash", "qwen-3-8b", "gemma-4-26b-a4b"},
          {"rtx-4090-24gb", "m4-pro-48gb", "m4-16gb"});
  const json picks =
      box.results(
             "SELECT count(*) AS picks, count(weights_bytes) AS sized FROM best_fits "
             "WHERE decode_tok_s > 0")
          .at(0);
  EXPECT_GT(picks["picks"], 20);
  EXPECT_EQ(picks["sized"], picks["picks"]);
}

TEST_F(RealBuilds, DraftingNamesFilesThatHoldTheLayers) {
  compute({"qwen-3.6-27b"}, {"rtx-3090-24gb"});
  const auto drafting = [&](const std::string& name) {
    return command_in(page({name, "3090", "--quant", "Q4_K_M", "--speculative", "mtp"}));
  };
  EXPECT_THAT(drafting("qwen-3.6-27b"),
              AllOf(HasSubstr("-MTP-GGUF:Q4_K_M "), Not(HasSubstr("-hfd"))));
  EXPECT_THAT(drafting("unsloth/Qwen3.6-27B-GGUF"),
              AllOf(HasSubstr("27B-GGUF:Q4_K_M "),
                    testing::ContainsRegex(" -md mtp-[^ ]*.gguf --spec-type draft-mtp ")));
  EXPECT_THAT(command("qwen-3.6-27b", "3090", "Q4_K_M"), Not(HasSubstr("MTP")));
}

TEST_F(RealBuilds, EachLabelHasTheVerdictThatNamingItGives) {
  compute({"qwen-3.6-27b"}, {"rtx-5060-ti-16gb", "m4-pro-48gb"});
  const json labels =
      box.results("SELECT DISTINCT label FROM builds WHERE role = 'weights' AND quant NOT NULL");
  const json rows = box.results("SELECT * FROM build_results");
  ASSERT_GT(labels.size(), 40);
  ASSERT_EQ(rows.size(), 2 * labels.size());
  std::string cases = "model,hardware\n";
  for (const json& row : rows) {
    const std::string file =
        row["file_name"].is_null() ? "" : "/blob/main/" + row["file_name"].get<std::string>();
    cases += fmt::format("{}{}{},{}\n", file.empty() ? "" : "hf.co/",
                         row["repo"].get<std::string>(), file, row["hardware"].get<std::string>());
  }
  const std::vector<CsvRow> answers = estimated(box, cases);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    EXPECT_EQ(rows[index]["fit"], answers.at(index).at("est_fit")) << rows[index];
    EXPECT_EQ(std::stoi(answers[index].at("est_score")), rows[index]["score"]) << rows[index];
    EXPECT_EQ(std::stod(answers[index].at("est_required_gib")), rows[index]["required_gib"])
        << rows[index];
  }
  EXPECT_EQ(page({"qwen-3.6-27b", "5060 ti"})["builds"].size(), labels.size());
}

}  // namespace
}  // namespace fitgrid::test
