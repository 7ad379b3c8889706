#pragma once

#include <vector>

#include "cli/app/session.hpp"

namespace fitgrid {

Command recommend_command();
Command size_command();
Command run_command();
Command ingest_command();
Command remove_command();
Command compute_command();
Command export_command();
Command show_command();
Command explain_command();
Command estimate_command();
Command query_command();
Command calibrate_command();
Command validate_command();
Command status_command();
Command diff_command();
Command rollback_command();

// In the order that --help lists them.
inline std::vector<Command> all_commands() {
  return {
      recommend_command(), size_command(),     run_command(),    ingest_command(),
      remove_command(),    compute_command(),  export_command(), show_command(),
      explain_command(),   estimate_command(), query_command(),  calibrate_command(),
      validate_command(),  status_command(),   diff_command(),   rollback_command(),
  };
}

}  // namespace fitgrid
