// Variants in a user's own files.

#include <fmt/format.h>

#include "tests/cli/variants/tail_fixture.hpp"

namespace fitgrid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class VariantRecords : public LongTail {
 protected:
  // "label bytes", with the label as published.
  std::vector<std::string> files_of(const std::string& name) {
    return texts(box.catalog(
        fmt::format("SELECT ifnull(value ->> 'label', value ->> 'quant') || ' ' || "
                    "ifnull(value ->> 'weights_bytes', '?') FROM variants JOIN file_lists l "
                    "ON l.id = file_list_id, json_each(files) WHERE name = '{}' ORDER BY 1",
                    name)));
  }

  std::string command_of(const std::string& name) {
    return json::parse(box.must_run({"show", name, "4090", "--json"}))["plan"]["command"];
  }

  static std::string tunes(int count, const std::string& model) {
    std::string table = "variant_of,gguf_repo\n";
    for (int index = 0; index < count; ++index) {
      table += fmt::format("{},a/T{}-GGUF\n", model, index);
    }
    return table;
  }
};

TEST_F(VariantRecords, ATableHasAColumnForEachFile) {
  box.must_run({"ingest", box.write("tunes.csv",
                                    "Variant of,GGUF repo,files.i1-IQ3_M,Files Q8 0 （GB）\n"
                                    "Llama 3.1 8B,https://huggingface.co/a/One,3.78 GB,8.54\n"
                                    "a/One,a/Two,3784830000,\n")});
  EXPECT_THAT(files_of("One"), ElementsAre("Q8_0 8540000000", "i1-IQ3_M 3780000000"));
  EXPECT_THAT(files_of("Two"), ElementsAre("i1-IQ3_M 3784830000"));
  EXPECT_THAT(variants(),
              ElementsAre("a/One llama-3.1-8b finetune", "a/Two llama-3.1-8b finetune"));
}

TEST_F(VariantRecords, FilesAreStatedAsTheHubShowsThem) {
  box.must_run({"run", box.write("tunes.jsonl", R"(
{"variant_of": "llama-3.1-8b", "gguf_repo": "a/Named", "files": {"t.Q4_K_M.gguf": "4.92 GB"}}
{"variant_of": "llama-3.1-8b", "gguf_repo": "a/Listed", "files": ["Q5_K_M", "i1-IQ3_M"]}
{"variant_of": "llama-3.1-8b", "gguf_repo": "a/Typed", "files": "Q5_K_M, Q6_K"}
{"variant_of": "llama-3.1-8b", "gguf_repo": "a/Arm", "files": {"Q4_0_4_4": 4.66e9, "Q2_K": 3.18e9}}
{"variant_of": "llama-3.1-8b", "mlx_repo": "a/Mac-6bit"}
{"variant_of": "llama-3.1-8b", "name": "Ours"}
)")});
  EXPECT_THAT(command_of("a/Named"), HasSubstr("-hf a/Named:Q4_K_M -hff t.Q4_K_M.gguf "));
  EXPECT_THAT(files_of("Listed"), ElementsAre("Q5_K_M ?", "i1-IQ3_M ?"));
  EXPECT_THAT(files_of("Typed"), ElementsAre("Q5_K_M ?", "Q6_K ?"));
  EXPECT_THAT(command_of("a/Arm"), HasSubstr("-hf a/Arm:Q2_K "));
  EXPECT_THAT(files_of("Mac-6bit"), ElementsAre("MLX-6bit ?"));
  EXPECT_THAT(command_of("ours"), HasSubstr("-m ours-Q8_0.gguf "));
}

TEST_F(VariantRecords, WhatCannotBeUsedIsSaid) {
  const Outcome outcome = box.run(
      {"ingest", box.write("tunes.jsonl",
                           R"({"slug": "a", "variant_of": "qwen-3-8b", "files": {"Q4_K_M": 5.03}}
{"slug": "b", "variant_of": "qwen-3-8b", "files": {"Q9_Z": 5030000000}}
{"variant_of": "qwen-3-8b", "gguf_repo": "a/Twice"}
{"variant_of": "llama-3-8b", "gguf_repo": "a/Twice"}
{"variant_of": "qwen-3-8b", "hf_repo": "a/Tune-bnb-4bit", "benchmarks": {"aa_index": 60}}
{"hf_repo": "a/Tune", "base_model": "Qwen/Qwen3-8B"}
)")});
  EXPECT_EQ(outcome.status, 3);
  for (const char* fault :
       {"a: files: 'Q4_K_M' needs its size", "b: files: unknown quant 'Q9_Z'",
        ":4: variant_of: differs from line 3", ":5: files: its repo's name states no quant",
        ":5: benchmarks: not read", "For a fine-tune of a known model, give variant_of"}) {
    EXPECT_THAT(outcome.err, HasSubstr(fault));
  }
}

TEST_F(VariantRecords, MendingASourceWithdrawsWhatItsRefusedNightSaid) {
  const std::string source = box.write("tunes.csv", tunes(3, "llama-3.1-8b"));
  box.must_run({"run", "--save", source});
  const std::vector<std::string> published = variants();
  box.write("tunes.csv", tunes(5, "qwen-3-8b"));
  ASSERT_EQ(box.run({"run"}).status, 4);
  box.must_run({"ingest", box.write("other.csv", "variant_of,gguf_repo\nqwen-3-8b,b/Kept\n")});

  // One that it moved, and the two that it added, are no longer in it.
  box.write("tunes.csv", tunes(2, "llama-3.1-8b"));
  const Outcome mended = box.run({"run"});
  EXPECT_EQ(mended.status, 0) << mended.err;
  EXPECT_THAT(mended.out + mended.err, HasSubstr("withdrew what it no longer says of"));
  EXPECT_THAT(variants(), ElementsAre(published.at(0), published.at(1), published.at(2),
                                      "b/Kept qwen-3-8b finetune"));
}

}  // namespace
}  // namespace fitgrid::test
