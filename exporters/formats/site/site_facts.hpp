#pragma once

#include "exporters/reader/export_source.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {

// What every template sees as `site`: the indexes without their sources, and the front page's
// lists.
Json site_facts(ExportSource& source, const ExportOptions& options);

// What a pair's page needs of that. It says little of other models and devices, and its own come
// whole, with its results.
Json brief_facts(Json site);

// What brief_facts leaves out, but for the devices' support and the models' offers.
Json catalog_facts(const Json& site);

}  // namespace fitgrid
