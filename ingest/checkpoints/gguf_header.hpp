#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "ingest/checkpoints/gguf.hpp"
#include "schema/architecture/ggml_types.hpp"

namespace fitgrid {

struct GgufTensor {
  std::vector<std::int64_t> shape;  // the row's length first
  GgmlType type = GgmlType::f32;
  std::int64_t weights = 1;
  std::int64_t bytes = 0;
};

using GgufTensors = std::map<std::string, GgufTensor, std::less<>>;

struct GgufHeader {
  // Of a list of text, or one longer than any per-layer list, only the length is kept, under
  // "<key>.length". Text longer than any name is left out.
  nlohmann::json metadata = nlohmann::json::object();
  GgufTensors tensors;
  std::size_t bytes = 0;
};

GgufHeader parse_gguf_header(std::string_view prefix);

// The model that the metadata and the tensors describe. With `has_every_tensor`, the tensors settle
// whatever the two disagree on.
ModelDescription describe_gguf(const GgufHeader& header, bool has_every_tensor);

// The metadata as the config.json that it was converted from.
nlohmann::json config_of_gguf(const GgufHeader& header, bool has_every_tensor);

// Of "blk.<layer>.<name>"; null if there is none.
const GgufTensor* find_layer_tensor(const GgufTensors& tensors, int layer, std::string_view name);

}  // namespace fitgrid
