#include <cerrno>

#include <fmt/format.h>

#include "cli/nightly/job.hpp"
#include "exporters/page/wording.hpp"
#include "schema/support/printable.hpp"
#include "schema/support/shell.hpp"

namespace fitgrid {
namespace {

std::string megabytes(std::uintmax_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

void print_fit_counts(const SweepReport& sweep) {
  std::vector<std::string> parts;
  for (std::size_t fit = 0; fit < sweep.results_by_fit.size(); ++fit) {
    if (sweep.results_by_fit[fit] > 0) {
      parts.push_back(
          fmt::format("{} {}", with_commas(sweep.results_by_fit[fit]), names_of<Fit>[fit]));
    }
  }
  fmt::print("  {}\n", fmt::join(parts, ", "));
}

// With a pair that this catalog has: a well-known one, or else its first.
void print_next_commands(const DataDir& dir) {
  SQLite::Database results = open_results(dir.results());
  const auto example = [&](std::string_view view, std::string_view known) {
    return results
        .execAndGet(fmt::format("SELECT slug FROM {} ORDER BY slug <> '{}', slug", view, known))
        .getString();
  };
  const std::string device = example("hardware", "rtx-4090-24gb");
  const std::string program = shell_quoted(program_invocation_name);
  const std::string where =
      dir.root == default_data_dir ? "" : " --dir " + printable(shell_quoted(dir.root.string()));
  fmt::print("\nTry next:\n  {} show{} {} {}\n", program, where, example("models", "qwen-3.5-27b"),
             device);
  fmt::print(
      "  {} query{} \"SELECT model, quant, grade, decode_tok_s FROM best_fits\n"
      "    WHERE hardware = '{}' AND workload = 'coding' ORDER BY score DESC LIMIT 10\"\n",
      program, where, device);
}

}  // namespace

void print_job_report(const JobReport& report, const DataDir* dir, double seconds) {
  const GridShape& shape = report.run.shape;
  fmt::print("{} {} results in {:.1f} s: {} models x {} devices x {} quants x {} workloads ({})\n",
             report.sweep ? "Computed" : "Confirmed", with_commas(shape.cells()), seconds,
             shape.models, shape.hardware, shape.quants, shape.workloads,
             name_of(report.run.estimator));
  if (report.sweep) {
    print_fit_counts(*report.sweep);
  }
  if (dir == nullptr) {
    fmt::print("Nothing was stored.\n");
    return;
  }
  if (report.is_unchanged) {
    fmt::print("They are the published ones, so those stay.\n");
  }
  fmt::print("Results: {} ({})\n", printable(dir->results().string()),
             megabytes(std::filesystem::file_size(dir->results())));
  if (report.exported) {
    fmt::print("Export:  {} ({} files, {})\n", printable(dir->json_export().string()),
               report.exported->files, megabytes(report.exported->bytes));
  }
  if (shape.cells() > 0) {
    print_next_commands(*dir);
  }
}

}  // namespace fitgrid
