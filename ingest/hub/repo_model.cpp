#include "ingest/hub/repo_model.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "ingest/hub/gguf_repo.hpp"
#include "ingest/importers/hub_record.hpp"
#include "ingest/model_config/cross_check.hpp"
#include "ingest/model_config/module_patterns.hpp"
#include "ingest/model_config/named_sizes.hpp"
#include "ingest/store/known_names.hpp"
#include "ingest/validation/rules.hpp"
#include "schema/records/names.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// A judgement. A base's count has its vision tower in it, and a GGUF's has not. Further off, the
// card is wrong.
constexpr double most_ratio_to_base = 1.35;

class RepoReader {
 public:
  RepoReader(HubClient& hub, Batch& batch, const RepoInfo& repo, Draft& draft,
             std::vector<RepoFile>& files)
      : hub_(hub),
        batch_(batch),
        repo_(repo),
        fields_(draft.fields),
        files_(files),
        known_(batch.tables) {}

  bool read() {
    state_card();
    try {
      state_shape();
    } catch (const HubRefusal& refusal) {
      if (refusal.reason != HubRefusal::Reason::gated) {
        throw;
      }
      return state_gated(refusal);
    }
    return true;
  }

 private:
  void state_text(const char* field, const std::string& text) {
    if (!text.empty()) {
      fields_[field] = text;
    }
  }

  void state_card() {
    fields_["sources"] = {"hf-configs"};
    fields_["unverified"] = nlohmann::json::array();  // over what a scraped list said
    state_text("license", repo_.license);
    state_text("released", repo_.created);
    state_text("base_model", repo_.base_model);
    if (repo_.parameters) {
      fields_["parameters"] = *repo_.parameters;
    }
    if (repo_.has_tag("conversational")) {
      fields_["capabilities"].push_back("chat");
    }
    if (repo_.task == "image-text-to-text") {
      fields_["capabilities"].push_back("vision");
    }
  }

  std::optional<std::string> file_if_there(const RepoInfo& repo, std::string_view name) {
    try {
      return hub_.whole_file(repo.file_path(std::string(name)));
    } catch (const HubRefusal& refusal) {
      if (refusal.reason != HubRefusal::Reason::no_such_file) {
        throw;
      }
      return std::nullopt;
    }
  }

  std::optional<ModelDescription> config_of(const RepoInfo& repo) {
    const std::optional<std::string> text = file_if_there(repo, "config.json");
    if (!text) {
      return std::nullopt;
    }
    nlohmann::json config = parse_config_json(*text);
    ModelDescription description = describe_config(config);
    const bool is_named_quantized = has_any_part(lower_case(repo.id), {"fp4", "fp8"});
    if (is_named_quantized && !description.quantization) {
      add_modelopt_settings(config, file_if_there(repo, modelopt_file).value_or("{}"));
      description = describe_config(config);
    }
    return description;
  }

  void state_shape() {
    std::optional<ModelDescription> own;
    if (!repo_.has_gguf || repo_.has_safetensors) {
      own = config_of(repo_);
    }
    if (repo_.has_gguf || !own) {
      state_ggufs();
    }
    if (own) {
      state_description(fields_, *own);
      if (own->quantization) {
        state_quantized(*own->quantization, own->architecture);
      }
    } else if (!ggufs_.empty()) {
      state_gguf_shape();
    } else {
      throw Skip("it has neither a config.json nor a whole GGUF");
    }
  }

  void note_left_out(std::string_view why, std::vector<std::string> paths) {
    if (!paths.empty()) {
      std::ranges::transform(paths, paths.begin(), in_quotes);
      batch_.report.notes.push_back(
          fmt::format("hf:{}: left out, as {}: {}", repo_.id, why, fmt::join(paths, ", ")));
    }
  }

  void state_ggufs() {
    files_ = list_files(hub_, repo_);
    RepoGgufs sorted = sort_ggufs(files_, known_.quants());
    ggufs_ = std::move(sorted.of_model);
    for (const RepoGguf& gguf : ggufs_) {
      fields_["gguf_repo"] = repo_.id;
      if (gguf.quant != nullptr) {
        fields_["files"].emplace(gguf.quant->slug,
                                 nlohmann::json{{"weights_bytes", gguf.bytes},
                                                {"repo", repo_.id},
                                                {"file_name", gguf.paths.front()}});
      }
    }
    note_left_out("they are too small to be the model", sorted.too_small);
  }

  // The towers are a line of their own, at 16 bits.
  void state_checkpoint_size(const Quant& quant, const Architecture& architecture) {
    try {
      files_ = list_files(hub_, repo_);
      const std::int64_t bytes = safetensors_bytes(files_) - 2 * architecture.vision_parameters;
      if (bytes > 0) {
        fields_["files"][quant.slug] = {{"weights_bytes", bytes}, {"repo", repo_.id}};
      }
    } catch (const HubRefusal& refusal) {
      batch_.report.notes.push_back(
          fmt::format("hf:{}: sized from its config, since its files are not listed: {}", repo_.id,
                      refusal.what()));
    }
  }

  void state_quantized(const std::string& quantization, const Architecture& architecture) {
    if (quantization.starts_with("MLX")) {
      fields_["mlx_repo"] = repo_.id;
    }
    const Quant* quant = find_quant(known_.quants(), quantization);
    if (quant != nullptr && !reads_gguf(quant->runtime)) {
      state_checkpoint_size(*quant, architecture);
    }
    if (find_base()) {
      if (!repo_.parameters) {
        copy_from_base({"parameters"});
      }
      take_from_base();
    }
  }

  void state_gguf_shape() {
    if (repo_.context_limit) {
      fields_["context_limit"] = *repo_.context_limit;
    }
    if (find_base() && take_base_shape()) {
      copy_from_base({"parameters"});
    } else {
      const RepoGguf& smallest = *std::ranges::min_element(ggufs_, {}, [](const RepoGguf& gguf) {
        return std::pair(gguf.paths.size(), gguf.bytes);
      });
      const GgufModel model = read_remote_gguf(hub_, repo_, smallest);
      state_description(fields_, model.description);
      if (model.has_every_split && model.parameters > 0) {
        refuse_drafter(smallest.model, static_cast<double>(model.parameters));
        fields_["parameters"] = model.parameters;
      }
    }
    take_from_base();
  }

  // The model that this repo is a quantization of: in the catalog, or else on the Hub.
  bool find_base() {
    if (repo_.base_model.empty() || is_one_of(repo_.relation, {"merge", "adapter"})) {
      return false;
    }
    base_ = model_of_repo(batch_.tables, repo_.base_model);
    if (!base_.contains("parameters")) {
      try {
        if (const auto count =
                repo_info_in(hub_.object("/api/models/" + repo_.base_model)).parameters) {
          base_["parameters"] = *count;
        }
      } catch (const HubRefusal&) {
        return !base_.is_null();
      }
    }
    if (repo_.has_gguf && repo_.parameters && base_.contains("parameters")) {
      const double ratio =
          base_["parameters"].get<double>() / static_cast<double>(*repo_.parameters);
      if (std::max(ratio, 1 / ratio) > most_ratio_to_base) {
        base_ = nullptr;
        return false;
      }
    }
    return true;
  }

  // A pruned model names as its base the one that it was cut from.
  [[nodiscard]] bool is_as_large(const Architecture& base) const {
    const std::vector<KnownFile> files = known_files_of(ggufs_);
    return repo_.parameters ? explains_count(base, static_cast<double>(*repo_.parameters))
                            : explains_files(base, files);
  }

  bool take_base_shape() {
    if (base_.contains("architecture") &&
        stored_architecture(base_).basis != ShapeBasis::inferred) {
      if (!is_as_large(stored_architecture(base_))) {
        return false;
      }
      copy_from_base({"architecture", "layers", "heads", "kv_heads", "head_dim"});
      return true;
    }
    try {
      const std::optional<ModelDescription> description = config_of({.id = repo_.base_model});
      if (!description || !is_as_large(description->architecture)) {
        return false;
      }
      state_description(fields_, *description);
      return true;
    } catch (const HubRefusal&) {
      return false;  // a gated or vanished base: the GGUF's own header will do
    }
  }

  void copy_from_base(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (base_.contains(name)) {
        fields_[name] = base_[name];
      }
    }
  }

  void take_from_base() {
    copy_from_base({"nominal_params_b", "active_params_b"});
    if (!fields_.contains("context_limit")) {
      copy_from_base({"context_limit"});
    }
    // Cards also name as their base a model that was tuned first, whose scores are not theirs.
    const std::string base_name = squashed(repo_.base_model.substr(repo_.base_model.find('/') + 1));
    if (repo_.relation == "finetune" || squashed(repo_.id).find(base_name) == std::string::npos) {
      return;
    }
    copy_from_base({"released"});
    for (const char* list : {"benchmarks", "capabilities", "sources"}) {
      if (base_.contains(list)) {
        fields_[list] = nlohmann::json::parse(base_[list].get<std::string>());
      }
    }
  }

  // The count is public, and gives a typical shape until a token opens the files.
  bool state_gated(const HubRefusal& refusal) {
    const nlohmann::json known = model_of_repo(batch_.tables, repo_.id);
    if (!known.is_null() && stored_architecture(known).basis != ShapeBasis::inferred) {
      return false;
    }
    if (!fields_.contains("parameters")) {
      throw refusal;
    }
    fields_["shape"] = {{"model_type", repo_.family}};
    batch_.report.warnings.push_back(fmt::format(
        "hf:{}: {}. Until then its shape is inferred from its size", repo_.id, refusal.what()));
    return false;
  }

  HubClient& hub_;
  Batch& batch_;
  const RepoInfo& repo_;
  nlohmann::json& fields_;
  std::vector<RepoFile>& files_;
  KnownNames known_;
  std::vector<RepoGguf> ggufs_;
  nlohmann::json base_;  // its row in the catalog, or just its count, or null
};

}  // namespace

bool describe_repo(HubClient& hub, Batch& batch, const RepoInfo& repo, Draft& draft,
                   std::vector<RepoFile>& files) {
  return RepoReader(hub, batch, repo, draft, files).read();
}

}  // namespace fitgrid
