#pragma once

#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "schema/support/files.hpp"
#include "tests/support/locations.hpp"

namespace fitgrid::test {

// A fenced block. One that opens with "```csv cases.csv" is a file of that name.
struct ManualBlock {
  std::string language;
  std::string file_name;
  std::string text;
};

inline std::set<std::filesystem::path> manual_pages() {
  std::set pages = {source_dir() / "README.md", source_dir() / "CHANGELOG.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_dir() / "docs")) {
    if (entry.path().extension() == ".md") {
      pages.insert(entry.path());
    }
  }
  return pages;
}

inline std::vector<ManualBlock> manual_blocks(const std::filesystem::path& page) {
  const std::string fence = "```";
  std::istringstream lines(read_file(page));
  std::vector<ManualBlock> blocks;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(fence)) {
      ManualBlock& block = blocks.emplace_back();
      std::istringstream(line.substr(fence.size())) >> block.language >> block.file_name;
      while (std::getline(lines, line) && line != fence) {
        block.text.append(line).push_back('\n');
      }
    }
  }
  return blocks;
}

// The SQL blocks of docs/sql.md, in order.
inline std::vector<std::string> documented_queries() {
  std::vector<std::string> queries;
  for (const ManualBlock& block : manual_blocks(source_dir() / "docs/sql.md")) {
    if (block.language == "sql") {
      queries.push_back(block.text);
    }
  }
  return queries;
}

}  // namespace fitgrid::test
