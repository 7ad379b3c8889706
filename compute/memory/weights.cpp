#include "compute/memory/weights.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "compute/builds/publishers.hpp"
#include "compute/memory/mixes.hpp"

namespace fitgrid {
namespace {

constexpr int half_float_bytes = 2;
constexpr int float_bytes = 4;

bool is_mxfp4(const Quant& quant) {
  return quant.mix == mxfp4_mix;
}

// Adds up a model, given the bytes of one copy of each tensor and of one unquantized weight.
template <class SizeOf>
WeightSizes add_up(const Architecture& architecture, int vector_weight_bytes, SizeOf size_of) {
  std::vector<std::vector<Tensor>> group_tensors;
  group_tensors.reserve(architecture.groups.size());
  for (const LayerGroup& group : architecture.groups) {
    group_tensors.push_back(layer_tensors(group, architecture.hidden_size));
  }
  WeightSizes sizes;
  for (int index = 0; index < architecture.layer_count; ++index) {
    const LayerGroup& group = architecture.layer(index);
    LayerBytes layer{.dense_bytes = group.vector_weights * vector_weight_bytes};
    for (const Tensor& tensor : group_tensors[architecture.layer_order[index]]) {
      const std::int64_t bytes = size_of(tensor, index);
      if (tensor.is_routed) {
        layer.expert_bytes += bytes * tensor.copies;
        layer.active_expert_bytes += bytes * group.experts->active;
      } else {
        layer.dense_bytes += bytes;
      }
    }
    sizes.layers.push_back(layer);
  }
  sizes.output_bytes = architecture.vector_weights * vector_weight_bytes;
  for (const Tensor& tensor : outer_tensors(architecture)) {
    (tensor.matrix.role == MatrixRole::embedding ? sizes.embedding_bytes : sizes.output_bytes) +=
        size_of(tensor, 0);
  }
  return sizes;
}

WeightSizes gguf_sizes(const Architecture& architecture, const Mix& mix) {
  TypeChooser chooser(mix, architecture);
  WeightSizes sizes = add_up(architecture, float_bytes, [&](const Tensor& tensor, int layer) {
    const Matrix& matrix = tensor.matrix;
    return row_bytes(chooser.next(matrix, tensor.is_routed, layer), matrix.inputs) * matrix.outputs;
  });
  sizes.output_bytes += std::int64_t{architecture.rotary_values} * float_bytes;
  return sizes;
}

bool is_left_wide(const Tensor& tensor, const LayerGroup& layer, const WideParts& wide) {
  if (tensor.is_routed) {
    return false;
  }
  if (tensor.is_ffn) {
    return wide.shared_experts && layer.experts;
  }
  return layer.recurrent ? wide.recurrent : wide.attention;
}

// Formats with one width for all that they quantize, unless the checkpoint gives its own widths.
WeightSizes uniform_sizes(const Architecture& architecture, const Quant& quant,
                          const WideParts& wide) {
  const bool only_experts = is_mxfp4(quant) && has_experts(architecture);
  const bool embeddings_too = traits_of(quant.runtime).container == Container::mlx ||
                              (reads_gguf(quant.runtime) && !is_mxfp4(quant));
  const std::optional<PublishedWidths> published =
      is_published_as(architecture, quant.slug) ? architecture.published_millibits : std::nullopt;
  return add_up(architecture, half_float_bytes, [&](const Tensor& tensor, int layer) {
    const auto& [inputs, outputs, role] = tensor.matrix;
    if (tensor.is_routed && architecture.mxfp4_experts) {
      return row_bytes(GgmlType::mxfp4, inputs) * outputs;
    }
    const auto part = published_part(tensor);
    const bool is_table = role == MatrixRole::embedding || role == MatrixRole::output;
    const bool is_kept = (is_table && !embeddings_too) || (only_experts && !tensor.is_routed) ||
                         is_left_wide(tensor, architecture.layer(layer), wide);
    if (part == nullptr || (is_kept && !published)) {
      return inputs * outputs * half_float_bytes;
    }
    const double bits =
        published ? 1.0 * (*published).*part / millibits_per_bit : quant.bits_per_weight;
    return static_cast<std::int64_t>(std::ceil(static_cast<double>(inputs * outputs) * bits / 8));
  });
}

std::int64_t sum_of_parts(const WeightSizes& sizes) {
  std::int64_t bytes = sizes.embedding_bytes + sizes.output_bytes;
  for (const LayerBytes& layer : sizes.layers) {
    bytes += layer.dense_bytes + layer.expert_bytes;
  }
  return bytes;
}

void scale_parts(WeightSizes& sizes, double factor, bool experts_too) {
  const auto scale = [factor](std::int64_t& bytes) {
    bytes = static_cast<std::int64_t>(static_cast<double>(bytes) * factor);
  };
  scale(sizes.embedding_bytes);
  scale(sizes.output_bytes);
  for (LayerBytes& layer : sizes.layers) {
    scale(layer.dense_bytes);
    if (experts_too) {
      scale(layer.expert_bytes);
      scale(layer.active_expert_bytes);
    }
  }
}

// What the layers leave unexplained is as wide as the rest. With experts it is taken to be more of
// them, which need room but are seldom read.
void add_unexplained(WeightSizes& sizes, const Architecture& architecture) {
  const auto unexplained = static_cast<double>(architecture.unexplained_parameters);
  const double share =
      unexplained / (static_cast<double>(parameter_counts(architecture).total) - unexplained);
  const double added_bytes = share * static_cast<double>(sum_of_parts(sizes));
  const auto part =
      has_experts(architecture) ? &LayerBytes::expert_bytes : &LayerBytes::dense_bytes;
  double part_bytes = 0;
  for (const LayerBytes& layer : sizes.layers) {
    part_bytes += static_cast<double>(layer.*part);
  }
  for (LayerBytes& layer : sizes.layers) {
    layer.*part +=
        std::llround(added_bytes * static_cast<double>(layer.*part) / std::max(part_bytes, 1.0));
  }
}

// A label such as Q2_K_L says that the tables have eight bits. Others have up to twice the layers'.
double widest_table_bits(const BuildChoice& choice, double layer_bits) {
  constexpr double q8_0_bits = 8.5;
  const std::string label = choice.weights != nullptr ? choice.weights->label.value_or("") : "";
  const bool says_so = choice.weights != nullptr && !label.starts_with("UD-") &&
                       (label.ends_with("_L") || choice.quant.slug.ends_with("_XL"));
  return says_so ? q8_0_bits : std::min(q8_0_bits, 2 * layer_bits);
}

// How wide the quant's layers are, and the file's. The width of its tables is not known, so the
// layers are taken to be as near to the usual as the bytes allow.
std::pair<double, double> layer_widths(const WeightSizes& usual, const Architecture& architecture,
                                       const BuildChoice& choice) {
  constexpr double widest_mix_ratio = 1.05;  // past it, rows that cut its blocks forced wider types
  constexpr double rounding = 0.03;
  const ParameterCounts counts = parameter_counts(architecture);
  const auto in_tables = static_cast<double>(counts.outside_layers);
  const double in_layers = std::max(1.0, static_cast<double>(counts.total) - in_tables);
  const double table_bits = 8.0 * static_cast<double>(usual.embedding_bytes + usual.output_bytes);
  const double width =
      std::min((8.0 * static_cast<double>(sum_of_parts(usual)) - table_bits) / in_layers,
               widest_mix_ratio * choice.quant.bits_per_weight);
  const double bits = 8.0 * static_cast<double>(*choice.weights_bytes);
  const double least =
      (bits - std::max(table_bits, widest_table_bits(choice, width) * in_tables)) / in_layers;
  const double most = (bits - std::min(table_bits, width * in_tables)) / in_layers;
  const double ratio = std::max(0.1, std::clamp(width, least, most) / width);
  return {width, std::abs(ratio - 1) < rounding ? width : width * ratio};
}

void scale_to_file(WeightSizes& sizes, std::int64_t file_bytes) {
  scale_parts(sizes, static_cast<double>(file_bytes) / static_cast<double>(sum_of_parts(sizes)),
              true);
  sizes.output_bytes += file_bytes - sum_of_parts(sizes);
  sizes.basis = WeightsBasis::file;
}

}  // namespace

WeightSizes weight_sizes(const Model& model, const BuildChoice& choice, Runtime runtime) {
  const Architecture& architecture = model.architecture;
  const Quant& quant = choice.quant;
  const Mix* mix = quant.mix ? find_mix(*quant.mix) : nullptr;
  const bool is_gguf = mix != nullptr && (reads_gguf(runtime) || !is_also_safetensors(*mix));
  const bool is_guessed =
      choice.weights != nullptr && !choice.weights_bytes && traits_of(quant.runtime).is_server;
  const WideParts wide =
      is_guessed ? usually_left_wide(model, *choice.weights->repo, quant) : WideParts{};
  WeightSizes sizes =
      is_gguf ? gguf_sizes(architecture, *mix) : uniform_sizes(architecture, quant, wide);
  sizes.vision_bytes = architecture.vision_parameters * half_float_bytes;
  if (choice.tower != nullptr) {
    sizes.vision_bytes = choice.tower->weights_bytes.value_or(sizes.vision_bytes);
  }
  sizes.has_mxfp4_experts = architecture.mxfp4_experts;
  // The ratio is the median of 2 to 34 published files over the plain mix. They scatter by up to
  // 20%, and it is 1 where there were too few.
  if (is_gguf && quant.mix_ratio) {
    scale_parts(sizes, *quant.mix_ratio, !architecture.mxfp4_experts);
  }
  if (architecture.unexplained_parameters > 0) {
    add_unexplained(sizes, architecture);
  }
  const bool has_known_rules = is_gguf ? !quant.mix_ratio : quant.bits_per_weight == 16;
  if (!has_known_rules || architecture.basis != ShapeBasis::exact) {
    sizes.basis = WeightsBasis::approximate;
  }
  const bool is_other_container = is_mxfp4(quant) && reads_gguf(quant.runtime) && !is_gguf;
  if (choice.weights_bytes && !is_other_container) {
    constexpr double least_share_with_those_experts = 0.93;  // the rest has under a tenth of them
    const double share =
        static_cast<double>(*choice.weights_bytes) / static_cast<double>(sum_of_parts(sizes));
    sizes.has_mxfp4_experts = sizes.has_mxfp4_experts && share > least_share_with_those_experts;
    if (!sizes.has_mxfp4_experts) {
      std::tie(sizes.usual_layer_bits, sizes.layer_bits) =
          layer_widths(sizes, architecture, choice);
    }
    scale_to_file(sizes, *choice.weights_bytes);
  }
  sizes.total_bytes = sum_of_parts(sizes);
  return sizes;
}

WeightSizes weight_sizes(const Model& model, const Quant& quant, Runtime runtime) {
  const Build* stated = stated_file(model, quant);
  return weight_sizes(
      model,
      {.quant = quant, .weights_bytes = stated != nullptr ? stated->weights_bytes : std::nullopt},
      runtime);
}

WeightSizes weight_sizes(const Model& model, const Quant& quant) {
  return weight_sizes(model, quant, quant.runtime);
}

void add_draft_weights(WeightSizes& weights, const Architecture& architecture, const Quant& quant) {
  const LayerBytes& last = weights.layers.back();
  const double joining_weights = 2.0 * architecture.hidden_size * architecture.hidden_size;
  weights.total_bytes +=
      architecture.prediction_layers * (last.dense_bytes + last.expert_bytes +
                                        std::llround(joining_weights * quant.bits_per_weight / 8));
}

}  // namespace fitgrid
