#include "ingest/checkpoints/safetensors.hpp"

#include <gmock/gmock.h>

#include "ingest/checkpoints/safetensors_header.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/unit/checkpoints/gguf_writer.hpp"

namespace fitgrid {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Listed {
  std::string name;
  std::string dtype;
  std::int64_t elements;
};

std::string safetensors_of(const std::vector<Listed>& tensors) {
  const std::map<std::string, int> widths = {{"I32", 4}, {"U32", 4}, {"BF16", 2}};
  nlohmann::json header = {{"__metadata__", {{"format", "pt"}}}};
  std::int64_t offset = 0;
  for (const auto& [name, dtype, elements] : tensors) {
    const std::int64_t end = offset + elements * (widths.contains(dtype) ? widths.at(dtype) : 1);
    header[name] = {{"dtype", dtype}, {"shape", {1, elements}}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  return test::GgufWriter::text(header.dump());
}

std::int64_t counted(const std::vector<Listed>& tensors, std::string_view quantization) {
  StoredTensors stored;
  add_safetensors_header(stored, safetensors_of(tensors));
  return checkpoint_size(stored, {{"quantization_config", nlohmann::json::parse(quantization)}})
      .parameters;
}

// Each case holds one matrix of 1024 weights.
TEST(Safetensors, CountsWeightsNotPackedWordsOrScales) {
  EXPECT_EQ(counted({{"q.qweight", "I32", 128},
                     {"q.qzeros", "I32", 1},
                     {"q.scales", "BF16", 8},
                     {"q.g_idx", "I32", 128}},
                    R"({"quant_method": "gptq", "bits": 4, "group_size": 128})"),
            1024);
  EXPECT_EQ(
      counted({{"q.qweight", "I32", 256}, {"q.qzeros", "I32", 2}, {"q.scales", "BF16", 8}}, "null"),
      1024);
  EXPECT_EQ(counted({{"q.weight", "U32", 192}, {"q.scales", "BF16", 16}, {"q.biases", "BF16", 16}},
                    R"({"bits": 4, "q": {"bits": 6}})"),
            1024);
  EXPECT_EQ(counted({{"e.up_blocks", "U8", 512}, {"e.up_scales", "U8", 32}},
                    R"({"quant_method": "mxfp4"})"),
            1024);
  EXPECT_EQ(counted({{"q.weight", "U8", 512}, {"q.weight_scale", "F8_E4M3", 64}},
                    R"({"quant_algo": "NVFP4"})"),
            1024);
  EXPECT_EQ(counted({{"q.weight", "F8_E4M3", 1024}, {"q.weight_scale_inv", "BF16", 1}},
                    R"({"quant_method": "fp8"})"),
            1024);
  EXPECT_EQ(counted({{"q.weight_packed", "I32", 128}, {"q.weight_shape", "I32", 2}},
                    R"({"config_groups": {"g": {"weights": {"num_bits": 4, "type": "int"}}}})"),
            1024);
  EXPECT_THAT([] { counted({{"q.qweight", "I32", 128}}, "null"); },
              ThrowsMessage<Error>(HasSubstr("quantization_config")));
}

TEST(Safetensors, ADirectoryIsCountedWholeAndOnce) {
  const test::Sandbox sandbox;
  const nlohmann::json config = {{"num_hidden_layers", 1}};
  const auto read = [&] { return read_safetensors_directory(sandbox.path(), config); };
  EXPECT_FALSE(read());
  sandbox.write("consolidated.safetensors", safetensors_of({{"w", "BF16", 111}}));
  sandbox.write("model-00001-of-00002.safetensors",
                safetensors_of({{"model.layers.0.w", "BF16", 100}}));
  EXPECT_THAT(read, ThrowsMessage<Error>(HasSubstr("1 of the model's 2")));
  sandbox.write("model-00002-of-00002.safetensors",
                safetensors_of({{"model.layers.1.w", "BF16", 10}, {"visual.w", "BF16", 1}}));
  EXPECT_THAT(*read(), testing::FieldsAre(111, 222, 200));
  sandbox.write("model-00002-of-00002.safetensors", "version https://git-lfs.github.com/spec/v1");
  EXPECT_THAT(read, ThrowsMessage<Error>(HasSubstr("00002.safetensors: a Git LFS pointer")));
}

TEST(Safetensors, RefusesLiesAtOnce) {
  const auto framed = test::GgufWriter::text;
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"abc", "ends inside"},
      {framed("{}").substr(0, 9), "ends inside"},
      {test::little_endian(~std::uint64_t{0}), "the limit is"},
      {framed("[]"), "not a JSON object"},
      {framed(R"({"w": {"dtype": "F16"}})"), "tensor w lacks"},
      {framed(R"({"w": {"dtype": "F16", "shape": [4], "data_offsets": [0, 9]}})"),
       "does not match"},
      {framed(
           R"({"w": {"dtype": "F16", "shape": [4294967296, 4294967296], "data_offsets": [0, 0]}})"),
       "no model has"},
  };
  for (const auto& fault : faults) {
    const auto read = [&] {
      StoredTensors stored;
      add_safetensors_header(stored, fault.first);
      checkpoint_size(stored, nullptr);
    };
    EXPECT_THAT(read, ThrowsMessage<Error>(HasSubstr(fault.second)));
  }
}

}  // namespace
}  // namespace fitgrid
