#include <memory>

#include "cli/commands/commands.hpp"
#include "exporters/reports/diff_report.hpp"
#include "schema/results/publish.hpp"

namespace fitgrid {

Command diff_command() {
  return {
      "diff", "What changed between the previous results and the published ones",
      "fitgrid diff --format json", [](CLI::App& command) -> Action {
        auto format = std::make_shared<std::string>("table");
        auto limit = std::make_shared<std::optional<std::int64_t>>();
        command.add_option("--format", *format, "How to print it")
            ->check(CLI::IsMember({"table", "json"}))
            ->capture_default_str();
        command.add_flag_callback("--json", [=] { *format = "json"; }, "The same as --format json");
        command
            .add_option("--limit", *limit, "List at most this many verdicts (table: 40, JSON: all)")
            ->check(CLI::NonNegativeNumber);
        return [=](const Session& session) {
          require_previous_results(session.dir);
          const auto print = *format == "json" ? print_diff_json : print_diff_table;
          print(session.dir.previous_results(), session.dir.results(), *limit);
          return ExitCode::done;
        };
      }};
}

}  // namespace fitgrid
