#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "schema/results/results_db.hpp"

namespace fitgrid {

FITGRID_ENUM(ExportFormat, json, csv, pages, site, parquet);

// Slugs or globs. An empty list keeps everything.
struct ExportFilters {
  std::vector<std::string> models;
  std::vector<std::string> hardware;
  std::vector<std::string> quants;
  std::vector<std::string> workloads;
  std::vector<std::string> views;  // of csv and parquet
};

// Cloudflare Pages takes 20,000 for free, and GitHub Pages 1 GB, which the bundled site nears
// first.
inline constexpr std::int64_t default_max_site_files = 19'000;

struct SiteOptions {
  std::string base_url;  // none: every view is behind the "#" of the front page
  bool lean = false;     // without the whole-model shards
  std::optional<std::int64_t> max_files;
  std::filesystem::path templates;  // a folder of replacements
};

struct ExportOptions {
  ExportFormat format = ExportFormat::json;
  std::filesystem::path out;
  bool gzip = false;
  bool ndjson = false;  // `pages` as one stream
  SiteOptions site;
  ExportFilters filters;
  int threads = 0;             // 0: one for each core
  bool is_vouched_for = true;  // a later export may reuse what is made from these results
};

struct ExportReport {
  std::int64_t files = 0;
  std::int64_t bytes = 0;
  std::int64_t results = 0;  // that the filters kept
};

}  // namespace fitgrid
