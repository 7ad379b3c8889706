#pragma once

// A model as someone names it: the name may also fix its build. docs/builds.md has examples.

#include <optional>
#include <string>
#include <vector>

#include "schema/records/names.hpp"

namespace fitgrid {

struct NamedModel {
  const Model* model = nullptr;
  std::vector<Quant> quants;  // those that the name leaves to choose from; none: any
  std::vector<Build> builds;  // the very files that it means, on record or not
  std::optional<std::string> warning;
};

// `label` is a quant or a published label, given beside the name. `models` are the catalog's.
// Throws an Error with `failure`.
NamedModel named_model(const Names<Model>& models, const Catalog& catalog, std::string_view typed,
                       const std::optional<std::string>& label, Wording wording, ExitCode failure);

// A copy in which those builds come before any other.
Model with_named_builds(Model model, const std::vector<Build>& builds);

// Whether a name may say more than which model it is. It takes no catalog to tell.
bool may_name_a_build(std::string_view typed);

}  // namespace fitgrid
