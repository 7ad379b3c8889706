#include "exporters/formats/site/template_scopes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "exporters/page/wording.hpp"
#include "schema/support/error.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

const Json* member_of(const Json& value, std::string_view name) {
  if (std::size_t place = 0; value.is_array()) {
    const bool is_number = std::from_chars(name.begin(), name.end(), place).ec == std::errc();
    return is_number && place < value.size() ? &value[place] : nullptr;
  }
  const auto found = value.find(name);
  return found == value.end() ? nullptr : &*found;
}

std::string_view take_name(std::string_view& path) {
  const std::string_view name = path.substr(0, path.find('.'));
  path.remove_prefix(std::min(path.size(), name.size() + 1));
  return name;
}

// As JavaScript's URLSearchParams writes a value, but for the comma of a list.
std::string form_encoded(std::string_view value) {
  std::string encoded;
  for (const char letter : value) {
    if (is_ascii_letter(letter) || is_ascii_digit(letter) ||
        std::string_view("*-._,").find(letter) != std::string_view::npos) {
      encoded += letter;
    } else {
      encoded += letter == ' ' ? "+" : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
  }
  return encoded;
}

}  // namespace

std::string plain_text(const Json& value) {
  if (value.is_number()) {
    return fmt::format("{}", value.get<double>());
  }
  return value.is_string() ? value.get<std::string>() : "";
}

const Json& TemplateScopes::at(std::string_view path) const {
  static const Json missing;
  if (path == ".") {
    return *scopes_.back();
  }
  const std::string_view first = take_name(path);
  const Json* value = nullptr;
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend() && value == nullptr; ++scope) {
    value = member_of(**scope, first);
  }
  while (value != nullptr && !path.empty()) {
    value = member_of(*value, take_name(path));
  }
  return value != nullptr ? *value : missing;
}

std::string TemplateScopes::slug_at(std::string_view path) const {
  const Json* slug = member_of(at(path), "slug");
  return plain_text(slug != nullptr ? *slug : at(path));
}

std::string TemplateScopes::shown_at(std::string_view path, std::string_view unit) const {
  const Json& digits = at("speed_digits");
  return shown(unit, at(path),
               digits.is_number() ? std::optional(digits.get<int>()) : std::nullopt);
}

std::string TemplateScopes::said(Arguments arguments) {
  std::string_view code = arguments[0];
  const std::string_view group = code.find('.') == std::string::npos ? "viewer" : take_name(code);
  if (!has_wording(group, code)) {
    throw Error(ExitCode::bad_input, fmt::format("wording.json has no {}.{}", group, code));
  }
  push(at(arguments.size() > 1 ? arguments[1] : "."));
  std::string text =
      filled(wording(group, code), [&](const std::string& name) { return shown_at(name, name); });
  pop();
  return text;
}

Json TemplateScopes::link(Arguments arguments) const {
  const std::string view = arguments[0] == "home" ? "" : arguments[0];
  std::vector<std::string> slugs;
  std::string query;
  for (const std::string& argument : arguments.subspan(1)) {
    if (const std::size_t is = argument.find('='); is != std::string::npos) {
      const std::string value = slug_at(argument.substr(is + 1));
      const bool is_default =
          argument.starts_with("workload=") && value == slug_at("site.workloads.default");
      if (!value.empty() && !is_default) {
        query += (query.empty() ? "?" : "&") + argument.substr(0, is + 1) + form_encoded(value);
      }
      continue;
    }
    const char* kind = view == "hardware" || !slugs.empty() ? "hardware/" : "model/";
    if (!addresses_.is_exported(kind + slugs.emplace_back(slug_at(argument)))) {
      return nullptr;
    }
  }
  return root_ + addresses_.of(view, fmt::to_string(fmt::join(slugs, "-on-")), query);
}

// Of the list's first item that reaches the value, in the member of the same name; else of its
// last.
std::int64_t TemplateScopes::place(Arguments arguments) const {
  const Json& list = at(arguments[0]);
  const std::string& path = arguments.back();
  const std::string member = path.substr(path.rfind('.') + 1);
  for (std::int64_t place = 0; list.is_array() && place < std::ssize(list); ++place) {
    const Json* value = member_of(list[place], member);
    if (arguments.size() > 1 && value != nullptr && *value >= at(path)) {
      return place;
    }
  }
  return std::ssize(list) - 1;
}

Json TemplateScopes::helped(std::string_view helper, Arguments arguments) {
  const std::string& first = arguments[0];
  if (helper == "say") {
    return said(arguments);
  }
  if (helper == "link") {
    return link(arguments);
  }
  if (helper == "shown") {
    return at(first).is_null() ? "—" : shown_at(first, arguments.back());
  }
  if (helper == "place") {
    return place(arguments);
  }
  if (helper == "some") {
    return !at(first).empty() && at(first) != 0;
  }
  if (arguments.size() == 2) {
    const std::string& second = arguments[1];
    if (helper == "name") {
      const std::string code = plain_text(at(second));
      return has_wording(first, code) ? wording(first, code) : code;
    }
    if (helper == "fixed" && second.size() == 1 && is_ascii_digit(second[0])) {
      const int digits = second[0] - '0';
      const double scale = std::pow(10, digits);
      return at(first).is_number()
                 ? fmt::format("{:.{}f}", std::floor(at(first).get<double>() * scale + 0.5) / scale,
                               digits)
                 : "—";
    }
    if (helper == "is") {
      const bool is_literal = second.starts_with('\'');
      return slug_at(first) == (is_literal ? second.substr(1, second.size() - 2) : slug_at(second));
    }
  }
  throw Error(ExitCode::bad_input,
              fmt::format("{{{{{} {}}}}} is no helper, or has the wrong number of arguments. The "
                          "helpers are fixed, is, link, name, place, say, shown and some",
                          helper, fmt::join(arguments, " ")));
}

const Json& TemplateScopes::value_of_tag(const std::string& tag) {
  if (tag.find(' ') == std::string::npos) {
    return at(tag);
  }
  const std::vector<std::string> words = split_at(tag, " ");
  return made_.emplace_back(helped(words.front(), Arguments(words).subspan(1)));
}

}  // namespace fitgrid
