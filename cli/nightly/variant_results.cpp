#include "cli/nightly/variant_results.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/app/options.hpp"
#include "compute/sweep/sweep.hpp"
#include "compute/sweep/variant_scores.hpp"
#include "schema/results/results_db.hpp"
#include "schema/results/results_writer.hpp"
#include "schema/results/stored_variants.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {

bool names_variants(const DataDir& dir, const ExportFilters& filters) {
  SQLite::Database results = open_results(dir.results());
  const auto is_variant = [&](const std::string& name) {
    SQLite::Statement model(results, "SELECT 1 FROM _models WHERE slug = lower(?)");
    model.bind(1, name);
    return !model.executeStep() && has_variant_called(results, name);
  };
  return std::ranges::any_of(filters.models, is_variant);
}

void sweep_named_variants(const DataDir& dir, ExportOptions& options,
                          const std::filesystem::path& folder) {
  if (is_one_of("variant_fits", options.filters.views)) {
    throw Error(ExitCode::usage,
                "--model exports a variant as a model, so its plans are in --view best_fits. For "
                "variant_fits, give --model its base");
  }
  SQLite::Database results = open_results(dir.results());
  Catalog catalog = catalog_for_reading(dir);
  std::vector<Model> variants;
  for (std::string& name : options.filters.models) {
    const auto by = [&](VariantKey key, const std::string& text) {
      return catalog.find_variant ? catalog.find_variant(key, text, catalog.models) : nullptr;
    };
    const Model* variant = by(VariantKey::slug, lower_case(name));
    variant = variant != nullptr ? variant : by(VariantKey::repo, name);
    if (variant == nullptr) {
      throw Error(ExitCode::usage,
                  fmt::format("--model {} is no variant's slug or repo. Export variants apart from "
                              "models, and name each in full",
                              in_quotes(name)));
    }
    name = variant->slug;
    if (find_slug(variants, name) == nullptr) {
      variants.push_back(*variant);
    }
  }
  std::ranges::sort(variants, {}, &Model::slug);
  catalog.models = std::move(variants);
  catalog.measurements.clear();
  catalog.serving_measurements.clear();
  with_threads(options.threads, [&] {
    const auto estimator = grid_of_variants(catalog, read_run_info(results).estimator);
    ResultsWriter writer(DataDir{folder}.results(), estimator->dimensions());
    sweep(*estimator, &writer, [](std::int64_t /*done*/) {});
    writer.finish();
  });
}

}  // namespace fitgrid
