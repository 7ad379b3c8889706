#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compute/sweep/grid_estimator.hpp"
#include "tests/support/sandbox.hpp"

namespace fitgrid::bench {

inline constexpr int repetitions = 5;

inline constexpr double million = 1e6;
inline constexpr double most_memory_mb = 500;

double bytes_below(const std::filesystem::path& folder);
double median(std::vector<double> values);

struct Cost {
  double seconds = 0;
  double peak_mb = 0;
};

// Runs a command in the sandbox, and throws if it fails.
Cost cost_of(const test::Sandbox& box, const std::vector<std::string>& command);
Cost fitgrid_cost(const test::Sandbox& box, std::vector<std::string> arguments);

// The median time and the highest peak.
Cost repeated(int times, const std::function<Cost()>& measure);

// Prints figures, and keeps count of the targets that they miss.
class Report {
 public:
  static void figure(std::string_view name, double value, std::string_view unit);
  void at_most(std::string_view name, double value, double target, std::string_view unit);
  [[nodiscard]] int misses() const { return misses_; }

 private:
  int misses_ = 0;
};

// Leaves a bundled night in the sandbox, and returns the seconds of a first one.
double measure_nights(const test::Sandbox& box, Report& report);
void measure_exports(const test::Sandbox& box, double first_night_seconds, Report& report);
void measure_ingest(Report& report);
void measure_variants(Report& report);

// Rows a second, with the columns of the product's own table, and no time spent on estimating.
double textbook_writer_rate(const GridEstimator& estimator, const std::filesystem::path& file);

// To write that many bytes to one file, and sync it.
double plain_write_seconds(double bytes, const std::filesystem::path& file);

}  // namespace fitgrid::bench
