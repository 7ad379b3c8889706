#pragma once

#include <filesystem>

namespace fitgrid {

// Puts a file in the form of wording.json over the built-in words; what it leaves out stays. Throws
// ExitCode::bad_input, naming the entry, for one that could not be used.
void use_translation(const std::filesystem::path& file);

}  // namespace fitgrid
