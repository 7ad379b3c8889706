#include "exporters/page/commands.hpp"

#include "exporters/page/facts.hpp"

namespace fitgrid {
namespace {

Json note_of(const RunRecipe& recipe, const MachineWords& machine, const ResultRow& row) {
  const Json facts = {{"quant", row.quant.slug},
                      {"context", row.need.context_tokens},
                      {"download_gib", recipe.download_gib}};
  std::string note;
  for (const auto* codes : {&machine.leading_notes, &recipe.notes, &machine.notes}) {
    for (const std::string& code : *codes) {
      const std::string sentence =
          worded_variant("command_note", code, name_of(row.outcome.command_variant), facts);
      note.append(note.empty() || sentence.empty() ? "" : " ").append(sentence);
    }
  }
  return note.empty() ? Json() : Json(note);
}

}  // namespace

Json commands_section(const ResultRow& row) {
  Json commands = Json::array();
  for_each_command(
      row.block, row.need, row.cell.machine_words_id,
      [&](const RunRecipe& recipe, const MachineWords& machine) {
        commands.push_back(
            {{"tool", recipe.tool},
             {"tool_name", wording("tool", recipe.tool)},
             {"command", command_text(recipe, machine)},
             {"note", note_of(recipe, machine, row)},
             {"download_gib", recipe.download_gib > 0 ? Json(recipe.download_gib) : Json()}});
      });
  return commands;
}

}  // namespace fitgrid
