#include "ingest/checkpoints/gguf.hpp"

#include <gmock/gmock.h>

#include "schema/architecture/tensors.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/unit/checkpoints/gguf_writer.hpp"

namespace fitgrid {
namespace {

using test::GgufWriter;
using test::little_endian;
using testing::HasSubstr;
using testing::ThrowsMessage;

// The header of a tiny Qwen2 that the gguf Python package wrote and llama-quantize then quantized.
std::string header_by_llama_cpp() {
  return read_file(test::source_dir() / "tests/fuzz/seeds/gguf/written_by_llama_quantize.gguf");
}

// One layer, with tied embeddings: 64 x (100 + 4 x 64 + 3 x 128) weights in matrices, and 3 norms.
GgufWriter tiny_gguf(const std::string& family = "llama") {
  return {.metadata = {{"general.architecture", family},
                       {family + ".block_count", 1},
                       {family + ".embedding_length", 64},
                       {family + ".feed_forward_length", 128},
                       {family + ".attention.head_count", 2}},
          .tensors = {{"token_embd.weight", {64, 100}},
                      {"output_norm.weight", {64}},
                      {"blk.0.attn_norm.weight", {64}},
                      {"blk.0.ffn_norm.weight", {64}},
                      {"blk.0.attn_q.weight", {64, 64}},
                      {"blk.0.attn_k.weight", {64, 64}},
                      {"blk.0.attn_v.weight", {64, 64}},
                      {"blk.0.attn_output.weight", {64, 64}},
                      {"blk.0.ffn_gate.weight", {64, 128}},
                      {"blk.0.ffn_up.weight", {64, 128}},
                      {"blk.0.ffn_down.weight", {128, 64}}}};
}
constexpr int tiny_parameters = 64 * (100 + 4 * 64 + 3 * 128 + 3);

GgufModel read_written(const GgufWriter& writer) {
  return read_gguf_model({writer.bytes()});
}

TEST(Gguf, ReadsWhatLlamaCppWroteAsItsConfigWouldBeRead) {
  const GgufModel model = read_gguf_model({header_by_llama_cpp()});
  // As the gguf package's own reader counts them.
  EXPECT_EQ(model.parameters, 1'345'792);
  EXPECT_EQ(model.tensor_bytes, 828'288);
  EXPECT_EQ(model.quant, "Q4_K_M");
  EXPECT_EQ(model.name, "Test qwen2");
  EXPECT_EQ(model.description.context_limit, 4096);
  const ModelDescription config = describe_config({{"model_type", "qwen2"},
                                                   {"hidden_size", 256},
                                                   {"num_hidden_layers", 2},
                                                   {"num_attention_heads", 4},
                                                   {"num_key_value_heads", 2},
                                                   {"intermediate_size", 512},
                                                   {"vocab_size", 320}});
  EXPECT_EQ(nlohmann::json(model.description.architecture), nlohmann::json(config.architecture));
}

TEST(Gguf, EveryShortPrefixAsksForMore) {
  const std::string header = tiny_gguf().bytes();
  EXPECT_EQ(read_gguf_part(header + "data").header_bytes, header.size());
  for (std::size_t size = 0; size < header.size(); ++size) {
    EXPECT_THAT([&] { read_gguf_part(header.substr(0, size)); },
                testing::Throws<GgufCutShort>(testing::Property(
                    &GgufCutShort::needed_bytes,
                    testing::AllOf(testing::Gt(size), testing::Le(header.size())))));
  }
}

TEST(Gguf, ReadsVersion2AndNamesAsStrangersWriteThem) {
  GgufWriter writer = tiny_gguf();
  writer.version = 2;
  writer.metadata["general.name"] = "caf\xe9";
  writer.metadata["general.base_model.0.repo_url"] = "https://huggingface.co/org/repo";
  writer.metadata["tokenizer.ggml.tokens"] = {"a", "b"};
  const GgufModel model = read_written(writer);
  EXPECT_EQ(model.name, "caf\uFFFD");
  EXPECT_EQ(model.base_repo, "org/repo");
  EXPECT_EQ(model.quant, std::nullopt);
  EXPECT_EQ(model.description.architecture.basis, ShapeBasis::exact);
  EXPECT_EQ(parameter_counts(model.description.architecture).total, tiny_parameters);
}

TEST(Gguf, AnUnknownFamilyKeepsItsTrueCountAndIsMarked) {
  GgufWriter writer = tiny_gguf("next_year");
  writer.tensors["blk.0.something_new.weight"] = {64, 32};
  const Architecture architecture = read_written(writer).description.architecture;
  EXPECT_EQ(parameter_counts(architecture).total, tiny_parameters + 64 * 32);
  EXPECT_EQ(architecture.basis, ShapeBasis::approximate);
}

TEST(Gguf, LayersWithoutKvHeadsAreRecurrentAndPredictionLayersAreLeftOut) {
  GgufWriter writer = tiny_gguf("lfm2");
  writer.metadata.update({{"lfm2.block_count", 4},
                          {"lfm2.nextn_predict_layers", 1},
                          {"lfm2.attention.head_count_kv", {2, 0, 2, 2}},
                          {"lfm2.shortconv.l_cache", 3}});
  const Architecture architecture = read_written(writer).description.architecture;
  ASSERT_EQ(architecture.layer_count, 3);
  EXPECT_EQ(architecture.layer(1).recurrent->state_values(), 2 * 64);
  EXPECT_TRUE(architecture.layer(2).attention);
}

TEST(Gguf, SkipsWhatGeneratesNoText) {
  EXPECT_THROW(read_written(tiny_gguf("bert")), NotATextGenerator);
  EXPECT_THROW(read_written(tiny_gguf("clip")), NotATextGenerator);
  GgufWriter embedder = tiny_gguf("qwen3");
  embedder.metadata["qwen3.pooling_type"] = 3;
  EXPECT_THROW(read_written(embedder), NotATextGenerator);
}

TEST(Gguf, RefusesLiesAtOnce) {
  const auto count = little_endian<std::uint64_t>;
  const auto word = little_endian<std::uint32_t>;
  const std::string one_key = "GGUF" + word(3) + count(0) + count(1) + GgufWriter::text("k");
  const std::string one_tensor = "GGUF" + word(3) + count(1) + count(0) + GgufWriter::text("t");
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"PK\3\4....", "not a GGUF"},
      {"GGUF" + word(1), "version 1"},
      {"GGUF" + word(3U << 24), "big-endian"},
      {"GGUF" + word(3) + count(1ULL << 60), "tensors; the limit"},
      {one_key + word(8) + count(1ULL << 40), "past the limit"},
      {one_key + word(9) + word(8) + count(1ULL << 62), "past the limit"},
      {one_key + word(13), "unknown value type"},
      {one_tensor + word(2) + count(1ULL << 40) + count(1ULL << 40), "larger than any model"},
      {one_tensor + word(1) + count(100) + word(12), "whole blocks"},
      {one_tensor + word(1) + count(256) + word(999), "storage type 999"},
      {GgufWriter{.metadata = {{"general.architecture", "llama"}}}.bytes(),
       "llama.block_count is missing"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { read_gguf_model({fault.first}); },
                ThrowsMessage<Error>(HasSubstr(fault.second)));
  }
}

TEST(GgufFiles, SplitsAreAddedUpFromAnyOfThem) {
  GgufWriter first = tiny_gguf();
  GgufWriter second{.metadata = {{"split.no", 1}, {"split.count", 2}}};
  first.metadata.update({{"split.no", 0}, {"split.count", 2}});
  second.tensors.insert(first.tensors.extract("blk.0.ffn_up.weight"));
  EXPECT_FALSE(read_written(first).has_every_split);

  const test::Sandbox sandbox;
  const std::string last = sandbox.write("m-00002-of-00002.gguf", second.bytes());
  EXPECT_THAT([&] { read_gguf_file(last); },
              ThrowsMessage<Error>(HasSubstr("m-00001-of-00002.gguf is missing")));
  sandbox.write("m-00001-of-00002.gguf", first.bytes());
  const GgufModel model = read_gguf_file(last);
  EXPECT_TRUE(model.has_every_split);
  EXPECT_EQ(model.tensor_bytes, 2 * tiny_parameters + 2 * 3 * 64);
}

TEST(GgufFiles, OnlyTheModelsOwnProjectorCounts) {
  const auto projector = [](int width) {
    return GgufWriter{
        .metadata = {{"general.architecture", "clip"}, {"clip.vision.projection_dim", width}},
        .tensors = {{"v.patch_embd.weight", {32, 10}}}}
        .bytes();
  };
  const test::Sandbox sandbox;
  const std::string path = sandbox.write("tiny-Q8_0.gguf", tiny_gguf().bytes());
  const auto tower = [&] {
    return read_gguf_file(path).description.architecture.vision_parameters;
  };
  sandbox.write("mmproj-other-f16.gguf", projector(64));
  sandbox.write("mmproj-F16.gguf", projector(4096));
  EXPECT_EQ(tower(), 0);
  sandbox.write("mmproj-Tiny-f16.gguf", projector(64));
  EXPECT_EQ(tower(), 320);
  EXPECT_EQ(read_gguf_file(path).parameters, tiny_parameters);
}

TEST(GgufFiles, ErrorsNameTheFile) {
  const test::Sandbox sandbox;
  const std::string path = sandbox.write("cut.gguf", tiny_gguf().bytes().substr(0, 99));
  EXPECT_THAT([&] { read_gguf_file(path); },
              ThrowsMessage<Error>(HasSubstr("cut.gguf: the file ends")));
  EXPECT_THAT([&] { read_gguf_file(path + "x"); }, ThrowsMessage<Error>(HasSubstr("cut.ggufx")));
}

}  // namespace
}  // namespace fitgrid
