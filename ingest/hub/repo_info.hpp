#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace fitgrid {

// What the Hub's API says of a repo. Any of it may be missing, or of another type than usual.
struct RepoInfo {
  std::string id;
  std::string revision;  // changes when the repo does; empty if the reply gives no sign
  std::string task;
  std::string library;
  std::string family;      // model_type, or a GGUF's architecture
  std::string class_name;  // the first of its config's `architectures`
  std::string license;
  std::string created;  // YYYY-MM-DD
  std::string modified;
  std::string base_model;  // if there is exactly one
  std::string relation;    // to the base: quantized, finetune, adapter or merge
  std::vector<std::string> tags;
  std::optional<std::int64_t> parameters;  // nothing where they may be packed words
  std::optional<int> context_limit;
  std::optional<std::int64_t> downloads;  // in the last 30 days
  std::vector<std::string> file_names;
  std::optional<std::int64_t> sampled_file_bytes;  // of the one GGUF whose header the Hub read
  bool is_quantized = false;                       // its safetensors are
  bool has_safetensors = false;
  bool has_gguf = false;

  [[nodiscard]] bool has_tag(const std::string& tag) const;

  // Where the API lists its files, and where each of them is.
  [[nodiscard]] std::string tree_path() const;
  [[nodiscard]] std::string file_path(const std::string& file) const;
};

RepoInfo repo_info_in(const nlohmann::json& reply);

}  // namespace fitgrid
