#pragma once

#include <string>

#include "exporters/page/wording.hpp"
#include "schema/support/data_dir.hpp"

namespace fitgrid {

// The last run, the published results, the kept nights and the problems; docs/nights.md gives
// the members. Results older than `stale_seconds` are a problem.
Json status_document(const DataDir& dir, double stale_seconds);

std::string status_text(const Json& status);
std::string nights_text(const Json& status);

// "3 h 20 min"
std::string age_text(std::int64_t seconds);

}  // namespace fitgrid
