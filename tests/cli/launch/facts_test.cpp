// Facts about runtimes are rows, which a user can add, change and remove.

#include <fmt/format.h>

#include "tests/cli/launch/offered.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class FactRows : public Offered {
 protected:
  void state(const std::string& table) {
    box.must_run({"ingest", box.write("facts.csv", table)});
    box.must_run({"compute", "--force"});  // a row flips every result of so small a catalog
  }

  std::string loaded_by() {
    return box.results(
        "SELECT ifnull(group_concat(runtime, ' '), '') AS runtimes FROM (SELECT DISTINCT runtime "
        "FROM results WHERE fit <> 'unsupported' ORDER BY 1)")[0]["runtimes"];
  }
};

TEST_F(FactRows, ARowTeachesARuntimeAFamilyOfTheUsersOwnModel) {
  box.must_run({"ingest", box.write("mac.csv",
                                    "name,vendor,memory_kind,memory_gib,bandwidth_gb_s\n"
                                    "Mac,apple,unified,64,400\n")});
  box.must_run({"ingest", "--slug", "novel", box.write("config.json", R"({"model_type": "novel",
      "hidden_size": 2048, "num_hidden_layers": 16, "num_attention_heads": 16,
      "intermediate_size": 8192, "vocab_size": 32000, "max_position_embeddings": 32768})")});
  box.must_run({"compute"});
  EXPECT_EQ(loaded_by(), "llama.cpp");

  state("Runtime;Family;Loads;Source;As of\nMLX;novel;yes;its release notes;2026-09-01\n");
  EXPECT_EQ(loaded_by(), "llama.cpp mlx");
  EXPECT_THAT(command("novel", "mac", "MLX-4bit"), HasSubstr("mlx_lm.chat"));
  EXPECT_EQ(box.results("SELECT slug, source, as_of FROM runtime_support WHERE family = 'novel'"),
            json::parse(R"([{"slug": "mlx-novel", "source": "its release notes",
                             "as_of": "2026-09-01"}])"));

  box.must_run({"remove", "--kind", "runtime_support", "mlx-novel"});
  box.must_run({"compute", "--force"});
  EXPECT_EQ(loaded_by(), "llama.cpp");
}

TEST_F(FactRows, AUsersRowReplacesTheBundledOneAndOutlivesAnUpgrade) {
  compute({"phi-3-small"}, {"h100-sxm-80gb"});
  EXPECT_EQ(loaded_by(), "");
  state("runtime,family,loads\nllama.cpp,phi3small,yes\n");
  EXPECT_EQ(loaded_by(), "llama.cpp");

  // As an earlier release would leave it, with a row that this one no longer bundles.
  SQLite::Database(box.data().catalog(), SQLite::OPEN_READWRITE).exec(R"(
      DELETE FROM ingest_state WHERE name = 'base_data';
      INSERT INTO runtime_support (slug, runtime, model, loads, source, as_of, origin)
      VALUES ('old', 'llama.cpp', 'phi-3-small', 0, 'llama.cpp', '2024', 'bundled'))");
  box.must_run({"compute"});
  EXPECT_EQ(loaded_by(), "llama.cpp");
  EXPECT_EQ(box.results("SELECT source FROM runtime_support WHERE slug = 'llama.cpp-phi3small'"),
            json::parse(R"([{"source": "user"}])"));
}

TEST_F(FactRows, FlagsReachTheCommandAsWordsAndAModelsRowBeatsItsFamilys) {
  compute({"olmo-2-7b", "olmo-2-13b"}, {"h100-sxm-80gb"});
  state(
      "runtime,family,model,flags\n"
      "vllm,olmo2,,--one $(touch${IFS}ran) 'two words' ;\n"
      "vllm,,allenai/*-13b-*,--other\n");
  stand_in("vllm", R"(printf '%s\n' "$@")");
  EXPECT_THAT(shell(command("olmo-2-7b", "h100", "BF16")).wait().out,
              HasSubstr("--one\n$(touch${IFS}ran)\ntwo words\n;\n"));
  EXPECT_THAT(command("olmo-2-13b", "h100", "BF16"),
              AllOf(HasSubstr(" --other"), Not(HasSubstr("--one"))));
}

TEST_F(FactRows, AFaultyRowIsRejectedWithItsCause) {
  const Outcome support = box.run({"ingest", box.write("a.csv",
                                                       "runtime,family,gpu,loads\nvlm,x,,no\n"
                                                       "vllm,x,amper,no\nvllm,y,,\n")});
  EXPECT_EQ(support.status, 3);
  EXPECT_THAT(support.err, AllOf(HasSubstr("a.csv:2: runtime"), HasSubstr("a.csv:3: gpu"),
                                 HasSubstr("a.csv:4: loads: missing")));
  EXPECT_THAT(box.run({"ingest", box.write("b.csv", "runtime,family,flags\nvllm,x,--a 'b\n")}).err,
              HasSubstr("b.csv:2: flags: a quote is not closed"));
}

TEST_F(FactRows, TheCatalogGetsThemBackFromTheResults) {
  compute({"phi-3-small"}, {"h100-sxm-80gb"});
  state("runtime,family,loads\nllama.cpp,phi3small,yes\n");
  state("name,preference,usual_quants\nme,1,q4_k_m|Q8_0\n");
  std::filesystem::remove(box.data().catalog());
  std::filesystem::remove(box.data().history());
  box.must_run({"rollback", "--catalog"});
  box.must_run({"compute"});
  EXPECT_EQ(loaded_by(), "llama.cpp");
  EXPECT_EQ(box.results("SELECT usual_quants FROM publishers WHERE name = 'me'")[0]["usual_quants"],
            R"(["Q4_K_M","Q8_0"])");
}

TEST_F(FactRows, EachBundledRowHasACreditedSourceAndADate) {
  compute({"phi-2"}, {"h100-sxm-80gb"});
  for (const char* view :
       {"runtime_support", "runtime_flags", "long_contexts", "publishers", "cost_settings"}) {
    EXPECT_EQ(box.results(fmt::format("SELECT min(source IN (SELECT slug FROM credits) AND "
                                      "ifnull(as_of, '') > '2023') AS has_both FROM {}",
                                      view))[0]["has_both"],
              1)
        << view;
  }
}

// Two rows on one subject would have one slug, and the later would silently win.
TEST_F(FactRows, EveryBundledLineIsARow) {
  compute({"phi-2"}, {"h100-sxm-80gb"});
  const auto rows_in = [](const char* file) {
    return std::ranges::count(read_file(source_dir() / "catalog" / file), '\n') - 1;
  };
  const auto stored = [&](const char* view) {
    return box.results(fmt::format("SELECT count(*) AS n FROM {}", view))[0]["n"];
  };
  EXPECT_EQ(stored("runtime_support"), rows_in("runtime-support.csv"));
  EXPECT_EQ(stored("runtime_flags"), rows_in("runtime-flags.csv") + rows_in("vllm-recipes.csv"));
  EXPECT_EQ(stored("long_contexts"), rows_in("long-contexts.csv"));
  EXPECT_EQ(stored("publishers"), rows_in("publishers.csv"));
}

TEST_F(FactRows, TheOldestHardwareToBuyIsASetting) {
  compute({"qwen-3-32b"}, {"rtx-3060-12gb", "rtx-3090-24gb"});
  const std::string advised =
      "SELECT count(*) AS rows FROM upgrades WHERE new_hardware = 'rtx-3090-24gb'";
  EXPECT_GT(box.results(advised)[0]["rows"], 0);
  state("setting,value\noldest_to_buy_year,2021\n");  // the 3090 is of 2020
  EXPECT_EQ(box.results(advised)[0]["rows"], 0);
}

}  // namespace
}  // namespace fitgrid::test
