#include <functional>

#include <fmt/format.h>

#include "tests/cli/variants/tail_fixture.hpp"

namespace fitgrid::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class VariantAnswers : public LongTail {
 protected:
  void SetUp() override {
    LongTail::SetUp();
    json coder = stating("Qwen/Qwen3-8B");
    coder["downloads"] = 7;
    list_ggufs("a/Coder-GGUF", {{"Coder.i1-IQ3_M.gguf", 3.9e9}}, coder);
    for (const char* name : {"Poet", "Bard"}) {
      list_ggufs(fmt::format("b/{}-GGUF", name),
                 {{fmt::format("{}-Q4_K_M.gguf", name), 5.03e9},
                  {fmt::format("{}-Q8_0.gguf", name), 8.71e9}},
                 {{"downloads", name[0]}});
    }
    list_ggufs("c/Huge-GGUF", {{"it's huge-BF16.gguf", 61.4e9}},
               {{"gguf", {{"total", 30'697'345'596}, {"architecture", "gemma4"}}}});
    sync({"run", "hf:top:9"});
  }

  json fit(const std::string& variant, const std::string& hardware = "rtx-4090-24gb") {
    return box
        .results(fmt::format("SELECT * FROM variant_fits WHERE (variant, hardware, workload) = "
                             "('{}', '{}', 'coding')",
                             variant, hardware))
        .at(0);
  }

  json shown(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"show", "--json"});
    return json::parse(box.must_run(arguments));
  }
};

TEST_F(VariantAnswers, ARepoOfOneFileIsAnsweredInThatFile) {
  const json row = fit("hf-a--coder-gguf");
  EXPECT_EQ(
      json::array({row["model"], row["quant"], row["label"], row["repo"], row["weights_bytes"]}),
      json::array({"qwen-3-8b", "IQ3_M", "i1-IQ3_M", "a/Coder-GGUF", 3'900'000'000}));
  EXPECT_THAT(row["command"], HasSubstr("-hf a/Coder-GGUF:i1-IQ3_M -hff Coder.i1-IQ3_M.gguf "));
  // Also as a model of its own.
  sync({"run", "hf:a/Coder-GGUF"});
  EXPECT_THAT(texts(box.results("SELECT DISTINCT quant FROM best_fits WHERE model GLOB 'hf-a*'")),
              ElementsAre("IQ3_M"));
  EXPECT_THAT(box.must_run({"show", "hf-a--coder-gguf", "4090", "--json"}),
              Not(HasSubstr("convert_hf_to_gguf")));
}

TEST_F(VariantAnswers, VariantsShareTheirPlansButNotTheirNames) {
  EXPECT_EQ(box.results("SELECT * FROM _file_lists").size(), 3);
  EXPECT_THAT(fit("hf-b--poet-gguf")["command"],
              HasSubstr("-hf b/Poet-GGUF:Q8_0 -hff Poet-Q8_0.gguf"));
  EXPECT_THAT(fit("hf-b--bard-gguf")["command"],
              HasSubstr("-hf b/Bard-GGUF:Q8_0 -hff Bard-Q8_0.gguf"));
  EXPECT_EQ(box.results("SELECT * FROM variant_fits").size(),
            box.results("SELECT * FROM workloads").size() * 4 * 2);
  EXPECT_THAT(box.results("SELECT * FROM variant_fits").dump(), Not(HasSubstr("fitgrid-")));
  EXPECT_THAT(box.results("SELECT * FROM rankings WHERE model GLOB 'hf-*'"), IsEmpty());
}

TEST_F(VariantAnswers, AFileOfAnUnknownTypeIsPlannedOnlyIfThereIsNoOther) {
  list_ggufs("d/Both-GGUF", {{"Both-Q2_K.gguf", 3.28e9}, {"Both-Q4_0_4_4.gguf", 4.77e9}});
  list_ggufs("d/Bare-GGUF", {{"model.gguf", 5.03e9}});
  sync({"run", "hf:top:9"});
  EXPECT_EQ(fit("hf-d--both-gguf")["file_name"], "Both-Q2_K.gguf");
  EXPECT_EQ(fit("hf-d--bare-gguf")["file_name"], "model.gguf");
}

TEST_F(VariantAnswers, ShowAndEstimateAgreeWithTheView) {
  for (const char* variant : {"hf-a--coder-gguf", "hf-b--poet-gguf", "hf-c--huge-gguf"}) {
    for (const char* device : {"rtx-3060-12gb", "rtx-4090-24gb"}) {
      const json row = fit(variant, device);
      const json page = shown({variant, device});
      for (const char* column : {"quant", "fit", "score", "required_gib", "decode_tok_s"}) {
        EXPECT_EQ(page["result"][column], row[column]) << variant << device << column;
      }
      EXPECT_EQ(page["plan"]["command"], row["command"]);
      const CsvRow estimate = estimated(box, fmt::format("model,hardware\n{},{}\n",
                                                         row["repo"].get<std::string>(), device))
                                  .at(0);
      EXPECT_EQ(row["fit"], estimate.at("est_fit"));
      EXPECT_EQ(row.value("command", json()).is_null() ? "" : row["command"],
                estimate.at("est_command"));
    }
  }
  EXPECT_EQ(fit("hf-c--huge-gguf", "rtx-3060-12gb")["file_name"], "it's huge-BF16.gguf");
}

// Calls visit(score) for each in a document, at any depth.
void for_each_score(const nlohmann::json& document, const std::function<void(int)>& visit) {
  for (const auto& [key, value] : document.items()) {
    if (value.is_structured()) {
      for_each_score(value, visit);
    } else if (key.ends_with("score") && value.is_number()) {
      visit(value);
    }
  }
}

TEST_F(VariantAnswers, AVariantWithASmallerFileStillScoresNoMoreThanItsBase) {
  // No build of the base is as small, so it has to offload on a 3060.
  box.must_run({"run", box.write("small.json", R"({"slug": "small", "variant_of": "gemma-4-31b",
      "gguf_repo": "d/Small-GGUF", "files": {"IQ2_XXS": 8600000000, "Q8_0": 32640000000}})")});
  const json base = shown({"gemma-4-31b", "3060"});
  const json page = shown({"small", "3060"});
  const int most = base["result"]["score"];
  double unheld = 1;
  for (const char* part : {"quality", "quant_factor", "speed_factor", "fit_factor"}) {
    unheld *= page["score_parts"][part].get<double>();
  }
  ASSERT_GT(unheld, most + 3);

  const json row = fit("small", "rtx-3060-12gb");
  EXPECT_EQ(json::array({row["score"], row["grade"]}), json::array({most, base["grade"]["code"]}));
  EXPECT_THAT(box.results("SELECT * FROM variant_fits v JOIN best_fits b "
                          "USING (model, hardware, workload) WHERE v.score > b.score"),
              IsEmpty());
  const json exported = json::parse(box.must_run({"export", "--format", "pages", "--out", "-",
                                                  "--model", "small", "--hardware", "rtx-3060-*"}));
  for (const json& document : {page, exported, shown({"small", "3060", "--quant", "IQ2_XXS"})}) {
    for (const char* section : {"result", "quants", "builds"}) {
      for_each_score(document[section], [&](int score) { EXPECT_LE(score, most) << section; });
    }
    for (const char* section : {"plans", "context_ladder"}) {
      ASSERT_EQ(document[section].size(), base[section].size());
      for (std::size_t line = 0; line < base[section].size(); ++line) {
        EXPECT_LE(document[section][line]["score"], base[section][line]["score"]) << section;
      }
    }
  }
  EXPECT_EQ(json::array({page["result"]["score"], exported["result"]["score"]}),
            json({most, most}));
  EXPECT_EQ(json::parse(box.must_run({"explain", "small", "3060", "--json"}))["score"], most);
  const std::vector<CsvRow> rows =
      estimated(box, "model,hardware,quant\nsmall,rtx-3060-12gb,\nsmall,rtx-3060-12gb,IQ2_XXS\n");
  EXPECT_EQ(std::stoi(rows.at(0).at("est_score")), most);
  EXPECT_LE(std::stoi(rows.at(1).at("est_score")), most);
}

TEST_F(VariantAnswers, AFleetIsSizedInAVariantsFiles) {
  EXPECT_THAT(box.must_run({"size", "b/Poet-GGUF", "--users", "2", "--hardware", "4090", "--json"}),
              HasSubstr("-hf b/Poet-GGUF:"));
}

TEST_F(VariantAnswers, AVariantGoesByEveryNameThatPeopleMeet) {
  for (const char* name : {"b/Poet-GGUF:Q4_K_M", "hf.co/b/poet-gguf:Q4_K_M", "Poet-Q4_K_M.gguf"}) {
    const json page = shown({name, "4090"});
    EXPECT_THAT(page["plan"]["command"], HasSubstr("-hf b/Poet-GGUF:Q4_K_M")) << name;
    EXPECT_EQ(page["variant_of"]["model"], "qwen-3-8b");
    EXPECT_EQ(page["score_parts"]["quality"],
              shown({"qwen-3-8b", "4090"})["score_parts"]["quality"]);
  }
  EXPECT_EQ(shown({"Poet", "4090"})["model"]["slug"], "hf-b--poet-gguf");
  EXPECT_THAT(box.must_run({"explain", "b/Bard-GGUF", "3060"}), HasSubstr("Bard"));
  EXPECT_THAT(box.run({"show", "b/Poet-GGUF", "4090", "--quant", "Q6_K"}).err,
              HasSubstr("It has Q4_K_M, Q8_0"));
}

TEST_F(VariantAnswers, AModelListsItsMostDownloadedAndKeepsItsName) {
  list_ggufs("squatter/Qwen3-8B", {{"Qwen3-8B-Q4_K_M.gguf", 5.03e9}}, {{"downloads", 1}});
  sync({"run", "hf:top:9"});
  const json page = shown({"Qwen3-8B", "4090"});
  EXPECT_EQ(page["model"]["slug"], "qwen-3-8b");
  std::vector<std::string> repos;
  for (const json& variant : page["variants"]) {
    repos.push_back(variant["repo"]);
  }
  EXPECT_THAT(repos,
              ElementsAre("b/Poet-GGUF", "b/Bard-GGUF", "a/Coder-GGUF", "squatter/Qwen3-8B"));
  EXPECT_THAT(box.must_run({"show", "qwen-3-8b", "4090"}),
              AllOf(HasSubstr("Most downloaded variants"), HasSubstr("b/Poet-GGUF")));
}

TEST_F(VariantAnswers, ThePagesOfANamedVariantAreExported) {
  const json page =
      json::parse(box.must_run({"export", "--format", "pages", "--out", "-", "--model",
                                "b/Bard-GGUF", "--hardware", "rtx-3060-12gb"}));
  EXPECT_EQ(page["slug"], "hf-b--bard-gguf-on-rtx-3060-12gb");
  EXPECT_EQ(page["plan"]["command"], fit("hf-b--bard-gguf", "rtx-3060-12gb")["command"]);
  EXPECT_THAT(box.run({"export", "--format", "csv", "--out", "tables", "--model", "b/Bard-GGUF",
                       "--view", "variant_fits"})
                  .err,
              HasSubstr("its plans are in --view best_fits"));
}

TEST_F(VariantAnswers, ALostCatalogGetsThemBackFromTheResults) {
  const std::vector<std::string> before = variants();
  std::filesystem::remove(box.data().catalog());
  std::filesystem::remove(box.data().history());
  box.must_run({"rollback", "--catalog"});
  EXPECT_EQ(variants(), before);
}

}  // namespace
}  // namespace fitgrid::test
