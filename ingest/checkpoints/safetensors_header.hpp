#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "ingest/checkpoints/safetensors.hpp"

namespace fitgrid {

// The Hub's own client stops at 25 MB.
inline constexpr std::size_t max_safetensors_header_bytes = std::size_t{32} << 20;

struct StoredTensor {
  std::string dtype;
  std::int64_t elements = 1;
  std::int64_t bytes = 0;
};

using StoredTensors = std::map<std::string, StoredTensor, std::less<>>;

// Adds the tensors of one file. One that another file also holds counts once.
void add_safetensors_header(StoredTensors& tensors, std::string_view prefix);

CheckpointSize checkpoint_size(const StoredTensors& tensors, const nlohmann::json& config);

}  // namespace fitgrid
