#pragma once

#include <optional>
#include <string>

#include "schema/support/enum_names.hpp"
#include "schema/support/fields.hpp"

namespace fitgrid {

// Which benchmarks a workload leans on.
FITGRID_ENUM(Skill, general, coding, reasoning);

// What a request writes, wherever several users are served or tokens are costed.
inline constexpr int served_output_tokens = 512;

// The columns are explained in schema/catalog/migrations.
struct Workload {
  std::string slug;
  std::string name;
  int context_tokens = 0;
  int prompt_tokens = 0;
  int depth_tokens = 0;
  double min_decode_tok_s = 0;
  double target_decode_tok_s = 0;
  double target_ttft_ms = 0;
  Skill skill = Skill::general;
  std::optional<int> reference_context_tokens;
  std::optional<double> reference_ttft_multiplier;
  int output_tokens = served_output_tokens;  // no column: only a fleet's load states another

  FITGRID_FIELDS(slug, name, context_tokens, prompt_tokens, depth_tokens, min_decode_tok_s,
                 target_decode_tok_s, target_ttft_ms, skill, reference_context_tokens,
                 reference_ttft_multiplier);
};

// An operating mode: the weights by which it ranks results.
struct Mode {
  std::string slug;
  std::string name;
  std::optional<std::string> description;
  double score_weight = 0;
  double responsiveness_weight = 0;
  double serving_weight = 0;

  FITGRID_FIELDS(slug, name, description, score_weight, responsiveness_weight, serving_weight);
};

}  // namespace fitgrid
