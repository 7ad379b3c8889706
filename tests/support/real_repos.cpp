#include "tests/support/real_repos.hpp"

#include <algorithm>
#include <map>

#include "ingest/tables/table.hpp"
#include "schema/support/files.hpp"
#include "schema/support/text.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/process.hpp"

namespace fitgrid::test {
namespace {

// Gives `visit` a function from a column's header to the row's text.
void for_each_real_row(const std::string& text, auto visit) {
  const Table table =
      read_table(text, "evidence", [](std::string_view key) { return key == "repo"; });
  std::map<std::string_view, std::size_t> places;
  for (const TableColumn& column : table.columns) {
    places.emplace(column.header, places.size());
  }
  for (const TableRow& row : table.rows) {
    visit([&](std::string_view header) { return row.cells.at(places.at(header)).text; });
  }
}

std::int64_t whole_or_zero(const std::string& text) {
  return text.empty() ? 0 : std::stoll(text);
}

}  // namespace

std::vector<RealRepo> real_repos() {
  const std::optional<std::filesystem::path> tail = outside_data("evidence/long-tail.csv");
  if (!tail) {
    return {};
  }
  std::map<std::string, std::vector<RealFile>> files;
  const auto take_file = [&](auto cell) {
    const bool is_gguf = cell("format") == "gguf";
    if (whole_or_zero(cell("bytes")) > 0 && cell("suspect").empty() && cell("format") != "ollama" &&
        (!is_gguf || cell("file").ends_with(".gguf"))) {
      files[cell("repo")].push_back({with_replaced(cell("file"), "-*-of-", "-00001-of-"),
                                     cell("quant"), whole_or_zero(cell("bytes")),
                                     cell("role") == "weights", is_gguf});
    }
  };
  const std::filesystem::path folder = tail->parent_path();
  for_each_real_row(read_file(folder / "files.csv"), take_file);
  for_each_real_row(Process({"gzip", "-dc", folder / "files-other.csv.gz"}, {folder}).wait().out,
                    take_file);
  std::vector<RealRepo> repos;
  for_each_real_row(read_file(*tail), [&](auto cell) {
    const std::string ratio = cell("size_over_base");
    repos.push_back({cell("repo"), cell("base_model"), cell("relation"), cell("model"),
                     ratio.empty() ? std::nullopt : std::optional(std::stod(ratio)),
                     whole_or_zero(cell("parameters")), whole_or_zero(cell("downloads")),
                     std::move(files[cell("repo")])});
  });
  std::ranges::stable_sort(repos, std::greater(), &RealRepo::downloads);
  return repos;
}

}  // namespace fitgrid::test
