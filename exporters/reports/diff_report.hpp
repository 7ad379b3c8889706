#pragma once

// What changed from one results database to another, on stdout. `limit` caps the verdicts that are
// listed; all of them are counted.

#include <cstdint>
#include <filesystem>
#include <optional>

namespace fitgrid {

void print_diff_table(const std::filesystem::path& before, const std::filesystem::path& after,
                      std::optional<std::int64_t> limit);

void print_diff_json(const std::filesystem::path& before, const std::filesystem::path& after,
                     std::optional<std::int64_t> limit);

}  // namespace fitgrid
