#pragma once

#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/support/mock_hub.hpp"
#include "tests/support/sample_models.hpp"
#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {

inline constexpr std::int64_t qwen_8b_parameters = 8'190'735'360;

// Four bundled models, two of one shape, on two cards, and a Hub that lists what a test adds.
class LongTail : public testing::Test {
 protected:
  using json = nlohmann::json;

  void SetUp() override {
    ingest_bundled_records(box, {"qwen-3-8b", "llama-3-8b", "llama-3.1-8b", "gemma-4-31b"},
                           {"rtx-3060-12gb", "rtx-4090-24gb"});
  }

  void list(json info, const json& changes) {
    info.update(changes);
    info.emplace("sha", "first");
    std::erase_if(listed, [&](const json& other) { return other["id"] == info["id"]; });
    listed.push_back(info);
    hub.set("/api/models/" + info["id"].get<std::string>(), {{.body = info.dump()}});
    hub.set("/api/models", {{.body = json(listed).dump()}});
  }

  static json stating(const std::string& base, const std::string& relation = "quantized") {
    return {{"baseModels", {{"relation", relation}, {"models", {{{"id", base}}}}}}};
  }

  // Of Qwen 3 8B's shape, unless `changes` say otherwise.
  void list_ggufs(const std::string& id, const std::map<std::string, double>& bytes,
                  const json& changes = json::object()) {
    json info = {{"id", id},
                 {"downloads", 2},
                 {"createdAt", "2026-12-20T00:00:00.000Z"},
                 {"gguf", {{"total", qwen_8b_parameters}, {"architecture", "qwen3"}}}};
    for (const auto& [name, size] : bytes) {
      info["siblings"].push_back({{"rfilename", name}});
      info["gguf"]["totalFileSize"] = static_cast<std::int64_t>(size);
    }
    list(info, changes);
    hub.list_sizes(id, bytes);
  }

  void list_checkpoint(const std::string& id, const json& config, std::int64_t parameters,
                       const json& changes = json::object()) {
    list({{"id", id},
          {"createdAt", "2026-12-20T00:00:00.000Z"},
          {"config", {{"model_type", config["model_type"]}, {"architectures", {"ForCausalLM"}}}},
          {"safetensors", {{"total", parameters}}}},
         changes);
    hub.set("/" + id + "/resolve/main/config.json", {{.body = config.dump()}});
  }

  static json qwen_8b_config() {
    return {{"architectures", {"Qwen3ForCausalLM"}},
            {"model_type", "qwen3"},
            {"num_hidden_layers", 36},
            {"hidden_size", 4096},
            {"num_attention_heads", 32},
            {"num_key_value_heads", 8},
            {"head_dim", 128},
            {"intermediate_size", 12288},
            {"vocab_size", 151936},
            {"tie_word_embeddings", false},
            {"max_position_embeddings", 40960}};
  }

  Outcome sync(const std::vector<std::string>& arguments = {"ingest", "hf:top:1000"}) {
    hub.take_requests();
    Outcome outcome = box.run(arguments, hub.environment());
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome;
  }

  // All but the listing's.
  std::vector<std::string> paths_asked() {
    std::vector<std::string> paths;
    for (const MockRequest& request : hub.take_requests()) {
      if (request.path != "/api/models") {
        paths.push_back(request.path);
      }
    }
    return paths;
  }

  // "repo model relation"
  std::vector<std::string> variants() {
    return texts(
        box.catalog("SELECT concat FROM (SELECT repo || ' ' || model || ' ' || relation AS "
                    "concat FROM variants JOIN file_lists l ON l.id = file_list_id) ORDER BY 1"));
  }

  std::vector<std::string> new_models() {
    return texts(box.catalog("SELECT slug FROM models WHERE slug GLOB 'hf-*' ORDER BY slug"));
  }

  static std::vector<std::string> texts(const json& rows) {
    std::vector<std::string> all;
    for (const json& row : rows) {
      all.push_back(row.front());
    }
    return all;
  }

  MockHub hub;
  Sandbox box;
  std::vector<json> listed;
};

}  // namespace fitgrid::test
