#pragma once

#include <vector>

#include "cli/app/session.hpp"

namespace fitgrid {

// In the order that --help lists them.
inline std::vector<Command> all_commands() {
  return {};
}

}  // namespace fitgrid
