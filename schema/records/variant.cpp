#include "schema/records/variant.hpp"

#include <algorithm>
#include <memory>

#include <nlohmann/json.hpp>

#include "schema/records/build_name.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

template <class Value>
std::optional<Value> if_stated(const nlohmann::json& file, const char* field) {
  return file.contains(field) ? std::optional(file[field].get<Value>()) : std::nullopt;
}

Build build_of_variant(const nlohmann::json& file, const VariantRow& variant) {
  Build build{.model = variant.slug,
              .quant = if_stated<std::string>(file, "quant"),
              .repo = file.contains("is_local") ? std::nullopt : variant.repo,
              .label = if_stated<std::string>(file, "label"),
              .role = stored_enum<BuildRole>(file.value("role", "weights")),
              .file_name = if_stated<std::string>(file, "file_name"),
              .weights_bytes = if_stated<std::int64_t>(file, "weights_bytes"),
              .has_mtp = file.value("has_mtp", false),
              .origin = "hub"};
  if (build.file_name && variant.file_stem) {
    build.file_name = with_replaced(*build.file_name, stem_mark, *variant.file_stem);
  }
  return build;
}

// A file whose label says nothing known may need a runtime of its own, so it is planned only where
// there is no other.
void name_loadable_files(Model& model, std::span<const Quant> quants) {
  const auto is_weights = [](const Build& build) { return build.role == BuildRole::weights; };
  const auto is_usual = [&](const Build& build) {
    return is_weights(build) && (!build.label || quant_of_label(quants, *build.label) != nullptr);
  };
  const bool has_usual = std::ranges::any_of(model.builds, is_usual);
  for (Build& build : model.builds) {
    build.is_named = has_usual ? is_usual(build) : is_weights(build);
  }
}

// Tuning and converting often drop the tower and the prediction layers, so they must be seen.
void drop_absent_parts(Model& model, std::span<const Quant> quants) {
  const auto has_one = [&](auto test) { return std::ranges::any_of(model.builds, test); };
  const bool has_checkpoint = has_one([&](const Build& build) {
    const auto quant = std::ranges::find(quants, build.quant, &Quant::slug);
    return quant != quants.end() && !reads_gguf(quant->runtime);
  });
  if (!has_checkpoint && has_one([](const Build& build) { return build.file_name.has_value(); }) &&
      !has_one([](const Build& build) { return build.role == BuildRole::mmproj; })) {
    model.architecture.vision_parameters = 0;
    std::erase(model.capabilities, "vision");
  }
  if (!has_one([](const Build& build) { return build.has_mtp == true; })) {
    model.architecture.prediction_layers = 0;
  }
}

}  // namespace

const VariantRow& any_variant() {
  static const VariantRow marks{.slug = "fitgrid-slug-mark",
                                .name = "any variant",
                                .repo = "fitgrid-repo/fitgrid-key-mark",
                                .file_stem = "fitgrid-stem-mark"};
  return marks;
}

Model model_of_variant(const Model& base, const VariantRow& variant, const FileList& list,
                       std::span<const Quant> quants) {
  Model model = base;
  model.builds.clear();
  model.rating_base = std::make_shared<const Model>(base);
  model.variant_of = base.slug;
  model.slug = variant.slug;
  model.name = variant.name;
  model.hf_repo = variant.repo;
  model.base_model = base.hf_repo;
  model.organization.reset();
  model.license.reset();
  if (variant.repo) {
    model.organization = variant.repo->substr(0, variant.repo->find('/'));
  }
  if (list.context_limit) {
    model.context_limit = list.context_limit;
    model.facts.long_context.reset();
  }
  for (const nlohmann::json& file : nlohmann::json::parse(list.files)) {
    Build build = build_of_variant(file, variant);
    if (build.role != BuildRole::weights ||
        std::ranges::find(quants, build.quant, &Quant::slug) != quants.end()) {
      model.builds.push_back(std::move(build));
    }
  }
  name_loadable_files(model, quants);
  drop_absent_parts(model, quants);
  return model;
}

}  // namespace fitgrid
