#pragma once

// The stored advice of a result, in words. Nothing is decided here.

#include "exporters/page/facts.hpp"

namespace fitgrid {

// The headline and the notes on what limits the result.
Json limits_section(const Json& facts);

// What its figures rest on, wherever that is less than exact.
Json marks_section(const Json& facts);

// The pick's steps that raise the row's score. For a quant that scores less than the plan, the
// first step is to the plan.
Json improvements_section(const ResultRow& row);

// Only on the plan's own page, since they start from it.
Json trades_section(const ResultRow& row);

// What each user gets when `max_users` ask at once; null for fewer than two.
Json crowd_section(const ResultRow& row, Json facts);

Json upgrades_section(const ResultRow& row);

// `coding` is the pair under the coding workload, if the grid has one.
Json faq_section(const ResultRow& row, const Json& facts, const ResultRow* coding);

}  // namespace fitgrid
