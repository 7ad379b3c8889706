#pragma once

#include <filesystem>

#include "schema/records/catalog.hpp"
#include "schema/sqlite/database.hpp"
#include "schema/support/data_dir.hpp"

namespace fitgrid {

// Version N is made from version N - 1 by the .sql files in migrations/N.
inline constexpr DatabaseFormat catalog_format{
    .name = "catalog",
    .application_id = 0x46474354,  // "FGCT"
    .version = 3,
    .remedy = "`fitgrid rollback --catalog` restores the one that was last published"};

// For a writer: creates the catalog if there is none, and migrates an older one.
SQLite::Database open_catalog(const DataDir& dir, const WriteLock& lock);

// For a reader: a private copy in memory, at the current version, which leaves the file as it is.
// It is an empty catalog if there is no file.
SQLite::Database copy_of_catalog(const DataDir& dir);

// The same, at a cost that does not grow with the variants. If the file has any, they are left out
// and `has_variants` is set.
SQLite::Database copy_without_variants(const DataDir& dir, bool& has_variants);

// In memory.
SQLite::Database empty_catalog();

// Brings a database to `format.version` in one transaction. An older file is first copied to
// "<file>.v<version>.backup".
void migrate(SQLite::Database& database, const DatabaseFormat& format, EmbeddedFiles migrations);

// Rigs come back with their device's specs filled in.
Catalog read_catalog(SQLite::Database& database);

}  // namespace fitgrid
