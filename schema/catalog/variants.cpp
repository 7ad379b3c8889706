#include "schema/catalog/variants.hpp"

#include <array>
#include <map>
#include <memory>

#include <fmt/format.h>

#include "schema/catalog/catalog_db.hpp"
#include "schema/sqlite/record_io.hpp"
#include "schema/support/checksum.hpp"

namespace fitgrid {
namespace {

constexpr std::string_view variants_with_downloads =
    "SELECT v.*, downloads FROM variants v LEFT JOIN variant_downloads USING (id)";

// A catalog's variants in the order of their slugs.
class VariantWalk {
 public:
  explicit VariantWalk(SQLite::Database& catalog)
      : rows_(catalog,
              "SELECT slug, file_list_id, json_array(name, repo, relation, file_stem), downloads "
              "FROM variants LEFT JOIN variant_downloads USING (id) ORDER BY slug") {
    for (const FileList& list : read_file_lists(catalog)) {
      const std::string files = fmt::format("{} {}", list.context_limit.value_or(0), list.files);
      lists_[list.id] = {list.model, Checksum().add(files).hex()};
    }
    step();
  }

  void step() {
    is_done = !rows_.executeStep();
    if (!is_done) {
      const auto& [its_model, files] = lists_[rows_.getColumn(1).getInt64()];
      slug = rows_.getColumn(0).getString();
      model = its_model;
      content = rows_.getColumn(2).getString() + files;
      downloads = rows_.getColumn(3).getString();
    }
  }

  bool is_done = false;
  std::string slug;
  std::string model;
  std::string content;
  std::string downloads;

 private:
  SQLite::Statement rows_;
  std::map<std::int64_t, std::pair<std::string, std::string>> lists_;
};

class VariantTally {
 public:
  void add(const VariantWalk& variant) {
    constexpr std::size_t most_named = 3;
    if (named_.size() < most_named) {
      named_.push_back(variant.slug);
    }
    ++count_;
    checksum_.add(variant.slug).add(variant.model).add(variant.content);
  }

  void report(std::vector<RecordChange>& changes, ChangeKind kind,
              Json fields = Json::object()) const {
    if (count_ == 0) {
      return;
    }
    const std::int64_t others = count_ - std::ssize(named_);
    changes.push_back({.table = "variants",
                       .key = fmt::format("{}{}", fmt::join(named_, ", "),
                                          others > 0 ? fmt::format(" and {} more", others) : ""),
                       .change = kind,
                       .fields = std::move(fields),
                       .row = kind == ChangeKind::removed ? "" : checksum_.hex(),
                       .count = count_});
  }

 private:
  std::vector<std::string> named_;
  std::int64_t count_ = 0;
  Checksum checksum_;
};

class VariantFinder {
 public:
  VariantFinder(const std::filesystem::path& file, std::vector<Quant> quants)
      : catalog_(open_database(file, SQLite::OPEN_READONLY)), quants_(std::move(quants)) {}

  const Model* find(VariantKey key, const std::string& text, const std::vector<Model>& models) {
    SQLite::Statement rows(catalog_,
                           fmt::format("{} WHERE {} = ? ORDER BY downloads DESC, slug LIMIT 1",
                                       variants_with_downloads, name_of(key)));
    rows.bind(1, text);
    for (const VariantRow& variant : read_records<VariantRow>(rows)) {
      if (const auto known = found_.find(variant.slug); known != found_.end()) {
        return &known->second;
      }
      for (const FileList& list : read_records<FileList>(
               catalog_,
               fmt::format("SELECT * FROM file_lists WHERE id = {}", variant.file_list_id))) {
        if (const Model* base = find_slug(models, list.model)) {
          return &(found_[variant.slug] = model_of_variant(*base, variant, list, quants_));
        }
      }
    }
    return nullptr;
  }

 private:
  SQLite::Database catalog_;
  std::vector<Quant> quants_;
  std::map<std::string, Model> found_;
};

}  // namespace

std::vector<FileList> read_file_lists(SQLite::Database& catalog) {
  return read_records<FileList>(
      catalog,
      "SELECT * FROM file_lists l WHERE EXISTS (SELECT 1 FROM variants WHERE file_list_id = l.id) "
      "ORDER BY model, context_limit, files");
}

void for_each_variant(SQLite::Database& catalog, const std::function<void(VariantRow&)>& visit) {
  SQLite::Statement rows(catalog, fmt::format("{} JOIN file_lists l ON l.id = file_list_id "
                                              "ORDER BY model, downloads DESC, slug",
                                              variants_with_downloads));
  for_each_record<VariantRow>(rows, visit);
}

std::string checksum_of_variants(SQLite::Database& catalog) {
  VariantWalk variant(catalog);
  if (variant.is_done) {
    return "";
  }
  Checksum checksum;
  for (; !variant.is_done; variant.step()) {
    checksum.add(variant.slug).add(" ").add(variant.model).add(variant.content);
    checksum.add(variant.downloads).add("\n");
  }
  return checksum.hex();
}

std::vector<RecordChange> variant_changes(SQLite::Database& before, SQLite::Database& after) {
  VariantTally added;
  VariantTally removed;
  VariantTally moved;
  VariantTally changed;
  Json first_move;
  for (VariantWalk old(before), now(after); !old.is_done || !now.is_done;) {
    if (old.is_done || (!now.is_done && now.slug < old.slug)) {
      added.add(now);
      now.step();
    } else if (now.is_done || old.slug < now.slug) {
      removed.add(old);
      old.step();
    } else {
      if (old.model != now.model) {
        moved.add(now);
        first_move.emplace("variant_of", Json{{"before", old.model}, {"after", now.model}});
      } else if (old.content != now.content) {
        changed.add(now);
      }
      old.step();
      now.step();
    }
  }
  std::vector<RecordChange> changes;
  added.report(changes, ChangeKind::added);
  removed.report(changes, ChangeKind::removed);
  moved.report(changes, ChangeKind::changed, first_move);
  changed.report(changes, ChangeKind::changed);
  return changes;
}

FindVariant variant_finder(const std::filesystem::path& catalog, std::vector<Quant> quants) {
  const auto finder = naming_errors(catalog, catalog_format, [&] {
    return std::make_shared<VariantFinder>(catalog, std::move(quants));
  });
  return [=](VariantKey key, const std::string& text, const std::vector<Model>& models) {
    return naming_errors(catalog, catalog_format, [&] { return finder->find(key, text, models); });
  };
}

}  // namespace fitgrid
