#pragma once

// A record of a big table is stored as a few whole numbers, since each column costs time and a
// byte a row. The record lists them as its `Words`, and that list alone gives the table, the
// packing, the unpacking and the views' shifts and masks. For example,
//
//   Word<"crowd", &Pick::has_crowd, Field<&Pick::crowd_ttft_ms, 31>, Field<&Pick::other, 8>>
//
// is the column `crowd`. It is NULL unless `has_crowd` is set, and otherwise holds `crowd_ttft_ms`
// in its lowest 31 bits and `other` in the next eight. In a view, `of<&Pick::other>(Alias{"p"})`
// then becomes the shift and the mask that take it out of `p.crowd`.

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>

#include "schema/records/codes.hpp"
#include "schema/sqlite/table_pages.hpp"

namespace fitgrid {

template <class Record, class Member>
std::tuple<Record, Member> parts_of(Member Record::*);
template <auto Member>
using RecordOf = std::tuple_element_t<0, decltype(parts_of(Member))>;
template <auto Member>
using TypeOf = std::tuple_element_t<1, decltype(parts_of(Member))>;

template <auto First, auto Second>
constexpr bool is_same_member() {
  if constexpr (std::is_same_v<decltype(First), decltype(Second)>) {
    return First == Second;
  }
  return false;
}

template <class T>
constexpr std::int64_t most_of() {
  if constexpr (std::is_enum_v<T>) {
    return names_of<T>.size() - 1;
  } else if constexpr (IsCodeSet<T>) {
    return (std::int64_t{1} << names_of<typename T::Code>.size()) - 1;
  } else {
    return std::numeric_limits<T>::max();
  }
}

// A member whose values, from Least to Most, take `Bits` bits. A code knows its own range.
template <auto Member, int Bits, std::int64_t Most = most_of<TypeOf<Member>>(),
          std::int64_t Least = 0>
struct Field {
  static_assert(Bits == 63 || Most - Least < std::int64_t{1} << Bits, "the field is too narrow");
  static constexpr auto member = Member;
  static constexpr int bits = Bits;
  static constexpr std::int64_t least = Least;
  static constexpr std::int64_t most = Most;
  static constexpr auto mask = static_cast<std::int64_t>((std::uint64_t{1} << Bits) - 1);

  static std::int64_t get(const auto& record) {
    return static_cast<std::int64_t>(record.*Member) - Least;
  }
  static void set(auto& record, std::int64_t word) {
    record.*Member = static_cast<TypeOf<Member>>((word & mask) + Least);
  }
};

template <std::size_t Size>
struct WordName {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a string literal as a template argument
  constexpr WordName(const char (&name)[Size]) { std::copy_n(name, Size, text.begin()); }
  std::array<char, Size> text{};
};

inline constexpr auto always = nullptr;

// One column, with its fields from bit 0 up. It is NULL unless the flag `Known` is set.
template <WordName Name, auto Known, class... Fields>
struct Word {
  static_assert((Fields::bits + ...) <= 63, "the word is full");
  static constexpr const char* name = Name.text.data();
  static constexpr auto known = Known;
  static constexpr bool is_nullable = !std::is_null_pointer_v<decltype(Known)>;
  template <auto Member>
  static constexpr bool holds = (is_same_member<Member, Fields::member>() || ...);

  static bool is_known(const auto& record) {
    if constexpr (is_nullable) {
      return record.*Known;
    }
    return true;
  }

  // Calls visit(field, first_bit).
  static constexpr void fields(auto&& visit) {
    int first_bit = 0;
    ((visit(Fields{}, first_bit), first_bit += Fields::bits), ...);
  }
};

// A column that holds one member.
template <WordName Name, auto Known, auto Member>
using WholeWord = Word<Name, Known, Field<Member, 63>>;

template <class Record>
concept IsPacked = requires { typename Record::Words; };

template <IsPacked Record>
using Packed = std::array<std::int64_t, std::tuple_size_v<typename Record::Words>>;

// Calls visit(word, column).
template <IsPacked Record>
constexpr void for_each_word(auto&& visit) {
  std::size_t column = 0;
  std::apply([&](auto... words) { (visit(words, column++), ...); }, typename Record::Words{});
}

// Calls visit(word, column, field, first_bit) for the field that holds this member.
template <auto Member, class Record = RecordOf<Member>>
constexpr void with_field(auto&& visit) {
  for_each_word<Record>([&]<class W>(W word, std::size_t column) {
    if constexpr (W::template holds<Member>) {
      W::fields([&]<class F>(F field, int first_bit) {
        if constexpr (is_same_member<Member, F::member>()) {
          visit(word, column, field, first_bit);
        }
      });
    }
  });
}

template <IsPacked Record>
[[gnu::flatten]] Packed<Record> pack(const Record& record) {
  Packed<Record> row{};
  std::int64_t stray_bits = 0;
  for_each_word<Record>([&]<class W>(W /*word*/, std::size_t column) {
    if (!W::is_known(record)) {
      row[column] = null_number;
      return;
    }
    W::fields([&]<class F>(F /*field*/, int first_bit) {
      row[column] |= F::get(record) << first_bit;
      stray_bits |= F::get(record) & ~F::mask;
    });
  });
  if (stray_bits != 0) {
    throw Error(ExitCode::failed, "a figure is too large to store. Please report this fault");
  }
  return row;
}

template <IsPacked Record>
[[gnu::flatten]] Record unpack(const std::int64_t* row) {
  Record record;
  for_each_word<Record>([&]<class W>(W /*word*/, std::size_t column) {
    if (row[column] == null_number) {
      return;
    }
    if constexpr (W::is_nullable) {
      record.*W::known = true;
    }
    W::fields(
        [&]<class F>(F /*field*/, int first_bit) { F::set(record, row[column] >> first_bit); });
  });
  return record;
}

// Replaces one field of a packed row by change(its value).
template <auto Member, class Record = RecordOf<Member>>
void change_field(Packed<Record>& row, auto change) {
  with_field<Member, Record>([&](auto /*word*/, std::size_t column, auto field, int first_bit) {
    const std::int64_t value = (row[column] >> first_bit) & field.mask;
    row[column] ^= (value ^ change(value)) << first_bit;
  });
}

}  // namespace fitgrid
