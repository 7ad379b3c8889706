#include "exporters/terminal/purchases.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "exporters/terminal/page_text.hpp"
#include "exporters/terminal/recommendations.hpp"

namespace fitgrid {
namespace {

std::string installed_ram_text(const Json& entry) {
  return fmt::format("{:.0f} GiB", entry.at("installed_ram_gib").get<double>());
}

std::string bought_text(const Json& entry) {
  const int count = entry.at("bought_count");
  return (count > 1 ? fmt::format("{}x ", count) : "") + member_text(entry, "bought_name");
}

std::string addition_text(const Json& entry) {
  std::vector<std::string> parts;
  if (entry.at("bought_count") > 0) {
    parts.push_back(bought_text(entry));
  }
  if (entry.at("host_usd") > 0) {
    parts.emplace_back("a server");
  }
  if (entry.at("ram_usd") > 0) {
    parts.emplace_back("RAM");
  }
  return parts.empty() ? "Nothing" : fmt::to_string(fmt::join(parts, ", "));
}

std::string bill_text(const Json& entry, const Style& style) {
  TextTable table({{.is_number = true}, {}});
  if (entry.at("bought_count") > 0) {
    table.add_row(
        {marked_usd(entry, "bought_usd"),
         fmt::format("{}: {}{}", bought_text(entry), entry.at("bought_count") > 1 ? "each " : "",
                     member_text(entry, "price_text"))});
  }
  if (entry.at("host_usd") > 0) {
    table.add_row({member_text(entry, "host_usd"), "The computer around it, at an assumed price"});
  }
  if (entry.at("ram_usd") > 0) {
    table.add_row(
        {member_text(entry, "ram_usd"),
         fmt::format("A kit of {} of RAM, at an assumed price", installed_ram_text(entry))});
  }
  return headed(style, "To buy for the first, before tax", table.text(style, "  "));
}

}  // namespace

std::string marked_usd(const Json& entry, const char* name) {
  return (entry.at("is_estimate") == true && !entry.at(name).is_null() ? "~" : "") +
         member_text(entry, name);
}

std::string estimate_note(const Json& list, const Style& style) {
  const bool has_any =
      std::ranges::any_of(list, [](const Json& entry) { return entry.at("is_estimate") == true; });
  return has_any ? style.wrapped("  ",
                                 "~ is an estimate: an old price, moved as those of like devices "
                                 "have moved since.")
                 : "";
}

std::string purchases_text(const Json& list, bool is_for_owner, const Style& style) {
  TextTable table({{is_for_owner ? "Add" : "Machine"},
                   {"RAM", true},
                   {"You pay", true},
                   {"Best model"},
                   {"Build"},
                   {"Decode", true},
                   {"First token", true},
                   {"Score", true}});
  for (const Json& entry : list) {
    const auto rounded = [&](const char* name) {
      return shown(name, entry.at(name), speed_digits_of(entry));
    };
    table.add_row({is_for_owner ? addition_text(entry) : member_text(entry, "hardware_name"),
                   installed_ram_text(entry), marked_usd(entry, "machine_usd"),
                   member_text(entry, "name"),
                   member_text(entry, entry.at("label").is_null() ? "quant" : "label"),
                   rounded("decode_tok_s"), rounded("ttft_ms"),
                   member_text(entry, "score") + " " + member_text(entry, "grade")});
  }
  const std::string ceiling = style.wrapped(
      "  ",
      "Nothing dearer within the budget is clearly better than the first. --min-speed buys speed.");
  return table.text(style, "  ") + ceiling + estimate_note(list, style) +
         bill_text(list.front(), style) + how_to_run_text(list.front(), style);
}

}  // namespace fitgrid
