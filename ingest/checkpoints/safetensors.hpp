#pragma once

// Counts a checkpoint's weights from its safetensors headers.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include <nlohmann/json_fwd.hpp>

namespace fitgrid {

struct CheckpointSize {
  // Towers and all. A packed word counts as the weights in it; scales and zero points as none.
  std::int64_t parameters = 0;
  std::int64_t tensor_bytes = 0;
  // The part of that which is neither a tower nor a prediction layer.
  std::int64_t text_bytes = 0;
};

// Those of a folder's files that hold the model. Mistral ships its weights a second time as
// "consolidated", and neither an adapter nor an optimizer's state is the model.
std::set<std::string> weight_files_among(const std::set<std::string>& names);

// `config` is the model's config.json, which says how its weights are packed. Nothing if the
// directory holds no safetensors file. Errors name the file.
std::optional<CheckpointSize> read_safetensors_directory(const std::filesystem::path& directory,
                                                         const nlohmann::json& config);

}  // namespace fitgrid
