#pragma once

// Keeps the `builds` table as the Hub has it.

#include <vector>

#include "ingest/hub/hub_client.hpp"
#include "ingest/hub/repo_files.hpp"
#include "ingest/store/batch.hpp"

namespace fitgrid {

// Makes the repo's files the builds that it has of each model that it is a build of.
void record_builds(Batch& batch, const RepoInfo& repo, const std::vector<RepoFile>& files);

// Finds each model's builds, lists again those that changed, and withdraws those that are gone.
// It adds no model.
void refresh_builds(HubClient& hub, Batch& batch);

}  // namespace fitgrid
