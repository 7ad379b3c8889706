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

constexpr double million = 1e6;
constexpr int scale = 10;

// The rows of `results` and of `context_results`.
double result_count(const Sandbox& box) {
  return box.results(
      "SELECT result_count + hardware_count * (SELECT count(*) FROM _rung_needs) AS n FROM run")
      [0]["n"];
}

// With nothing published, or it would find that the night changes nothing.
Cost first_compute_cost(const Sandbox& box) {
  std::filesystem::remove(box.data().results());
  std::filesystem::remove(box.data().history());
  return fitgrid_cost(box, {"compute"});
}

void measure_sweep(const Sandbox& box, Report& report) {
  const auto estimator = grid_estimator(bundled_catalog(), Estimator::calibrated);
  box.must_run({"compute"});
  const double results = result_count(box);
  fmt::print("The bundled grid: {} results\n", results);
  // One of each in turn, so that a change in the machine's speed touches all alike.
  std::map<std::string, std::vector<double>> runs;
  double peak_mb = 0;
  for (int time = 0; time < repetitions; ++time) {
    runs["alone"].push_back(estimator_rate(*estimator, false));
    runs["advised"].push_back(estimator_rate(*estimator, true));
    runs["textbook"].push_back(textbook_writer_rate(*estimator, box.path() / "textbook.db"));
    const Cost compute = first_compute_cost(box);
    runs["compute"].push_back(results / compute.seconds);
    peak_mb = std::max(peak_mb, compute.peak_mb);
  }
  const auto rate = [&](const char* name) { return median(runs.at(name)) / million; };
  report.at_least("estimator alone", rate("alone"), 30, "M/CPU-s");
  Report::figure("estimator with upgrades and steps", rate("advised"), "M/CPU-s");
  Report::figure("textbook writer", rate("textbook"), "M rows/s");
  Report::figure("compute, end to end", rate("compute"), "M rows/s");
  report.at_least("compute / textbook writer", rate("compute") / rate("textbook"), 30, "x");
  report.at_most("results.db", static_cast<double>(file_size(box.data().results())) / million, 800,
                 "MB");
  report.at_most("compute, peak memory", peak_mb, 300, "MB");
}

// In stock sqlite3, from its start to its end, with every row printed.
double query_ms(const Sandbox& box, const std::string& sql) {
  return 1000 * repeated(repetitions, [&] {
                  return cost_of(box, {"sqlite3", "-readonly", "-cmd", ".output /dev/null",
                                       box.data().results(), sql});
                }).seconds;
}

void measure_lookups(const Sandbox& box, Report& report) {
  const std::string select =
      "SELECT model, hardware, quant, workload, fit, grade, required_gib, decode_tok_s FROM "
      "results WHERE ";
  const std::string model = "model = 'llama-3.3-70b'";
  const std::string device = "hardware = 'rtx-4090-24gb'";
  report.at_most("query by pair, every column",
                 query_ms(box, "SELECT * FROM results WHERE " + model + " AND " + device), 100,
                 "ms");
  report.at_most("query by model, eight columns", query_ms(box, select + model), 100, "ms");
  report.at_most("query by device, eight columns", query_ms(box, select + device), 100, "ms");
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

Cost export_cost(const Sandbox& box, const std::string& format, int times) {
  return repeated(times, [&] {
    const TemporaryPath out(box.path() / "out");
    return fitgrid_cost(box, {"export", "--format", format, "--out", out.path()});
  });
}

void measure_exports(const Sandbox& box, Report& report) {
  const Cost csv = export_cost(box, "csv", 1);
  const Cost json = export_cost(box, "json", 3);
  Report::figure("export json", json.seconds, "s");
  Report::figure("export csv, all views, once", csv.seconds, "s");
  report.at_most("export, peak memory", std::max(csv.peak_mb, json.peak_mb), 300, "MB");
}

// What a night costs when the export keeps the shards that did not change.
void measure_nights() {
  std::map<std::string, std::vector<double>> runs;
  for (int time = 0; time < 3; ++time) {
    const Sandbox box;
    runs["first"].push_back(fitgrid_cost(box, {"run"}).seconds);
    const std::string model = box.write("model.csv", "slug,nominal_params_b\nadded-9b,9\n");
    runs["next"].push_back(fitgrid_cost(box, {"run", model}).seconds);
  }
  Report::figure("a first run", median(runs["first"]), "s");
  Report::figure("a night that adds one model", median(runs["next"]), "s");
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
  // The two grids in turn, as the machine's speed drifts.
  std::vector<double> bundled_seconds;
  const Cost compute = repeated(3, [&] {
    bundled_seconds.push_back(first_compute_cost(bundled).seconds);
    return first_compute_cost(box);
  });
  const double bundled_seconds_per_result = median(bundled_seconds) / result_count(bundled);
  fmt::print("Ten times the models: {} results\n", result_count(box));
  Report::figure("compute", compute.seconds, "s");
  report.at_most("time for a result / the bundled grid's",
                 compute.seconds / result_count(box) / bundled_seconds_per_result, 1, "x");
  report.at_most("compute, peak memory", compute.peak_mb, 500, "MB");
  const Cost json = export_cost(box, "json", 1);
  Report::figure("export json, once", json.seconds, "s");
  report.at_most("export, peak memory", json.peak_mb, 500, "MB");
  measure_lookups(box, report);
}

}  // namespace
}  // namespace fitgrid::bench

int main(int argc, char** argv) {
  using namespace fitgrid::bench;
  try {
    const std::string_view option = argc > 1 ? argv[1] : "";
    if (argc > 2 ||
        (argc > 1 && option != "--quick" && option != "--sweep" && option != "--variants")) {
      throw std::runtime_error("usage: bench.sh [--quick | --sweep | --variants]");
    }
    fmt::print("{} cores. Medians of {}, or of three for the long ones.\n",
               std::thread::hardware_concurrency(), repetitions);
    Report report;
    if (option == "--variants") {
      measure_variants(report);
      return report.misses() > 0 ? 1 : 0;
    }
    const fitgrid::test::Sandbox box;
    box.must_run({"ingest", "--bundled"});
    measure_sweep(box, report);
    if (option != "--sweep") {
      measure_ingest(report);
      measure_lookups(box, report);
      measure_documented_queries(box, report);
      measure_exports(box, report);
      measure_nights();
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
