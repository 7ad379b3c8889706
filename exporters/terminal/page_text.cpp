#include "exporters/terminal/page_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace fitgrid {
namespace {

std::string words(const Json& coded) {
  return member_text(coded, "text");
}

Colour grade_colour(const Json& grade) {
  if (grade == "F" || grade == "D") {
    return Colour::red;
  }
  return grade == "C" ? Colour::yellow : Colour::green;
}

// A command is never wrapped, so that it can be copied.
std::string command_line(const Json& owner, const Style& style, std::string_view indent) {
  return fmt::format("{}{}\n", indent, style.paint(Colour::cyan, member_text(owner, "command")));
}

std::string lines_of(const Json& object, std::initializer_list<const char*> names,
                     const Style& style) {
  std::string text;
  for (const char* name : names) {
    text += object.at(name).is_null() ? "" : style.wrapped("", member_text(object, name));
  }
  return text;
}

std::string verdict_text(const Json& page, const Style& style) {
  const Json& result = page.at("result");
  const std::string verdict = fmt::format("{}. Grade {}, {} of 100: {}.", words(page.at("verdict")),
                                          member_text(result, "grade"),
                                          member_text(result, "score"), words(page.at("grade")));
  const std::string feel =
      result.at("decode_tok_s").is_null() ? "" : style.wrapped("", worded("plan", "feel", result));
  return style.bold(member_text(page, "title")) + "\n" +
         style.paint(grade_colour(result.at("grade")), verdict) + "\n" +
         style.wrapped("", words(page.at("summary"))) + feel +
         lines_of(page.at("plan"), {"gives_up", "ram_note"}, style);
}

std::string about_text(const Json& page, const Style& style) {
  std::vector<std::string> labels;
  for (const auto& [name, label] : page.at("labels").items()) {
    labels.push_back(fmt::format("{}{}: {}", static_cast<char>(name[0] - 'a' + 'A'), name.substr(1),
                                 words(label)));
  }
  const Json& mode = page.at("mode");
  const Json& build = page.at("build");
  std::string text =
      page.at("standing").is_null() ? "" : style.wrapped("  ", words(page.at("standing")));
  if (!page.at("variant_of").is_null()) {
    text += style.wrapped("  ", words(page.at("variant_of")));
  }
  if (!build.is_null()) {
    text += style.wrapped(
        "  ", fmt::format("File: {}, from {}.", member_text(build, "label"),
                          member_text(build, build.at("repo").is_null() ? "file_name" : "repo")));
  }
  text += style.wrapped("  ", fmt::format("{}", fmt::join(labels, " | "))) +
          style.wrapped(
              "  ", fmt::format(
                        "Workload: {} | Mode: {}. {}", member_text(page.at("result"), "workload"),
                        member_text(mode, "name"),
                        mode.at("description").is_null() ? "" : member_text(mode, "description")));
  const auto capabilities = page.at("model").at("capabilities").get<std::vector<std::string>>();
  text += style.wrapped("  Capabilities: ", capabilities.empty()
                                                ? wording("page", "unknown")
                                                : fmt::format("{}", fmt::join(capabilities, ", ")));
  return headed(style, "In detail", text);
}

struct BarPart {
  const char* member;
  const char* label;
  const char* glyph;  // differs for each, so that the bar reads without colour
  Colour colour;
};

constexpr std::array<BarPart, 5> bar_parts = {{{"weights_gib", "Weights", "█", Colour::blue},
                                               {"vision_gib", "Vision tower", "▚", Colour::magenta},
                                               {"kv_cache_gib", "KV cache", "▓", Colour::cyan},
                                               {"runtime_gib", "Runtime", "▒", Colour::yellow},
                                               {"headroom_gib", "Headroom", "·", Colour::dim}}};

// A mark shows where the device's memory ends, if the parts go past it.
std::string memory_bar(const Json& memory, const Style& style) {
  const double available = memory.at("available_gib");
  const double required = memory.at("required_gib");
  const double cells_per_gib = static_cast<double>(std::min<std::size_t>(60, style.width - 6)) /
                               std::max(available, required);
  const std::int64_t edge = std::llround(available * cells_per_gib);
  std::string bar;
  std::string legend;
  std::int64_t drawn = 0;
  double sum = 0;
  for (const BarPart& part : bar_parts) {
    const Json& gib = memory.at(part.member);
    if (gib.is_null() || gib <= 0) {
      continue;
    }
    sum += gib.get<double>();
    for (const std::int64_t end = std::llround(sum * cells_per_gib); drawn < end; ++drawn) {
      bar += drawn == edge ? style.paint(Colour::red, "|") : "";
      bar += style.paint(part.colour, part.glyph);
    }
    legend += fmt::format("  {} {} {}", style.paint(part.colour, part.glyph), part.label,
                          member_text(memory, part.member));
  }
  bar.append(std::max<std::int64_t>(0, edge - drawn), ' ');
  return fmt::format("  [{}]\n{}\n", bar, legend);
}

std::string memory_text(const Json& page, const Style& style) {
  const Json& memory = page.at("memory");
  const Json& result = page.at("result");
  std::string body = memory_bar(memory, style);
  if (memory.at("host_ram_gib") > 0) {
    body += fmt::format("  Offload: {} ({}) in host RAM", member_text(memory, "host_ram_gib"),
                        member_text(result, "offload_pct"));
    if (!result.at("gpu_layers").is_null()) {
      body += fmt::format("; {} of {} layers on the GPU", member_text(result, "gpu_layers"),
                          member_text(page.at("model"), "layers"));
    }
    if (result.at("cpu_moe_layers") > 0) {
      body += fmt::format(", the experts of {} on the CPU", member_text(result, "cpu_moe_layers"));
    }
    body += "\n";
  }
  body += fmt::format("  Context: {} assumed", member_text(result, "context_tokens"));
  if (result.at("safe_context_tokens") > 0) {
    body += fmt::format("; safe context {}", member_text(result, "safe_context_tokens"));
  }
  if (!result.at("offload_context_tokens").is_null()) {
    body += fmt::format("; up to {} with offload", member_text(result, "offload_context_tokens"));
  }
  // What is offloaded is a little more than what is over, and is the one figure to give.
  std::string share = ", " + member_text(memory, "used_pct") + " used";
  if (memory.at("over_gib") > 0) {
    share = memory.at("host_ram_gib") > 0 ? "" : ", " + member_text(memory, "over_gib") + " over";
  }
  return headed(style,
                fmt::format("Memory in {}: {} of {}{} ({})", member_text(result, "quant"),
                            member_text(memory, "required_gib"),
                            member_text(memory, "available_gib"), share, words(page.at("fit"))),
                body + "\n");
}

std::string speed_text(const Json& page, const Style& style) {
  const Json& result = page.at("result");
  TextTable table({{}, {.is_number = true}, {}});
  const auto add = [&](const char* label, const char* figure, const char* low, const char* high) {
    const bool has_band = low != nullptr && !result.at(low).is_null();
    if (!result.at(figure).is_null()) {
      table.add_row({label, member_text(result, figure),
                     has_band ? fmt::format("80% band: {} to {}", member_text(result, low),
                                            member_text(result, high))
                              : ""});
    }
  };
  add("Decode", "decode_tok_s", "decode_low_tok_s", "decode_high_tok_s");
  add("Prefill", "prefill_tok_s", "prefill_low_tok_s", "prefill_high_tok_s");
  add("TTFT, warm", "ttft_ms", "ttft_low_ms", "ttft_high_ms");
  add("TTFT, cold start", "cold_start_ms", nullptr, nullptr);
  if (table.row_count() == 0) {
    return "";
  }
  return headed(
      style, "Speed",
      table.text(style, "  ") + style.wrapped("  ", words(page.at("evidence")) + ".") +
          (page.at("crowd").is_null() ? "" : style.wrapped("  ", words(page.at("crowd")))));
}

std::string score_text(const Json& page, const Style& style) {
  const Json& parts = page.at("score_parts");
  if (parts.at("speed_factor").is_null()) {
    return "";
  }
  const auto part = [&](const char* name) { return parts.at(name).get<double>(); };
  return headed(
      style, "Score",
      fmt::format(
          "  quality {:.1f} x quant {:.3f} x speed {:.3f} x fit {:.2f} x context {:.3f} = {}\n",
          part("quality"), part("quant_factor"), part("speed_factor"), part("fit_factor"),
          part("context_factor"), member_text(page.at("result"), "score")));
}

std::string step_lines(const std::string& lead, const Json& step, const Style& style) {
  const bool has_gain = !step.value("gain", Json()).is_null();
  const bool has_command = !step.value("command", Json()).is_null();
  return style.wrapped(lead, words(step) + (has_gain ? " " + member_text(step, "gain") : "")) +
         (has_command ? command_line(step, style, "       ") : "");
}

std::string limits_text(const Json& page, const Style& style) {
  const Json& limits = page.at("limits");
  std::string notes = style.wrapped("  ", words(limits.at("headline")));
  for (const Json* list : {&limits.at("notes"), &page.at("marks")}) {
    for (const Json& note : *list) {
      notes += style.wrapped("  - ", words(note));
    }
  }
  return headed(style, "What limits this set-up", notes);
}

std::string steps_text(const Json& page, const Style& style) {
  std::string steps;
  int number = 0;
  for (const Json* list : {&page.at("improvements"), &page.at("alternatives")}) {
    for (const Json& step : *list) {
      steps += step_lines(fmt::format("  {}. ", ++number), step, style);
    }
  }
  return headed(style, "Best improvement path",
                steps.empty() ? style.wrapped("  ", words(page.at("steps_note"))) : steps);
}

std::string trades_text(const Json& page, const Style& style) {
  std::string trades;
  for (const Json& trade : page.at("trades")) {
    trades += step_lines("  - ", trade, style);
  }
  return headed(style, "Trades, for more speed or room at no higher a score", trades);
}

std::string tool_text(const Json& command, const Style& style) {
  const std::string note = command.at("note").is_null() ? "" : ". " + member_text(command, "note");
  return style.wrapped("  ", member_text(command, "tool_name") + note) +
         command_line(command, style, "    ");
}

std::string first_command_text(const Json& page, const Style& style) {
  const Json& result = page.at("result");
  if (result.at("grade") == "F") {
    return "";
  }
  const Json& commands = page.at("commands");
  return headed(style, "Run it: " + member_text(page.at("plan"), "text"),
                commands.empty() ? style.wrapped("  ", worded("page", "no_commands", result))
                                 : tool_text(commands.front(), style));
}

std::string other_commands_text(const Json& page, const Style& style) {
  const Json& commands = page.at("commands");
  std::string body;
  for (std::size_t place = 1; place < commands.size(); ++place) {
    body += tool_text(commands[place], style);
  }
  return headed(style, "With other tools", body);
}

std::string closing_text(const Json& page, const Style& style) {
  std::string questions;
  for (const Json& entry : page.at("faq")) {
    questions += style.wrapped("  ", member_text(entry, "question")) +
                 style.wrapped("    ", member_text(entry, "answer"));
  }
  const Json& links = page.at("links");
  TextTable table({{}, {}});
  table.add_row({"This page", member_text(links, "page")});
  table.add_row({"All hardware for the model", member_text(links, "model")});
  table.add_row({"All models for the device", member_text(links, "hardware")});
  table.add_row({"Embed", member_text(links, "embed_html")});
  return headed(style, "Questions", questions) +
         headed(style, "Links within the site export", table.text(style, "  "));
}

// Puts words in the place of each speed and wait.
void round_speeds(Json& part, int digits) {
  for (const auto& [name, value] : part.items()) {
    if (value.is_structured()) {
      round_speeds(value, digits);
    } else if (value.is_number() &&
               (name.ends_with("_tok_s") || name.ends_with("_ms") || name.ends_with("_prompt_s"))) {
      value = shown(name, value, digits);
    }
  }
}

}  // namespace

std::string member_text(const Json& object, const char* name) {
  const Json& value = object.at(name);
  return value.is_null() ? "-" : printable(shown(name, value));
}

std::string headed(const Style& style, std::string_view heading, std::string_view body) {
  return body.empty() ? "" : fmt::format("\n{}\n{}", style.bold(heading), body);
}

std::string page_text(Json page, const Style& style) {
  if (const std::optional<int> digits = speed_digits_of(page)) {
    round_speeds(page, *digits);
  }
  std::string text;
  for (const auto part : {verdict_text, first_command_text, steps_text, about_text, memory_text,
                          speed_text, score_text, limits_text, trades_text, other_commands_text,
                          page_tables_text, page_lists_text, closing_text}) {
    text += part(page, style);
  }
  return text;
}

}  // namespace fitgrid
