#pragma once

#include <cstdint>
#include <string>

#include <nlohmann/json.hpp>

#include "tests/unit/checkpoints/gguf_writer.hpp"

namespace fitgrid::test {

// The shape of Llama 3.1 8B, whose published count this is.
inline constexpr std::int64_t llama_8b_parameters = 8'030'261'248;

inline nlohmann::json llama_8b_config() {
  return {{"architectures", {"LlamaForCausalLM"}},
          {"model_type", "llama"},
          {"num_hidden_layers", 32},
          {"hidden_size", 4096},
          {"num_attention_heads", 32},
          {"num_key_value_heads", 8},
          {"intermediate_size", 14336},
          {"vocab_size", 128256},
          {"max_position_embeddings", 131072}};
}

// One Llama layer in F16. Its matrices hold 2 x 32000 x 512 + 4 x 512 x 512 + 3 x 512 x 1024
// weights.
inline constexpr std::int64_t small_gguf_parameters = 35'389'440;

inline GgufWriter small_gguf() {
  GgufWriter gguf{.metadata = {{"general.architecture", "llama"},
                               {"general.file_type", 1},
                               {"llama.block_count", 1},
                               {"llama.context_length", 2048},
                               {"llama.embedding_length", 512},
                               {"llama.feed_forward_length", 1024},
                               {"llama.attention.head_count", 8},
                               {"llama.vocab_size", 32000}}};
  gguf.tensors = {{"token_embd.weight", {512, 32000}},
                  {"output.weight", {512, 32000}},
                  {"blk.0.ffn_up.weight", {512, 1024}},
                  {"blk.0.ffn_gate.weight", {512, 1024}},
                  {"blk.0.ffn_down.weight", {1024, 512}}};
  for (const std::string matrix : {"q", "k", "v", "output"}) {
    gguf.tensors["blk.0.attn_" + matrix + ".weight"] = {512, 512};
  }
  return gguf;
}

}  // namespace fitgrid::test
