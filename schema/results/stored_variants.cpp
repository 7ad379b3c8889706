#include "schema/results/stored_variants.hpp"

#include <map>
#include <utility>

#include <SQLiteCpp/VariadicBind.h>

#include "schema/catalog/variants.hpp"
#include "schema/sqlite/record_io.hpp"

namespace fitgrid {
namespace {

constexpr const char* variant_tables = R"(
  CREATE TABLE _file_lists (id INTEGER PRIMARY KEY, model TEXT, context_limit INTEGER, files TEXT);
  CREATE TABLE _variants (
    -- By model, and the most downloaded first.
    slug TEXT NOT NULL, name TEXT COLLATE NOCASE, repo TEXT COLLATE NOCASE, relation TEXT,
    downloads INTEGER, file_list_id INTEGER, file_stem TEXT COLLATE NOCASE, origin TEXT, model_id INTEGER))";

// Sorting once is quicker than keeping them in order.
constexpr const char* variant_indexes = R"(
  CREATE UNIQUE INDEX _variants_by_slug ON _variants (slug);
  CREATE INDEX _variants_by_repo ON _variants (repo);
  CREATE INDEX _variants_by_name ON _variants (name);
  CREATE INDEX _variants_by_stem ON _variants (file_stem);
  CREATE INDEX _variants_by_model ON _variants (model_id))";

void bind_variant(SQLite::Statement& statement, const VariantRow& variant) {
  int index = 0;
  VariantRow::fields(variant, [&](const char* /*name*/, const auto& value) {
    bind_value(statement, ++index, value);
  });
}

void copy_variants(SQLite::Database& catalog, SQLite::Database& results) {
  std::map<std::string, std::int64_t> model_ids;
  for (SQLite::Statement model(results, "SELECT slug, id FROM _models"); model.executeStep();) {
    model_ids[model.getColumn(0).getString()] = model.getColumn(1).getInt64();
  }
  std::vector<FileList> lists = read_file_lists(catalog);
  std::map<std::int64_t, const FileList*> by_old_id;
  std::int64_t next_id = std::ssize(model_ids);
  for (FileList& list : lists) {
    by_old_id[std::exchange(list.id, next_id++)] = &list;
  }
  insert_records(results, "_file_lists", lists);
  SQLite::Statement insert(results, "INSERT INTO _variants VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for_each_variant(catalog, [&](VariantRow& variant) {
    const FileList& list = *by_old_id.at(variant.file_list_id);
    variant.file_list_id = list.id;
    bind_variant(insert, variant);
    insert.bind(insert.getBindParameterCount(), model_ids.at(list.model));
    insert.exec();
    insert.reset();
  });
}

}  // namespace

void add_file_lists(Catalog& records, SQLite::Database& catalog) {
  records.file_lists = read_file_lists(catalog);
  records.variants_checksum = checksum_of_variants(catalog);
}

void write_variants(SQLite::Database& results, SQLite::Database* catalog) {
  results.exec(variant_tables);
  if (catalog != nullptr) {
    copy_variants(*catalog, results);
  }
  results.exec(variant_indexes);
}

void for_each_variant_of(SQLite::Database& results, std::int64_t model_id,
                         const std::function<void(VariantRow&)>& visit) {
  SQLite::Statement rows(results, "SELECT * FROM _variants WHERE model_id = ? ORDER BY rowid");
  rows.bind(1, model_id);
  for_each_record<VariantRow>(rows, visit);
}

void read_top_variants(SQLite::Database& results, Dimensions& dimensions) {
  SQLite::Statement rows(results,
                         "SELECT * FROM _variants WHERE model_id = ? ORDER BY rowid LIMIT 10");
  for (GridModel& model : dimensions.models) {
    rows.bind(1, model.id);
    model.top_variants = read_records<VariantRow>(rows);
    rows.reset();
  }
}

bool has_variant_called(SQLite::Database& results, const std::string& text) {
  SQLite::Statement row(results,
                        "SELECT 1 FROM _variants WHERE slug = lower(?1) OR repo = ?1 OR name = ?1 "
                        "OR file_stem = ?1");
  row.bind(1, text);
  return row.executeStep();
}

void restore_variants(SQLite::Database& results, SQLite::Database& catalog) {
  if (!results.tableExists("_variants")) {
    return;
  }
  catalog.exec("SAVEPOINT restore; DELETE FROM file_lists");
  // Without its outline, a list takes no new variant, which then gets one of its own.
  SQLite::Statement list(catalog, "INSERT INTO file_lists VALUES (?, ?, ?, ?, '')");
  for (const FileList& stored : read_records<FileList>(results, "SELECT * FROM _file_lists")) {
    int index = 0;
    FileList::fields(stored, [&](const char*, auto& value) { bind_value(list, ++index, value); });
    list.exec();
    list.reset();
  }
  SQLite::Statement variant(
      catalog, "INSERT INTO variants VALUES (NULL, ?1, ?2, ?3, ?4, ?6, ?7, NULL, ?8, NULL)");
  SQLite::Statement downloads(catalog, "INSERT INTO variant_downloads VALUES (?, ?)");
  SQLite::Statement rows(results, "SELECT * FROM _variants");
  for_each_record<VariantRow>(rows, [&](const VariantRow& stored) {
    bind_variant(variant, stored);
    variant.exec();
    variant.reset();
    if (stored.downloads) {
      SQLite::bind(downloads, catalog.getLastInsertRowid(), *stored.downloads);
      downloads.exec();
      downloads.reset();
    }
  });
  catalog.exec("RELEASE restore");
}

}  // namespace fitgrid
