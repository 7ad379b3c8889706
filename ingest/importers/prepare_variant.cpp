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
  const nlohmann::json of_repo = model_of_repo(batch.tables, typed);
  nlohmann::json variant = batch.variants.with_slug(lower_case(typed));
  if (variant.is_null() && of_repo.is_null() && is_repo_id(typed)) {
    variant = batch.variants.of_repo(typed);
  }
  if (!variant.is_null()) {
    return *batch.shapes.find(variant["model"]);
  }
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
  const auto& [field, typed] = stated.front();
  std::string repo = typed.is_string() ? typed.get<std::string>() : "";
  repo = is_repo_id(repo) ? repo : build_name(repo).repo.value_or("");  // from its address
  if (!is_repo_id(repo) || repo.starts_with('-')) {
    throw FieldError(field, fmt::format("{} is not a Hub repo's id", shortened(typed.dump())));
  }
  return repo;
}

std::optional<Container> stated_container(const nlohmann::json& fields) {
  if (fields.contains("mlx_repo") && !fields.contains("gguf_repo")) {
    return Container::mlx;
  }
  return fields.contains("gguf_repo") ? std::optional(Container::gguf) : std::nullopt;
}

std::string presumed_local_name(const VariantDraft& draft, const std::string& label) {
  return fmt::format("{}-{}.gguf", draft.slug, label);
}

// `key` is a label, or the name of a GGUF. It gets no quant if its label says nothing known.
nlohmann::json stated_variant_file(const std::string& key, const nlohmann::json& stated,
                                   const VariantDraft& draft, std::optional<Container> container,
                                   KnownNames& known) {
  nlohmann::json file = stated.is_null() ? nlohmann::json::object() : file_entry(key, stated);
  const bool is_name = lower_case(key).ends_with(".gguf");
  const std::string label = is_name ? build_name(key).label : key;
  file["model"] = draft.model;
  if (!label.empty()) {
    file["label"] = label;
  }
  if (is_name) {
    file.emplace("file_name", key);
  }
  if (file.contains("file_name")) {
    describe_companion(file);
    container = build_name(file["file_name"].get<std::string>()).container;
  } else if (lower_case(label).starts_with("mmproj")) {
    throw FieldError("files", fmt::format("{} needs its file_name", in_quotes(label)));
  } else if (!draft.repo) {
    file["file_name"] = presumed_local_name(draft, label);
    container = Container::gguf;
  }
  const Quant* quant = quant_of_label(known.quants(), label, container);
  quant = quant != nullptr ? quant : quant_of_label(known.quants(), label);
  if (quant != nullptr) {
    file["quant"] = quant->slug;
  }
  if (lower_case(file.value("label", "")) == lower_case(file.value("quant", ""))) {
    file.erase("label");
  }
  return file;
}

void take_stated_files(VariantDraft& draft, const nlohmann::json& files,
                       std::optional<Container> container, Batch& batch, KnownNames& known) {
  container = container ? container : build_name(draft.repo.value_or("")).container;
  draft.files.clear();
  for (const auto& [key, stated] : files.items()) {
    draft.files.push_back(stated_variant_file(key, stated, draft, container, known));
  }
  // Real repos hold labels such as Q4_0_4_4. Alone and with no stated name, one is likelier a slip.
  const bool has_known =
      std::ranges::any_of(draft.files, [](auto& file) { return file.contains("quant"); });
  for (nlohmann::json& file : draft.files) {
    if (file.contains("quant") || file.contains("role")) {
      continue;
    }
    const std::string label = file.value("label", "");
    const std::string presumed = presumed_local_name(draft, label);
    const Quant* quant =
        has_known || file.value("file_name", presumed) != presumed
            ? nearest_quant(batch.tables, known.quants(), file, container.value_or(Container::gguf))
            : nullptr;
    file["quant"] = (quant != nullptr ? *quant : known.quant(label, "files")).slug;
  }
}

// As labels without sizes.
nlohmann::json usual_files(Batch& batch, KnownNames& known) {
  nlohmann::json files = nlohmann::json::object();
  for (const nlohmann::json& file : presumed_files(batch, known.quants(), "", Container::gguf)) {
    files[file["quant"].get<std::string>()] = nullptr;
  }
  return files;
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
          : draft_of_variant(stored);
  draft.origin = Origin::user;
  draft.revision.reset();
  const KnownShape& model =
      model_of_variant_record(fields.value("variant_of", draft.model), batch, known);
  draft.model = model.slug;
  const bool has_moved = repo && repo != draft.repo;
  draft.repo = repo ? repo : draft.repo;
  take_variant_figures(draft, fields);
  if (fields.contains("files")) {
    take_stated_files(draft, fields["files"], stated_container(fields), batch, known);
  } else if (has_moved) {
    draft.files = presumed_files(batch, known.quants(), *repo, stated_container(fields));
  } else if (stored.is_null()) {
    take_stated_files(draft, usual_files(batch, known), Container::gguf, batch, known);
  }
  if (draft.files.empty()) {
    batch.warn("files", "its repo's name states no quant that a runtime here loads. List them");
  }
  if (fields.contains("benchmarks")) {
    batch.warn("benchmarks",
               "not read: a variant has its model's quality. To have it rated, "
               "make it a model of its own");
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
