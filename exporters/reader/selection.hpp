#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "exporters/directory/export_options.hpp"
#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// 0, 1, 2 and so on.
std::vector<int> all_ids(std::size_t count);

// The records of one dimension that the filters keep.
struct Kept {
  std::vector<int> ids;  // ascending
  bool is_filtered = false;

  [[nodiscard]] bool has(std::int64_t id) const { return std::ranges::binary_search(ids, id); }
};

template <class Record>
std::vector<std::string> kept_slugs(const std::vector<Record>& records, const Kept& kept) {
  std::vector<std::string> slugs;
  slugs.reserve(kept.ids.size());
  for (const int id : kept.ids) {
    slugs.push_back(records[id].slug);
  }
  return slugs;
}

struct Selection {
  Kept models;
  Kept hardware;
  Kept quants;
  Kept workloads;

  [[nodiscard]] std::int64_t result_count() const {
    return std::ssize(models.ids) * std::ssize(hardware.ids) * std::ssize(quants.ids) *
           std::ssize(workloads.ids);
  }
};

// Throws ExitCode::usage, with the nearest names, for a slug or a glob that matches nothing.
Kept keep_matching(std::string_view kind, const std::vector<std::string>& patterns,
                   const std::vector<std::string>& slugs);

Selection select_rows(const Dimensions& dimensions, const ExportFilters& filters);

}  // namespace fitgrid
