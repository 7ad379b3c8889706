#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/checkpoints/gguf.hpp"
#include "ingest/hub/hub_client.hpp"
#include "ingest/hub/repo_info.hpp"

namespace fitgrid {

// One quant of a model in a repo, with every one of its parts.
struct RepoGguf {
  std::string quant;  // as its name spells it; empty if that gives none
  std::vector<std::string> paths;
  std::int64_t bytes = 0;
};

// Of the model that has the most files, where a repo holds several. Projectors are left out, as
// is a split file that lacks a part.
std::vector<RepoGguf> list_ggufs(HubClient& hub, const RepoInfo& repo);

// By range requests for the headers.
GgufModel read_remote_gguf(HubClient& hub, const RepoInfo& repo, const RepoGguf& gguf);

}  // namespace fitgrid
