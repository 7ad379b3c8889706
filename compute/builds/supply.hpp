#pragma once

// How a model can be had in a quant. docs/builds.md states the rules.

#include <optional>
#include <string>

#include "compute/builds/choice.hpp"
#include "schema/records/codes.hpp"

namespace fitgrid {

// What other quants are made from. A model that is itself a build has its base for that.
struct Checkpoint {
  std::optional<std::string> repo;
  std::optional<std::string> quant;  // none: 16 bits
};

// A variant, or a repo of GGUF or MLX files: nothing else is had or made of it.
bool has_only_own_files(const Model& model);

Checkpoint checkpoint_of(const Model& model);
double checkpoint_bytes(const Model& model);

// The model's own repo or its checkpoint's, where that is in this very quant.
std::optional<std::string> checkpoint_repo_in(const Model& model, const Quant& quant);

// Whether the tools can make this quant of that checkpoint.
bool can_be_made(const Checkpoint& checkpoint, const Quant& quant);

// Whether the model's maker published it so. Its benchmarks are then this quant's own.
bool is_own_format(const Model& model, const Quant& quant);

// `requantizes_experts`: the build narrows experts that were published in MXFP4.
Supply supply_of(const Model& model, const BuildChoice& choice, bool requantizes_experts = false);

// The tag in the model's record, where that is likely to be this quant in Ollama's library.
struct OllamaTag {
  std::string tag;
  bool is_presumed = false;  // it names no quant, and Ollama's usual one is this
};

std::optional<OllamaTag> recorded_ollama_tag(const Model& model, const Quant& quant);

// A name that starts with a dash would be read as an option, however it is quoted, and one with a
// line break would not survive being copied.
bool is_usable_name(const std::optional<std::string>& name);

}  // namespace fitgrid
