#include "tests/support/real_hub.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ingest/model_config/layers/families.hpp"
#include "schema/architecture/tensors.hpp"
#include "schema/records/build_name.hpp"
#include "tests/unit/checkpoints/gguf_writer.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;

struct MadeUpShape {
  explicit MadeUpShape(double billions)
      : hidden(128 * std::max(2UL, std::uint64_t(std::sqrt(billions * 1e9 / layers / 13) / 128))) {
    const double in_layer = (billions * 1e9 - 2.0 * vocabulary * double(hidden)) / layers;
    ffn = std::uint64_t(std::max(256.0, (in_layer / double(hidden) - 4.0 * double(hidden)) / 3));
    ffn -= ffn % 32;
  }

  [[nodiscard]] std::uint64_t count() const {
    return hidden * (2 * vocabulary + layers * (4 * hidden + 3 * ffn));
  }

  [[nodiscard]] json config() const {
    return {{"architectures", {"LlamaForCausalLM"}},
            {"model_type", "llama"},
            {"num_hidden_layers", layers},
            {"hidden_size", hidden},
            {"num_attention_heads", hidden / 128},
            {"intermediate_size", ffn},
            {"vocab_size", vocabulary},
            {"max_position_embeddings", 32768}};
  }

  [[nodiscard]] std::string header() const {
    GgufWriter gguf{.metadata = {{"general.architecture", "llama"},
                                 {"llama.block_count", layers},
                                 {"llama.context_length", 32768},
                                 {"llama.embedding_length", hidden},
                                 {"llama.feed_forward_length", ffn},
                                 {"llama.attention.head_count", hidden / 128},
                                 {"llama.vocab_size", vocabulary}},
                    .tensors = {{"token_embd.weight", {hidden, vocabulary}},
                                {"output.weight", {hidden, vocabulary}}}};
    for (std::uint64_t layer = 0; layer < layers; ++layer) {
      for (const char* matrix : {"attn_q", "attn_k", "attn_v", "attn_output"}) {
        gguf.tensors[fmt::format("blk.{}.{}.weight", layer, matrix)] = {hidden, hidden};
      }
      gguf.tensors[fmt::format("blk.{}.ffn_up.weight", layer)] = {hidden, ffn};
      gguf.tensors[fmt::format("blk.{}.ffn_gate.weight", layer)] = {hidden, ffn};
      gguf.tensors[fmt::format("blk.{}.ffn_down.weight", layer)] = {ffn, hidden};
    }
    return gguf.bytes();
  }

  static constexpr std::uint64_t layers = 9;  // as no real model has
  static constexpr std::uint64_t vocabulary = 8000;
  std::uint64_t hidden;
  std::uint64_t ffn = 0;
};

// In steps of 5%, so that repos share shapes as real ones do.
double billions_of(const RealRepo& repo, const Catalog& bundled) {
  std::vector<double> counts;
  for (const RealFile& file : repo.files) {
    if (const Quant* quant = quant_of_label(bundled.quants, file.label);
        quant != nullptr && file.is_weights) {
      counts.push_back(double(file.bytes) * 8 / quant->bits_per_weight);
    }
  }
  std::ranges::sort(counts);
  const double stated = repo.parameters > 0 ? double(repo.parameters) : 7e9;
  const double count = std::clamp(counts.empty() ? stated : counts[counts.size() / 2], 2e7, 2e12);
  return std::pow(1.05, std::round(std::log(count / 1e9) / std::log(1.05)));
}

bool agrees_with(const RealRepo& repo, const Model& model) {
  const double count =
      double(model.parameters.value_or(parameter_counts(model.architecture).total));
  if (repo.size_over_base || !repo.files.empty()) {
    return repo.size_over_base ? std::abs(*repo.size_over_base - 1) < 0.05 : true;
  }
  return repo.parameters == 0 || std::abs(double(repo.parameters) / count - 1) < 0.01;
}

json info_of_real(const RealHub::Repo& repo) {
  json info = {{"id", repo.id},
               {"sha", "e87f176479d0855a907a41277aca2f8ee7a09523"},
               {"createdAt", "2026-12-01T00:00:00.000Z"},
               {"downloads", repo.downloads},
               {"pipeline_tag", repo.pipeline},
               {"siblings", json::array()}};
  if (!repo.base_model.empty()) {
    info["baseModels"] = {{"relation", repo.relation.empty() ? "finetune" : repo.relation},
                          {"models", {{{"id", repo.base_model}}}}};
  }
  const std::string family = repo.shape != nullptr ? repo.shape->architecture.family : "llama";
  const std::int64_t count = repo.shape != nullptr
                                 ? parameter_counts(repo.shape->architecture).total
                                 : std::int64_t(MadeUpShape(repo.made_up_b).count());
  if (!repo.has_ggufs) {
    info["config"] = {{"model_type", family}, {"architectures", {"ForCausalLM"}}};
    info["safetensors"]["total"] =
        repo.shape != nullptr ? repo.shape->parameters.value_or(count) : count;
    return info;
  }
  const Family* known = find_family(family);
  info["gguf"] = {
      {"total", count},
      {"architecture",
       known != nullptr && !known->gguf_names.empty() ? known->gguf_names.front() : family}};
  for (const RealFile& file : repo.files) {
    info["siblings"].push_back({{"rfilename", file.name}});
    if (file.is_weights) {
      info["gguf"].emplace("totalFileSize", file.bytes);
    }
  }
  return info;
}

// The evidence has the sum of a file's parts.
json tree_of_real(const RealHub::Repo& repo) {
  json tree = json::array();
  for (const RealFile& file : repo.files) {
    const std::size_t of = file.name.rfind("-of-0");
    const int parts =
        file.is_gguf && of != std::string::npos ? std::stoi(file.name.substr(of + 4)) : 1;
    for (int part = 1; part <= parts; ++part) {
      std::string path = file.is_gguf ? file.name : "model.safetensors";
      if (parts > 1) {
        path.replace(of - 5, 5, fmt::format("{:05}", part));
      }
      tree.push_back({{"type", "file"}, {"path", path}, {"size", file.bytes / parts}});
    }
  }
  return tree;
}

std::string query_value(const std::string& target, const std::string& name) {
  const std::size_t start = target.find(name + "=");
  const std::string rest = start == std::string::npos ? "" : target.substr(start + name.size() + 1);
  return rest.substr(0, rest.find('&'));
}

}  // namespace

RealHub::RealHub(MockHub& hub, std::vector<RealRepo> real, const Catalog& bundled) {
  for (RealRepo& each : real) {
    Repo& repo = repos.emplace_back(Repo{std::move(each)});
    const Model* model = find_slug(bundled.models, repo.model);
    repo.shape = model != nullptr && agrees_with(repo, *model) ? model : nullptr;
    repo.made_up_b = billions_of(repo, bundled);
    repo.has_ggufs = std::ranges::any_of(repo.files, &RealFile::is_gguf);
    const bool sees = repo.shape != nullptr && model->architecture.vision_parameters > 0;
    repo.pipeline = sees ? "image-text-to-text" : "text-generation";
  }
  for (const Repo& repo : repos) {
    by_id_[repo.id] = &repo;
  }
  hub.answer_the_rest([this](const MockRequest& request) { return reply_to(request); });
}

MockReply RealHub::page_for(const std::string& target) const {
  const std::string pipeline = query_value(target, "pipeline_tag");
  const std::string cursor = query_value(target, "cursor");
  const std::size_t limit = std::min(1000UL, std::stoul(query_value(target, "limit")));
  json page = json::array();
  std::size_t place = cursor.empty() ? 0 : std::stoul(cursor);
  for (; place < repos.size() && page.size() < limit; ++place) {
    if (pipeline.empty() ? repos[place].has_ggufs : repos[place].pipeline == pipeline) {
      page.push_back(info_of_real(repos[place]));
    }
  }
  MockReply reply{.body = page.dump()};
  if (place < repos.size()) {
    reply.headers["Link"] = fmt::format(R"(<{}&cursor={}>; rel="next")",
                                        target.substr(0, target.find("&cursor=")), place);
  }
  return reply;
}

std::optional<MockReply> RealHub::reply_to(const MockRequest& request) const {
  const std::string api = "/api/models";
  if (request.path == api) {
    return page_for(request.target);
  }
  const std::string path = request.path.substr(request.path.starts_with(api) ? api.size() + 1 : 1);
  const std::size_t end = path.find('/', path.find('/') + 1);
  const auto found = by_id_.find(path.substr(0, end));
  if (found == by_id_.end()) {
    return std::nullopt;
  }
  const Repo& repo = *found->second;
  if (request.path.starts_with(api)) {
    return MockReply{
        .body = (end == std::string::npos ? info_of_real(repo) : tree_of_real(repo)).dump()};
  }
  if (repo.shape != nullptr) {  // there is no config or header of it to serve
    return MockReply{401, "", {{"X-Error-Code", "GatedRepo"}}};
  }
  if (path.ends_with(".gguf")) {
    return MockReply{.body = MadeUpShape(repo.made_up_b).header()};
  }
  if (path.ends_with("/config.json") && !repo.has_ggufs) {
    return MockReply{.body = MadeUpShape(repo.made_up_b).config().dump()};
  }
  return std::nullopt;
}

}  // namespace fitgrid::test
