#include "ingest/importers/folding.hpp"

#include <algorithm>

#include "ingest/validation/rules.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/build_name.hpp"
#include "schema/records/catalog.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

std::vector<std::string> words_of_repo(std::string_view name) {
  return split_at(lower_case(name), "-_./");
}

Relation relation_of(const std::string& repo, const KnownShape& model, const std::string& stated) {
  const std::vector<std::string> words = words_of_repo(repo.substr(repo.find('/') + 1));
  if (stated == "merge" || std::ranges::any_of(words, [](const std::string& word) {
        return is_one_of(word, {"merge", "slerp", "ties", "mergekit"});
      })) {
    return Relation::merge;
  }
  const bool is_tuned = is_one_of(stated, {"finetune", "adapter"});
  return !is_tuned && !model.repo.empty() && is_named_as_build(repo, model.repo)
             ? Relation::build
             : Relation::finetune;
}

}  // namespace

bool is_named_as_build(const std::string& repo, const std::string& base_repo) {
  const auto own_words = [](const std::string& id) {
    const std::string model = build_name(id).model;
    return words_of_repo(model.substr(model.find('/') + 1));
  };
  std::vector<std::string> rest = own_words(repo);
  const auto found = std::ranges::search(rest, own_words(base_repo));
  if (found.empty()) {
    return false;
  }
  rest.erase(found.begin(), found.end());
  const std::vector<std::string> maker = words_of_repo(base_repo.substr(0, base_repo.find('/')));
  return std::ranges::all_of(
      rest, [&](const std::string& word) { return word == "meta" || is_one_of(word, maker); });
}

VariantDraft variant_of_repo(Batch& batch, const std::string& repo, const KnownShape& model,
                             const std::string& stated, Origin origin) {
  const nlohmann::json known = batch.variants.of_repo(repo);
  return {.slug = known.is_null() ? slug_from_repo(repo) : known["slug"].get<std::string>(),
          .name = repo.substr(repo.find('/') + 1),
          .repo = repo,
          .model = model.slug,
          .relation = relation_of(repo, model, stated),
          .origin = origin};
}

std::vector<nlohmann::json> presumed_files(Batch& batch, const std::vector<Quant>& quants,
                                           const std::string& repo,
                                           std::optional<Container> stated) {
  std::vector<nlohmann::json> files = batch.tables.query(
      "SELECT quant, label, role, file_name, max(weights_bytes) AS weights_bytes FROM builds "
      "WHERE repo = ? AND (quant NOT NULL OR role <> 'weights') "
      "GROUP BY role, coalesce(label, quant)",
      {repo});
  if (!files.empty()) {
    return files;
  }
  const BuildName name = build_name(repo);
  const Container container = stated.value_or(name.container.value_or(Container::safetensors));
  if (container == Container::gguf && name.label.empty()) {
    return batch.tables.query(
        "SELECT DISTINCT value AS quant FROM publishers, json_each(usual_quants) "
        "WHERE coalesce(since, before) IS NULL AND name = coalesce((SELECT name FROM publishers "
        "WHERE name = ? COLLATE NOCASE), '*')",
        {repo.substr(0, repo.find('/'))});
  }
  const Quant* quant = quant_of_label(quants, name.label.empty() ? "bf16" : name.label, container);
  if (quant != nullptr) {
    files.push_back({{"quant", quant->slug}});
  }
  return files;
}

std::vector<std::string> take_foreign_files(std::vector<nlohmann::json>& files,
                                            const KnownShape& model,
                                            const std::vector<Quant>& quants) {
  const auto label_of = [](const nlohmann::json& file) {
    const bool is_weights = file.value("role", "weights") == "weights";
    return is_weights ? file.value("label", file.value("quant", "")) : "";
  };
  KnownOfModel known;
  for (const nlohmann::json& file : files) {
    const Quant* quant = find_slug(quants, file.value("quant", ""));
    if (quant != nullptr && file.contains("weights_bytes") && !label_of(file).empty()) {
      known.files.push_back({label_of(file), file["weights_bytes"], quant->bits_per_weight,
                             reads_gguf(quant->runtime)});
    }
  }
  Architecture shape = model.architecture;
  shape.basis = ShapeBasis::exact;  // or a large file would be taken to correct it
  std::vector<std::string> foreign = cross_check(shape, known).foreign_files;
  std::erase_if(files, [&](auto& file) { return is_one_of(label_of(file), foreign); });
  return foreign;
}

ShapeEvidence evidence_in(const Draft& draft) {
  nlohmann::json fields = draft.defaults;
  fields.update(draft.fields);
  ShapeEvidence evidence{.name = fields.value("hf_repo", fields.value("name", ""))};
  if (fields.contains("base_model")) {
    evidence.bases.push_back(fields["base_model"]);
  }
  if (fields.contains("parameters")) {
    evidence.parameters = fields["parameters"].get<double>();
  }
  if (fields.contains("context_limit")) {
    evidence.context_limit = fields["context_limit"].get<int>();
  }
  if (fields.contains("architecture")) {
    evidence.architecture = stored_architecture(fields);
    evidence.family = evidence.architecture->family;
  } else if (fields.contains("shape")) {
    evidence.figures = fields["shape"];
    evidence.family = evidence.figures.value("model_type", "");
  }
  return evidence;
}

void take_proven_base(Batch& batch, Draft& draft, ShapeEvidence evidence) {
  evidence.takes_unvouched = false;
  const std::optional<ProvenBase> base = batch.shapes.base_of(evidence);
  const KnownShape* itself = batch.shapes.find(draft.fields["slug"]);
  if (!base || &base->model == itself) {
    return;
  }
  const nlohmann::json row = batch.tables.row(RecordKind::models, base->model.slug);
  const nlohmann::json own_row = batch.tables.row(RecordKind::models, draft.fields["slug"]);
  if (base->is_claimed && draft.fields["slug"] != row.value("rated_as", "") &&
      (own_row.is_null() || own_row["origin"] != "bundled")) {
    draft.defaults["rated_as"] = row.value("rated_as", base->model.slug);
  }
  const std::optional<Architecture>& own = evidence.architecture;
  Architecture shape = base->model.architecture;
  if (own && own->basis <= shape.basis) {
    return;
  }
  if (own) {  // which knows better what this very checkpoint holds
    shape.vision_parameters = own->vision_parameters;
    shape.published_quant = own->published_quant;
    shape.published_millibits = own->published_millibits;
  }
  draft.fields.erase("shape");
  draft.fields["architecture"] = nlohmann::json(shape).dump();
  for (const char* figure : {"layers", "heads", "kv_heads", "head_dim", "parameters"}) {
    if (row.contains(figure)) {
      draft.fields[figure] = row[figure];
    }
  }
}

}  // namespace fitgrid
