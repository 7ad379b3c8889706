#pragma once

// Each feeds bytes to one reader, and what it accepts on to the code that would use it. Each
// returns whether the reader accepted them; anything thrown is a finding.

#include <string_view>

namespace fitgrid::fuzz {

bool config(std::string_view bytes);  // also a record's `shape` or `architecture`
bool gguf(std::string_view bytes);
bool safetensors(std::string_view bytes);  // followed by its config.json
bool table(std::string_view bytes);

}  // namespace fitgrid::fuzz
