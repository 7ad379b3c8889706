// The nightly job against the textbook writer, and the exports against the nightly job.

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "ingest/ingest.hpp"
#include "tests/bench/bench.hpp"

namespace fitgrid::bench {
namespace {

constexpr int night_rounds = 3;
constexpr double textbook_rows_in_a_night = 3.8 * million;

}  // namespace

double measure_nights(const test::Sandbox& box, Report& report) {
  const auto estimator = grid_estimator(bundled_catalog(), Estimator::calibrated);
  const DataDir data = box.data();
  std::map<std::string, std::vector<double>> seconds;
  double peak_mb = 0;
  const auto night = [&](const std::string& name, const std::vector<std::string>& arguments) {
    const Cost cost = fitgrid_cost(box, arguments);
    seconds[name].push_back(cost.seconds);
    peak_mb = std::max(peak_mb, cost.peak_mb);
  };
  double results_bytes = 0;
  double export_bytes = 0;
  // One of each in turn, so that a change in the machine's speed touches all alike.
  for (int round = 0; round < night_rounds; ++round) {
    std::filesystem::remove_all(data.root);
    seconds["textbook"].push_back(textbook_rows_in_a_night /
                                  textbook_writer_rate(*estimator, box.path() / "textbook.db"));
    night("first", {"run"});
    results_bytes = static_cast<double>(file_size(data.results()));
    export_bytes = bytes_below(data.json_export());
    seconds["write"].push_back(plain_write_seconds(bytes_below(data.root), box.path() / "plain"));
    night("unchanged", {"run"});
  }
  night("added", {"run", box.write("model.csv", "slug,nominal_params_b\nadded-9b,9\n")});

  const double first = median(seconds["first"]);
  const double textbook = median(seconds["textbook"]);
  const double unchanged = median(seconds["unchanged"]);
  fmt::print("The bundled grid: {} results\n", estimator->dimensions().shape().cells());
  Report::figure("the textbook writer, 3.8 million rows", textbook, "s");
  Report::figure("a first run", first, "s");
  report.at_most("the same / the textbook writer's", first / textbook, 1, "x");
  Report::figure("the same / a plain write and sync of its bytes", first / median(seconds["write"]),
                 "x");
  Report::figure("a night with no change", unchanged, "s");
  // A first run that misses its own target does not ease this one.
  report.at_most("the same / the quicker of those two", unchanged / std::min(first, textbook), 0.6,
                 "x");
  Report::figure("a night that adds one model, once", median(seconds["added"]), "s");
  report.at_most("results.db", results_bytes / million, 900, "MB");
  report.at_most("the JSON export", export_bytes / million, 1000, "MB");
  report.at_most("run, peak memory", peak_mb, most_memory_mb, "MB");
  return first;
}

void measure_exports(const test::Sandbox& box, double first_night_seconds, Report& report) {
  const auto measure = [&](std::string_view name, const std::vector<std::string>& arguments,
                           double most_nights) {
    const Cost cost = fitgrid_cost(box, arguments);
    Report::figure(fmt::format("{}, once", name), cost.seconds, "s");
    report.at_most("the same / a first run", cost.seconds / first_night_seconds, most_nights, "x");
    report.at_most("its peak memory", cost.peak_mb, most_memory_mb, "MB");
  };
  const TemporaryPath site(box.path() / "site");
  const std::vector<std::string> lean_site = {
      "export", "--format",  "site",       "--lean",
      "--out",  site.path(), "--base-url", "https://example.com/"};
  measure("the lean site", lean_site, 4);
  measure("the lean site again", lean_site, 1);
  const TemporaryPath csv(box.path() / "csv");
  measure("all of CSV", {"export", "--format", "csv", "--out", csv.path()}, 3);
  Report::figure("its size", bytes_below(csv.path()) / million, "MB");
}

}  // namespace fitgrid::bench
