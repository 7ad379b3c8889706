#pragma once

// What the sources of variants share, and what a model of its own takes from a proven base.

#include <string>
#include <vector>

#include "ingest/store/batch.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

// Cards also name as their base a model that was tuned, pruned or uncensored first. A build's name
// adds to its base's only its maker and its format.
bool is_named_as_build(const std::string& repo, const std::string& base_repo);

// Without its files. `stated` is the Hub's word for its relation to its base, if any.
VariantDraft variant_of_repo(Batch& batch, const std::string& repo, const KnownShape& model,
                             const std::string& stated, Origin origin);

// For a repo whose files are not listed: those on record, or else what its name stands for.
std::vector<nlohmann::json> presumed_files(Batch& batch, const std::vector<Quant>& quants,
                                           const std::string& repo,
                                           std::optional<Container> stated = std::nullopt);

// Takes out the files that cannot be this model in their quant, and gives their labels.
std::vector<std::string> take_foreign_files(std::vector<nlohmann::json>& files,
                                            const KnownShape& model,
                                            const std::vector<Quant>& quants);

// The name, the stated base, the count and the architecture that a draft of a model holds.
ShapeEvidence evidence_in(const Draft& draft);

// Gives the draft its base's shape, if that is known better than its own, and its quality, if it
// claims that base.
void take_proven_base(Batch& batch, Draft& draft, ShapeEvidence evidence);

}  // namespace fitgrid
