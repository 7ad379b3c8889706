#pragma once

#include <filesystem>

#include "exporters/directory/export_options.hpp"
#include "schema/support/data_dir.hpp"

namespace fitgrid {

bool names_variants(const DataDir& dir, const ExportFilters& filters);

// A night keeps only a variant's plans. Where `--model` names variants, they are swept as models
// into results.db in this folder, from which any format can be exported, and the filter then holds
// their slugs.
void sweep_named_variants(const DataDir& dir, ExportOptions& options,
                          const std::filesystem::path& folder);

}  // namespace fitgrid
