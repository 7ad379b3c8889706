#pragma once

// manifest.json lists an export's files. It is also how the next export knows them for its own.

#include <array>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace fitgrid {

inline constexpr std::string_view manifest_name = "manifest.json";
inline constexpr int export_format_version = 2;

// Small, because `pages` writes a file for each pair.
struct ListedFile {
  std::string path;  // from the export's root
  std::int64_t bytes = 0;
  std::array<char, 64> sha256{};
  std::string reuse_key;  // if it has one: see OutputDirectory::reuse

  [[nodiscard]] std::string_view sha256_hex() const { return {sha256.data(), sha256.size()}; }
  void set_sha256(std::string_view hex) { hex.copy(sha256.data(), sha256.size()); }
};

using Listing = std::deque<ListedFile>;

void sort_by_path(Listing& files);
const ListedFile* find_listed(const Listing& sorted_files, std::string_view path);

// `about` holds the members that come before the files. Returns the manifest's size.
std::int64_t write_manifest(const std::filesystem::path& root, const nlohmann::ordered_json& about,
                            const Listing& files);

// Sorted by path. Empty if the directory has no manifest that fitgrid wrote.
Listing read_listing(const std::filesystem::path& root);

}  // namespace fitgrid
