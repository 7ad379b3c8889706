#pragma once

// The options that say a set-up's micro-batch, split and tower. Each word has a space before it.

#include <optional>
#include <string>

#include "schema/grid/rows.hpp"

namespace fitgrid {

// For llama.cpp's programs.
std::string micro_batch_words(std::optional<int> micro_batch_tokens);

// Empty for the plain set-up.
std::string lever_words(const Need& need, Runtime runtime);

}  // namespace fitgrid
