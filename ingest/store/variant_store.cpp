#include "ingest/store/variant_store.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "ingest/store/batch.hpp"
#include "ingest/store/reading.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/build_name.hpp"
#include "schema/support/checksum.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

constexpr std::string_view variant_rows =
    "SELECT v.*, model, context_limit, files, downloads FROM variants v "
    "JOIN file_lists l ON l.id = file_list_id LEFT JOIN variant_downloads d ON d.id = v.id";

template <class Value>
nlohmann::json value_or_null(const std::optional<Value>& value) {
  return value ? nlohmann::json(*value) : nlohmann::json();
}

template <class Value>
std::optional<Value> value_if_any(const nlohmann::json& row, const char* column) {
  return row.contains(column) ? std::optional(row[column].get<Value>()) : std::nullopt;
}

// What its files' names start with. It goes into stored commands as it is, so it needs no quotes.
std::optional<std::string> stem_of_files(const std::vector<nlohmann::json>& files) {
  const auto weights = std::ranges::find_if(files, [](const nlohmann::json& file) {
    return file.contains("file_name") && !file.contains("role");
  });
  const bool holds_the_mark = std::ranges::any_of(files, [](const nlohmann::json& file) {
    return file.value("file_name", "").find(stem_mark) != std::string::npos;
  });
  if (weights == files.end() || holds_the_mark) {
    return std::nullopt;
  }
  const std::string path = (*weights)["file_name"];
  const std::string name = path.substr(path.rfind('/') + 1);
  std::string stem = build_name(name).model;
  stem.erase(std::ranges::mismatch(stem, name).in1, stem.end());
  return is_repo_id(stem) && !stem.starts_with('-') ? std::optional(stem) : std::nullopt;
}

// Only what a list holds, in an order that does not depend on the source's.
void trim_files(std::vector<nlohmann::json>& files) {
  for (nlohmann::json& file : files) {
    for (auto field = file.begin(); field != file.end();) {
      const bool is_kept =
          is_one_of(field.key(), {"quant", "label", "file_name", "weights_bytes"}) ||
          (field.key() == "role" && *field != "weights") ||
          (field.key() == "has_mtp" && *field == true);
      field = is_kept ? std::next(field) : file.erase(field);
    }
  }
  std::vector<std::pair<std::string, nlohmann::json>> keyed;
  for (nlohmann::json& file : files) {
    std::string key = fmt::format("{} {} {}", file.value("role", ""), file.value("quant", ""),
                                  file.value("label", ""));
    keyed.emplace_back(std::move(key), std::move(file));
  }
  std::ranges::stable_sort(keyed, {},
                           [](auto& entry) -> const std::string& { return entry.first; });
  std::ranges::transform(keyed, files.begin(), [](auto& entry) { return std::move(entry.second); });
}

std::vector<std::int64_t> sizes_of_files(const auto& files) {
  std::vector<std::int64_t> sizes;
  sizes.reserve(files.size());
  for (const nlohmann::json& file : files) {
    sizes.push_back(file.value("weights_bytes", std::int64_t{0}));
  }
  return sizes;
}

// Files of one shape and label differ by their headers.
bool is_alike_in_size(std::int64_t bytes, std::int64_t other_bytes) {
  constexpr std::int64_t parts = 100;
  return std::abs(bytes - other_bytes) <= bytes / parts;
}

nlohmann::json variant_with_slug(CatalogTables& tables, const std::string& slug) {
  static const std::string sql = fmt::format("{} WHERE slug = ?", variant_rows);
  auto rows = tables.query(sql, {slug});
  return rows.empty() ? nlohmann::json() : std::move(rows.front());
}

}  // namespace

nlohmann::json VariantStore::with_slug(const std::string& slug) {
  return variant_with_slug(batch_.tables, slug);
}

nlohmann::json VariantStore::of_repo(const std::string& repo) {
  static const std::string sql = fmt::format("{} WHERE repo = ? LIMIT 1", variant_rows);
  auto rows = batch_.tables.query(sql, {repo});
  return rows.empty() ? with_slug(slug_from_repo(repo)) : std::move(rows.front());
}

bool VariantStore::is_held_back(const std::string& slug) {
  return !batch_.revives_removed &&
         !batch_.tables
              .query("SELECT 1 FROM removed WHERE kind IN ('models', 'variants') AND slug = ?",
                     {slug})
              .empty();
}

std::int64_t VariantStore::list_for(const VariantDraft& draft) {
  Checksum outline;
  outline.add(fmt::to_string(draft.context_limit.value_or(0)));
  for (const nlohmann::json& file : draft.files) {
    for (const auto& [field, value] : file.items()) {
      outline.add("\n").add(field).add(value.is_string() ? value.get_ref<const std::string&>()
                                                         : "");
    }
  }
  const std::string hex = outline.hex();
  const auto [alike, is_unread] = lists_.try_emplace({draft.model, hex});
  if (is_unread) {
    for (const nlohmann::json& row : batch_.tables.query(
             "SELECT id, files FROM file_lists WHERE (model, outline) = (?, ?) ORDER BY id",
             {draft.model, hex})) {
      alike->second.emplace_back(
          row["id"], sizes_of_files(nlohmann::json::parse(row["files"].get<std::string>())));
    }
  }
  const std::vector<std::int64_t> sizes = sizes_of_files(draft.files);
  for (const auto& [id, listed] : alike->second) {
    if (std::ranges::equal(sizes, listed, is_alike_in_size)) {
      return id;
    }
  }
  const std::int64_t id =
      batch_.tables
          .query(
              "INSERT INTO file_lists VALUES (NULL, ?, ?, ?, ?) RETURNING id",
              {draft.model, value_or_null(draft.context_limit), statement_text(draft.files), hex})
          .at(0)["id"];
  alike->second.emplace_back(id, sizes);
  return id;
}

void VariantStore::put(VariantDraft draft) {
  check_slug(RecordKind::models, draft.slug);
  if (batch_.shapes.find(draft.slug) != nullptr) {
    throw FieldError("variant_of", fmt::format("{} is a model of its own. Remove it first, or give "
                                               "the variant another slug",
                                               draft.slug));
  }
  if (is_held_back(draft.slug)) {
    return;
  }
  const nlohmann::json stored = with_slug(draft.slug);
  if (!stored.is_null() &&
      stored_enum<Origin>(stored["origin"].get<std::string>()) > draft.origin) {
    confirm(stored, draft.origin == Origin::hub ? draft.downloads : std::nullopt);
    return;
  }
  const std::string slug = draft.slug;
  const std::optional<std::int64_t> downloads = draft.downloads;
  if (!write(std::move(draft),
             batch_.reading != nullptr ? nlohmann::json(batch_.reading->source()) : nullptr)) {
    confirm(stored, downloads);
    return;
  }
  may_have_spare_lists_ = may_have_spare_lists_ || !stored.is_null();
  ++(stored.is_null() ? batch_.report.variants.added : batch_.report.variants.updated);
  batch_.change("DELETE FROM removed WHERE kind IN ('models', 'variants') AND slug = ?", {slug});
}

// False if it is stored so already.
bool VariantStore::write(VariantDraft draft, const nlohmann::json& source) {
  if (const std::optional<int> limit = batch_.shapes.find(draft.model)->context_limit;
      limit && draft.context_limit >= limit) {
    draft.context_limit.reset();
  }
  trim_files(draft.files);
  const std::optional<std::string> stem = stem_of_files(draft.files);
  for (nlohmann::json& file : draft.files) {
    if (!draft.repo) {  // their commands differ, so such files are a list of their own
      file["is_local"] = true;
    }
    if (stem && file.contains("file_name")) {
      file["file_name"] = with_replaced(file["file_name"], *stem, stem_mark);
    }
  }
  const int written = batch_.tables.change(
      R"(INSERT INTO variants VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE
         SET (name, repo, relation, file_list_id, file_stem, revision, origin, source)
           = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
         WHERE (name COLLATE BINARY, repo COLLATE BINARY, relation, file_list_id,
                file_stem COLLATE BINARY, revision, origin) IS NOT (?2, ?3, ?4, ?5, ?6, ?7, ?8))",
      {draft.slug, draft.name, value_or_null(draft.repo), name_of(draft.relation), list_for(draft),
       value_or_null(stem), value_or_null(draft.revision), name_of(draft.origin), source});
  if (written > 0) {
    batch_.note_change();
    write_downloads(draft.slug, draft.downloads);
  }
  return written > 0;
}

void VariantStore::confirm(const nlohmann::json& row, std::optional<std::int64_t> downloads) {
  ++batch_.report.variants.unchanged;
  if (row.value("downloads", nlohmann::json()) != value_or_null(downloads)) {
    write_downloads(row["slug"], downloads);
  }
}

void VariantStore::write_downloads(const std::string& slug, std::optional<std::int64_t> downloads) {
  if (downloads) {
    batch_.change(
        "INSERT OR REPLACE INTO variant_downloads SELECT id, ? FROM variants WHERE slug = ?",
        {*downloads, slug});
  }
}

bool VariantStore::is_as_published(const std::string& slug, CatalogTables& published) {
  const auto content = [&](CatalogTables& tables) {
    nlohmann::json row = variant_with_slug(tables, slug);
    for (const char* field : {"id", "file_list_id", "downloads", "source"}) {
      row[field] = nullptr;
    }
    return row;
  };
  return content(batch_.tables) == content(published);
}

std::vector<std::string> VariantStore::withdraw(const std::string& source,
                                                TurnedDown& turned_down) {
  std::vector<std::string> slugs;
  for (const nlohmann::json& row :
       turned_down.catalog.query("SELECT slug FROM variants WHERE source = ?", {source})) {
    const std::string slug = row["slug"];
    if (is_as_published(slug, turned_down.published) ||
        batch_.tables.change("DELETE FROM variants WHERE (slug, source) = (?, ?)",
                             {slug, source}) == 0) {
      continue;
    }
    slugs.push_back(slug);
    batch_.note_change();
    may_have_spare_lists_ = true;
    const nlohmann::json earlier = variant_with_slug(turned_down.published, slug);
    if (!earlier.is_null() && batch_.shapes.find(earlier["model"]) != nullptr) {
      write(draft_of_variant(earlier), earlier.value("source", nlohmann::json()));
    }
    if (!turned_down.published
             .query("SELECT 1 FROM removed WHERE (kind, slug) = ('variants', ?)", {slug})
             .empty()) {
      batch_.change("INSERT OR IGNORE INTO removed VALUES ('variants', ?)", {slug});
    }
  }
  return slugs;
}

void VariantStore::give_way(const std::string& slug, const std::string& repo) {
  const int dropped =
      batch_.tables.change("DELETE FROM variants WHERE slug = ? OR repo = ?", {slug, repo});
  batch_.tables.change("DELETE FROM removed WHERE kind = 'variants' AND slug = ?", {slug});
  may_have_spare_lists_ = may_have_spare_lists_ || dropped > 0;
}

void VariantStore::finish() {
  if (may_have_spare_lists_) {
    batch_.change("DELETE FROM file_lists WHERE id NOT IN (SELECT file_list_id FROM variants)");
  }
}

VariantDraft draft_of_variant(const nlohmann::json& row) {
  VariantDraft draft{.slug = row["slug"],
                     .name = row["name"],
                     .repo = value_if_any<std::string>(row, "repo"),
                     .model = row["model"],
                     .relation = stored_enum<Relation>(row["relation"].get<std::string>()),
                     .downloads = value_if_any<std::int64_t>(row, "downloads"),
                     .context_limit = value_if_any<int>(row, "context_limit"),
                     .files = nlohmann::json::parse(row["files"].get<std::string>()),
                     .revision = value_if_any<std::string>(row, "revision"),
                     .origin = stored_enum<Origin>(row["origin"].get<std::string>())};
  for (nlohmann::json& file : draft.files) {
    if (row.contains("file_stem") && file.contains("file_name")) {
      file["file_name"] =
          with_replaced(file["file_name"], stem_mark, row["file_stem"].get<std::string>());
    }
  }
  return draft;
}

}  // namespace fitgrid
