#pragma once

// The site's HTML files, and the sitemap that lists them.

#include <cstdint>
#include <string>
#include <vector>

#include "exporters/directory/output_directory.hpp"
#include "exporters/formats/site/templates.hpp"
#include "exporters/formats/site/top_picks.hpp"
#include "exporters/reader/export_source.hpp"

namespace fitgrid {

// How many files write_site_pages adds beside those of pairs, in a site of `most_files`.
std::int64_t page_files_without_pairs(const Selection& selection, std::int64_t most_files);

// With no base URL, only the front page and the card's. `pairs` has, for each model's id, the
// devices that get a file. Without `results_digest`, each page's facts are worked out again.
void write_site_pages(ExportSource& source, const Json& site, const TemplateTexts& expanded,
                      const Addresses& addresses, const std::vector<std::vector<int>>& pairs,
                      const TopPicks& top, const std::string& results_digest,
                      OutputDirectory& directory);

}  // namespace fitgrid
