#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include <nlohmann/json.hpp>

#include "exporters/page/wording.hpp"
#include "schema/grid/advice_columns.hpp"
#include "schema/support/sets.hpp"

namespace fitgrid {

template <class T>
Json json_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class T>
Json term_json(const Value<T>& term) {
  if (!term.known) {
    return nullptr;
  }
  if constexpr (std::is_enum_v<T>) {
    return name_of(term.value);
  } else if constexpr (IsCodeSet<T>) {
    Json names = Json::array();
    term.value.for_each_name([&](std::string_view name) { names.push_back(name); });
    return names;
  } else if constexpr (std::is_same_v<T, Text>) {
    return term.value.words;
  } else if constexpr (requires { term.value.real(); }) {
    return term.value.real();
  } else {
    return std::conditional_t<std::is_same_v<T, bool>, int, T>(term.value);
  }
}

// A visitor that adds each column of a description to an object, or only the named ones.
inline auto adder_to(Json& object, std::span<const std::string_view> names = {}) {
  return [&object, names](const Column& column, const auto& term) {
    if (names.empty() || is_one_of(std::string_view(column.name), names)) {
      // Appending spares the search for each key that an ordered object would make.
      object.get_ref<Json::object_t&>().emplace_back(column.name, term_json(term));
    }
  };
}

// The row's columns, or the named ones, as in the `results` view but with `limits` as an array.
Json result_json(const ResultRow& row, std::span<const std::string_view> names = {});

// All that the wording can name: the columns, and the names and targets around them.
Json result_facts(const ResultRow& row);

// {"code": ..., "text": ...}
Json coded(std::string_view group, std::string_view code, const Json& facts = {});

Json members(const Json& object, std::initializer_list<const char*> names);

}  // namespace fitgrid
