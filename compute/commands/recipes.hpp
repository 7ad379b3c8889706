#pragma once

// The commands that run a model in a quant, but for what depends on the machine.
// docs/commands.md says what each flag was checked against.

#include <vector>

#include "schema/grid/rows.hpp"
#include "schema/records/model.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

// One for each tool that can be told all that `need` assumes, the surest first. None for a quant
// that is withheld and can be neither had nor made.
std::vector<RunRecipe> run_recipes(const Model& model, const Quant& quant, const Need& need);

// The reference pages give one, whatever the quant. It needs no machine words.
RunRecipe reference_recipe(const Model& model);

}  // namespace fitgrid
