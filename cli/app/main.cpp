#include <iostream>
#include <vector>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "cli/commands/commands.hpp"

int main(int argc, char** argv) try {
  using namespace fitgrid;
  spdlog::set_default_logger(spdlog::stderr_logger_mt("fitgrid"));
  spdlog::set_pattern("%l: %v");
  CLI::App app("Which LLM runs on which hardware, how fast, and at which quant.", "fitgrid");
  app.require_subcommand(1);
  Session session{.dir = {"fitgrid-data"}};
  std::vector<std::pair<CLI::App*, Action>> actions;
  for (const Command& command : all_commands()) {
    CLI::App* options = app.add_subcommand(command.name, command.summary);
    options->footer("Example:\n  " + command.example);
    options->add_option("--dir", session.dir.root, "The data directory")->envname("FITGRID_DIR");
    options->add_flag("--quiet", session.quiet, "Print problems only");
    actions.emplace_back(options, command.define(*options));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitCode::usage);
  }
  for (const auto& [options, action] : actions) {
    if (options->parsed()) {
      return static_cast<int>(action(session));
    }
  }
} catch (const fitgrid::Error& error) {
  spdlog::error("{}", error.what());
  return static_cast<int>(error.code());
} catch (const std::exception& error) {
  spdlog::error("{}", error.what());
  return static_cast<int>(fitgrid::ExitCode::failed);
}
