#include "exporters/export.hpp"

#include <csignal>
#include <memory>

#include <spdlog/spdlog.h>

#include "cli/commands/commands.hpp"
#include "cli/nightly/variant_results.hpp"
#include "exporters/formats/site/addresses.hpp"
#include "exporters/page/translation.hpp"
#include "schema/history/published.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

struct ExportArguments {
  ExportOptions options;
  std::string format = "json";
  std::optional<std::string> base_url;
  std::optional<std::filesystem::path> wording;
};

// Whether the history vouches for the results. Throws if they are not what was published.
bool check_results(const DataDir& dir) {
  open_results(dir.results());
  History history;
  try {
    history = History(dir.history());
  } catch (const Error& error) {  // it may be as private as the catalog
    spdlog::debug("{}", error.what());
  }
  const StoredResults results = inspect_results(dir.results(), history);
  if (results.damage) {
    throw DamagedDatabase(*results.damage);
  }
  if (results.is_altered()) {
    throw Error(ExitCode::failed,
                fmt::format("{} was altered or damaged after it was published, so nothing is "
                            "exported from it. `fitgrid run` replaces it",
                            dir.results().string()));
  }
  return results.night.has_value();
}

void require_whole_in_data_dir(const DataDir& dir, const ExportOptions& options, bool is_reworded) {
  const auto place = [](const std::filesystem::path& path) {
    return weakly_canonical(absolute(path)) / "";
  };
  const auto& [models, hardware, quants, workloads, views] = options.filters;
  const bool is_whole = options.format == ExportFormat::json && !options.gzip && models.empty() &&
                        hardware.empty() && quants.empty() && workloads.empty() && !is_reworded;
  const std::string out = place(options.out);
  const std::string published = place(dir.json_export());
  if (out.starts_with(published) && (!is_whole || out != published)) {
    throw Error(
        ExitCode::refused,
        fmt::format("{} is the published export, which holds all the results as plain JSON. "
                    "Name another --out",
                    dir.json_export().string()));
  }
}

ExitCode export_one_stream(const std::filesystem::path& results, const ExportOptions& options) {
  if (options.format != ExportFormat::csv && options.format != ExportFormat::pages) {
    throw Error(ExitCode::usage,
                "--out - needs a format that is one stream: csv or pages. Name a directory");
  }
  if (!options.filters.views.empty()) {
    throw Error(ExitCode::usage, "--view needs a directory: --out - writes the view results alone");
  }
  // Nothing needs cleaning up, and a reader that has stalled must not keep us from stopping.
  std::signal(SIGTERM, SIG_DFL);
  std::signal(SIGPIPE, SIG_DFL);
  export_to_stdout(results, options);
  return ExitCode::done;
}

ExportOptions checked_options(const ExportArguments& arguments) {
  ExportOptions options = arguments.options;
  options.format = stored_enum<ExportFormat>(arguments.format);
  const bool has_views =
      options.format == ExportFormat::csv || options.format == ExportFormat::parquet;
  if (!options.filters.views.empty() && !has_views) {
    throw Error(ExitCode::usage, "--view goes with --format csv or parquet");
  }
  if (arguments.wording && has_views) {
    throw Error(ExitCode::usage, "--wording goes with --format json, pages or site");
  }
  if (options.ndjson && options.format != ExportFormat::pages) {
    throw Error(ExitCode::usage, "--ndjson goes with --format pages");
  }
  if (options.gzip && options.format == ExportFormat::parquet) {
    throw Error(ExitCode::usage, "Parquet files are compressed already. Leave out --gzip");
  }
  SiteOptions& site = options.site;
  if (options.format != ExportFormat::site &&
      (arguments.base_url || site.lean || site.max_files || !site.templates.empty())) {
    throw Error(ExitCode::usage,
                "--base-url, --lean, --max-files and --templates go with --format site");
  }
  if (arguments.base_url) {
    site.base_url = checked_base_url(*arguments.base_url);
  } else if (site.max_files) {
    throw Error(ExitCode::usage,
                "--max-files goes with --base-url: without it, no pair gets a file");
  }
  if (options.out.empty()) {
    throw Error(ExitCode::usage, "--out is empty. Name a directory");
  }
  return options;
}

ExitCode run_export(const Session& session, const ExportArguments& arguments) {
  ExportOptions options = checked_options(arguments);
  if (arguments.wording) {
    use_translation(*arguments.wording);
  }
  require_whole_in_data_dir(session.dir, options, arguments.wording.has_value());
  options.is_vouched_for = check_results(session.dir);
  std::filesystem::path results = session.dir.results();
  std::optional<TemporaryPath> folder;
  if (names_variants(session.dir, options.filters)) {
    sweep_named_variants(session.dir, options, folder.emplace(make_temporary_directory()).path());
    results = DataDir{folder->path()}.results();
    options.is_vouched_for = false;
  }
  if (options.out == "-") {
    return export_one_stream(results, options);
  }
  StagedExport staged = stage_export(results, options);
  staged.commit();
  const ExportReport& report = staged.report();
  if (!session.quiet) {
    spdlog::info("exported {} results to {}: {} files, {:.1f} MiB", report.results,
                 options.out.string(), report.files,
                 static_cast<double>(report.bytes) / bytes_per_mib);
    if (options.format == ExportFormat::site) {
      spdlog::info(options.site.base_url.empty()
                       ? "serve that directory with any web server, and open index.html through it"
                       : "to show the other pairs, serve it through server/handler.js, or have the "
                         "web server answer an unknown address with 404.html");
    }
  }
  return ExitCode::done;
}

Action define_export(CLI::App& app) {
  const auto arguments = std::make_shared<ExportArguments>();
  ExportOptions& options = arguments->options;
  app.add_option(
         "--format", arguments->format,
         "json: a shard for each model; csv, parquet: a file for each view; pages: a document for "
         "each pair; site: json, pages of HTML and a viewer")
      ->check(CLI::IsMember(
          std::vector<std::string>(names_of<ExportFormat>.begin(), names_of<ExportFormat>.end())))
      ->capture_default_str();
  app.add_option("--out", options.out,
                 "A new or empty directory, or an earlier export; - for stdout (csv and pages)")
      ->type_name("DIR")
      ->required();
  app.add_flag("--gzip", options.gzip, "Compress the data files");
  app.add_flag("--ndjson", options.ndjson, "Write the pages as one file, a line each");
  app.add_option("--base-url", arguments->base_url,
                 "Where the site will be; gives real addresses, HTML and a sitemap")
      ->type_name("URL");
  app.add_flag("--lean", options.site.lean, "Leave the whole-model shards out of the site");
  app.add_option(
         "--max-files", options.site.max_files,
         fmt::format("Write pages of pairs until the site has this many files; by default {}",
                     default_max_site_files))
      ->check(CLI::PositiveNumber);
  app.add_option("--templates", options.site.templates,
                 "Mustache files that replace the site's own")
      ->type_name("DIR");
  app.add_option("--wording", arguments->wording,
                 "A translation of wording.json, for the pages and the site")
      ->type_name("FILE");
  const auto add_filter = [&](const char* name, std::vector<std::string>& patterns) {
    app.add_option(name, patterns, "Keep only these: slugs or globs, separated by commas")
        ->type_name("LIST")
        ->delimiter(',');
  };
  add_filter("--model", options.filters.models);
  add_filter("--hardware", options.filters.hardware);
  add_filter("--quant", options.filters.quants);
  add_filter("--workload", options.filters.workloads);
  add_filter("--view", options.filters.views);
  app.add_option("--threads", options.threads, "The most threads to use; by default, the cores")
      ->check(CLI::PositiveNumber);
  return [arguments](const Session& session) { return run_export(session, *arguments); };
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Write the results as JSON, CSV, Parquet, page documents or a static site",
      .example = "fitgrid export --format csv --out tables --hardware 'rtx-40*' --workload chat",
      .define = define_export};
}

}  // namespace fitgrid
