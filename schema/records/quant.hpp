#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/records/runtime.hpp"

namespace fitgrid {

// The columns are explained in schema/catalog/migrations.
struct Quant {
  std::string slug;
  std::vector<std::string> aliases;
  Runtime runtime = Runtime::llama_cpp;
  bool in_grid = true;
  int bits = 0;
  double bits_per_weight = 0;
  std::optional<std::string> mix;
  std::optional<double> mix_ratio;
  std::optional<std::string> needs_format;
  std::optional<double> quality_loss;
  std::optional<double> reference_gb_per_b;
  std::optional<double> reference_speed_factor;
  std::optional<std::string> reference_quality_label;

  static void fields(auto& self, auto visit) {
    visit("slug", self.slug);
    visit("aliases", self.aliases);
    visit("runtime", self.runtime);
    visit("in_grid", self.in_grid);
    visit("bits", self.bits);
    visit("bits_per_weight", self.bits_per_weight);
    visit("mix", self.mix);
    visit("mix_ratio", self.mix_ratio);
    visit("needs_format", self.needs_format);
    visit("quality_loss", self.quality_loss);
    visit("reference_gb_per_b", self.reference_gb_per_b);
    visit("reference_speed_factor", self.reference_speed_factor);
    visit("reference_quality_label", self.reference_quality_label);
  }
};

}  // namespace fitgrid
