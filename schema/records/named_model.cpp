#include "schema/records/named_model.hpp"

#include <set>

#include <fmt/format.h>

#include "schema/records/build_name.hpp"
#include "schema/records/ollama_tags.hpp"

namespace fitgrid {
namespace {

bool is_same_name(std::string_view one, std::string_view other) {
  return one.size() == other.size() && lower_case(one) == lower_case(other);
}

std::string_view last_piece(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::vector<Build> weights_where(const std::vector<Build>& builds, auto is_wanted) {
  std::vector<Build> found;
  std::ranges::copy_if(builds, std::back_inserter(found), [&](const Build& build) {
    return build.role == BuildRole::weights && build.quant && is_wanted(build);
  });
  return found;
}

// By its repo if the name has one, and else by its file.
bool is_where_named(const Build& build, const BuildName& name) {
  if (name.repo) {
    return build.repo && is_same_name(*build.repo, *name.repo);
  }
  return name.file && build.file_name && is_same_name(last_piece(*build.file_name), *name.file);
}

class NameReader {
 public:
  NameReader(const Catalog& catalog, std::string_view typed, ExitCode failure)
      : quants_(catalog.quants),
        find_variant_(catalog.find_variant),
        typed_(typed),
        name_(build_name(typed)),
        failure_(failure) {}

  NamedModel read(const Names<Model>& models, const std::optional<std::string>& label,
                  Wording wording) {
    refuse_companion();
    find_model(models, wording, label.has_value());
    if (named_.model->variant_of && !fixes_build_of_variant(label.has_value())) {
      return std::move(named_);
    }
    if (label && name_.is_tag() && name_.label.empty()) {
      name_ = {};  // a tag that states no quant may stand for the model
    }
    const std::vector<Build> there = weights_where(named_.model->builds, [&](const Build& build) {
      return named_.model->variant_of || is_where_named(build, name_);
    });
    const bool is_one_download = name_.container != Container::gguf || name_.is_tag();
    if (there.empty() && name_.label.empty() &&
        name_.repo.value_or("").starts_with("mlx-community/")) {
      name_.label = "bf16";  // it names every other width
    }
    named_.builds = is_one_download ? there : of_file_or_label(there);
    if (label) {
      narrow_to(*label);
    }
    if (named_.builds.empty()) {
      read_without_record(there);
    }
    for (const Build& build : named_.builds) {
      const Quant* quant = find_slug(quants_, *build.quant);
      if (quant != nullptr && find_slug(named_.quants, quant->slug) == nullptr) {
        named_.quants.push_back(*quant);
      }
    }
    return std::move(named_);
  }

 private:
  void refuse_companion() const {
    const std::string file = lower_case(last_piece(name_.file.value_or("")));
    const bool is_tower = file.find("mmproj") != std::string::npos;
    if (is_tower || !drafter_kind(file).empty()) {
      throw Error(failure_,
                  fmt::format("{} is a {}, which runs beside a model. Name the file of the weights",
                              in_quotes(typed_), is_tower ? "vision tower" : "drafter"));
    }
  }

  [[nodiscard]] const Model* model_of_tag(const std::vector<Model>& all) const {
    const TagReading reading = name_.is_tag() ? read_tag(all, name_) : TagReading();
    if (!reading.rivals.empty()) {
      throw Error(failure_,
                  fmt::format("it is not on record which model {} is today. Name one of {}",
                              in_quotes(typed_), fmt::join(reading.rivals, ", ")));
    }
    return reading.model;
  }

  // A checkpoint's name means the model, unless it is a quantized one and no other quant is given.
  void take_own_name(const Model& model, bool has_other_label) {
    named_.model = &model;
    const Quant* quant = quant_of_label(quants_, name_.label, name_.container);
    const bool is_plain = has_other_label || quant == nullptr || quant->bits >= 16;
    if (is_plain && name_.container != Container::gguf) {
      name_ = {};
    } else if (std::ranges::none_of(model.builds, [&](const Build& build) {
                 return is_where_named(build, name_);
               })) {
      name_.repo.reset();
    }
  }

  // A slug or a repo is the variant's alone. A bare name gives way to a model's, since anyone can
  // call a repo "Qwen3-8B".
  [[nodiscard]] const Model* variant_named(const Names<Model>& models) {
    if (!find_variant_) {
      return nullptr;
    }
    const auto by = [&](VariantKey key, const std::string& text) {
      return find_variant_(key, text, models.records());
    };
    if (const Model* variant = by(VariantKey::slug, lower_case(typed_))) {
      name_ = {};
      return variant;
    }
    if (name_.repo && !name_.is_tag()) {
      return by(VariantKey::repo, *name_.repo);
    }
    if (!models.find(name_.model, Wording::whole).empty()) {
      return nullptr;
    }
    const Model* variant = name_.file ? by(VariantKey::file_stem, name_.model)
                                      : by(VariantKey::name, std::string(trimmed(typed_)));
    if (variant == nullptr && !name_.is_tag()) {
      variant = by(name_.file ? VariantKey::name : VariantKey::file_stem, name_.model);
    }
    if (variant != nullptr && variant->hf_repo &&
        variant->hf_repo->find('/') != std::string::npos &&
        is_same_name(variant->name, last_piece(*variant->hf_repo))) {
      named_.warning = fmt::format("{} is taken for {}", in_quotes(typed_), *variant->hf_repo);
    }
    return variant;
  }

  // A variant has only its own files, so a name that picks none of them leaves all to the search.
  bool fixes_build_of_variant(bool has_other_label) {
    const Model& variant = *named_.model;
    const std::vector<Build> own = weights_where(variant.builds, [](const Build&) { return true; });
    if (own.empty()) {
      throw Error(failure_, fmt::format("{} has no files that a runtime here loads. It is a "
                                        "variant of {}, which has the same shape",
                                        in_quotes(typed_), *variant.variant_of));
    }
    // The repo's own name may hold a label, as "a/b-AWQ" does.
    const std::string own_name = variant.hf_repo.value_or(variant.name);
    if (!name_.file && name_.label == build_name(own_name).label &&
        !typed_.ends_with(":" + name_.label)) {
      name_.label.clear();
    }
    name_.repo = own_name;
    name_.container = traits_of(find_slug(quants_, *own.front().quant)->runtime).container;
    return has_other_label || name_.file || !name_.label.empty();
  }

  void find_model(const Names<Model>& models, Wording wording, bool has_other_label) {
    const std::vector<Model>& all = models.records();
    if (const Model* model = find_slug(all, lower_case(typed_))) {
      named_.model = model;
      name_ = {};
      return;
    }
    const auto is_own = [&](const Model& model) {
      const std::string repo = model.hf_repo.value_or("");
      return is_same_name(repo, name_.repo.value_or("/")) || is_same_name(model.name, typed_) ||
             is_same_name(last_piece(repo), typed_);
    };
    if (std::ranges::count_if(all, is_own) == 1 && !typed_.empty()) {
      take_own_name(*std::ranges::find_if(all, is_own), has_other_label);
      return;
    }
    const auto has_it = [&](const Model& model) {
      return std::ranges::any_of(model.builds,
                                 [&](const Build& build) { return is_where_named(build, name_); });
    };
    // A file's name alone may be one that many repos use.
    const auto owners = std::ranges::count_if(all, has_it);
    const bool is_known = owners == 1 || (owners > 1 && name_.repo);
    named_.model = is_known ? &*std::ranges::find_if(all, has_it) : variant_named(models);
    named_.model = named_.model != nullptr ? named_.model : model_of_tag(all);
    if (named_.model == nullptr) {
      named_.model = &models.resolve("model", name_.model, wording, failure_);
    }
  }

  [[nodiscard]] std::vector<Build> with_label(const std::vector<Build>& builds,
                                              const std::string& label) const {
    const Quant* quant = quant_of_label(quants_, label, name_.container);
    const std::optional<Container> container =
        quant != nullptr ? traits_of(quant->runtime).container : name_.container;
    const std::string key = label_key(label);
    return weights_where(builds, [&](const Build& build) {
      const Quant* own = find_slug(quants_, *build.quant);
      return own != nullptr && (!container || traits_of(own->runtime).container == container) &&
             label_key(build.label_or_quant()) == key;
    });
  }

  // A repo's Q4_K_M may be called UD-Q4_K_M.
  [[nodiscard]] std::vector<Build> with_label_or_quant(const std::vector<Build>& builds,
                                                       const std::string& label) const {
    std::vector<Build> found = with_label(builds, label);
    const Quant* quant = find_quant(quants_, label);
    if (found.empty() && quant != nullptr) {
      found = weights_where(builds, [&](const Build& build) { return build.quant == quant->slug; });
    }
    return found;
  }

  [[nodiscard]] std::vector<Build> of_file_or_label(const std::vector<Build>& there) const {
    std::vector<Build> found = weights_where(there, [&](const Build& build) {
      return name_.file && build.file_name &&
             is_same_name(last_piece(*build.file_name), last_piece(*name_.file));
    });
    if (!found.empty() || (name_.file && name_.label.empty())) {
      return found;
    }
    return name_.label.empty() ? there : with_label_or_quant(there, name_.label);
  }

  void narrow_to(const std::string& label) {
    const std::vector<Build> kept = with_label_or_quant(named_.builds, label);
    const bool is_fixed = !name_.label.empty() || named_.builds.size() == 1;
    const Quant* wanted = quant_of_label(quants_, label, name_.container);
    const bool agrees =
        named_.builds.empty()
            ? wanted != nullptr && wanted == quant_of_label(quants_, name_.label, name_.container)
            : !kept.empty();
    if (is_fixed && !agrees) {
      throw Error(
          failure_,
          fmt::format("{} is in {}, and not in {}. Name only one of them", in_quotes(typed_),
                      name_.label.empty() ? named_.builds[0].label_or_quant() : name_.label,
                      in_quotes(label)));
    }
    named_.builds = kept;
    name_.label = label;
  }

  [[nodiscard]] Error no_such_label(const std::vector<Build>& builds) const {
    std::set<std::string> labels;
    for (const Build& build : weights_where(builds, [](const Build&) { return true; })) {
      labels.insert(build.label_or_quant());
    }
    if (name_.repo && !labels.empty() && &builds != &named_.model->builds) {
      return {failure_, fmt::format("no {} of {} is on record. It has {}",
                                    in_quotes(name_.label.empty() ? *name_.file : name_.label),
                                    *name_.repo, fmt::join(labels, ", "))};
    }
    std::ranges::copy(slugs_of(quants_), std::inserter(labels, labels.end()));
    return {failure_, unknown_name_message("quant", name_.label, {labels.begin(), labels.end()})};
  }

  // The name gives at most a format.
  void leave_quant_open() {
    if (name_.repo && name_.container == Container::mlx) {
      throw Error(failure_,
                  fmt::format("the width of {} is not on record. Give it with --quant, as in 4bit",
                              *name_.repo));
    }
    if (name_.repo && name_.container) {
      named_.warning =
          fmt::format("the files of {} are not on record, so this is for the usual ones of {}",
                      *name_.repo, named_.model->slug);
    }
    std::ranges::copy_if(quants_, std::back_inserter(named_.quants), [&](const Quant& quant) {
      return quant.in_grid && traits_of(quant.runtime).container == name_.container;
    });
  }

  void read_without_record(const std::vector<Build>& there) {
    const Model& model = *named_.model;
    if (model.variant_of ||
        std::ranges::any_of(there, [](auto& build) { return build.weights_bytes.has_value(); })) {
      throw no_such_label(there);
    }
    if (name_.label.empty() && name_.is_tag()) {
      name_ = {.label = model.architecture.mxfp4_experts ? "MXFP4" : "Q4_K_M"};  // Ollama's usual
    }
    if (name_.label.empty()) {
      leave_quant_open();
      return;
    }
    const Quant* quant = quant_of_label(quants_, name_.label, name_.container);
    const bool is_slug = quant != nullptr && is_same_name(quant->slug, name_.label);
    const std::vector<Build> alike =
        is_slug ? std::vector<Build>() : with_label(model.builds, name_.label);
    if (quant == nullptr && alike.empty()) {
      throw no_such_label(model.builds);
    }
    // "Qwen/Qwen3-8B" with a label is the model, and no repo of that build.
    const bool is_builds_repo =
        name_.repo && (name_.container || !build_name(typed_).label.empty());
    if (is_builds_repo) {
      named_.builds = {{.model = model.slug,
                        .quant = quant != nullptr ? quant->slug : alike[0].quant,
                        .repo = name_.repo,
                        .label = name_.label,
                        .file_name = name_.file,
                        .weights_bytes = alike.empty() ? std::nullopt : alike[0].weights_bytes}};
      if (!alike.empty() && alike[0].weights_bytes && !name_.is_tag()) {
        named_.warning = fmt::format("{} is not on record, so it gets the size of that label in {}",
                                     *name_.repo, alike[0].repo.value_or("your own file"));
      }
    } else if (!alike.empty()) {
      named_.builds = alike;
    } else {
      named_.quants = {*quant};
      if (find_quant(quants_, name_.label) == nullptr &&
          label_key(quant->slug) != label_key(name_.label)) {
        named_.warning = fmt::format("no {} of {} is on record, so this is for {}",
                                     in_quotes(name_.label), model.slug, quant->slug);
      }
    }
  }

  const std::vector<Quant>& quants_;
  const FindVariant& find_variant_;
  std::string_view typed_;
  BuildName name_;
  ExitCode failure_;
  NamedModel named_;
};

}  // namespace

NamedModel named_model(const Names<Model>& models, const Catalog& catalog, std::string_view typed,
                       const std::optional<std::string>& label, Wording wording, ExitCode failure) {
  return NameReader(catalog, typed, failure).read(models, label, wording);
}

Model with_named_builds(Model model, const std::vector<Build>& builds) {
  for (const Build& build : builds) {
    const auto known = std::ranges::find(model.builds, build);
    (known != model.builds.end() ? *known : model.builds.emplace_back(build)).is_named = true;
  }
  return model;
}

bool may_name_a_build(std::string_view typed) {
  const BuildName name = build_name(typed);
  return name.container || !name.label.empty() || name.model != trimmed(typed);
}

}  // namespace fitgrid
