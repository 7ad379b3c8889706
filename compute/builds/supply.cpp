#include "compute/builds/supply.hpp"

#include <algorithm>

#include "schema/architecture/tensors.hpp"
#include "schema/records/build_name.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// Nobody makes these of a model that was not published so.
constexpr auto own_formats = name_list("MXFP4", mxfp4_checkpoint, "INT4");

// Each of a model's builds asks this several times, and a name is slow to read.
bool is_named_as_gguf(const std::string& repo) {
  thread_local std::optional<std::pair<std::string, bool>> last;
  if (!last || last->first != repo) {
    last = {repo, build_name(repo).container == Container::gguf};
  }
  return last->second;
}

bool is_gguf_repo(const Model& model) {
  return model.hf_repo &&
         (model.hf_repo == model.named(BuildField::gguf_repo) || is_named_as_gguf(*model.hf_repo));
}

// No converter reads GGUF or MLX files.
bool holds_no_checkpoint(const Model& model) {
  return is_gguf_repo(model) ||
         (model.hf_repo && model.hf_repo == model.named(BuildField::mlx_repo)) ||
         model.architecture.published_quant.value_or("").starts_with("MLX");
}

// A repo that is named after its base is a build of it; any other is a model of its own.
bool is_build_of_base(const Model& model) {
  if (!model.base_model || !model.hf_repo) {
    return false;
  }
  const std::string base = squashed(model.base_model->substr(model.base_model->find('/') + 1));
  return (model.architecture.published_quant || holds_no_checkpoint(model)) &&
         squashed(*model.hf_repo).find(base) != std::string::npos;
}

// A wider quant only pads the maker's, and most quants keep MXFP4 experts as they are.
bool is_outdone_by_own_format(const Model& model, const Quant& quant, bool requantizes_experts) {
  const std::optional<std::string> own = checkpoint_of(model).quant;
  if (model.architecture.mxfp4_experts) {
    return !requantizes_experts;
  }
  const bool is_int4 = own == "INT4" || own == "GPTQ";
  return (own == "FP8" && quant.bits > 8) || (is_int4 && quant.bits > 4) ||
         (quant.slug == "AWQ" && is_published_as(model.architecture, "INT4"));
}

}  // namespace

bool has_only_own_files(const Model& model) {
  return model.variant_of ||
         (holds_no_checkpoint(model) && std::ranges::any_of(model.builds, [](const Build& build) {
            return build.role == BuildRole::weights && build.quant && build.weights_bytes;
          }));
}

bool is_usable_name(const std::optional<std::string>& name) {
  return name && !name->empty() && !name->starts_with('-') &&
         name->find_first_of("\r\n") == std::string::npos;
}

std::optional<OllamaTag> recorded_ollama_tag(const Model& model, const Quant& quant) {
  // Ollama's default builds were Q4_0 until then, and its bare names of giants lead to its cloud.
  constexpr std::string_view q4_k_m_default_since = "2024-10";
  constexpr std::int64_t most_bare_name_parameters = 100'000'000'000;
  const std::optional<std::string> named = model.named(BuildField::ollama);
  if (!reads_gguf(quant.runtime) || !is_usable_name(named)) {
    return std::nullopt;
  }
  const std::string tag = lower_case(*named);
  const bool is_local = !tag.ends_with("cloud") &&
                        (tag.find(':') != std::string::npos ||
                         parameter_counts(model.architecture).total < most_bare_name_parameters);
  const bool is_listed = std::ranges::any_of(
      model.builds, [&](const Build& build) { return build.repo == named && build.quant; });
  if (!is_local || is_listed) {
    return std::nullopt;
  }
  if (tag.ends_with("-" + lower_case(quant.slug))) {
    return OllamaTag{*named};
  }
  const bool names_a_quant = !build_name(tag).label.empty() || tag.ends_with("qat");
  const bool is_usual = quant.slug == (model.architecture.mxfp4_experts ? "MXFP4" : "Q4_K_M") &&
                        (!model.released || *model.released >= q4_k_m_default_since);
  return is_usual && !names_a_quant ? std::optional(OllamaTag{*named, true}) : std::nullopt;
}

Checkpoint checkpoint_of(const Model& model) {
  const Architecture& architecture = model.architecture;
  const bool is_build = !has_only_own_files(model) && is_build_of_base(model);
  const bool has_none = !is_build && (holds_no_checkpoint(model) || model.variant_of);
  Checkpoint checkpoint{.repo = is_build ? model.base_model : model.hf_repo};
  if (has_none || !is_usable_name(checkpoint.repo)) {
    checkpoint.repo.reset();
  }
  if ((!is_build && !has_none) || architecture.mxfp4_experts) {
    checkpoint.quant = architecture.published_quant;
  }
  return checkpoint;
}

double checkpoint_bytes(const Model& model) {
  const Architecture& architecture = model.architecture;
  const Checkpoint checkpoint = checkpoint_of(model);
  // Four bits come with their scales, and with some matrices that are left wider.
  const bool is_narrow = architecture.mxfp4_experts || checkpoint.quant.value_or("FP8") != "FP8";
  const double wide_bits = checkpoint.quant ? 8 : 16;
  const std::int64_t parameters = model.parameters.value_or(parameter_counts(architecture).total +
                                                            architecture.vision_parameters);
  return static_cast<double>(parameters) * (is_narrow ? 4.6 : wide_bits) / 8;
}

std::optional<std::string> checkpoint_repo_in(const Model& model, const Quant& quant) {
  if (reads_gguf(quant.runtime) || model.variant_of) {
    return std::nullopt;
  }
  if (is_published_as(model.architecture, quant.slug) && !is_gguf_repo(model)) {
    return is_usable_name(model.hf_repo) ? model.hf_repo : std::nullopt;
  }
  const Checkpoint checkpoint = checkpoint_of(model);
  return quant.bits == 16 && !checkpoint.quant ? checkpoint.repo : std::nullopt;
}

bool can_be_made(const Checkpoint& checkpoint, const Quant& quant) {
  if (reads_gguf(quant.runtime)) {
    // The other mixes need an importance matrix, or are one publisher's own.
    return quant.mix && !quant.mix_ratio;
  }
  if (traits_of(quant.runtime).container == Container::mlx) {
    return quant.bits < 16;
  }
  return !checkpoint.quant && is_one_of(quant.slug, {"AWQ", "BF16", "FP8", "INT4", "NVFP4"});
}

bool is_own_format(const Model& model, const Quant& quant) {
  const std::optional<std::string> own = checkpoint_of(model).quant;
  if (reads_gguf(quant.runtime)) {
    return model.architecture.mxfp4_experts && quant.slug == "MXFP4";
  }
  return own && is_one_of(*own, {"MXFP4", "FP8", "INT4"}) && quant.slug != "AWQ" &&
         is_published_as(model.architecture, quant.slug);
}

Supply supply_of(const Model& model, const BuildChoice& choice, bool requantizes_experts) {
  const Quant& quant = choice.quant;
  const Build* weights = choice.weights;
  const bool is_own = is_own_format(model, quant);
  if (has_only_own_files(model) && (weights == nullptr || weights->quant)) {
    return weights != nullptr ? Supply::published : Supply::withheld;
  }
  if (!is_own && (weights == nullptr || !weights->is_named) &&
      is_outdone_by_own_format(model, quant, requantizes_experts)) {
    return Supply::withheld;
  }
  if (weights != nullptr) {
    return weights->quant || !reads_gguf(quant.runtime) ? Supply::published : Supply::presumed;
  }
  if (checkpoint_repo_in(model, quant)) {
    return Supply::published;
  }
  if (const std::optional<OllamaTag> tag = recorded_ollama_tag(model, quant)) {
    return tag->is_presumed ? Supply::presumed : Supply::published;
  }
  const bool is_wanted = is_own || !is_one_of(quant.slug, own_formats);
  const bool is_at_hand = is_published_as(model.architecture, quant.slug);
  // What no public tool makes may still be had somewhere, if the user put it in the grid.
  const bool is_possible = !traits_of(quant.runtime).is_server || !checkpoint_of(model).quant;
  return is_at_hand || (is_wanted && is_possible) ? Supply::to_make : Supply::withheld;
}

}  // namespace fitgrid
