#include "exporters/page/translation.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/page/wording.hpp"
#include "schema/support/error.hpp"
#include "schema/support/files.hpp"
#include "schema/support/suggestions.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

constexpr std::size_t most_wording_bytes = 4 << 20;

std::vector<std::string> member_names_of(const Json& object) {
  std::vector<std::string> names;
  for (const auto& [name, value] : object.items()) {
    names.push_back(name);
  }
  return names;
}

std::set<std::string> placeholders_in(std::string_view text) {
  std::set<std::string> names;
  filled(text, [&](const std::string& name) { return *names.insert(name).first; });
  return names;
}

// A sentence is given only the facts that the built-in one names.
std::optional<std::string> fault_in_entry(const Json& group, const std::string& code,
                                          const Json& entry) {
  if (!group.contains(code)) {
    return unknown_name_message("code", code, member_names_of(group));
  }
  if (!entry.is_string()) {
    return "it is not text";
  }
  const auto& text = entry.get_ref<const std::string&>();
  if (text.find('{', text.rfind('}') + 1) != std::string::npos) {
    return "it has a { with no }";
  }
  const std::set<std::string> known = placeholders_in(group.at(code).get<std::string>());
  for (const std::string& name : placeholders_in(text)) {
    if (!known.contains(name)) {
      return fmt::format("{{{}}} is none of its placeholders ({})", shortened(name),
                         known.empty() ? "it has none" : fmt::to_string(fmt::join(known, ", ")));
    }
  }
  return std::nullopt;
}

}  // namespace

void use_translation(const std::filesystem::path& file) {
  const auto refuse = [&](std::string_view cause) {
    return Error(ExitCode::bad_input, fmt::format("--wording {}: {}", file.string(), cause));
  };
  const std::string text = read_file(file, most_wording_bytes);
  if (text.size() > most_wording_bytes) {
    throw refuse("it is over 4 MiB");
  }
  Json translation;
  try {
    constexpr int deepest_entry = 2;
    translation = Json::parse(text, [&](int depth, Json::parse_event_t /*event*/, Json& /*part*/) {
      if (depth > deepest_entry) {
        throw refuse("an entry is a list or an object, and not text");
      }
      return true;
    });
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw refuse(
        cause.substr(cause.find(' ') + 1, cause.find("; last read") - cause.find(' ') - 1));
  }
  if (!translation.is_object()) {
    throw refuse("it is not an object of groups. Start from an export's wording.json");
  }
  translation.erase("$schema");
  const Json built_in = wording_document();
  for (const auto& [group, entries] : translation.items()) {
    if (!built_in.contains(group)) {
      throw refuse(unknown_name_message("group", group, member_names_of(built_in)));
    }
    if (!entries.is_object()) {
      throw refuse(fmt::format("{} is not an object of codes", group));
    }
    for (const auto& [code, entry] : entries.items()) {
      if (const auto fault = fault_in_entry(built_in.at(group), code, entry)) {
        throw refuse(fmt::format("{}.{}: {}", group, shortened(code), *fault));
      }
      reword(group, code, entry.get<std::string>());
    }
  }
}

}  // namespace fitgrid
