#pragma once

// What a page says of plans. client/plan.js mirrors it.

#include "exporters/page/facts.hpp"

namespace fitgrid {

// The columns that `best_fits` has beyond those of `results`.
Json plan_columns_json(const ResultRow& row);

// "UD-Q4_K_XL under llama.cpp, with a q8_0 cache, text only"
std::string setup_text(const Dimensions& dimensions, const Need& need);

// How the row is set up, what that gives up, and the RAM that it rests on.
Json plan_section(const ResultRow& row, const Json& facts);

// The plan for the row's workload with each size of RAM.
Json plans_by_ram_section(const ResultRow& row);

Json context_fits_section(const ResultRow& row);

Json serving_section(const ResultRow& row);

// Why there is no plan for more users. Null if there is one for each number.
Json serving_note(const ResultRow& row, Json facts);

}  // namespace fitgrid
