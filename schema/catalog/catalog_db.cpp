#include "schema/catalog/catalog_db.hpp"

#include <SQLiteCpp/Backup.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "schema/catalog/variants.hpp"
#include "schema/support/sets.hpp"

namespace fitgrid {
namespace {

void back_up(SQLite::Database& database, int version) {
  const std::filesystem::path backup =
      fmt::format("{}.v{}.backup", database.getFilename(), version);
  const TemporaryPath partial(backup.string() + ".partial");
  std::filesystem::remove(partial.path());
  database.backup(partial.path().c_str(), SQLite::Database::BackupType::Save);
  std::filesystem::rename(partial.path(), backup);
  sync_path(backup.parent_path());
  spdlog::info("upgrading {}; the old version is kept as {}", database.getFilename(),
               backup.string());
}

bool holds_variants(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    return false;
  }
  SQLite::Database file = open_database(path, SQLite::OPEN_READWRITE);
  return checked_format_version(file, catalog_format) == catalog_format.version &&
         file.execAndGet(
                 "SELECT EXISTS (SELECT 1 FROM variants) OR EXISTS (SELECT 1 FROM removed WHERE "
                 "kind = 'variants')")
                 .getInt() == 1;
}

// Of the tables and columns that an empty catalog has, since a user may have added others.
std::string copies_of_short_tables(SQLite::Database& copy) {
  std::string copies;
  for (SQLite::Statement table(copy, R"(
         SELECT t.name, group_concat('"' || c.name || '"')
         FROM main.sqlite_schema t, pragma_table_info(t.name, 'main') c
         WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' GROUP BY t.name)");
       table.executeStep();) {
    const std::string name = table.getColumn(0).getString();
    if (!is_one_of(name, long_tail_tables)) {
      // In the order of rowids, which is that of the workloads and the modes.
      copies += fmt::format(
          "INSERT INTO main.{0} ({1}) SELECT {1} FROM file.{0} {2};", name,
          table.getColumn(1).getText(),
          name == "removed" ? "WHERE kind < 'variants' OR kind > 'variants'" : "NOT INDEXED");
    }
  }
  return copies;
}

}  // namespace

void migrate(SQLite::Database& database, const DatabaseFormat& format, EmbeddedFiles migrations) {
  const int found_version = checked_format_version(database, format);
  if (found_version == format.version) {
    return;
  }
  if (found_version > 0 && database.getFilename() != ":memory:") {
    back_up(database, found_version);
  }
  SQLite::Transaction transaction(database);
  for (int version = found_version + 1; version <= format.version; ++version) {
    const std::string folder = fmt::format("{}/migrations/{}/", format.name, version);
    for (const EmbeddedFile& file : migrations) {
      if (file.path.starts_with(folder)) {
        database.exec(std::string(file.content));
      }
    }
  }
  stamp_format(database, format);
  transaction.commit();
}

SQLite::Database open_catalog(const DataDir& dir, const WriteLock& /*lock*/) {
  try {
    SQLite::Database database = open_or_create(dir.catalog(), [](const auto& path) {
      return open_database(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    });
    checked_format_version(database, catalog_format);
    check_integrity(database);
    migrate(database, catalog_format, sql_files());
    database.exec("PRAGMA foreign_keys = ON");
    return database;
  } catch (const SQLite::Exception& cause) {
    throw_database_error(cause, dir.catalog(), catalog_format);
  }
}

SQLite::Database empty_catalog() {
  SQLite::Database catalog(":memory:", SQLite::OPEN_READWRITE);
  migrate(catalog, catalog_format, sql_files());
  return catalog;
}

SQLite::Database copy_of_catalog(const DataDir& dir) {
  SQLite::Database copy(":memory:", SQLite::OPEN_READWRITE);
  try {
    if (std::filesystem::exists(dir.catalog())) {
      // Read-write where the user may, so that a killed writer's journal can be rolled back.
      SQLite::Database file = open_database(dir.catalog(), SQLite::OPEN_READWRITE);
      const SQLite::Transaction snapshot(file);
      if (checked_format_version(file, catalog_format) > 0) {
        check_integrity(file);
        SQLite::Backup(copy, file).executeStep();
      }
    }
    migrate(copy, catalog_format, sql_files());
    copy.exec("PRAGMA foreign_keys = ON");
    return copy;
  } catch (const SQLite::Exception& cause) {
    throw_database_error(cause, dir.catalog(), catalog_format);
  }
}

SQLite::Database copy_without_variants(const DataDir& dir, bool& has_variants) {
  return naming_errors(dir.catalog(), catalog_format, [&] {
    has_variants = holds_variants(dir.catalog());
    if (!has_variants) {
      return copy_of_catalog(dir);
    }
    SQLite::Database copy = empty_catalog();
    obey_stop_signals(copy);
    SQLite::Statement attach(copy, "ATTACH ? AS file");
    attach.bind(1, std::filesystem::absolute(dir.catalog()).string());
    attach.exec();
    copy.exec(
        fmt::format("PRAGMA ignore_check_constraints = ON; BEGIN; {} COMMIT; DETACH file; "
                    "PRAGMA ignore_check_constraints = OFF; PRAGMA foreign_keys = ON",
                    copies_of_short_tables(copy)));
    return copy;
  });
}

}  // namespace fitgrid
