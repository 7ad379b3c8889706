#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/terminal/page_text.hpp"

namespace fitgrid {
namespace {

constexpr bool as_number = true;

Colour row_colour(const Json& row) {
  return row.at("grade") == "F" ? Colour::dim : Colour::plain;
}

std::string graded(const Json& row, const char* grade = "grade", const char* score = "score") {
  return member_text(row, grade) + " " + member_text(row, score);
}

std::string workloads_text(const Json& page, const Style& style) {
  TextTable table({{"Workload"},
                   {"Quant"},
                   {"Grade"},
                   {"Fit"},
                   {"Decode", as_number},
                   {"TTFT", as_number},
                   {"Longest context", as_number}});
  for (const Json& row : page.at("workloads")) {
    const bool is_offloaded = !row.at("offload_context_tokens").is_null();
    const std::string safe =
        row.at("safe_context_tokens") > 0 ? member_text(row, "safe_context_tokens") : "-";
    table.add_row({member_text(row, "name"), member_text(row, "quant"), graded(row),
                   member_text(row, "fit_text"), member_text(row, "decode_tok_s"),
                   member_text(row, "ttft_ms"),
                   is_offloaded ? member_text(row, "offload_context_tokens") + " offloaded" : safe},
                  row_colour(row));
  }
  return headed(style, "By workload", table.text(style, "  "));
}

std::string builds_text(const Json& page, const Style& style) {
  TextTable table({{"File"},
                   {"Weights", as_number},
                   {"Needs", as_number},
                   {"Fit"},
                   {"Decode", as_number},
                   {"Score", as_number},
                   {"From"}});
  std::vector<Json> rows;
  std::ranges::copy_if(page.at("builds"), std::back_inserter(rows),
                       [](const Json& row) { return row.at("fit") != "unsupported"; });
  // They are in order of size, and those around the best are the ones to choose among.
  constexpr std::ptrdiff_t most_lines = 12;
  const std::ptrdiff_t count = std::min(most_lines, std::ssize(rows));
  const auto best =
      std::ranges::find_if(rows, [](const Json& row) { return row.at("is_best") == 1; });
  const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(
      best == rows.end() ? 0 : best - rows.begin() - count / 2, 0, std::ssize(rows) - count);
  for (const Json& row : std::span(rows).subspan(first, count)) {
    const Colour colour = row.at("decode_tok_s").is_null() ? Colour::dim : Colour::plain;
    table.add_row(
        {member_text(row, "label"), member_text(row, "weights_gib"),
         member_text(row, "required_gib"), member_text(row, "fit_text"),
         member_text(row, "decode_tok_s"), member_text(row, "score"), member_text(row, "repo")},
        row.at("is_best") == 1 ? Colour::green : colour);
  }
  const std::string rest =
      count < std::ssize(rows)
          ? fmt::format("  These are {} of {} files. --json lists them all.\n", count, rows.size())
          : "";
  return rows.empty() ? ""
                      : headed(style, "Published files, set up plainly. --quant takes any of them",
                               table.text(style, "  ") + rest);
}

std::string quants_text(const Json& page, const Style& style) {
  TextTable table({{"Quant"},
                   {"Bits", as_number},
                   {"Quality"},
                   {"Weights", as_number},
                   {"Needs", as_number},
                   {"Of", as_number},
                   {"Fit"},
                   {"Decode", as_number},
                   {"Grade"},
                   {}});
  for (const Json& row : page.at("quants")) {
    std::vector<std::string_view> marks;
    if (row.at("is_recommended")) {
      marks.emplace_back("recommended");
    }
    if (row.at("is_highest")) {
      marks.emplace_back("highest that fits");
    }
    table.add_row(
        {member_text(row, "quant"), member_text(row, "bits"), member_text(row, "quality_label"),
         member_text(row, "weights_gib"), member_text(row, "required_gib"),
         row.at("fit") == "unsupported" ? "-" : member_text(row, "available_gib"),
         member_text(row, "fit_text"), member_text(row, "decode_tok_s"),
         graded(row, "quant_table_grade", "quant_table_score"),
         fmt::format("{}", fmt::join(marks, ", "))},
        row.at("is_recommended") ? Colour::green : row_colour(row));
  }
  return headed(style,
                fmt::format("By quant, set up plainly, for {}B parameters",
                            member_text(page.at("model"), "params_b")),
                table.text(style, "  "));
}

std::string rungs_text(const Style& style, std::string_view heading, const Json& rungs) {
  TextTable table({{"Context", as_number},
                   {"Needs", as_number},
                   {"Fit"},
                   {"Score", as_number},
                   {"Decode when full", as_number},
                   {"To read it all", as_number},
                   {"Plan"}});
  for (const Json& row : rungs) {
    table.add_row({member_text(row, "context_tokens"), member_text(row, "required_gib"),
                   wording("fit", row.at("fit").get<std::string>()), member_text(row, "score"),
                   member_text(row, "decode_tok_s"), member_text(row, "full_prompt_s"),
                   member_text(row, "text")},
                  row.at("decode_tok_s").is_null() ? Colour::dim : Colour::plain);
  }
  return rungs.empty() ? "" : headed(style, heading, table.text(style, "  "));
}

// Only where RAM makes a difference.
std::string ram_text(const Json& plans, const Style& style) {
  TextTable table({{"RAM", as_number}, {"Fit"}, {"Grade"}, {"Decode", as_number}, {"Plan"}});
  for (const Json& row : plans) {
    table.add_row({member_text(row, "installed_ram_gib"), member_text(row, "fit_text"), graded(row),
                   member_text(row, "decode_tok_s"), member_text(row, "text")},
                  row_colour(row));
  }
  const bool differs = !plans.empty() && plans.front().at("score") != plans.back().at("score");
  return differs ? headed(style, "By the RAM beside the GPU", table.text(style, "  ")) : "";
}

std::string serving_text(const Json& page, const Style& style) {
  const Json& levels = page.at("serving");
  TextTable table({{"Users", as_number},
                   {"Each gets", as_number},
                   {"In all", as_number},
                   {"First token", as_number},
                   {"Plan"}});
  for (const Json& row : levels) {
    table.add_row({member_text(row, "users"), member_text(row, "decode_tok_s"),
                   member_text(row, "total_tok_s"), member_text(row, "ttft_ms"),
                   member_text(row, "text")});
  }
  std::string body;
  if (levels.size() > 1) {
    body = table.text(style, "  ") + style.wrapped("  ", wording("page", "serving_basis")) +
           fmt::format("  For {} users:\n    {}\n", member_text(levels.back(), "users"),
                       style.paint(Colour::cyan, member_text(levels.back(), "command")));
  }
  if (const Json& note = page.at("serving_note"); !note.is_null()) {
    body += style.wrapped("  ", member_text(note, "text"));
  }
  return headed(style, "Several users at once", body);
}

std::string costs_text(const Json& costs, const Style& style) {
  constexpr auto names =
      std::to_array({"own_usd_per_m_tokens", "rent_usd_per_m_tokens", "api_usd_per_m_tokens",
                     "break_even_tokens_per_day", "rated_kwh_per_m_tokens"});
  std::vector<TextTable::Column> columns = {{"Users", as_number}, {"Quant"}};
  for (const char* name : names) {
    columns.push_back({wording("column", name), as_number});
  }
  TextTable table(std::move(columns));
  for (const Json& row : costs.at("rows")) {
    std::vector<std::string> cells = {member_text(row, "users"), member_text(row, "quant")};
    for (const char* name : names) {
      cells.push_back(member_text(row, name));
    }
    table.add_row(std::move(cells));
  }
  std::string text;
  for (const Json& line : costs.at("lines")) {
    text += style.wrapped("  ", member_text(line, "text"));
  }
  return headed(style, "What it costs",
                text + (table.row_count() > 0 ? table.text(style, "  ") : ""));
}

// A list of models or devices. `detail` words its last column.
std::string list_text(const Style& style, std::string_view heading, const Json& list,
                      std::string (*detail)(const Json&)) {
  TextTable table({{}, {}, {}, {.is_number = true}, {}});
  for (const Json& row : list) {
    table.add_row({member_text(row, "name"), member_text(row, "quant"), graded(row),
                   member_text(row, "decode_tok_s"), detail(row)});
  }
  return headed(style, heading, table.text(style, "  "));
}

std::string variants_text(const Json& page, const Style& style) {
  TextTable table({{}, {}, {.is_number = true}});
  for (const Json& row : page.at("variants")) {
    const Json& downloads = row.at("downloads");
    table.add_row({member_text(row, row.at("repo").is_null() ? "slug" : "repo"),
                   member_text(row, "relation"),
                   downloads.is_null() ? "" : with_commas(downloads.get<std::int64_t>())});
  }
  return headed(style, "Most downloaded variants", table.text(style, "  "));
}

std::string size_detail(const Json& row) {
  return member_text(row, "params_b") + "B";
}

std::string price_detail(const Json& row) {
  const Json& device_usd =
      row.at(row.at("estimated_usd").is_null() ? "price_usd" : "estimated_usd");
  const bool needs_host = !row.at("machine_usd").is_null() && row.at("machine_usd") != device_usd;
  return member_text(row, "price_text") +
         (needs_host ? "; " + member_text(row, "machine_usd") + " with a host" : "");
}

std::string upgrade_detail(const Json& row) {
  std::string text = member_text(row, "cost_text");
  for (const Json& reason : row.at("reasons")) {
    text += ", " + member_text(reason, "text");
  }
  return text;
}

std::string per_dollar_detail(const Json& row) {
  return fmt::format("{:.2g} tok/s per $, {}", row.at("tok_s_per_machine_usd").get<double>(),
                     price_detail(row));
}

std::string rent_detail(const Json& row) {
  return member_text(row, "rent_usd_per_hour") + " an hour";
}

std::string per_watt_detail(const Json& row) {
  return fmt::format("{:.2g} tok/s per W", row.at("tok_s_per_watt").get<double>());
}

}  // namespace

std::string page_tables_text(const Json& page, const Style& style) {
  return workloads_text(page, style) + ram_text(page.at("plans"), style) +
         rungs_text(style,
                    "By context, in the default workload. Less than it wants lowers the score",
                    page.at("context_fits")) +
         serving_text(page, style) + quants_text(page, style) + builds_text(page, style) +
         costs_text(page.at("costs"), style);
}

std::string page_lists_text(const Json& page, const Style& style) {
  const Json& hardware = page.at("best_hardware");
  return list_text(style, "Upgrades", page.at("upgrades"), upgrade_detail) +
         list_text(style, "More models for this device", page.at("more_models"), size_detail) +
         variants_text(page, style) +
         list_text(style, "Best hardware for this model", hardware.at("best"), price_detail) +
         list_text(style, "Most speed per dollar", hardware.at("per_dollar"), per_dollar_detail) +
         list_text(style, "Most speed per watt", hardware.at("per_watt"), per_watt_detail) +
         list_text(style, "Cheapest to rent", hardware.at("to_rent"), rent_detail) + "\n" +
         style.wrapped("", member_text(page, "price_note"));
}

}  // namespace fitgrid
