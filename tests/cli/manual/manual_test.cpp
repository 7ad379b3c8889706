// The manual's examples are run as they are typed, page by page. Those that need root, a GPU or the
// reader's own files are indented, and not fenced.

#include "tests/support/manual.hpp"

#include <algorithm>
#include <cctype>
#include <regex>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.hpp"

namespace fitgrid::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Stands in for the program, to count its calls. The Hub is off, so to say so is a right answer.
constexpr std::string_view counting_program = R"(#!/bin/bash
echo >>"$PAGE_DIR/calls"
[[ " $*" == *" hf:"* ]] || exec "$REAL_PROGRAM" "$@"
"$REAL_PROGRAM" "$@" 2>"$PAGE_DIR/errors" && exit
status=$?
cat "$PAGE_DIR/errors" >&2
[[ $status == 1 ]] && grep -q HF_HUB_OFFLINE "$PAGE_DIR/errors" || exit $status
)";

void keep_only(const Sandbox& box, const std::string& kind, std::string_view slugs) {
  std::vector<std::string> removal = {"remove", "--kind", kind};
  for (const nlohmann::json& row : box.catalog(fmt::format(
           "SELECT slug FROM {} WHERE instr(' {} ', ' ' || slug || ' ') = 0", kind, slugs))) {
    removal.push_back(row["slug"]);
  }
  box.must_run(removal);
}

// Two nights of the bundled records that the examples name.
void publish_example_nights(const Sandbox& box) {
  box.must_run({"ingest", "--bundled"});
  keep_only(box, "models", "gpt-oss-120b llama-3.1-8b llama-3.3-70b qwen-3-32b qwen-3.6-27b");
  keep_only(box, "hardware",
            "h100-sxm-80gb m4-max-128gb m4-max-64gb rtx-3060-12gb rtx-3090-24gb rtx-4070-12gb "
            "rtx-4090-24gb 2x-rtx-3090-24gb");
  box.must_run({"run"});
  box.must_run({"run", box.write("change.csv", "slug,tdp_w\nrtx-3060-12gb,165\n")});
}

// Where a reader follows one page, from its first example to its last.
class ManualReader : Sandbox {
 public:
  explicit ManualReader(const Sandbox& published) {
    fs::copy(published.path(), path(), fs::copy_options::recursive);
    fs::create_directory(path() / "catalog");
    fs::copy(source_dir() / "catalog/examples", path() / "catalog/examples",
             fs::copy_options::recursive);
    fs::permissions(write("build/fitgrid", counting_program), fs::perms::owner_all);
    write("calls", "");
  }

  void follow(const ManualBlock& block) const {
    SCOPED_TRACE(block.text);
    if (!block.file_name.empty()) {
      write(block.file_name, block.text);
    } else if (block.language == "csv") {
      write("table.csv", block.text);
      type("fitgrid ingest --strict table.csv");
    } else if (block.language == "sql") {
      write("query.sql", block.text);
      type(R"sh(fitgrid query "$(<query.sql)")sh");
    } else if (block.language == "sh") {
      type(block.text);
    } else if (block.language == "console") {
      expect_output_as_shown(block.text);
    }
  }

  [[nodiscard]] std::size_t calls() const { return read_file(path() / "calls").size(); }

 private:
  std::string type(const std::string& script) const {
    const Outcome outcome =
        Process({"bash", "-e", "-o", "pipefail", "-c", "PATH=$PAGE_DIR/build:$PATH\n" + script},
                {.working_dir = path(),
                 .environment = {{"PAGE_DIR", path()}, {"REAL_PROGRAM", program_path()}}})
            .wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  void expect_output_as_shown(const std::string& session) const {
    std::istringstream lines(session);
    std::string output;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("$ ")) {
        output = type(line.substr(2));
      } else if (!line.ends_with("...")) {
        EXPECT_THAT(output, HasSubstr(line));
      }
    }
  }
};

std::vector<std::string> first_groups(const fs::path& page, const char* pattern) {
  const std::regex expression(pattern);
  std::istringstream lines(read_file(page));
  std::vector<std::string> groups;
  for (std::string line; std::getline(lines, line);) {
    groups.insert(groups.end(), std::sregex_token_iterator(line.begin(), line.end(), expression, 1),
                  {});
  }
  return groups;
}

// As GitHub makes them of the headings.
std::vector<std::string> anchors_of(const fs::path& page) {
  std::vector<std::string> anchors = first_groups(page, "^#+ (.*)");
  for (std::string& anchor : anchors) {
    anchor = std::regex_replace(anchor, std::regex("[^\\w -]"), "");
    std::ranges::transform(anchor, anchor.begin(), [](unsigned char letter) {
      return letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
    });
  }
  return anchors;
}

TEST(Manual, EveryExampleRuns) {
  const Sandbox published;
  publish_example_nights(published);
  std::size_t calls = 0;
  std::size_t indented = 0;
  for (const fs::path& page : manual_pages()) {
    SCOPED_TRACE(page);
    const ManualReader reader(published);
    for (const ManualBlock& block : manual_blocks(page)) {
      reader.follow(block);
    }
    calls += reader.calls();
    indented += first_groups(page, "^    (.*fitgrid [a-z])").size();
  }
  fmt::print("{} commands were run, and {} were not\n", calls, indented);
  EXPECT_GE(calls, 70);
  EXPECT_LE(indented, 5);
}

TEST(Manual, EveryLinkLeadsSomewhere) {
  int links = 0;
  for (const fs::path& page : manual_pages()) {
    for (const std::string& link : first_groups(page, R"(\]\(([^):]+)\))")) {
      const std::size_t hash = link.find('#');
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      ASSERT_TRUE(fs::exists(target)) << link << " in " << page;
      if (hash != std::string::npos) {
        EXPECT_THAT(anchors_of(target), testing::Contains(link.substr(hash + 1))) << page;
      }
      ++links;
    }
  }
  EXPECT_GE(links, 100);
}

}  // namespace
}  // namespace fitgrid::test
