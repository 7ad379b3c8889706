#pragma once

// A command is worded in two halves, since few of each make a great many commands: the recipe says
// what is loaded and how, and the machine words say how much of it, and where. Their parts are
// joined in turn, and are already quoted for a shell:
//
//   preparation | program      | weights      | sizes          | options | placement | ending
//               | llama-server | -hf a/b:Q8_0 | -c 16384 -np 1 | -fa on  | -ngl 999  |
//
// Rows come in sets, one row for each tool. A row's id is its set's x most_tools + its place there.

#include <cstdint>
#include <string>
#include <vector>

#include "schema/support/fields.hpp"

namespace fitgrid {

inline constexpr int most_tools = 4;

struct RunRecipe {
  std::int64_t id = 0;
  std::string tool;
  std::string preparation;
  std::string weights;
  std::string options;
  std::string ending;
  double download_gib = 0;         // 0: the weights are the user's own
  std::vector<std::string> notes;  // codes of the wording's "command_note" group

  auto operator<=>(const RunRecipe&) const = default;
  FITGRID_FIELDS(id, tool, preparation, weights, options, ending, download_gib, notes);
};

// A set has the surest tool first, and leaves out one that cannot be told all of it.
struct MachineWords {
  std::int64_t id = 0;
  int recipe_place = 0;
  std::string program;
  std::string sizes;
  std::string placement;
  std::vector<std::string> leading_notes;  // to say before the recipe's, and after them
  std::vector<std::string> notes;

  FITGRID_FIELDS(id, recipe_place, program, sizes, placement, leading_notes, notes);
};

inline std::string command_text(const RunRecipe& recipe, const MachineWords& machine) {
  return recipe.preparation + machine.program + recipe.weights + machine.sizes + recipe.options +
         machine.placement + recipe.ending;
}

}  // namespace fitgrid
