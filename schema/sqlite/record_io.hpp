#pragma once

// Reads and writes any record that lists its columns in a `fields(self, visit)` function.

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "schema/support/code_set.hpp"

namespace fitgrid {

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

// Most stored lists are empty, and JSON's parser and printer are slow to start.
template <class T>
concept WordList = std::same_as<T, std::vector<std::string>>;
inline constexpr const char* no_words = "[]";

// Numbers and text map to themselves, codes to their names, and anything else to JSON text.
template <class T>
void read_column(const SQLite::Column& column, T& value) {
  if (column.isNull()) {  // NOLINT(bugprone-branch-clone): an empty list reads alike
    value = T{};
  } else if constexpr (Optional<T>) {
    read_column(column, value.emplace());
  } else if constexpr (std::is_enum_v<T> || IsCodeSet<T>) {
    value = stored_enum<T>(column.getString());
  } else if constexpr (std::integral<T>) {
    value = static_cast<T>(column.getInt64());
  } else if constexpr (std::floating_point<T>) {
    value = column.getDouble();
  } else if constexpr (std::same_as<T, std::string>) {
    value = column.getString();
  } else if (WordList<T> && std::string_view(column.getText()) == no_words) {
    value = T{};
  } else {
    nlohmann::json::parse(column.getString()).get_to(value);
  }
}

template <class T>
void bind_value(SQLite::Statement& statement, int index, const T& value) {
  if constexpr (Optional<T>) {
    if (value) {
      bind_value(statement, index, *value);
    } else {
      statement.bind(index);
    }
  } else if constexpr (std::is_enum_v<T> || IsCodeSet<T>) {
    statement.bind(index, std::string(name_of(value)));
  } else if constexpr (std::integral<T>) {
    statement.bind(index, static_cast<std::int64_t>(value));
  } else if constexpr (std::floating_point<T> || std::same_as<T, std::string>) {
    statement.bind(index, value);
  } else {
    if constexpr (WordList<T>) {
      if (value.empty()) {
        statement.bindNoCopy(index, no_words);
        return;
      }
    }
    statement.bind(index, nlohmann::json(value).dump(-1, ' ', false,
                                                     nlohmann::json::error_handler_t::replace));
  }
}

template <class Record>
void for_each_record(SQLite::Statement& rows, const auto& visit) {
  std::vector<int> columns;
  const Record blank{};
  Record::fields(blank, [&](const char* name, const auto& /*value*/) {
    columns.push_back(rows.getColumnIndex(name));
  });
  while (rows.executeStep()) {
    auto column = columns.begin();
    Record record;
    Record::fields(record, [&](const char* /*name*/, auto& value) {
      read_column(rows.getColumn(*column++), value);
    });
    visit(record);
  }
}

template <class Record>
std::vector<Record> read_records(SQLite::Statement& rows) {
  std::vector<Record> records;
  for_each_record<Record>(rows, [&](Record& record) { records.push_back(std::move(record)); });
  return records;
}

template <class Record>
std::vector<Record> read_records(SQLite::Database& database, const std::string& query) {
  SQLite::Statement rows(database, query);
  return read_records<Record>(rows);
}

template <class Record>
void insert_records(SQLite::Database& database, std::string_view table,
                    const std::vector<Record>& records) {
  std::vector<std::string_view> columns;
  const Record blank{};
  Record::fields(blank, [&](const char* name, const auto&) { columns.emplace_back(name); });
  const std::vector<char> marks(columns.size(), '?');
  SQLite::Statement insert(database, fmt::format("INSERT INTO {} ({}) VALUES ({})", table,
                                                 fmt::join(columns, ", "), fmt::join(marks, ", ")));
  for (const Record& record : records) {
    int index = 0;
    Record::fields(record, [&](const char* /*name*/, const auto& value) {
      bind_value(insert, ++index, value);
    });
    insert.exec();
    insert.reset();
  }
}

template <class T>
std::string_view column_type() {
  if constexpr (Optional<T>) {
    return column_type<typename T::value_type>();
  } else if constexpr (std::integral<T>) {
    return "INTEGER";
  } else {
    return std::floating_point<T> ? "REAL" : "TEXT";
  }
}

// A table with a column for each field, filled with the records.
template <class Record>
void create_table(SQLite::Database& database, std::string_view table,
                  const std::vector<Record>& records) {
  std::vector<std::string> columns;
  const Record blank{};
  Record::fields(blank, [&]<class T>(std::string_view name, const T& /*value*/) {
    columns.push_back(fmt::format("{} {}{}{}", name, column_type<T>(),
                                  name == "id" ? " PRIMARY KEY" : "",
                                  name == "slug" ? " NOT NULL UNIQUE" : ""));
  });
  database.exec(fmt::format("CREATE TABLE {} ({})", table, fmt::join(columns, ", ")));
  insert_records(database, table, records);
}

}  // namespace fitgrid
