#include "ingest/store/reading.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "ingest/store/batch.hpp"
#include "ingest/store/statements.hpp"
#include "ingest/validation/fields.hpp"

namespace fitgrid {
namespace {

using nlohmann::json;

RecordKind kind_of(const json& said) {
  return stored_enum<RecordKind>(said["kind"].get<std::string>());
}

std::string subject_of(const json& said) {
  const json& fields = said["fields"];
  return statement_text({said["kind"], has_slug(kind_of(said)) ? fields["slug"] : fields});
}

// An empty object if the source has said nothing of it.
json noted(CatalogTables& tables, const std::string& about, const std::string& source) {
  const auto rows =
      tables.query("SELECT said FROM readings WHERE (about, source) = (?, ?)", {about, source});
  return rows.empty() ? json::object() : json::parse(rows[0]["said"].get<std::string>());
}

// Finds the rows that have another's values in some columns.
struct RowTest {
  RowTest(const json& row, const std::vector<std::string>& columns)
      : sql(fmt::format("({}) IS ({})", fmt::join(columns, ", "),
                        fmt::join(std::vector(columns.size(), '?'), ", "))) {
    for (const std::string& column : columns) {
      values.push_back(row.value(column, json()));
    }
  }

  std::string sql;
  std::vector<json> values;
};

std::vector<std::string> column_names(CatalogTables& tables, const char* sql, RecordKind kind) {
  std::vector<std::string> names;
  for (const json& column : tables.query(sql, {name_of(kind)})) {
    names.push_back(column["name"]);
  }
  return names;
}

// Those in which a row equals the one that it corrects.
std::vector<std::string> key_columns(CatalogTables& tables, RecordKind kind) {
  return column_names(tables,
                      "SELECT c.name FROM pragma_index_list(?) i, pragma_index_info(i.name) c "
                      "WHERE i.\"unique\" AND c.name IS NOT NULL",
                      kind);
}

const json& statement_fields(const Statements& statements, Origin origin) {
  static const json none = json::object();
  const auto found = statements.find(origin);
  return found == statements.end() ? none : found->second.fields;
}

// Whether no other source has stated the field since.
bool is_still_from(const json& stated, const std::string& field, const json& value,
                   const std::string& source) {
  if (!stated.contains(field)) {
    return false;
  }
  if (!stated.contains(stated_by_key)) {
    return !disagrees(stated[field], value);
  }
  const std::string file = stater_of(stated, field);
  return file == source || file.starts_with(source + '/');
}

}  // namespace

SourceReading::SourceReading(Batch& batch, std::string source, TurnedDown* turned_down)
    : batch_(batch), source_(std::move(source)), turned_down_(turned_down) {
  if (turned_down_ == nullptr) {
    return;
  }
  withdrawn_variants_ = batch_.variants.withdraw(source_, *turned_down_);
  for (const json& row : turned_down_->catalog.query(
           "SELECT about, said FROM readings WHERE source = ?", {source_})) {
    json said = json::parse(row["said"].get<std::string>());
    const RecordKind kind = kind_of(said);
    if (has_slug(kind) ? withdraw_fields(kind, said) : withdraw_row(kind, said["fields"])) {
      withdrawn_[row["about"]] = std::move(said);
    }
  }
}

void SourceReading::note(const Draft& draft) {
  if (draft.origin == Origin::bundled) {  // a device that the source only names
    return;
  }
  json said = {{"kind", name_of(draft.kind)}, {"fields", draft.fields}};
  if (has_slug(draft.kind)) {
    said["fields"].erase(stated_by_key);
    said["origin"] = name_of(draft.origin);
    said["defaults"] = draft.defaults;
  }
  said_.try_emplace(subject_of(said), json::object()).first->second.update(said, true);
}

bool SourceReading::withdraw_row(RecordKind kind, const json& row) {
  CatalogTables& published = turned_down_->published;
  const auto published_rows = [&](const RowTest& test) {
    return published.query(fmt::format("SELECT * FROM {} WHERE {}", name_of(kind), test.sql),
                           test.values);
  };
  std::vector<std::string> columns;
  for (const auto& [column, value] : row.items()) {
    columns.push_back(column);
  }
  const RowTest same(row, columns);
  if (!published_rows(same).empty()) {
    return false;
  }
  batch_.change(fmt::format("DELETE FROM {} WHERE {}", name_of(kind), same.sql), same.values);
  if (const auto key = key_columns(published, kind); !key.empty()) {
    for (const json& corrected : published_rows(RowTest(row, key))) {
      batch_.attempt({source_}, [&] { batch_.tables.write_row(kind, corrected); });
    }
  }
  return true;
}

// What another source has said since the published night comes back from under a withdrawn value.
void SourceReading::restore_overruled(json& stated, const json& said) {
  const std::string about = subject_of(said);
  for (const json& row : batch_.tables.query(
           "SELECT source, said FROM readings WHERE about = ? AND source <> ?", {about, source_})) {
    const json other = json::parse(row["said"].get<std::string>());
    const json published =
        noted(turned_down_->published, about, row["source"]).value("fields", json::object());
    for (const auto& [field, value] : other["fields"].items()) {
      if (field != "slug" && other["origin"] == said["origin"] && said["fields"].contains(field) &&
          stated.contains(stated_by_key) && published.value(field, json()) != value) {
        stated[field] = value;
        stated[stated_by_key][field] = row["source"];
      }
    }
  }
}

// Only from the statement. The record follows when the source states it again, or else in `settle`.
// Leaves in `said` just the slug and the fields that were withdrawn.
bool SourceReading::withdraw_fields(RecordKind kind, json& said) {
  const std::string slug = said["fields"]["slug"];
  const auto origin = stored_enum<Origin>(said["origin"].get<std::string>());
  Statements statements = read_statements(batch_.tables, kind, slug);
  if (!statements.contains(origin)) {
    return false;
  }
  const Statements earlier = read_statements(turned_down_->published, kind, slug);
  const json& published = statement_fields(earlier, origin);
  json& stated = statements.at(origin).fields;
  json withdrawn = {{"slug", slug}};
  for (const auto& [field, value] : said["fields"].items()) {
    if (field == "slug" || !is_still_from(stated, field, value, source_) ||
        published.value(field, json()) == stated[field]) {
      continue;
    }
    withdrawn[field] = value;
    stated.erase(field);
    if (published.contains(field)) {
      stated[field] = published[field];
    }
    if (published.contains(field) && published.contains(stated_by_key)) {
      stated[stated_by_key][field] = stater_of(published, field);
    }
  }
  const bool is_withdrawn = withdrawn.size() > 1 || published.empty();
  said["fields"] = std::move(withdrawn);
  if (is_withdrawn) {
    restore_overruled(stated, said);
    write_statement(batch_.tables, kind, slug, origin, statements.at(origin));
  }
  return is_withdrawn;
}

void SourceReading::settle(RecordKind kind, const json& said) {
  const std::string slug = said["fields"]["slug"];
  const auto origin = stored_enum<Origin>(said["origin"].get<std::string>());
  CatalogTables& published = turned_down_->published;
  json left = statement_fields(read_statements(batch_.tables, kind, slug), origin);
  for (const char* own : {"slug", stated_by_key}) {
    left.erase(own);
  }
  for (const auto& [field, value] : said["defaults"].items()) {
    left.erase(field);
  }
  if (left.empty() && !read_statements(published, kind, slug).contains(origin)) {
    batch_.change("DELETE FROM statements WHERE (kind, slug, origin) = (?, ?, ?)",
                  {name_of(kind), slug, name_of(origin)});
  }
  if (batch_.merge_again(kind, slug) || !published.row(kind, slug).is_null()) {
    return;
  }
  batch_.drop(kind, slug);
  if (!published.query("SELECT 1 FROM removed WHERE (kind, slug) = (?, ?)", {name_of(kind), slug})
           .empty()) {
    batch_.change("INSERT OR IGNORE INTO removed VALUES (?, ?)", {name_of(kind), slug});
  }
}

void SourceReading::finish() {
  auto unsaid = std::ranges::count_if(withdrawn_variants_, [&](const std::string& slug) {
    return batch_.variants.is_as_published(slug, turned_down_->published);
  });
  for (const auto& entry : withdrawn_) {
    const json& said = entry.second;
    if (has_slug(kind_of(said))) {
      batch_.attempt({source_}, [&] { settle(kind_of(said), said); });
    }
    const auto again = said_.find(entry.first);
    const auto fields = said["fields"].items();
    const auto is_restated = [&](const auto& field) {
      return again->second["fields"].contains(field.key());
    };
    if (again == said_.end() || !std::all_of(fields.begin(), fields.end(), is_restated)) {
      ++unsaid;
      batch_.change("DELETE FROM readings WHERE (about, source) = (?, ?)", {entry.first, source_});
    }
  }
  if (unsaid > 0) {
    batch_.report.notes.push_back(
        fmt::format("{}: withdrew what it no longer says of {} unpublished record{}", source_,
                    unsaid, unsaid > 1 ? "s" : ""));
  }
  for (const auto& [about, said] : said_) {
    const json earlier = noted(batch_.tables, about, source_);
    json all = earlier;
    all.update(said, true);
    if (all != earlier) {
      batch_.change("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)",
                    {about, source_, statement_text(all)});
    }
  }
}

}  // namespace fitgrid
