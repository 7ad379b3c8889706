#pragma once

// The variants in results.db. A list of files has a block of its own, with only plans and what they
// refer to. Its id, which is each of its variants' `file_list_id`, follows those of the models.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>

#include "schema/grid/dimensions.hpp"

namespace fitgrid {

// Gives the records all that a sweep needs of their catalog's variants.
void add_file_lists(Catalog& records, SQLite::Database& catalog);

// With no catalog, the tables stay empty.
void write_variants(SQLite::Database& results, SQLite::Database* catalog);

// The most downloaded first.
void for_each_variant_of(SQLite::Database& results, std::int64_t model_id,
                         const std::function<void(VariantRow&)>& visit);

// Fills each model's `top_variants`.
void read_top_variants(SQLite::Database& results, Dimensions& dimensions);

// Whether this is a variant's slug, repo, name or the stem of its files.
bool has_variant_called(SQLite::Database& results, const std::string& text);

// For a catalog that has lost them. Their sizes and downloads are as the results have them.
void restore_variants(SQLite::Database& results, SQLite::Database& catalog);

}  // namespace fitgrid
