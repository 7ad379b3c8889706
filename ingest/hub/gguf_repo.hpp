#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/checkpoints/gguf.hpp"
#include "ingest/hub/hub_client.hpp"
#include "ingest/hub/repo_files.hpp"
#include "ingest/model_config/cross_check.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

// One quant of a model in a repo, with every one of its parts.
struct RepoGguf {
  std::string model;             // as its name spells it, in lower case
  const Quant* quant = nullptr;  // null: its name gives none that is known
  std::vector<std::string> paths;
  std::int64_t bytes = 0;
};

struct RepoGgufs {
  std::vector<RepoGguf> of_model;      // that has the most files, where a repo holds several
  std::vector<RepoGguf> companions;    // towers and drafters, by the names that llama.cpp goes by
  std::vector<std::string> too_small;  // to be the model: drafters under other names
};

// A split file that lacks a part is left out. `quants` must outlive the result.
RepoGgufs sort_ggufs(const std::vector<RepoFile>& files, const std::vector<Quant>& quants);

// Those in a known quant, as evidence of their model's size.
std::vector<KnownFile> known_files_of(const std::vector<RepoGguf>& ggufs);

// By range requests for the headers.
GgufModel read_remote_gguf(HubClient& hub, const RepoInfo& repo, const RepoGguf& gguf);

}  // namespace fitgrid
