#include "cli/commands/ingest_options.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "cli/app/options.hpp"
#include "ingest/detect/detect.hpp"
#include "ingest/tables/encoding.hpp"
#include "schema/support/printable.hpp"

namespace fitgrid {
namespace {

// Past this many, findings that differ only in their line are logged as one.
constexpr std::size_t most_like_findings = 20;

void add_column_names(const std::vector<std::string>& pairs, ReadOptions& options) {
  for (const std::string& pair : pairs) {
    const std::size_t equals = pair.rfind('=');
    if (equals == std::string::npos || equals == 0) {
      throw CLI::ValidationError("--map", "takes HEADER=FIELD, as in 'Speicher=memory_gib'");
    }
    options.column_map[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
}

// "2-7, 9"
std::string line_ranges(std::vector<int> lines) {
  std::ranges::sort(lines);
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] <= lines[last] + 1) {
      ++last;
    }
    ranges.push_back(lines[first] == lines[last] ? std::to_string(lines[first])
                                                 : fmt::format("{}-{}", lines[first], lines[last]));
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

void log_findings(const std::vector<Finding>& findings, spdlog::level::level_enum level,
                  std::string_view verb) {
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<int>> alike;
  for (const Finding& finding : findings) {
    alike[{finding.file, finding.field, finding.cause}].push_back(finding.line);
  }
  // Scattered lines are no shorter as ranges, and are of more use with their records' names.
  std::erase_if(alike, [](const auto& entry) {
    return entry.second.size() <= most_like_findings || entry.second.front() == 0 ||
           line_ranges(entry.second).size() > entry.second.size();
  });
  std::map<std::string, std::size_t> of_listing;
  for (const Finding& finding : findings) {
    if (finding.file.starts_with("hf:") && finding.file != "hf:builds" &&
        ++of_listing[finding.file] > most_like_findings) {
      continue;
    }
    const auto run = alike.find({finding.file, finding.field, finding.cause});
    if (run == alike.end()) {
      spdlog::log(level, "{} {}", verb, to_string(finding));
    } else if (const std::vector<int> lines = std::exchange(run->second, {}); !lines.empty()) {
      spdlog::log(level, "{} {} ({} records alike, on lines {})", verb, to_string(finding),
                  lines.size(), line_ranges(lines));
    }
  }
  for (const auto& [source, count] : of_listing) {
    if (count > most_like_findings) {
      spdlog::log(level, "{} {} more of {}; the table hub_repos of catalog.db has each reason",
                  verb, count - most_like_findings, source);
    }
  }
}

void print_summary(const IngestReport& report) {
  for (const std::string& note : report.notes) {
    fmt::print("{}\n", printable(note));
  }
  for (const auto& [kind, counts] : report.counts) {
    fmt::print("{}: {} added, {} updated, {} unchanged\n", name_of(kind), counts.added,
               counts.updated, counts.unchanged);
  }
  if (const auto& [added, updated, unchanged] = report.variants; added + updated + unchanged > 0) {
    fmt::print("variants: {} added, {} updated, {} unchanged\n", added, updated, unchanged);
  }
  if (report.passed_over > 0) {
    fmt::print("{} passed over: skipped or rejected before, and unchanged since\n",
               report.passed_over);
  }
  if (!report.rejected.empty() || !report.skipped.empty()) {
    fmt::print("{} rejected, {} skipped\n", report.rejected.size(), report.skipped.size());
  }
}

}  // namespace

void add_table_options(CLI::App& command, ReadOptions& read) {
  command
      .add_option_function<std::vector<std::string>>(
          "--map",
          [&read](const std::vector<std::string>& pairs) { add_column_names(pairs, read); },
          "The field that a column holds; repeat it for each. No field: ignore the column")
      ->type_name("HEADER=FIELD")
      ->allow_extra_args(false);
  command
      .add_option_function<std::string>(
          "--encoding", [&read](const std::string& name) { read.encoding = name; },
          "Of text that is not UTF-8 and has no Unicode mark, such as windows-1252 or GBK")
      ->type_name("NAME")
      ->check([](const std::string& name) {
        return is_known_encoding(name)
                   ? ""
                   : "unknown encoding. Try utf-8, utf-16, windows-1252, GBK or Shift_JIS";
      });
}

void add_ingest_options(CLI::App& command, IngestArguments& arguments) {
  IngestOptions& options = arguments.options;
  ReadOptions& read = options.read;
  command.add_option(
      "SOURCE", arguments.sources,
      "A CSV, .xlsx, JSON, config.json or GGUF file; a directory; - for stdin; or on the Hub "
      "hf:ORG/REPO, 'hf:ORG/*', hf:top:N, hf:top-gguf:N or hf:builds");
  command.add_flag("--bundled", options.bundled,
                   "Load the bundled models, hardware, measurements and prices");
  command.add_flag("--strict", options.strict, "Store nothing if any record is rejected");
  command.add_flag("--save", options.save, "Have every `run` refresh these sources");
  add_duration_option(command, "--source-timeout", options.source_seconds,
                      "The most time for each source. Default: 10m, and 2h on the Hub");
  const auto add_text = [&](const char* name, auto& value, const char* type,
                            const std::string& help) {
    return command
        .add_option_function<std::string>(
            name, [&value](const std::string& text) { value = text; }, help)
        ->type_name(type);
  };
  add_text("--kind", read.kind, "KIND", "What the sources hold; by default, it is detected")
      ->check(CLI::IsMember(source_kinds()));
  add_table_options(command, read);
  add_text("--slug", read.slug, "SLUG", "The slug of a source's one record");
  add_text("--name", read.name, "NAME", "The name of a source's one record");
  add_text("--config-dir", read.config_dir, "DIR", "Where the files that `config` fields name are");
  add_text("--model", read.model, "NAME", "The model that was measured");
  add_text("--hardware", read.hardware, "NAME",
           "The device that was measured, or that nvidia-smi lists");
  add_text("--quant", read.quant, "NAME", "The quant that was measured, or that a GGUF holds");
}

ExitCode print_ingest_report(const IngestReport& report, const Session& session) {
  if (!session.quiet) {  // a skip is no problem, so cron need not mail it
    log_findings(report.skipped, spdlog::level::warn, "skipped");
  }
  for (const std::string& warning : report.warnings) {
    spdlog::warn("{}", warning);
  }
  log_findings(report.rejected, spdlog::level::err, "rejected");
  for (const std::string& problem : report.unreachable) {
    spdlog::error("{}", problem);
  }
  const bool has_faults = !report.rejected.empty() || !report.unreachable.empty();
  if (has_faults && !report.stored) {
    spdlog::error("nothing was stored");
  } else if (!session.quiet) {
    print_summary(report);
  }
  if (!report.rejected.empty()) {
    return ExitCode::bad_input;
  }
  return has_faults ? ExitCode::failed : ExitCode::done;
}

}  // namespace fitgrid
