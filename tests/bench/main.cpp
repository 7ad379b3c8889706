// Every target of docs/performance.md, measured in one run. Exits with 1 if one is missed.

#include <iostream>
#include <thread>

#include <fmt/format.h>

#include "ingest/ingest.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/manual.hpp"

namespace fitgrid::bench {
namespace {

using test::Sandbox;

constexpr int scale = 10;

double model_count(const Sandbox& box) {
  return box.results("SELECT model_count FROM run")[0]["model_count"];
}

// With nothing published, or it would find that the night changes nothing.
Cost first_compute_cost(const Sandbox& box) {
  std::filesystem::remove(box.data().results());
  std::filesystem::remove(box.data().history());
  return fitgrid_cost(box, {"compute"});
}

// In stock sqlite3, from its start to its end, with every row printed.
double query_ms(const Sandbox& box, const std::string& sql) {
  return 1000 * repeated(repetitions, [&] {
                  return cost_of(box, {"sqlite3", "-readonly", "-cmd", ".output /dev/null",
                                       box.data().results(), sql});
                }).seconds;
}

// A device's rows grow with the models, of which there are `times` as many as are bundled.
void measure_lookups(const Sandbox& box, Report& report, int times = 1) {
  const std::string select =
      "SELECT model, hardware, quant, workload, fit, grade, required_gib, decode_tok_s FROM "
      "results WHERE ";
  const std::string model = "model = 'llama-3.3-70b'";
  const std::string device = "hardware = 'rtx-4090-24gb'";
  report.at_most("query by pair, every column",
                 query_ms(box, "SELECT * FROM results WHERE " + model + " AND " + device), 100,
                 "ms");
  Report::figure("query by model, eight columns", query_ms(box, select + model), "ms");
  report.at_most("query by device, eight columns", query_ms(box, select + device), 100.0 * times,
                 "ms");
  Report::figure("query by model, every column",
                 query_ms(box, "SELECT * FROM results WHERE " + model), "ms");
}

void measure_documented_queries(const Sandbox& box, Report& report) {
  double slowest_ms = 0;
  for (const std::string& sql : test::documented_queries()) {
    slowest_ms = std::max(slowest_ms, query_ms(box, sql));
  }
  report.at_most("slowest query of docs/sql.md", slowest_ms, 1000, "ms");
}

// Nine relatives of each bundled model, each with a width and a vocabulary of its own.
std::string distinct_relatives() {
  std::string lines;
  for (Model model : bundled_catalog().models) {
    for (int relative = 1; relative < scale; ++relative) {
      Architecture shape = model.architecture;
      shape.hidden_size += shape.hidden_size * (relative - scale / 2) / 32;
      shape.vocabulary += 1000 * relative;
      nlohmann::json record = {{"slug", fmt::format("{}-v{}", model.slug, relative)},
                               {"architecture", shape}};
      if (model.context_limit) {
        record["context_limit"] = *model.context_limit;
      }
      lines += record.dump() + '\n';
    }
  }
  return lines;
}

void measure_scale(const Sandbox& bundled, Report& report) {
  const Sandbox box;
  box.must_run({"ingest", "--bundled", box.write("relatives.jsonl", distinct_relatives())});
  // Before and after, as the machine's speed drifts.
  const double before_seconds = first_compute_cost(bundled).seconds;
  const Cost compute = first_compute_cost(box);
  const double bundled_seconds = (before_seconds + first_compute_cost(bundled).seconds) / 2;
  fmt::print("Ten times the models: {}\n", model_count(box));
  Report::figure("compute, once", compute.seconds, "s");
  report.at_most("time for a model / the bundled grid's",
                 compute.seconds / model_count(box) / (bundled_seconds / model_count(bundled)), 1,
                 "x");
  report.at_most("compute, peak memory", compute.peak_mb, most_memory_mb, "MB");
  const Cost json = fitgrid_cost(box, {"export", "--format", "json", "--out", "json"});
  Report::figure("export json, once", json.seconds, "s");
  report.at_most("export, peak memory", json.peak_mb, most_memory_mb, "MB");
  measure_lookups(box, report, scale);
}

}  // namespace
}  // namespace fitgrid::bench

int main(int argc, char** argv) {
  using namespace fitgrid::bench;
  try {
    const std::string_view option = argc > 1 ? argv[1] : "";
    if (argc > 2 ||
        (argc > 1 && option != "--quick" && option != "--nights" && option != "--variants")) {
      throw std::runtime_error("usage: bench.sh [--quick | --nights | --variants]");
    }
    fmt::print("{} cores. Medians of {}, or of three for the nights.\n",
               std::thread::hardware_concurrency(), repetitions);
    Report report;
    if (option == "--variants") {
      measure_variants(report);
      return report.misses() > 0 ? 1 : 0;
    }
    const fitgrid::test::Sandbox box;
    const double first_night_seconds = measure_nights(box, report);
    if (option != "--nights") {
      measure_ingest(report);
      measure_lookups(box, report);
      measure_documented_queries(box, report);
      measure_exports(box, first_night_seconds, report);
    }
    if (option.empty()) {
      measure_scale(box, report);
      measure_variants(report);
    }
    return report.misses() > 0 ? 1 : 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
