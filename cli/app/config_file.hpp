#pragma once

#include <filesystem>

#include <CLI/CLI.hpp>

namespace fitgrid {

// Gives `command` the file's settings, wherever the command line and the environment gave none.
// The keys are the options of `run`, and a relative path starts from the file's folder. `compute`
// takes those that it has; other commands take only the directory and the logging.
void apply_config_file(const std::filesystem::path& file, CLI::App& command);

}  // namespace fitgrid
