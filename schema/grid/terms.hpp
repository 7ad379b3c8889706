#pragma once

// A column's formula is written once, and read two ways. Over records its terms are Values, which
// the exporters print. Over tables' aliases they are Sql, which makes the views and, by its types,
// the JSON Schemas. Both treat NULL as SQL does.

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "schema/grid/packing.hpp"

namespace fitgrid {

// T is a whole number, a flag, a real, a Decimal, a slug, a code or a set of codes.
template <class T>
struct Value {
  T value{};
  bool known = true;
};

template <class T>
struct Sql {
  std::string text;
  bool is_nullable = false;
  std::optional<std::int64_t> most;  // where it is stated; the least is then 0
};

// units / 10^Places
template <int Places>
struct Decimal {
  static constexpr int places = Places;
  static constexpr double scale = std::array{1., 10., 1e2, 1e3, 1e4, 1e5, 1e6}[Places];
  std::int64_t units = 0;

  [[nodiscard]] double real() const { return static_cast<double>(units) / scale; }
};

template <class T>
concept IsReal = std::is_floating_point_v<T> || requires { T::places; };

// Someone's own words, which need escaping where a slug does not.
struct Text {
  std::string_view words;
};

// A table in a query. An optional one is joined where it may have no row.
struct Alias {
  std::string_view name;
  bool is_optional = false;
};

template <class T>
concept IsOptional = requires(T member) { member.has_value(); };

template <class T>
constexpr auto value_of(const T& member) {
  if constexpr (requires { member.known; }) {
    return member;
  } else if constexpr (IsOptional<T>) {
    return member ? value_of(*member) : decltype(value_of(*member)){.known = false};
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return Value<std::string_view>{member};
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return Value<std::int64_t>{member};
  } else {
    return Value<T>{member};
  }
}

// of<&Need::load_ms>(need) is a member of a record, of a record that may be missing, or of a table.
template <auto Member>
auto of(const RecordOf<Member>& record) {
  auto term = value_of(record.*Member);
  if constexpr (IsPacked<RecordOf<Member>>) {
    with_field<Member>([&](auto word, auto...) { term.known = word.is_known(record); });
  }
  return term;
}

template <auto Member>
auto of(const RecordOf<Member>* record) {
  return record != nullptr ? of<Member>(*record) : decltype(of<Member>(*record)){.known = false};
}

// The bits of a packed member. For a word's flag, whether the word is there.
template <auto Member>
Sql<std::int64_t> stored_bits(std::string_view table) {
  Sql<std::int64_t> sql;
  for_each_word<RecordOf<Member>>([&]<class W>(W /*word*/, std::size_t /*column*/) {
    if (is_same_member<Member, W::known>() && sql.text.empty()) {
      sql.text = fmt::format("({}.{} IS NOT NULL)", table, W::name);
    }
  });
  with_field<Member>([&](auto word, std::size_t /*column*/, auto field, int first_bit) {
    sql = {fmt::format("{}.{}", table, word.name), word.is_nullable};
    if (field.bits < 63) {
      sql.text = fmt::format("({}{} & {})", sql.text,
                             first_bit > 0 ? fmt::format(" >> {}", first_bit) : "", field.mask);
      sql.text = field.least == 0 ? sql.text : fmt::format("({} + {})", field.least, sql.text);
      sql.most = field.most;
    }
  });
  return sql;
}

template <auto Member>
auto of(const Alias& table) {
  using Record = RecordOf<Member>;
  using T = decltype(value_of(TypeOf<Member>{}).value);
  Sql<T> sql{.is_nullable = IsOptional<TypeOf<Member>>};
  if constexpr (IsPacked<Record>) {
    const Sql<std::int64_t> bits = stored_bits<Member>(table.name);
    sql = {bits.text, bits.is_nullable, bits.most};
    if constexpr (std::is_enum_v<T> || IsCodeSet<T>) {
      sql.text = fmt::format("(SELECT name FROM _codes WHERE type = '{}' AND id = {})",
                             code_type_name<T>(), bits.text);
    }
  } else {
    const Record blank{};
    Record::fields(blank, [&](const char* name, const auto& member) {
      if (static_cast<const void*>(&member) == &(blank.*Member)) {
        sql.text = fmt::format("{}.{}", table.name, name);
      }
    });
  }
  sql.is_nullable = sql.is_nullable || table.is_optional;
  return sql;
}

template <class T>
concept IsSql = requires(T term) { term.is_nullable; };
template <class T>
concept IsTerm = IsSql<T> || requires(T term) { term.known; };

template <class T>
Value<T> value_of(const Sql<T>& sql) {  // stands for it, to find a result's type and nullability
  if constexpr (std::is_arithmetic_v<T>) {
    return {T{1}, !sql.is_nullable};
  }
  return {.known = !sql.is_nullable};
}

template <class T>
std::string sql_of(const T& term) {
  if constexpr (IsSql<T>) {
    return term.text;
  } else if constexpr (std::is_enum_v<T>) {
    return fmt::format("'{}'", name_of(term));
  } else if constexpr (std::is_floating_point_v<T>) {
    return fmt::format("{:#}", term);
  } else {
    return fmt::to_string(term);
  }
}

// Every operation, as a pattern of SQL and as a function of Values. Constants may be among the
// terms.
template <class... Terms>
auto operation(std::string_view pattern, auto function, const Terms&... terms) {
  const auto result = function(value_of(terms)...);
  if constexpr ((IsSql<Terms> || ...)) {
    return Sql<decltype(result.value)>{fmt::format(fmt::runtime(pattern), sql_of(terms)...),
                                       !result.known};
  } else {
    return result;
  }
}

// One that is NULL if any term is.
auto strict(std::string_view pattern, auto function, const auto&... terms) {
  const auto on_values = [&](const auto&... values) {
    return Value<decltype(function(values.value...))>{function(values.value...),
                                                      (values.known && ...)};
  };
  return operation(pattern, on_values, terms...);
}

template <class Left, class Right>
concept HasTerm = IsTerm<Left> || IsTerm<Right>;

template <class Left, HasTerm<Left> Right>
auto operator+(const Left& left, const Right& right) {
  return strict("({} + {})", std::plus(), left, right);
}
template <class Left, HasTerm<Left> Right>
auto operator-(const Left& left, const Right& right) {
  return strict("({} - {})", std::minus(), left, right);
}
template <class Left, HasTerm<Left> Right>
auto operator*(const Left& left, const Right& right) {
  return strict(
      "({} * {})",
      []<class A, class B>(A a, B b) {
        return std::common_type_t<A, B>(a) * std::common_type_t<A, B>(b);
      },
      left, right);
}
// NULL for a divisor of 0.
template <class Left, HasTerm<Left> Right>
auto operator/(const Left& left, const Right& right) {
  const auto divide = []<class A, class B>(Value<A> a, Value<B> b) {
    using T = std::common_type_t<A, B>;
    const bool known = a.known && b.known && b.value != 0;
    return Value<T>{known ? T(a.value) / T(b.value) : 0, known};
  };
  return operation("({} / {})", divide, left, right);
}

template <auto Code>
auto is(const IsTerm auto& term) {
  static const std::string pattern = fmt::format("({{}} = '{}')", name_of(Code));
  return strict(pattern, [](auto code) { return code == Code; }, term);
}

auto is_known(const IsTerm auto& term) {
  return operation("({} IS NOT NULL)", [](auto value) { return Value<bool>{value.known}; }, term);
}

auto at_least_zero(const IsTerm auto& term) {
  return strict("max(0, {})", [](auto value) { return std::max<decltype(value)>(0, value); }, term);
}

// As SQLite rounds: a half goes away from zero.
auto rounded(const IsTerm auto& term) {
  const auto round = [](double real) {
    return static_cast<std::int64_t>(real + (real < 0 ? -0.5 : 0.5));
  };
  return strict("CAST(round({}) AS INTEGER)", round, term);
}

// A count of tenths, hundredths and so on, as the number that it stands for.
template <int Places>
auto decimal(const IsTerm auto& units) {
  constexpr std::array patterns = {"{}",           "{} / 10.0",     "{} / 100.0",    "{} / 1000.0",
                                   "{} / 10000.0", "{} / 100000.0", "{} / 1000000.0"};
  return strict(patterns[Places], [](std::int64_t count) { return Decimal<Places>{count}; }, units);
}

auto gib(const IsTerm auto& mgib) {
  return decimal<3>(mgib);
}

auto as_text(const IsTerm auto& term) {
  return strict("{}", [](std::string_view words) { return Text{words}; }, term);
}

// The two branches must be known wherever the result is used.
auto either(const IsTerm auto& condition, const auto& then, const auto& otherwise) {
  const auto choose = [](auto is_so, auto first, auto second) {
    return decltype(first){is_so.value ? first.value : second.value, first.known && second.known};
  };
  return operation("iif({}, {}, {})", choose, condition, then, otherwise);
}

auto first_known(const IsTerm auto& term, const auto& otherwise) {
  const auto choose = [](auto first, auto second) { return first.known ? first : second; };
  return operation("coalesce({}, {})", choose, term, otherwise);
}

// For a term that only rows which have it are asked for.
auto present(IsTerm auto term) {
  if constexpr (IsSql<decltype(term)>) {
    term.is_nullable = false;
  }
  return term;
}

// NULL where the condition is false, or 0.
auto only_if(const IsTerm auto& condition, const IsTerm auto& term) {
  const auto keep = [](auto is_so, auto kept) {
    return decltype(kept){kept.value, is_so.known && static_cast<bool>(is_so.value) && kept.known};
  };
  auto result = operation("iif({}, {}, NULL)", keep, condition, term);
  if constexpr (IsSql<decltype(result)>) {
    result.is_nullable = true;
  }
  return result;
}

}  // namespace fitgrid
