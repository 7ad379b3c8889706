#pragma once

// Reads a catalog's variants a row at a time: there may be half a million.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>

#include "schema/catalog/changes.hpp"
#include "schema/records/variant.hpp"

namespace fitgrid {

// The tables that grow with the Hub.
inline constexpr auto long_tail_tables =
    name_list("variants", "variant_downloads", "file_lists", "hub_repos");

// Those in use, by model and then by content, so that the order of ingest does not matter.
std::vector<FileList> read_file_lists(SQLite::Database& catalog);

// By model, and the most downloaded first.
void for_each_variant(SQLite::Database& catalog, const std::function<void(VariantRow&)>& visit);

// Of all that they say. Empty if there are none.
std::string checksum_of_variants(SQLite::Database& catalog);

// A change for all that were added, one for the removed, one for those that moved to another model
// (its `fields` has "variant_of"), and one for the otherwise changed. Downloads are no change.
std::vector<RecordChange> variant_changes(SQLite::Database& before, SQLite::Database& after);

// Looks each name up in the file, which must be of today's format.
FindVariant variant_finder(const std::filesystem::path& catalog, std::vector<Quant> quants);

}  // namespace fitgrid
