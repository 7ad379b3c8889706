#pragma once

#include <vector>

#include <nlohmann/json.hpp>

#include "ingest/hub/repo_files.hpp"
#include "ingest/store/tables.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

// The builds of a model among a repo's files, in any format, as rows of `builds`.
std::vector<nlohmann::json> builds_among(const std::vector<RepoFile>& files, const RepoInfo& repo,
                                         const std::string& model, CatalogTables& tables,
                                         const std::vector<Quant>& quants);

}  // namespace fitgrid
