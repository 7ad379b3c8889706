#include "compute/scoring/quality.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "compute/scoring/model_size.hpp"
#include "compute/scoring/quality_scale.hpp"
#include "compute/scoring/score.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// These are judgements.
constexpr double trend_noise = 11;       // how far models lie from the trend in size and date
constexpr double skill_noise = 5;        // how far a skill lies from a model's ability
constexpr double labelled_points = 1.5;  // for a model labelled with the skill
constexpr double coder_points = 9;       // for one that is named for it, and has no index to go by
constexpr double least_reading = 10;     // the benchmarks' lines do not hold below this
constexpr double undated_year = 2024.5;
constexpr double unproven_share = 0.92;  // so that a guess does not outrank a like model's scores
constexpr double knowledgeable_params_b = 128;
constexpr double knowledge_exponent = 0.04;

// Nobody but its uploader speaks for it, so its date and its name earn it nothing.
bool is_unvouched(const Model& model) {
  return model.origin == "automatic";
}

double release_year(const Model& model) {
  const std::string date = model.released.value_or("");
  int year = 0;
  int month = 7;
  if (date.size() < 4 || std::from_chars(date.data(), date.data() + 4, year).ec != std::errc()) {
    return undated_year;
  }
  if (date.size() >= 7) {
    std::from_chars(date.data() + 5, date.data() + 7, month);
  }
  const double stated = year + (month - 1) / 12.0;
  return is_unvouched(model) ? std::min(stated, undated_year) : stated;
}

bool is_labelled(const Model& model, Skill skill) {
  return std::ranges::count(model.capabilities, name_of(skill)) > 0;
}

// What a skill is expected to lie above the general ability.
double skill_points(const Model& model, const QualityScale& scale, Skill skill) {
  const bool has_index = std::ranges::any_of(scale.benchmarks, [&](const Benchmark& line) {
    return line.is_index && line.skill == skill && benchmark_score(model, line);
  });
  if (skill == Skill::coding && !has_index && !is_unvouched(model) &&
      lower_case(model.name).find("code") != std::string::npos) {
    return coder_points;
  }
  return is_labelled(model, skill) ? labelled_points : 0;
}

// The mean of a prior and of the benchmarks that `counts`, each weighted by its precision.
double combined(const Model& model, const QualityScale& scale, double prior, double prior_noise,
                auto counts) {
  double weights = 1 / (prior_noise * prior_noise);
  double sum = prior * weights;
  for (const Benchmark& line : scale.benchmarks) {
    if (const std::optional<double> score = benchmark_score(model, line); score && counts(line)) {
      // At its floor an index mostly counts lucky guesses.
      const double noise = line.noise * (line.is_index ? std::clamp(3 - *score / 25, 1.0, 3.0) : 1);
      const double weight = 1 / (noise * noise);
      sum += weight * std::max(least_reading, (*score - line.offset) / line.slope);
      weights += weight;
    }
  }
  return sum / weights;
}

}  // namespace

std::array<double, 3> trend_terms(const Model& model) {
  const double size_b = effective_params_b(model);
  // Newer training helps less under 8B.
  const double room_for_progress = std::min(1.0, std::sqrt(size_b / 8));
  return {1, std::log2(size_b), (release_year(model) - 2024) * room_for_progress};
}

std::optional<double> benchmark_score(const Model& model, const Benchmark& benchmark) {
  const auto found = model.benchmarks.find(benchmark.key);
  if (found == model.benchmarks.end() || found->second < benchmark.least_telling) {
    return std::nullopt;
  }
  // An index of 60, the best so far, is 100 points.
  return benchmark.is_index ? 100 * std::log1p(found->second / 2) / std::log(31) : found->second;
}

double ability_of(const Model& model, const QualityScale& scale, Skill skill) {
  const std::array terms = trend_terms(model);
  const double general = combined(
      model, scale, std::inner_product(terms.begin(), terms.end(), scale.trend.begin(), 0.),
      trend_noise, [](const Benchmark& line) { return line.skill != Skill::coding; });
  if (skill == Skill::general) {
    return general;
  }
  return combined(model, scale, general + skill_points(model, scale, skill), skill_noise,
                  [&](const Benchmark& line) { return line.skill == skill; });
}

ModelQuality quality_of(const Model& model) {
  if (model.rating_base) {  // the scores were not measured on this very model
    return {.by_skill = quality_of(*model.rating_base).by_skill};
  }
  const QualityScale& scale = bundled_scale();
  const bool has_scores = std::ranges::any_of(scale.benchmarks, [&](const Benchmark& line) {
    return benchmark_score(model, line).has_value();
  });
  // Benchmarks reward reasoning, which small models learn, and miss the knowledge that they lack.
  const double params_b = static_cast<double>(parameter_counts(model.architecture).total) / 1e9;
  const double share =
      std::pow(std::min(1.0, params_b / knowledgeable_params_b), knowledge_exponent) *
      (has_scores ? 1 : unproven_share);
  const auto rated = [&](Skill skill) {
    return std::round(10 * std::clamp(share * ability_of(model, scale, skill), 5.0, 100.0)) / 10;
  };
  return {.by_skill = {rated(Skill::general), rated(Skill::coding), rated(Skill::reasoning)},
          .basis = has_scores ? QualityBasis::benchmarks : QualityBasis::estimated};
}

double quant_factor(const Quant& quant, const Model& model, bool keeps_experts) {
  // The fit spans 0.9B to 83B, and the largest models lose no less than that.
  const double size_b = std::clamp(effective_params_b(model), 0.9, 83.0);
  const double fragility = std::pow(size_b / 8, bundled_scale().quant_loss_size_exponent);
  return std::max(0.05, std::pow(1 - quality_loss(quant), fragility * (keeps_experts ? 0.5 : 1)));
}

int thinking_tokens(const Model& model, const Workload& workload) {
  constexpr std::array by_skill = {400, 800, 2000};  // judgements
  return is_labelled(model, Skill::reasoning) ? by_skill.at(static_cast<int>(workload.skill)) : 0;
}

}  // namespace fitgrid
