#include "ingest/model_config/cross_check.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/format.h>

#include "ingest/model_config/named_sizes.hpp"
#include "schema/architecture/limits.hpp"
#include "schema/architecture/tensors.hpp"
#include "schema/support/error.hpp"
#include "schema/support/sets.hpp"

namespace fitgrid {
namespace {

// All are judgements, set so that every bundled model and every published size of one passes.
constexpr double count_tolerance = 0.03;
constexpr double inferred_count_tolerance = 0.06;
constexpr double tower_tolerance = 0.15;
constexpr double marketing_tolerance = 0.1;  // a small model's name is rounded further:
constexpr double most_rounded_up = 0.5e9;
constexpr double most_rounded_down = 1.7e9;
constexpr double least_share_of_usual_bits = 0.6;
constexpr double most_share_of_usual_bits = 1.5;

// llama.cpp stores rows that do not fit a narrow type at this width, and publishers keep experts
// that were trained in 4 bits at about it.
constexpr double four_bit_width = 4.5;

std::string in_billions(double parameters) {
  return fmt::format("{:.{}f}B", parameters / 1e9, parameters < 1e9 ? 3 : 1);
}

// The parts that a checkpoint of one shape may hold, in parameters.
struct CheckpointParts {
  explicit CheckpointParts(const Architecture& architecture) {
    const ParameterCounts counts = parameter_counts(architecture);
    text = static_cast<double>(counts.total);
    tables = static_cast<double>(counts.outside_layers);
    active_in_layers = static_cast<double>(counts.active_in_layers);
    towers = static_cast<double>(counts.vision);
    // A prediction layer is one more like the last, behind a matrix that joins two hidden states.
    const double hidden = architecture.hidden_size;
    double layer = 2 * hidden * hidden;
    for (const Tensor& tensor : layer_tensors(architecture.layer(architecture.layer_count - 1),
                                              architecture.hidden_size)) {
      layer += static_cast<double>(tensor.weights());
    }
    prediction = architecture.prediction_layers * layer;
    tied_copy = architecture.tied_embeddings ? hidden * architecture.vocabulary : 0;
  }

  // Each sum that a checkpoint's count may be, with how far off that sum may be beyond the usual.
  [[nodiscard]] std::vector<std::pair<double, double>> sums() const {
    std::vector<std::pair<double, double>> all;
    for (const double tower : {0.0, towers}) {
      for (const double never_loaded : {0.0, prediction, tied_copy, prediction + tied_copy}) {
        all.emplace_back(text + tower + never_loaded, tower_tolerance * tower);
      }
    }
    return all;
  }

  double text = 0;
  double tables = 0;  // of `text`
  double active_in_layers = 0;
  double towers = 0;
  double prediction = 0;
  double tied_copy = 0;
};

class Checker {
 public:
  Checker(Architecture& architecture, const KnownOfModel& known)
      : architecture_(architecture), known_(known) {}

  CrossCheck run() {
    if (known_.count) {
      check_count(*known_.count);
    }
    if (known_.marketed_size) {
      check_marketed({*known_.marketed_size}, "its stated size");
    } else {
      check_marketed(sizes_in_name(known_.name), "the size in its name");
    }
    std::ranges::for_each(known_.files, [&](const KnownFile& file) { check_file(file); });
    return std::move(result_);
  }

 private:
  void doubt(const std::string& reason) {
    mark_basis(architecture_, ShapeBasis::approximate, reason);
    result_.warnings.push_back(reason);
  }

  void charge(std::string_view witness, double size, double explained) {
    if (size > static_cast<double>(max_parameters) / 2) {
      throw Error(ExitCode::bad_input,
                  fmt::format("{} is {}, more than any model has", witness, in_billions(size)));
    }
    architecture_.unexplained_parameters += std::llround(size - explained);
    doubt(fmt::format(
        "{} is {}, but its shape explains only {}, so the other {} are added to its weights",
        witness, in_billions(size), in_billions(explained), in_billions(size - explained)));
  }

  void check_count(double count) {
    const CheckpointParts parts(architecture_);
    const double loaded = parts.text + parts.towers;
    if (explains_count(architecture_, count)) {
      if (count * (1 - count_tolerance) > loaded && parts.prediction + parts.tied_copy > 0) {
        result_.warnings.push_back(
            fmt::format("its parameter count is {}, of which {} are sized: the rest is a second "
                        "copy of its tied embedding or a prediction layer, and is not loaded",
                        in_billions(count), in_billions(loaded)));
      }
    } else if (count < parts.text) {
      doubt(fmt::format("its parameter count is {}, but its shape has {}, and the larger is sized",
                        in_billions(count), in_billions(parts.text)));
    } else {
      const double with_prediction = loaded + parts.prediction;
      const double without = loaded < count ? loaded : parts.text;
      charge("its parameter count", count, with_prediction < count ? with_prediction : without);
    }
  }

  // Makers name the whole, the layers alone or, with experts, what a token uses.
  void check_marketed(const std::vector<double>& sizes, std::string_view witness) {
    const CheckpointParts parts(architecture_);
    const double most = parts.text + parts.towers + parts.prediction;
    const auto is_too_large = [&](double size) {
      return size - most >
             std::max(marketing_tolerance * size, std::min(most_rounded_up, size / 4));
    };
    const auto fits = [&](double size) {
      const double slack = std::max(marketing_tolerance * size, std::min(most_rounded_down, size));
      const bool names_active =
          has_experts(architecture_) && std::abs(std::log2(parts.active_in_layers / size)) < 1;
      return !is_too_large(size) && (parts.text - parts.tables <= size + slack || names_active);
    };
    if (sizes.empty() || std::ranges::any_of(sizes, fits)) {
      return;
    }
    const double size = std::ranges::min(sizes);
    const std::string conflict = fmt::format("{} is {}, but it is sized at {}", witness,
                                             in_billions(size), in_billions(parts.text));
    // A count and a shape that agree outweigh it, unless the shape was only fitted to the count.
    if (known_.count && (architecture_.basis != ShapeBasis::inferred || !is_too_large(size))) {
      result_.warnings.push_back(conflict);
    } else if (is_too_large(size)) {
      charge(witness, size, parts.text + parts.towers);
    } else {
      doubt(conflict);
    }
  }

  void check_file(const KnownFile& file) {
    const CheckpointParts parts(architecture_);
    const bool has_narrow_experts =
        architecture_.mxfp4_experts ||
        is_one_of(architecture_.published_quant.value_or(""), {"INT4", "NVFP4"});
    const double least_bits =
        least_share_of_usual_bits *
        std::min(file.bits_per_weight, has_narrow_experts ? four_bit_width : file.bits_per_weight);
    const double in_layers = std::min(parts.text, known_.count.value_or(parts.text)) - parts.tables;
    // Outside GGUF, a publisher may leave any part at 16 bits.
    const double wide_bits = std::max(16.0, file.bits_per_weight) * (1 + count_tolerance);
    const double most_bits =
        file.is_gguf ? most_share_of_usual_bits * std::max(file.bits_per_weight, four_bit_width)
                     : wide_bits;
    const double most_bytes = (most_bits * (parts.text - parts.tables + parts.prediction) +
                               wide_bits * (parts.tables + parts.tied_copy + parts.towers)) /
                              8;
    if (file.bytes >= least_bits * in_layers / 8 && file.bytes <= most_bytes) {
      return;
    }
    const bool is_best_witness =
        file.bytes > most_bytes && !known_.count && architecture_.basis != ShapeBasis::exact;
    if (is_best_witness) {
      charge(fmt::format("the count that its {} file implies", file.quant),
             file.bytes * 8 / (file.is_gguf ? std::max(file.bits_per_weight, four_bit_width) : 16),
             parts.text);
      return;
    }
    result_.foreign_files.push_back(file.quant);
    result_.warnings.push_back(
        fmt::format("its {} file of {:.0f} bytes is left out: that would be {:.2f} bits for each "
                    "of {} parameters, so it is not this model in this quant",
                    file.quant, file.bytes, file.bytes * 8 / parts.text, in_billions(parts.text)));
  }

  Architecture& architecture_;
  const KnownOfModel& known_;
  CrossCheck result_;
};

}  // namespace

CrossCheck cross_check(Architecture& architecture, const KnownOfModel& known) {
  return Checker(architecture, known).run();
}

bool explains_count(const Architecture& architecture, double count) {
  const double tolerance =
      architecture.basis == ShapeBasis::inferred ? inferred_count_tolerance : count_tolerance;
  return std::ranges::any_of(CheckpointParts(architecture).sums(), [&](const auto& sum) {
    return std::abs(sum.first - count) <= std::max(tolerance * count, sum.second);
  });
}

std::vector<double> checkpoint_counts(const Architecture& architecture) {
  std::vector<double> counts;
  for (const auto& [count, leeway] : CheckpointParts(architecture).sums()) {
    if (!is_one_of(count, counts)) {
      counts.push_back(count);
    }
  }
  return counts;
}

bool explains_files(const Architecture& architecture, const std::vector<KnownFile>& files) {
  const auto widest = std::ranges::max_element(files, {}, &KnownFile::bits_per_weight);
  if (widest == files.end()) {
    return false;
  }
  // Narrow mixes keep some matrices wider, and every quant keeps MXFP4 experts.
  constexpr double mix_tolerance = 0.1;
  const bool is_mixed = widest->bits_per_weight < 8 || architecture.mxfp4_experts;
  const double count =
      widest->bytes * 8 / (architecture.mxfp4_experts ? four_bit_width : widest->bits_per_weight);
  return std::ranges::any_of(checkpoint_counts(architecture), [&](double own) {
    return std::abs(count / own - 1) < (is_mixed ? mix_tolerance : count_tolerance);
  });
}

bool is_same_shape(const Architecture& one, const Architecture& other) {
  if (one.layer_count != other.layer_count || one.hidden_size != other.hidden_size ||
      one.passes != other.passes) {
    return false;
  }
  const auto outline = [](const LayerGroup& layer) {
    const Attention attention = layer.attention.value_or(Attention());
    return std::tuple(attention.heads, attention.key_width(), attention.value_width(),
                      layer.recurrent.has_value(), layer.experts.value_or(Experts()).active);
  };
  for (int layer = 0; layer < one.layer_count; ++layer) {
    if (outline(one.layer(layer)) != outline(other.layer(layer))) {
      return false;
    }
  }
  const auto in_layers = [](const Architecture& architecture) {
    const ParameterCounts counts = parameter_counts(architecture);
    return static_cast<double>(counts.total - counts.outside_layers -
                               architecture.unexplained_parameters);
  };
  constexpr double norms_and_biases = 0.005;
  return std::abs(in_layers(one) / in_layers(other) - 1) < norms_and_biases &&
         std::abs(1.0 * one.vocabulary / other.vocabulary - 1) < count_tolerance;
}

}  // namespace fitgrid
