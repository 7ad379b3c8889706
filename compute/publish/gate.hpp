#pragma once

// What new results must pass before they replace the published ones. Each check throws an Error
// with ExitCode::refused that says what to do.

#include <filesystem>

#include "compute/sweep/sweep.hpp"
#include "schema/results/results_db.hpp"

namespace fitgrid {

struct GateLimits {
  double max_shrink_pct = 20;
  double max_flipped_pct = 25;
};

// The checks that need no sweep. `published` is null on a first run.
void check_catalog_size(const GridShape& shape, SQLite::Database* published,
                        const GateLimits& limits);

// That the file holds every row, and that no result contradicts itself. No flag overrides this.
void check_results_are_whole(SQLite::Database& results, const SweepReport& report);

// Compares an even sample of the results that both have, or all of them in a small grid.
void check_flipped_fits(SQLite::Database& results, SQLite::Database& published,
                        const GateLimits& limits);

}  // namespace fitgrid
