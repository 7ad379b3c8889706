#pragma once

#include <vector>

#include "cli/app/session.hpp"

namespace fitgrid {

Command export_command();

// In the order that --help lists them.
inline std::vector<Command> all_commands() {
  return {export_command()};
}

}  // namespace fitgrid
