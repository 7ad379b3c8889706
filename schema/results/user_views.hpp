#pragma once

#include <filesystem>

namespace fitgrid {

// Runs a user's SQL file on results that are not yet published. It may add views, tables and
// indexes of its own, but not touch fitgrid's or any other file. A fault is a bad-input Error that
// names the line.
void apply_user_views(const std::filesystem::path& results, const std::filesystem::path& sql_file);

}  // namespace fitgrid
