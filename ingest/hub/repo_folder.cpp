#include "ingest/hub/repo_folder.hpp"

#include <algorithm>
#include <iterator>

#include "ingest/hub/gguf_repo.hpp"
#include "ingest/hub/listed_builds.hpp"
#include "ingest/hub/repo_model.hpp"
#include "ingest/importers/folding.hpp"
#include "ingest/importers/hub_record.hpp"
#include "ingest/model_config/describe.hpp"
#include "ingest/validation/rules.hpp"
#include "schema/records/build_name.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// A judgement: a build, of a tune, of a tune, of the model.
constexpr std::size_t most_bases_followed = 3;

ShapeEvidence listed_evidence(const RepoInfo& repo) {
  ShapeEvidence evidence{
      .name = repo.id, .family = repo.family, .context_limit = repo.context_limit};
  if (!repo.base_model.empty()) {
    evidence.bases = {repo.base_model};
  }
  if (repo.parameters) {
    evidence.parameters = static_cast<double>(*repo.parameters);
  }
  return evidence;
}

bool is_plain_checkpoint(const RepoInfo& repo) {
  const BuildName name = build_name(repo.id);
  return repo.has_safetensors && repo.parameters && !repo.is_quantized && !name.container &&
         repo.library != "mlx" && (name.label.empty() || name.label.ends_with("16"));
}

}  // namespace

std::optional<RepoInfo> RepoFolder::base_info(const std::string& id) try {
  RepoInfo info = repo_info_in(hub_.object("/api/models/" + id));
  info.id = id;
  return info;
} catch (const HubRefusal&) {
  return std::nullopt;
}

// The Hub is asked for a base's base only where several models have the shape.
std::optional<ProvenBase> RepoFolder::proven_base(ShapeEvidence evidence) {
  for (;;) {
    std::optional<ProvenBase> base = batch_.shapes.base_of(evidence);
    if (!base || base->is_claimed || !base->has_rivals || evidence.bases.empty() ||
        evidence.bases.size() == most_bases_followed ||
        !batch_.variants.of_repo(evidence.bases.back()).is_null()) {
      return base;
    }
    const std::optional<RepoInfo> further = base_info(evidence.bases.back());
    if (!further || further->base_model.empty()) {
      return base;
    }
    evidence.bases.push_back(further->base_model);
  }
}

// A classifier or a reward model may have the very count of its base.
void RepoFolder::refuse_other_head(const RepoInfo& repo) try {
  if (!repo.class_name.ends_with("ForCausalLM") && !repo.class_name.ends_with("Generation")) {
    describe_config(parse_config_json(hub_.whole_file(repo.file_path("config.json"))));
  }
} catch (const HubRefusal&) {
  return;  // its count and its task have to do
}

// A listing has names, and the size of one file. The others' cannot be told from their labels: even
// one publisher's differ by over 5% among the tunes of a shape.
std::vector<RepoFile> RepoFolder::gguf_files(const RepoInfo& repo) {
  std::vector<std::string> paths;
  std::ranges::copy_if(repo.file_names, std::back_inserter(paths),
                       [](const std::string& path) { return lower_case(path).ends_with(".gguf"); });
  if (paths.size() == 1 && repo.sampled_file_bytes) {
    return {{paths.front(), *repo.sampled_file_bytes}};
  }
  return list_files(hub_, repo);
}

// `quantization` is what its config states, which says more than a name or a size.
std::vector<nlohmann::json> RepoFolder::builds_of(const RepoInfo& repo,
                                                  const std::vector<RepoFile>& files,
                                                  const KnownShape& model,
                                                  const std::string& quantization) {
  std::vector<nlohmann::json> builds =
      builds_among(files, repo, model.slug, batch_.tables, known_.quants());
  const bool has_ggufs = !builds.empty() && builds.front().contains("file_name");
  if (has_ggufs) {
    if (is_plain_checkpoint(repo)) {
      builds.push_back({{"quant", "BF16"}});
    }
  } else if (const Quant* quant = find_quant(known_.quants(), quantization)) {
    builds.resize(1);
    builds.front()["quant"] = quant->slug;
  } else if (!quantization.empty() && !quantization.starts_with("MLX")) {
    builds.clear();
  } else if (builds.empty() && repo.has_safetensors && !repo.is_quantized) {
    builds = presumed_files(batch_, known_.quants(), repo.id);
  }
  return builds;
}

void RepoFolder::store(const RepoInfo& repo, const KnownShape& model,
                       std::vector<nlohmann::json> files, std::optional<int> context_limit,
                       const std::string& revision) {
  const nlohmann::json base = batch_.variants.of_repo(repo.base_model);
  const bool is_of_a_merge = !base.is_null() && base["relation"] == name_of(Relation::merge);
  VariantDraft draft = variant_of_repo(
      batch_, repo.id, model, is_of_a_merge || repo.has_tag("merge") ? "merge" : repo.relation,
      Origin::hub);
  take_foreign_files(files, model, known_.quants());
  draft.files = std::move(files);
  draft.downloads = repo.downloads;
  draft.context_limit = context_limit;
  draft.revision = revision;
  batch_.variants.put(std::move(draft));
}

bool RepoFolder::fold_as_listed(const RepoInfo& repo, const std::string& revision) {
  ShapeEvidence evidence = listed_evidence(repo);
  std::vector<RepoFile> files;
  if (repo.has_gguf) {
    files = gguf_files(repo);
    const std::vector<RepoGguf> ggufs = sort_ggufs(files, known_.quants()).of_model;
    if (ggufs.empty()) {
      return false;
    }
    evidence.files = known_files_of(ggufs);
  } else if (is_plain_checkpoint(repo)) {
    refuse_other_head(repo);
  } else {
    return false;  // only its config tells its quant and its shape
  }
  const std::optional<ProvenBase> base = proven_base(std::move(evidence));
  if (base) {
    store(repo, base->model, builds_of(repo, files, base->model, ""), repo.context_limit, revision);
  }
  return base.has_value();
}

DescribedRepo RepoFolder::described(const RepoInfo& repo, Draft draft) {
  DescribedRepo found{repo, std::move(draft)};
  found.is_open = describe_repo(hub_, batch_, repo, found.draft, found.files);
  return found;
}

bool RepoFolder::fold_as_described(const DescribedRepo& repo, const std::string& revision) {
  ShapeEvidence evidence = evidence_in(repo.draft);
  evidence.takes_inferred = !repo.is_open;
  const std::optional<ProvenBase> base = proven_base(evidence);
  if (!base) {
    return false;
  }
  const std::string quantization = evidence.architecture && !repo.info.has_gguf
                                       ? evidence.architecture->published_quant.value_or("")
                                       : "";
  const bool needs_sizes = repo.files.empty() && !is_plain_checkpoint(repo.info);
  store(repo.info, base->model,
        builds_of(repo.info, needs_sizes ? list_files(hub_, repo.info) : repo.files, base->model,
                  quantization),
        evidence.context_limit, revision);
  return true;
}

std::optional<DescribedRepo> RepoFolder::origin_of(const DescribedRepo& repo) {
  std::optional<DescribedRepo> origin;
  for (std::size_t step = 0; step < most_bases_followed; ++step) {
    const DescribedRepo& last = origin ? *origin : repo;
    const std::string& id = last.info.base_model;
    if (id.empty() || !last.draft.fields.contains("architecture") ||
        !model_of_repo(batch_.tables, id).is_null()) {
      break;
    }
    Draft draft = draft_for_repo(batch_.tables, id, Origin::hub, "hf:" + id);
    const std::optional<RepoInfo> info = base_info(id);
    if (!info || info->has_gguf || batch_.variants.is_held_back(draft.fields["slug"])) {
      break;
    }
    try {
      DescribedRepo base = described(*info, std::move(draft));
      if (!base.is_open || !is_same_shape(stored_architecture(base.draft.fields),
                                          stored_architecture(last.draft.fields))) {
        break;
      }
      origin = std::move(base);
    } catch (const Skip&) {
      break;  // a base that cannot be read is no fault of this repo, which will do in its place
    } catch (const Error& error) {
      if (error.code() != ExitCode::bad_input) {
        throw;
      }
      break;
    }
  }
  return origin;
}

}  // namespace fitgrid
