#pragma once

#include <vector>

#include "cli/app/session.hpp"

namespace fitgrid {

Command export_command();
Command ingest_command();
Command remove_command();

// In the order that --help lists them.
inline std::vector<Command> all_commands() {
  return {ingest_command(), remove_command(), export_command()};
}

}  // namespace fitgrid
