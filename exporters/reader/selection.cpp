#include "exporters/reader/selection.hpp"

#include <numeric>

#include <fmt/format.h>
#include <fnmatch.h>

#include "schema/records/names.hpp"

namespace fitgrid {
namespace {

Error no_match(std::string_view kind, const std::string& pattern,
               const std::vector<std::string>& slugs) {
  if (pattern.find_first_of("*?[") == std::string::npos) {
    return {ExitCode::usage, unknown_name_message(kind, pattern, slugs)};
  }
  std::string letters = pattern;
  std::erase(letters, '*');
  const std::vector<std::string> nearest = nearest_names(letters, slugs);
  return {ExitCode::usage,
          fmt::format("--{} '{}' matches nothing. {}", kind, pattern,
                      nearest.empty() ? "A glob must match a whole slug, as in '*4090*'"
                                      : fmt::format("Nearest: {}", fmt::join(nearest, ", ")))};
}

}  // namespace

Kept keep_matching(std::string_view kind, const std::vector<std::string>& patterns,
                   const std::vector<std::string>& slugs) {
  std::vector<bool> matched(slugs.size(), patterns.empty());
  for (const std::string& pattern : patterns) {
    bool matches_any = false;
    for (std::size_t id = 0; id < slugs.size(); ++id) {
      if (::fnmatch(pattern.c_str(), slugs[id].c_str(), FNM_CASEFOLD) == 0) {
        matched[id] = matches_any = true;
      }
    }
    if (!matches_any) {
      throw no_match(kind, pattern, slugs);
    }
  }
  Kept kept{.ids = all_ids(slugs.size()), .is_filtered = !patterns.empty()};
  std::erase_if(kept.ids, [&](int id) { return !matched[id]; });
  return kept;
}

std::vector<int> all_ids(std::size_t count) {
  std::vector<int> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

Selection select_rows(const Dimensions& dimensions, const ExportFilters& filters) {
  return {
      .models = keep_matching("model", filters.models, slugs_of(dimensions.models)),
      .hardware = keep_matching("hardware", filters.hardware, slugs_of(dimensions.hardware)),
      .quants = keep_matching("quant", filters.quants, slugs_of(dimensions.quants)),
      .workloads = keep_matching("workload", filters.workloads, slugs_of(dimensions.workloads))};
}

}  // namespace fitgrid
