#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include <fmt/format.h>

#include "schema/support/clock.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/locations.hpp"

namespace fitgrid::bench {
namespace {

void print_line(std::string_view name, double value, std::string_view unit,
                std::string_view target) {
  fmt::print("  {:<52} {:>9.2f} {:<12} {}\n", name, value, unit, target);
  std::fflush(stdout);
}

}  // namespace

double bytes_below(const std::filesystem::path& folder) {
  double bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    bytes += entry.is_regular_file() ? static_cast<double>(entry.file_size()) : 0;
  }
  return bytes;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

Cost cost_of(const test::Sandbox& box, const std::vector<std::string>& command) {
  const Stopwatch stopwatch;
  const test::Outcome outcome = test::Process(command, {.working_dir = box.path()}).wait();
  if (outcome.status != 0) {
    throw std::runtime_error(fmt::format("{} failed: {}", fmt::join(command, " "), outcome.err));
  }
  return {stopwatch.seconds(), outcome.peak_mb};
}

Cost fitgrid_cost(const test::Sandbox& box, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), test::program_path());
  return cost_of(box, arguments);
}

Cost repeated(int times, const std::function<Cost()>& measure) {
  std::vector<double> seconds;
  double peak_mb = 0;
  for (int time = 0; time < times; ++time) {
    const Cost cost = measure();
    seconds.push_back(cost.seconds);
    peak_mb = std::max(peak_mb, cost.peak_mb);
  }
  return {median(seconds), peak_mb};
}

void Report::figure(std::string_view name, double value, std::string_view unit) {
  print_line(name, value, unit, "");
}

void Report::at_most(std::string_view name, double value, double target, std::string_view unit) {
  misses_ += value > target ? 1 : 0;
  print_line(name, value, unit,
             fmt::format("{} at most {}", value > target ? "MISSED" : "met", target));
}

}  // namespace fitgrid::bench
