#include "exporters/terminal/recommendations.hpp"

#include <fmt/format.h>

#include "exporters/page/commands.hpp"
#include "exporters/page/facts.hpp"
#include "exporters/page/plan.hpp"
#include "exporters/terminal/page_text.hpp"

namespace fitgrid {

Json recommendation(const ResultRow& row) {
  Json entry = result_json(row);
  entry.update(plan_section(row, result_facts(row)));
  entry.erase("is_best");
  const Json commands = commands_section(row);
  entry["speed_digits"] = json_or_null(row.block.advice.speed_digits);
  entry["name"] = row.model.name;
  entry["takes_yarn"] = row.outcome.marks.has(Mark::yarn);
  entry["command_note"] = commands.empty() ? Json() : commands.front().at("note");
  return entry;
}

std::string recommendations_text(const Json& list, const Style& style) {
  TextTable table({{"Model"},
                   {"Build"},
                   {"Cache"},
                   {"Fit"},
                   {"Memory", true},
                   {"Decode", true},
                   {"First token", true},
                   {"Score", true}});
  for (const Json& entry : list) {
    const auto rounded = [&](const char* name) {
      return shown(name, entry.at(name), speed_digits_of(entry));
    };
    const char* mark = entry.at("takes_yarn").get<bool>() ? " (YaRN)" : "";
    table.add_row({member_text(entry, "name") + mark,
                   member_text(entry, entry.at("label").is_null() ? "quant" : "label"),
                   member_text(entry, "kv_type"),
                   wording("fit", entry.at("fit").get<std::string>()),
                   member_text(entry, "required_gib"), rounded("decode_tok_s"), rounded("ttft_ms"),
                   member_text(entry, "score") + " " + member_text(entry, "grade")});
  }
  return table.text(style, "  ") + how_to_run_text(list.front(), style);
}

std::string how_to_run_text(const Json& entry, const Style& style) {
  std::string body = entry.at("command").is_null()
                         ? style.wrapped("  ", worded("page", "no_commands", entry))
                         : "  " + style.paint(Colour::cyan, member_text(entry, "command")) + "\n";
  for (const char* line : {"gives_up", "ram_note", "command_note"}) {
    if (!entry.at(line).is_null()) {
      body += style.wrapped("  ", member_text(entry, line));
    }
  }
  return headed(style,
                fmt::format("Run {}: {}", member_text(entry, "name"), member_text(entry, "text")),
                body);
}

}  // namespace fitgrid
