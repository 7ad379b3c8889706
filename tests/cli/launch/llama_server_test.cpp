// Runs the offered commands, word for word, with a real llama.cpp. A loopback Hub serves a tiny
// generated model under the name of each repo that they ask for.

#include <regex>
#include <thread>

#include <fmt/format.h>
#include <httplib.h>

#include "tests/cli/launch/offered.hpp"
#include "tests/support/mock_hub.hpp"
#include "tests/unit/checkpoints/gguf_writer.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::vector<std::string> byte_tokens() {
  std::vector<std::string> tokens = {"<unk>", "<s>", "</s>"};
  for (int byte = 0; byte < 256; ++byte) {
    tokens.push_back(fmt::format("<0x{:02X}>", byte));
  }
  return tokens;
}

// Two layers with experts, all of whose weights are zero.
std::string tiny_model(const std::string& family = "llama", int context_limit = 1 << 20) {
  constexpr std::uint64_t width = 256;
  constexpr std::uint64_t experts = 2;
  const std::vector<std::string> tokens = byte_tokens();
  GgufWriter gguf{
      .metadata = {{"general.architecture", family},
                   {family + ".block_count", 2},
                   {family + ".context_length", context_limit},
                   {family + ".embedding_length", width},
                   {family + ".feed_forward_length", width},
                   {family + ".attention.head_count", 4},
                   {family + ".attention.layer_norm_rms_epsilon", 1e-5},
                   {family + ".expert_count", experts},
                   {family + ".expert_used_count", 1},
                   {"tokenizer.ggml.model", "llama"},
                   {"tokenizer.ggml.tokens", tokens}},
      .tensors = {{"token_embd.weight", {width, tokens.size()}}, {"output_norm.weight", {width}}}};
  for (const std::string layer : {"blk.0.", "blk.1."}) {
    for (const char* name : {"attn_norm", "ffn_norm"}) {
      gguf.tensors[layer + name + ".weight"] = {width};
    }
    for (const char* name : {"attn_q", "attn_k", "attn_v", "attn_output"}) {
      gguf.tensors[layer + name + ".weight"] = {width, width};
    }
    for (const char* name : {"ffn_gate_exps", "ffn_up_exps", "ffn_down_exps"}) {
      gguf.tensors[layer + name + ".weight"] = {width, width, experts};
    }
    if (family == "qwen3moe") {
      gguf.tensors[layer + "attn_q_norm.weight"] = {width / 4};
      gguf.tensors[layer + "attn_k_norm.weight"] = {width / 4};
    }
    gguf.tensors[layer + "ffn_gate_inp.weight"] = {width, experts};
  }
  return gguf.whole_file();
}

// A recurrent layer and one with attention, as in Qwen 3.5, and then any prediction layer.
std::string tiny_hybrid(int prediction_layers) {
  constexpr std::uint64_t width = 256;
  using Tensors = std::map<std::string, std::vector<std::uint64_t>>;
  const std::vector<std::string> tokens = byte_tokens();
  GgufWriter gguf{.metadata = {{"general.architecture", "qwen35"},
                               {"qwen35.block_count", 2 + prediction_layers},
                               {"qwen35.nextn_predict_layers", prediction_layers},
                               {"qwen35.context_length", 1 << 20},
                               {"qwen35.embedding_length", width},
                               {"qwen35.feed_forward_length", width},
                               {"qwen35.attention.head_count", 4},
                               {"qwen35.attention.layer_norm_rms_epsilon", 1e-5},
                               {"qwen35.rope.dimension_sections", {11, 11, 10, 0}},
                               {"qwen35.full_attention_interval", 2},
                               {"qwen35.ssm.conv_kernel", 4},
                               {"qwen35.ssm.inner_size", width},
                               {"qwen35.ssm.state_size", 32},
                               {"qwen35.ssm.time_step_rank", 8},
                               {"qwen35.ssm.group_count", 8},
                               {"tokenizer.ggml.model", "llama"},
                               {"tokenizer.ggml.tokens", tokens}},
                  .tensors = {{"token_embd.weight", {width, tokens.size()}},
                              {"output_norm.weight", {width}},
                              {"blk.0.ssm_dt.bias", {8}},
                              {"blk.0.ssm_a", {8}}},
                  .matrix_type = 0};
  const auto add = [&](int layer, const Tensors& tensors) {
    for (const auto& [name, shape] : tensors) {
      gguf.tensors[fmt::format("blk.{}.{}.weight", layer, name)] = shape;
    }
  };
  const std::vector square = {width, width};
  add(0, {{"attn_qkv", {width, 3 * width}},
          {"attn_gate", square},
          {"ssm_conv1d", {4, 3 * width}},
          {"ssm_beta", {width, 8}},
          {"ssm_alpha", {width, 8}},
          {"ssm_norm", {32}},
          {"ssm_out", square}});
  for (int layer = 0; layer < 2 + prediction_layers; ++layer) {
    add(layer, {{"attn_norm", {width}},
                {"post_attention_norm", {width}},
                {"ffn_gate", square},
                {"ffn_up", square},
                {"ffn_down", square}});
    if (layer >= 1) {
      add(layer, {{"attn_q", {width, 2 * width}},
                  {"attn_k", square},
                  {"attn_v", square},
                  {"attn_output", square},
                  {"attn_q_norm", {64}},
                  {"attn_k_norm", {64}}});
    }
    if (layer >= 2) {
      add(layer, {{"nextn.eh_proj", {2 * width, width}},
                  {"nextn.enorm", {width}},
                  {"nextn.hnorm", {width}}});
    }
  }
  return gguf.whole_file();
}

class LlamaServer : public Offered {
 protected:
  void SetUp() override {
    if (shell("command -v llama-server && command -v llama-quantize").wait().status != 0) {
      GTEST_SKIP() << "llama.cpp is not on the PATH; docs/commands.md says how to get it";
    }
  }

  // The wanted files are the only sound ones, and are listed last.
  void publish(const std::string& repo, const Words& wanted) {
    const std::string commit(40, 'a');
    const json refs = {{"branches", {{{"name", "main"}, {"targetCommit", commit}}}}};
    json tree = json::array();
    Words files = {"x-BF16.gguf", "x-Q2_K_L.gguf", "a-UD-Q4_K_XL.gguf"};
    files.insert(files.end(), wanted.begin(), wanted.end());
    for (const std::string& file : files) {
      tree.push_back({{"type", "file"}, {"path", file}});
      hub.set(fmt::format("/{}/resolve/{}/{}", repo, commit, file),
              {{.body = is_one_of(file, wanted) ? served_model : "another quant"}});
    }
    hub.set(fmt::format("/api/models/{}/refs", repo), {{.body = refs.dump()}});
    hub.set(fmt::format("/api/models/{}/tree/{}", repo, commit), {{.body = tree.dump()}});
  }

  // Starts it, has it write a token, and returns its log.
  std::string expect_to_serve(const std::string& line, int context_tokens) {
    const std::string socket = box.path() / fmt::format("{}.sock", ++starts);
    std::map<std::string, std::string> environment = hub.environment();
    environment.insert({{"MODEL_ENDPOINT", hub.url() + "/"},
                        {"LLAMA_CACHE", box.path() / "cache"},
                        {"LLAMA_ARG_HOST", socket},
                        {"LLAMA_LOG_VERBOSITY", "4"},
                        {"LLAMA_ARG_LOG_VERBOSITY", "4"},
                        {"LLAMA_ARG_THREADS", "1"}});
    // With `exec`, ending the shell ends the server.
    const Process server =
        shell(std::regex_replace(line, std::regex("llama-server "), "exec $&"), environment);
    httplib::Client client(socket, 80);
    client.set_address_family(AF_UNIX);
    client.set_read_timeout(std::chrono::minutes(1));
    const auto is_ready = [&] {
      const httplib::Result reply = client.Get("/health");
      return reply && reply->status == 200;
    };
    while (!is_ready()) {
      if (server.has_ended()) {
        ADD_FAILURE() << line << '\n' << server.err();
        return "";
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    const json properties = json::parse(client.Get("/props")->body);
    EXPECT_EQ(properties["default_generation_settings"]["n_ctx"], context_tokens) << line;
    const httplib::Result reply =
        client.Post("/completion", R"({"prompt": [1, 70], "n_predict": 1, "temperature": 0})",
                    "application/json");
    EXPECT_EQ(json::parse(reply->body)["tokens_predicted"], 1) << reply->body;
    return server.err();
  }

  std::string expect_page_to_serve(const Words& arguments, const std::string& part) {
    const json shown = page(arguments);
    const std::string line = command_in(shown, "llama.cpp");
    EXPECT_THAT(line, HasSubstr(part));
    std::smatch build;
    if (std::regex_search(line, build, std::regex("-hf ([^ :]+):([^ ]+)( -hff ([^ ]+))?"))) {
      publish(build[1], {build[4].matched ? build.str(4) : "x-" + build.str(2) + ".gguf"});
    }
    return expect_to_serve(line, shown["result"]["context_tokens"]);
  }

  std::string served_model = tiny_model();
  MockHub hub;
  int starts = 0;
};

TEST_F(LlamaServer, StartsInEveryPlacement) {
  compute({"llama-3.3-70b", "qwen-3.6-35b-a3b", "gpt-oss-120b"},
          {"rtx-3060-12gb", "rtx-3090-24gb", "2x-rtx-3090-24gb", "m4-pro-48gb"});
  box.must_run({"ingest", box.write("more.csv",
                                    "slug,memory_gib,bandwidth_gb_s,memory_kind\n"
                                    "desktop,64,90,system\nsmall,3,100,discrete\n")});
  box.must_run({"compute"});
  expect_page_to_serve({"qwen-3.6-35b-a3b", "m4 pro", "--quant", "Q6_K"}, "--cache-ram 0");
  expect_page_to_serve({"qwen-3.6-35b-a3b", "desktop", "--quant", "Q2_K"}, "-ngl 0");
  expect_page_to_serve({"qwen-3.6-35b-a3b", "3060", "--quant", "Q4_K_M"}, "999 --n-cpu-moe");
  expect_page_to_serve({"qwen-3.6-35b-a3b", "small", "--quant", "Q4_K_M", "--no-vision"},
                       "--n-cpu-moe 40");
  expect_page_to_serve({"llama-3.3-70b", "rtx-3090-24gb", "--quant", "Q4_K_M"}, "-ngl ");
  expect_page_to_serve({"gpt-oss-120b", "2x-rtx-3090-24gb", "--quant", "MXFP4"}, "--fit on");
  EXPECT_THAT(expect_page_to_serve({"qwen-3.6-35b-a3b", "m4 pro", "--quant", "Q4_K_M", "--context",
                                    "64K", "--kv-type", "q8_0"},
                                   "-c 65536"),
              HasSubstr("K (q8_0)"));
}

// Without --override-kv, the server would cut its slot to the file's 40,960 tokens.
TEST_F(LlamaServer, StretchesAContextWithYarn) {
  compute({"qwen-3-30b-a3b"}, {"h100-sxm-80gb"});
  served_model = tiny_model("qwen3moe", 40'960);
  EXPECT_THAT(
      expect_page_to_serve({"qwen-3-30b-a3b", "h100", "--quant", "Q4_K_M", "--context", "128K"},
                           "-c 131072"),
      testing::ContainsRegex("freq_scale += 0.25"));
}

TEST_F(LlamaServer, TakesF16AndNotBf16) {
  compute({"qwen-3-8b"}, {"rtx-3090-24gb"});
  box.must_run({"ingest", box.write("mine.csv",
                                    "model,quant,repo,file_name\n"
                                    "qwen-3-8b,F16,me/x-GGUF,x-F16.gguf\n")});
  box.must_run({"compute"});
  publish("me/x-GGUF", {"x-F16.gguf"});
  expect_page_to_serve({"qwen-3-8b", "3090", "--quant", "F16"}, "-hff");
}

TEST_F(LlamaServer, TakesTheVeryFileOfALabelAmongOthersThatMatchIt) {
  compute({"qwen-3.6-27b"}, {"rtx-3090-24gb"});
  expect_page_to_serve({"qwen-3.6-27b", "3090", "--quant", "UD-Q4_K_XL"},
                       "-hff Qwen3.6-27B-UD-Q4_K_XL.gguf");
  expect_page_to_serve({"mradermacher/Qwen3.6-27B-i1-GGUF:i1-IQ3_M", "3090", "--no-vision"},
                       ".i1-IQ3_M.gguf");
}

// The server exits if it is to draft with files that lack the layers. The repos are as on the Hub.
TEST_F(LlamaServer, DraftsWithWeightsThatHoldTheLayersOrWithASidecar) {
  compute({"qwen-3.6-27b"}, {"rtx-3090-24gb"});
  served_model = tiny_hybrid(0);
  publish("unsloth/Qwen3.6-27B-GGUF", {"Qwen3.6-27B-Q4_K_M.gguf"});
  served_model = tiny_hybrid(1);
  publish("unsloth/Qwen3.6-27B-MTP-GGUF", {"Qwen3.6-27B-Q4_K_M.gguf"});
  publish("ggml-org/Qwen3.6-27B-GGUF", {"mtp-Qwen3.6-27B-Q4_0.gguf"});
  for (const char* name : {"qwen-3.6-27b", "unsloth/Qwen3.6-27B-GGUF"}) {
    const json shown = page({name, "3090", "--quant", "Q4_K_M", "--speculative", "mtp"});
    EXPECT_THAT(expect_to_serve(command_in(shown, "llama.cpp"), shown["result"]["context_tokens"]),
                HasSubstr("draft-mtp"));
  }
}

// The first part lies in a folder, and the server finds the second beside it.
TEST_F(LlamaServer, FetchesEveryPartOfAFile) {
  compute({"llama-3.3-70b"}, {"m3-ultra-512gb"});
  const json shown = page({"llama-3.3-70b", "m3 ultra", "--quant", "UD-Q8_K_XL"});
  const std::string first = shown["build"]["file_name"];
  ASSERT_THAT(first, testing::ContainsRegex("/.*-00001-of-00002.gguf"));
  const std::string second = std::regex_replace(first, std::regex("00001"), "00002");
  const std::string repo = shown["build"]["repo"];
  publish(repo, {first, second});
  box.write("whole.gguf", tiny_model());
  ASSERT_EQ(shell("llama-gguf-split --split-max-tensors 12 whole.gguf x").wait().status, 0);
  for (const auto& [file, part] : {std::pair(first, '1'), {second, '2'}}) {
    hub.set(fmt::format("/{}/resolve/{}/{}", repo, std::string(40, 'a'), file),
            {{.body = read_file(box.path() / fmt::format("x-0000{}-of-00002.gguf", part))}});
  }
  expect_to_serve(command_in(shown, "llama.cpp"), shown["result"]["context_tokens"]);
}

// The download and the Python converter are stood in for. The quantizer is the real one.
TEST_F(LlamaServer, MakesABuildOnceAndServesIt) {
  compute({"mimo-7b"}, {"rtx-3090-24gb"});
  box.write("converted.gguf", tiny_model());
  stand_in("hf", R"(mkdir "$4")");
  stand_in("python3", R"(test -d "$2" && mv converted.gguf "$6")");
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(expect_page_to_serve({"mimo-7b", "3090", "--quant", "Q5_K_M"}, "llama-quantize"),
                HasSubstr("Q5_K - Medium"));
  }
}

}  // namespace
}  // namespace fitgrid::test
