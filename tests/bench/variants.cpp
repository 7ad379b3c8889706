// A night with the Hub's long tail, against a bundled one.

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "ingest/ingest.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/real_repos.hpp"

namespace fitgrid::bench {
namespace {

// A record without its names: its model, and a real repo's files.
using RealLists = std::vector<nlohmann::json>;

// The long tail's GGUF repos that have a bundled model's sizes, or else the bundled builds' repos.
RealLists real_file_lists() {
  RealLists lists;
  const Catalog bundled = bundled_catalog();
  std::vector<test::RealRepo> repos = test::real_repos();
  for (const Model& model : repos.empty() ? bundled.models : std::vector<Model>()) {
    std::map<std::string, test::RealRepo> by_id;
    for (const Build& build : model.builds) {
      if (build.role == BuildRole::weights && build.file_name && build.weights_bytes) {
        test::RealRepo& repo = by_id[build.repo.value_or("")];
        repo.model = model.slug;
        repo.size_over_base = 1;
        repo.files.push_back({.label = build.label_or_quant(), .bytes = *build.weights_bytes});
      }
    }
    for (auto& [id, repo] : by_id) {
      repos.push_back(std::move(repo));
    }
  }
  for (const test::RealRepo& repo : repos) {
    nlohmann::json record = {{"variant_of", repo.model}};
    for (const test::RealFile& file : repo.files) {
      if (file.is_gguf && file.is_weights && !file.label.empty()) {
        record["files"][file.label] = file.bytes;
      }
    }
    if (std::abs(repo.size_over_base.value_or(0) - 1) < 0.05 && record.contains("files")) {
      lists.push_back(std::move(record));
    }
  }
  return lists;
}

// Those whose labels and sizes are accepted.
RealLists sound_file_lists() {
  const RealLists lists = real_file_lists();
  std::string lines;
  for (std::size_t place = 0; place < lists.size(); ++place) {
    nlohmann::json record = lists[place];
    record.update(
        {{"slug", fmt::to_string(place)}, {"gguf_repo", fmt::format("a/{}-GGUF", place)}});
    lines += record.dump() + '\n';
  }
  const test::Sandbox box;
  box.run({"ingest", "--bundled", box.write("lists.jsonl", lines)});
  RealLists sound;
  for (const nlohmann::json& row : box.catalog("SELECT slug + 0 AS place FROM variants")) {
    sound.push_back(lists.at(row["place"]));
  }
  return sound;
}

struct TailNight {
  Cost run;
  double bytes = 0;
  double query_ms = 0;
  double top_query_ms = 0;
  double show_seconds = 0;
  double recommend_seconds = 0;
};

TailNight night_with(const RealLists& lists, int count) {
  constexpr int records_in_a_file = 50'000;  // as a table may have 128 MiB
  const test::Sandbox box;
  std::vector<std::string> arguments = {"run", "--bundled"};
  for (int first = 0; first < count; first += records_in_a_file) {
    std::string lines;
    for (int index = first; index < std::min(count, first + records_in_a_file); ++index) {
      nlohmann::json record = lists[index % lists.size()];
      record.update({{"gguf_repo", fmt::format("tuner{}/Tune-{}-GGUF", index % 997, index)},
                     {"downloads", count - index}});
      lines += record.dump() + '\n';
    }
    arguments.push_back(box.write(fmt::format("tail-{}.jsonl", first), lines));
  }
  TailNight night{fitgrid_cost(box, arguments), bytes_below(box.data().root)};
  const auto seconds_of = [&](const auto& measure) {
    return repeated(repetitions, measure).seconds;
  };
  const auto query_ms = [&](const std::string& rest) {
    return 1000 * seconds_of([&] {
             return cost_of(
                 box, {"sqlite3", "-readonly", "-cmd", ".output /dev/null", box.data().results(),
                       "SELECT * FROM variant_fits WHERE " + rest});
           });
  };
  night.query_ms = query_ms("variant = 'hf-tuner7--tune-7-gguf'");
  night.top_query_ms = query_ms(
      "model = 'qwen-3.6-27b' AND hardware = 'rtx-3090-24gb' AND workload = 'chat' "
      "ORDER BY downloads DESC LIMIT 20");
  night.show_seconds = seconds_of([&] { return fitgrid_cost(box, {"show", "qwen-3-8b", "4090"}); });
  night.recommend_seconds = seconds_of([&] { return fitgrid_cost(box, {"recommend", "4090"}); });
  if (count > 0) {
    fmt::print("{} variants, in {} lists of files\n", count,
               box.results("SELECT count(*) AS n FROM _file_lists")[0]["n"].get<int>());
  }
  return night;
}

}  // namespace

void measure_variants(Report& report) {
  constexpr int count = 50'000;
  const RealLists lists = sound_file_lists();
  const TailNight bundled = night_with(lists, 0);
  const TailNight tail = night_with(lists, count);
  Report::figure("a first run", tail.run.seconds, "s");
  report.at_most("its time / a bundled night's", tail.run.seconds / bundled.run.seconds, 4, "x");
  report.at_most("its disk / a bundled night's", tail.bytes / bundled.bytes, 2, "x");
  report.at_most("its peak memory", tail.run.peak_mb, 1000, "MB");
  report.at_most("query by variant, every column", tail.query_ms, 100, "ms");
  report.at_most("query for a model's most downloaded", tail.top_query_ms, 1000, "ms");
  const TailNight vast = night_with(lists, 10 * count);
  report.at_most("time / that with a tenth", vast.run.seconds / tail.run.seconds, 10, "x");
  report.at_most("disk / that with a tenth", vast.bytes / tail.bytes, 10, "x");
  report.at_most("peak memory / that with a tenth", vast.run.peak_mb / tail.run.peak_mb, 10, "x");
  report.at_most("query by variant, every column", vast.query_ms, 100, "ms");
  report.at_most("show / without variants", vast.show_seconds / bundled.show_seconds, 1.5, "x");
  report.at_most("recommend / without variants", vast.recommend_seconds / bundled.recommend_seconds,
                 1.5, "x");
}

}  // namespace fitgrid::bench
