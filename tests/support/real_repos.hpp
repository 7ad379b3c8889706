#pragma once

// The Hub's long tail, as other catalogs recorded it.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fitgrid::test {

struct RealFile {
  std::string name;
  std::string label;
  std::int64_t bytes = 0;
  bool is_weights = true;
  bool is_gguf = true;
};

struct RealRepo {
  std::string id;
  std::string base_model;
  std::string relation;
  std::string model;  // the bundled one that it seems to be: a model-labelled guess
  std::optional<double> size_over_base;
  std::int64_t parameters = 0;
  std::int64_t downloads = 0;
  std::vector<RealFile> files;
};

// The most downloaded first. Empty without evidence/ in $FITGRID_TEST_DATA.
std::vector<RealRepo> real_repos();

}  // namespace fitgrid::test
