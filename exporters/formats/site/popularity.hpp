#pragma once

// What people own and download, from catalog/popularity.csv.

#include <cstdint>
#include <vector>

#include "exporters/reader/export_source.hpp"

namespace fitgrid {

// By id, a figure that grows with the share of readers who would ask about the record. None is 0.
struct Popularity {
  explicit Popularity(const Dimensions& dimensions);

  std::vector<double> models;
  std::vector<double> hardware;
};

// For each model's id, the selected devices whose pairs get a file: `count` pairs at the most.
std::vector<std::vector<int>> most_wanted_pairs(const ExportSource& source, std::int64_t count);

}  // namespace fitgrid
