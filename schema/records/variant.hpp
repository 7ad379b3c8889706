#pragma once

// A variant is a row, and shares a list of files with its like. It becomes a Model only while a
// question about it is answered. The columns are explained in schema/catalog/migrations.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/records/model.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

FITGRID_ENUM(Relation, build, finetune, merge);

// In the names of a list's files, it stands for each variant's own `file_stem`.
inline constexpr std::string_view stem_mark = "{stem}";

struct FileList {
  std::int64_t id = 0;
  std::string model;
  std::optional<int> context_limit;
  std::string files;  // JSON

  FITGRID_FIELDS(id, model, context_limit, files);
};

struct VariantRow {
  std::string slug;
  std::string name;
  std::optional<std::string> repo;
  Relation relation = Relation::finetune;
  std::optional<std::int64_t> downloads;
  std::int64_t file_list_id = 0;
  std::optional<std::string> file_stem;
  std::string origin;

  FITGRID_FIELDS(slug, name, repo, relation, downloads, file_list_id, file_stem, origin);
};

// Stands for every variant of a list while its plans are made. Its slug, repo and stem are marks
// that need no quotes in a command, and whoever reads one puts a variant's own in their place.
const VariantRow& any_variant();

// The base's shape, facts and quality, with the variant's name and no files but its own. Those in a
// quant that is not among `quants` are left out.
Model model_of_variant(const Model& base, const VariantRow& variant, const FileList& list,
                       std::span<const Quant> quants);

// The columns by which a variant can be found.
FITGRID_ENUM(VariantKey, slug, repo, name, file_stem);

// The most downloaded variant with this text in that column, or null. It lives as long as the
// function does. The last argument holds its base.
using FindVariant =
    std::function<const Model*(VariantKey, const std::string&, const std::vector<Model>&)>;

}  // namespace fitgrid
