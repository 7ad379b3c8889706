// A model's record that has `variant_of`, or whose slug is a variant's.

#include <fmt/format.h>

#include "ingest/importers/folding.hpp"
#include "ingest/importers/hub_record.hpp"
#include "ingest/importers/place_build.hpp"
#include "ingest/importers/prepare.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/build_name.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

const KnownShape& model_of_variant_record(const std::string& typed, Batch& batch,
                                          KnownNames& known) {
  if (const KnownShape* model = batch.shapes.find(lower_case(typed))) {
    return *model;
  }
  // A tune of a tune has the same shape.
  if (const nlohmann::json variant = batch.variants.with_slug(lower_case(typed));
      !variant.is_null()) {
    return *batch.shapes.find(variant["model"]);
  }
  const nlohmann::json of_repo = model_of_repo(batch.tables, typed);
  return *batch.shapes.find(of_repo.is_null() ? known.model(typed, "variant_of").slug
                                              : of_repo["slug"].get<std::string>());
}

// Where its files are. The repo goes into commands, so it must be one.
std::optional<std::string> repo_of_files(const nlohmann::json& fields) {
  std::vector<std::pair<const char*, nlohmann::json>> stated;
  for (const nlohmann::json& file : fields.value("files", nlohmann::json::object())) {
    if (file.contains("repo")) {
      stated.emplace_back("files", file["repo"]);
    }
  }
  if (std::ranges::any_of(stated, [&](auto& each) { return each != stated.front(); })) {
    throw FieldError("files", "a variant's files are in one repo. Make a record for each");
  }
  for (const char* field : {"gguf_repo", "mlx_repo", "hf_repo"}) {
    if (fields.contains(field)) {
      stated.emplace_back(field, fields[field]);
    }
  }
  if (stated.empty()) {
    return std::nullopt;
  }
  const auto& [field, repo] = stated.front();
  if (!repo.is_string() || !is_repo_id(repo.get<std::string>()) ||
      repo.get<std::string>().starts_with('-')) {
    throw FieldError(field, fmt::format("{} is not a Hub repo's id", shortened(repo.dump())));
  }
  return repo.get<std::string>();
}

nlohmann::json stated_variant_file(const std::string& label, const nlohmann::json& stated,
                                   const VariantDraft& draft, Batch& batch, KnownNames& known) {
  nlohmann::json file = file_entry(label, stated);
  file.update({{"label", label}, {"model", draft.model}});
  if (file.contains("file_name")) {
    describe_companion(file);
  } else if (lower_case(label).starts_with("mmproj")) {
    throw FieldError("files", fmt::format("{} needs its file_name", in_quotes(label)));
  } else if (!draft.repo) {
    file["file_name"] = fmt::format("{}-{}.gguf", draft.slug, label);
  }
  const std::optional<Container> container =
      build_name(file.value("file_name", draft.repo.value_or(""))).container;
  const Quant* quant = quant_of_label(known.quants(), label, container);
  quant = quant != nullptr ? quant : quant_of_label(known.quants(), label);
  if (quant == nullptr && file.contains("file_name")) {
    quant = nearest_quant(batch.tables, known.quants(), file, container);
  }
  if (quant != nullptr || !file.contains("role")) {
    file["quant"] = (quant != nullptr ? *quant : known.quant(label, "files")).slug;
  }
  if (lower_case(file.value("label", "")) == lower_case(file.value("quant", ""))) {
    file.erase("label");
  }
  return file;
}

void take_stated_files(VariantDraft& draft, const nlohmann::json& files, Batch& batch,
                       KnownNames& known) {
  if (!files.is_object()) {
    throw FieldError("files", "must be a JSON object");
  }
  draft.files.clear();
  for (const auto& [label, stated] : files.items()) {
    draft.files.push_back(stated_variant_file(label, stated, draft, batch, known));
  }
}

VariantDraft draft_of_stored(const nlohmann::json& row) {
  VariantDraft draft{.slug = row["slug"],
                     .name = row["name"],
                     .model = row["model"],
                     .relation = stored_enum<Relation>(row["relation"].get<std::string>()),
                     .files = files_of_variant(row)};
  if (row.contains("repo")) {
    draft.repo = row["repo"];
  }
  if (row.contains("context_limit")) {
    draft.context_limit = row["context_limit"].get<int>();
  }
  return draft;
}

std::string slug_of_variant(const nlohmann::json& fields, const std::optional<std::string>& repo,
                            Batch& batch) {
  if (fields.contains("slug")) {
    return fields["slug"];
  }
  if (repo) {
    const nlohmann::json known = batch.variants.of_repo(*repo);
    return known.is_null() ? slug_from_repo(*repo) : known["slug"].get<std::string>();
  }
  if (!fields.contains("name")) {
    throw FieldError("slug", "missing: a variant needs a slug, a name or a repo");
  }
  return slug_from_name(fields["name"].get<std::string>());
}

void take_variant_figures(VariantDraft& draft, const nlohmann::json& fields) {
  draft.name = fields.value("name", draft.name);
  if (fields.contains("relation")) {
    draft.relation = stored_enum<Relation>(fields["relation"].get<std::string>());
  }
  if (fields.contains("downloads")) {
    draft.downloads = fields["downloads"].get<std::int64_t>();
    if (*draft.downloads < 0) {
      throw FieldError("downloads", "cannot be negative");
    }
  }
  if (fields.contains("context_limit")) {
    constexpr double longest_context = 1e9;
    if (fields["context_limit"] < 1 || fields["context_limit"] > longest_context) {
      throw FieldError("context_limit", "is implausible");
    }
    draft.context_limit = fields["context_limit"].get<int>();
  }
}

}  // namespace

void put_variant_record(const nlohmann::json& fields, Batch& batch, KnownNames& known) {
  const std::optional<std::string> repo = repo_of_files(fields);
  const std::string slug = slug_of_variant(fields, repo, batch);
  if (batch.variants.is_held_back(slug)) {
    throw Skip("you removed it. `fitgrid ingest` brings it back");
  }
  const nlohmann::json stored = batch.variants.with_slug(slug);
  VariantDraft draft =
      stored.is_null()
          ? VariantDraft{.slug = slug, .name = repo ? repo->substr(repo->find('/') + 1) : slug}
          : draft_of_stored(stored);
  const KnownShape& model =
      model_of_variant_record(fields.value("variant_of", draft.model), batch, known);
  draft.model = model.slug;
  const bool has_moved = repo && repo != draft.repo;
  draft.repo = repo ? repo : draft.repo;
  take_variant_figures(draft, fields);
  if (fields.contains("files")) {
    take_stated_files(draft, fields["files"], batch, known);
  } else if (has_moved) {
    draft.files = presumed_files(batch, known.quants(), *repo, fields.contains("gguf_repo"));
  }
  if (const auto foreign = take_foreign_files(draft.files, model, known.quants());
      !foreign.empty()) {
    throw FieldError("files",
                     fmt::format("the size of {} is not that of {} in that quant. Check the bytes, "
                                 "or make it a model of its own",
                                 in_quotes(foreign.front()), model.slug));
  }
  batch.variants.put(std::move(draft));
}

}  // namespace fitgrid
