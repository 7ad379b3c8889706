#pragma once

// The tables of catalog/ that only the site reads. Their cells are never empty or quoted.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "schema/catalog/bundled_files.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {

using BundledRow = std::map<std::string, std::string>;

inline std::vector<BundledRow> bundled_rows(std::string_view path) {
  const std::vector<std::string> lines = split_at(embedded_content(bundled_files(), path), "\n");
  const std::vector<std::string> names = split_at(lines.at(0), ",");
  std::vector<BundledRow> rows(lines.size() - 1);
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const std::vector<std::string> cells = split_at(lines[place + 1], ",");
    for (std::size_t column = 0; column < names.size(); ++column) {
      rows[place][names[column]] = cells.at(column);
    }
  }
  return rows;
}

}  // namespace fitgrid
