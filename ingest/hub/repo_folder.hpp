#pragma once

// Makes a listed repo a variant, with as few requests as will prove its shape and size its files.

#include <optional>
#include <string>
#include <vector>

#include "ingest/hub/hub_client.hpp"
#include "ingest/hub/repo_files.hpp"
#include "ingest/store/batch.hpp"
#include "ingest/store/known_names.hpp"

namespace fitgrid {

// What `describe_repo` found.
struct DescribedRepo {
  RepoInfo info;
  Draft draft;
  std::vector<RepoFile> files;
  bool is_open = true;
};

// Throws as `describe_repo` does.
class RepoFolder {
 public:
  RepoFolder(HubClient& hub, Batch& batch) : hub_(hub), batch_(batch), known_(batch.tables) {}

  // Each returns false if the repo's shape is not that of any model. `revision` is to be stored.
  bool fold_as_listed(const RepoInfo& repo, const std::string& revision);
  bool fold_as_described(const DescribedRepo& repo, const std::string& revision);

  DescribedRepo described(const RepoInfo& repo, Draft draft);

  // The furthest of its bases that still has its shape, and so is the one to call it by.
  std::optional<DescribedRepo> origin_of(const DescribedRepo& repo);

 private:
  std::optional<ProvenBase> proven_base(ShapeEvidence evidence);
  std::optional<RepoInfo> base_info(const std::string& id);
  void refuse_other_head(const RepoInfo& repo);
  std::vector<RepoFile> gguf_files(const RepoInfo& repo);
  std::vector<nlohmann::json> builds_of(const RepoInfo& repo, const std::vector<RepoFile>& files,
                                        const KnownShape& model, const std::string& quantization);
  void store(const RepoInfo& repo, const KnownShape& model, std::vector<nlohmann::json> files,
             std::optional<int> context_limit, const std::string& revision);

  HubClient& hub_;
  Batch& batch_;
  KnownNames known_;
};

}  // namespace fitgrid
