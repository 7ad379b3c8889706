#include "ingest/checkpoints/safetensors.hpp"

#include <charconv>

#include <fmt/format.h>

#include "ingest/checkpoints/mapped_prefix.hpp"
#include "ingest/checkpoints/safetensors_header.hpp"

namespace fitgrid {
namespace {

using FileNames = std::set<std::string>;

FileNames weight_files_in(const std::filesystem::path& directory) {
  FileNames names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory, ignored)) {
    names.insert(entry.path().filename().string());
  }
  return weight_files_among(names);
}

// A count from some of the shards would pass for the whole model's.
void expect_every_shard(const FileNames& names, const std::filesystem::path& directory) {
  constexpr std::string_view marker = "-of-";
  std::size_t shards = 0;
  std::size_t expected = 0;
  for (const std::string& name : names) {
    if (const std::size_t at = name.rfind(marker); at != std::string::npos) {
      ++shards;
      std::from_chars(name.data() + at + marker.size(), name.data() + name.size(), expected);
    }
  }
  if (shards < expected) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("{} holds {} of the model's {} safetensors files; download the rest, or "
                    "give its config.json alone",
                    directory.string(), shards, expected));
  }
}

}  // namespace

FileNames weight_files_among(const FileNames& names) {
  FileNames usual;
  FileNames consolidated;
  for (const std::string& name : names) {
    const bool is_other_state =
        name.starts_with("adapter") || name.starts_with("optimizer") || name.starts_with(".");
    if (name.ends_with(".safetensors") && !is_other_state) {
      (name.starts_with("consolidated") ? consolidated : usual).insert(name);
    }
  }
  return usual.empty() ? consolidated : usual;
}

std::optional<CheckpointSize> read_safetensors_directory(const std::filesystem::path& directory,
                                                         const nlohmann::json& config) {
  const FileNames names = weight_files_in(directory);
  if (names.empty()) {
    return std::nullopt;
  }
  expect_every_shard(names, directory);
  StoredTensors tensors;
  for (const std::string& name : names) {
    const MappedPrefix file(directory / name, sizeof(std::uint64_t) + max_safetensors_header_bytes);
    naming_file(directory / name, [&] { add_safetensors_header(tensors, file.bytes()); });
  }
  return naming_file(directory, [&] { return checkpoint_size(tensors, config); });
}

}  // namespace fitgrid
