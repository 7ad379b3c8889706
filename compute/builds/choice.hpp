#pragma once

// Which files are loaded. The estimator sizes them, and the commands name them.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "schema/records/launch.hpp"
#include "schema/records/model.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

// The builds are the model's own.
struct BuildChoice {
  const Quant& quant;
  const Build* weights = nullptr;             // null: the checkpoint, or what is made of it
  std::optional<std::int64_t> weights_bytes;  // none: the quant's usual size
  const Build* tower = nullptr;               // a GGUF's
  const Build* drafter = nullptr;             // a file of its own, if the launch drafts with one
};

// This build, with the files that go beside it in that launch. `quant` is the build's.
BuildChoice with_companions(const Model& model, const Quant& quant, const Build* weights,
                            const Launch& launch = {});

// Whether Ollama's command can say all of a launch. No other tool loads a build of its library.
bool ollama_can_start(const Model& model, const Launch& launch);

// The build that stands for a quant in that launch. docs/builds.md gives the order of preference.
BuildChoice choose_build(const Model& model, const Quant& quant, const Launch& launch = {});

// The preferred build of each published label, in no order.
std::vector<const Build*> builds_by_label(const Model& model);

// The same for a launch, of those that one of the quants' runtimes is known to load.
std::vector<BuildChoice> loadable_builds(const Model& model, std::span<const Quant> quants,
                                         const Launch& launch);

// The file that drafts for the model in this quant, or null. It has a size.
const Build* drafter_build(const Model& model, const Quant& quant);

// Whether the runtime finds the model's prediction layers among these files, as far as is known.
bool has_mtp_layers(const Model& model, const BuildChoice& choice);

// Whether `weights_bytes` is known to count those layers already.
bool counts_mtp_layers(const BuildChoice& choice);

// The file of this quant in the model's `files`, or null.
const Build* stated_file(const Model& model, const Quant& quant);

// Whether a command may name one in place of the other.
bool is_same_size(std::int64_t bytes, std::int64_t other_bytes);

}  // namespace fitgrid
