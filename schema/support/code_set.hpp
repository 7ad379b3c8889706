#pragma once

#include <bit>
#include <cstdint>
#include <ranges>

#include "schema/support/enum_names.hpp"

namespace fitgrid {

// A set of one enum's values, as bits.
template <class Enum>
struct CodeSet {
  static_assert(names_of<Enum>.size() <= 32);
  using Code = Enum;
  std::uint32_t bits = 0;

  constexpr CodeSet() = default;
  constexpr explicit CodeSet(std::int64_t from) : bits(static_cast<std::uint32_t>(from)) {}
  constexpr explicit operator std::int64_t() const { return bits; }

  constexpr void add(Enum code, bool when = true) {
    bits |= static_cast<std::uint32_t>(when) << static_cast<unsigned>(code);
  }
  [[nodiscard]] constexpr bool has(Enum code) const {
    return ((bits >> static_cast<unsigned>(code)) & 1U) != 0;
  }
  [[nodiscard]] constexpr bool empty() const { return bits == 0; }
  bool operator==(const CodeSet&) const = default;

  void for_each_name(auto&& visit) const {
    for (std::uint32_t left = bits; left != 0; left &= left - 1) {
      visit(names_of<Enum>[std::countr_zero(left)]);
    }
  }
};

template <class T>
concept IsCodeSet = std::is_same_v<T, CodeSet<typename T::Code>>;

// A set is stored as its names, with a space between them.
template <class Enum>
std::string name_of(CodeSet<Enum> codes) {
  std::string text;
  codes.for_each_name(
      [&](std::string_view name) { text.append(text.empty() ? "" : " ").append(name); });
  return text;
}

template <IsCodeSet Set>
Set stored_enum(const std::string& names) {
  Set codes;
  for (const auto name : std::views::split(names, ' ')) {
    codes.add(stored_enum<typename Set::Code>(std::string_view(name.begin(), name.end())));
  }
  return codes;
}

// "Fit", for a code or a set of them.
template <class T>
std::string code_type_name() {
  if constexpr (IsCodeSet<T>) {
    return code_type_name<typename T::Code>();
  } else {
    const std::string_view signature = __PRETTY_FUNCTION__;
    std::string_view name = signature.substr(signature.find("T = ") + sizeof "T =");
    name = name.substr(0, name.find_first_of(";]"));
    return std::string(name.substr(name.rfind(':') + 1));  // GCC may leave the namespace out
  }
}

}  // namespace fitgrid
