#include "ingest/store/known_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "ingest/model_config/layers/families.hpp"
#include "ingest/model_config/named_sizes.hpp"
#include "ingest/validation/rules.hpp"
#include "schema/architecture/tensors.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// Judgements: how far a figure may lie from the model's. Added tokens move a count by a few parts
// in ten thousand, and an eighth of a percent parts Llama 3 8B from Ministral 8B.
constexpr double same_count = 0.0001;
constexpr double count_without_a_claim = 0.001;
constexpr double count_with_a_claim = 0.02;
constexpr double sizes_that_prove = 0.04;
constexpr double sizes_that_refute = 0.12;
constexpr double size_in_a_name = 0.25;
constexpr std::size_t shortest_claim = 5;  // letters

std::string squashed_name(std::string_view repo) {
  return squashed(repo.substr(repo.find('/') + 1));
}

KnownShape known_shape_of(const nlohmann::json& row) {
  KnownShape shape{.slug = row["slug"],
                   .repo = row.value("hf_repo", ""),
                   .released = row.value("released", "9999"),
                   .is_vouched = row["origin"] != "automatic",
                   .architecture = stored_architecture(row)};
  shape.counts = checkpoint_counts(shape.architecture);
  if (row.contains("parameters")) {
    shape.counts.push_back(row["parameters"]);
  }
  std::ranges::sort(shape.counts);
  if (row.contains("context_limit")) {
    shape.context_limit = row["context_limit"].get<int>();
  }
  shape.names = {squashed_name(shape.repo), squashed(shape.slug)};
  std::erase_if(shape.names, [](const std::string& name) { return name.size() < shortest_claim; });
  shape.named_sizes = sizes_in_name(shape.repo);
  shape.named_sizes.push_back(static_cast<double>(parameter_counts(shape.architecture).total));
  return shape;
}

double off_by(double value, double from) {
  return std::abs(value / from - 1);
}

double count_error(const ShapeEvidence& evidence, const KnownShape& model) {
  double least = 1;
  for (const double count : model.counts) {
    least = std::min(least, off_by(evidence.parameters.value_or(0), count));
  }
  return least;
}

const Family* family_called(std::string_view name) {
  name.remove_suffix(name.ends_with("_text") ? std::string_view("_text").size() : 0);
  const Family* family = find_family(name);
  return family != nullptr ? family : find_gguf_family(name);
}

// Nothing if either is not known. Converters write Mistral's later families as "llama" too.
std::optional<bool> is_same_family(const std::string& one, const std::string& other) {
  const auto kin_of = [](const std::string& name) {
    return family_called(is_one_of(name, {"mistral3", "ministral3"}) ? "llama" : name);
  };
  if (!one.empty() && one == other) {
    return true;
  }
  const Family* first = kin_of(one);
  const Family* second = kin_of(other);
  return first != nullptr && second != nullptr ? std::optional(first == second) : std::nullopt;
}

bool matches_figures(const Architecture& architecture, const nlohmann::json& figures) {
  const auto agrees = [&](const char* figure, auto value_in) {
    return !figures.contains(figure) ||
           std::ranges::any_of(architecture.groups, [&](const LayerGroup& group) {
             return value_in(group, figures[figure].get<int>());
           });
  };
  constexpr double added_tokens = 0.03;
  return figures["layers"] == architecture.layer_count &&
         figures["hidden"] == architecture.hidden_size &&
         off_by(figures.value("vocab", architecture.vocabulary), architecture.vocabulary) <
             added_tokens &&
         agrees(
             "kv_heads",
             [](const LayerGroup& group, int heads) {
               return !group.attention || group.attention->latent ||
                      group.attention->kv_heads == heads;
             }) &&
         agrees(
             "experts", [](const LayerGroup& group,
                           int count) { return group.experts && group.experts->count == count; });
}

// A pruned or a stacked model keeps its base's name, and adds its own size.
bool fits_sizes_in_name(const std::string& name, const KnownShape& model) {
  return std::ranges::all_of(sizes_in_name(name), [&](double size) {
    return std::ranges::any_of(model.named_sizes,
                               [&](double own) { return off_by(size, own) < size_in_a_name; });
  });
}

// How a repo claims its base, from the strongest.
struct BaseClaims {
  BaseClaims(const ShapeEvidence& evidence, CatalogTables& tables)
      : names({squashed_name(evidence.name)}) {
    for (const nlohmann::json& row : tables.query(
             "SELECT DISTINCT model FROM builds WHERE repo = ? AND origin IN ('bundled', 'user')",
             {evidence.name})) {
      on_record.push_back(row["model"]);
    }
    for (const std::string& base : evidence.bases) {
      stated.push_back(lower_case(base));
      names.push_back(squashed_name(base));
      for (const nlohmann::json& row :
           tables.query("SELECT model FROM variants JOIN file_lists l ON l.id = file_list_id "
                        "WHERE repo = ?",
                        {base})) {
        of_its_base.push_back(row["model"]);
      }
    }
  }

  [[nodiscard]] std::size_t letters_naming(const KnownShape& model) const {
    std::size_t most = 0;
    for (const std::string& own : model.names) {
      const auto holds_it = [&](auto& name) { return name.find(own) != std::string::npos; };
      most = std::ranges::any_of(names, holds_it) ? std::max(most, own.size()) : most;
    }
    return most;
  }

  [[nodiscard]] auto strength(const KnownShape& model) const {
    const auto is_it = [&](auto& base) {
      return base.size() == model.repo.size() && base == lower_case(model.repo);
    };
    return std::tuple(is_one_of(model.slug, on_record),
                      stated.end() - std::ranges::find_if(stated, is_it), letters_naming(model));
  }

  std::vector<std::string> on_record;
  std::vector<std::string> stated;
  std::vector<std::string> names;
  std::vector<std::string> of_its_base;  // which may itself have been placed by its shape alone
};

}  // namespace

std::map<std::string, KnownShape>& KnownShapes::shapes() {
  if (!shapes_) {
    shapes_.emplace();
    for (const nlohmann::json& row : tables_.query("SELECT * FROM models")) {
      shapes_->emplace(row["slug"], known_shape_of(row));
    }
  }
  return *shapes_;
}

const KnownShape* KnownShapes::find(const std::string& slug) {
  const auto found = shapes().find(slug);
  return found == shapes().end() ? nullptr : &found->second;
}

void KnownShapes::read_again(const std::string& slug) {
  if (!shapes_) {
    return;
  }
  if (const nlohmann::json row = tables_.row(RecordKind::models, slug); row.is_null()) {
    shapes_->erase(slug);
  } else {
    (*shapes_)[slug] = known_shape_of(row);
  }
}

// The median, over the quants whose size is on record.
std::optional<double> KnownShapes::size_over_published(const KnownShape& model,
                                                       const std::vector<KnownFile>& files) {
  if (files.empty()) {
    return std::nullopt;
  }
  std::vector<double> ratios;
  for (const nlohmann::json& published : tables_.query(
           "SELECT quant, min(weights_bytes) AS least, max(weights_bytes) AS most FROM builds "
           "WHERE model = ? AND role = 'weights' AND label IS NULL AND weights_bytes NOT NULL "
           "GROUP BY quant",
           {model.slug})) {
    const auto file = std::ranges::find(files, published.value("quant", ""), &KnownFile::quant);
    if (file != files.end()) {
      ratios.push_back(file->bytes / std::clamp(file->bytes, published["least"].get<double>(),
                                                published["most"].get<double>()));
    }
  }
  std::ranges::sort(ratios);
  return ratios.empty() ? std::nullopt : std::optional(ratios[ratios.size() / 2]);
}

bool KnownShapes::bears_out(const ShapeEvidence& evidence, const KnownShape& model,
                            bool is_claimed) {
  const Architecture& shape = model.architecture;
  const double error = count_error(evidence, model);
  const bool has_sound_count = evidence.parameters && evidence.is_count_sound;
  const auto family = [&] { return is_same_family(evidence.family, shape.family); };
  if (evidence.architecture && evidence.architecture->basis != ShapeBasis::inferred) {
    return is_same_shape(*evidence.architecture, shape) && family().value_or(is_claimed) &&
           (!has_sound_count || explains_count(shape, *evidence.parameters));
  }
  if (evidence.figures.contains("layers") && evidence.figures.contains("hidden")) {
    // A list's count may be a guess, so a claim or the width of the FFN outweighs it.
    const auto has_its_width = [&](const LayerGroup& group) {
      return !group.experts && group.ffn &&
             group.ffn->width == evidence.figures.value("intermediate", 0);
    };
    return matches_figures(shape, evidence.figures) && family().value_or(is_claimed) &&
           (error < count_with_a_claim || std::ranges::all_of(shape.groups, has_its_width) ||
            (has_sound_count && explains_count(shape, *evidence.parameters)) ||
            ((is_claimed || !has_sound_count) && fits_sizes_in_name(evidence.name, model)));
  }
  if (!is_claimed && (error > count_without_a_claim || !family().value_or(false))) {
    return false;
  }
  const std::optional<double> ratio = size_over_published(model, evidence.files);
  if (error < count_with_a_claim) {
    return family().value_or(true) && off_by(ratio.value_or(1), 1) < sizes_that_refute;
  }
  // The Hub counts one file of a repo, which may be its tower or a drafter, and so far smaller.
  const bool is_refuted = has_sound_count && *evidence.parameters > model.counts.front() / 2;
  return !is_refuted &&
         (ratio ? off_by(*ratio, 1) < sizes_that_prove : explains_files(shape, evidence.files));
}

std::optional<ProvenBase> KnownShapes::base_of(const ShapeEvidence& evidence) {
  const BaseClaims claims(evidence, tables_);
  using Strength = decltype(claims.strength({}));
  const auto rank_of = [&](const KnownShape& model) {
    return std::tuple(claims.strength(model), is_one_of(model.slug, claims.of_its_base),
                      model.is_vouched, count_error(evidence, model) < same_count,
                      model.architecture.family == evidence.family,
                      model.context_limit == evidence.context_limit);
  };
  const KnownShape* best = nullptr;
  int proven = 0;
  for (const auto& [slug, model] : shapes()) {
    if ((!evidence.takes_inferred && model.architecture.basis == ShapeBasis::inferred) ||
        (!evidence.takes_unvouched && !model.is_vouched)) {
      continue;
    }
    const Strength strength = claims.strength(model);
    const bool is_on_record =
        std::get<0>(strength) && evidence.files.empty() && !evidence.architecture;
    if (!is_on_record && !bears_out(evidence, model, strength != Strength())) {
      continue;
    }
    ++proven;
    // Of equals the oldest, whose quality promises the least.
    if (best == nullptr ||
        std::pair(rank_of(model), best->released) > std::pair(rank_of(*best), model.released)) {
      best = &model;
    }
  }
  if (best == nullptr) {
    return std::nullopt;
  }
  return ProvenBase{*best, claims.strength(*best) != Strength(), proven > 1};
}

}  // namespace fitgrid
