#include "exporters/export.hpp"

#include <cerrno>
#include <cstdio>

#include <nlohmann/json.hpp>

#include "exporters/directory/output_directory.hpp"
#include "exporters/formats/csv/csv_export.hpp"
#include "exporters/formats/documents/pages_export.hpp"
#include "exporters/formats/json/client_package.hpp"
#include "exporters/formats/json/json_export.hpp"
#include "exporters/formats/json/schemas.hpp"
#include "exporters/formats/parquet/parquet_export.hpp"
#include "exporters/formats/site/site_export.hpp"
#include "exporters/page/facts.hpp"
#include "exporters/reader/export_source.hpp"

namespace fitgrid {
namespace {

Json about_export(const ExportSource& source, const ExportOptions& options) {
  const RunInfo& run = source.dimensions().run;
  const Selection& selection = source.selection();
  auto credits = Json::array();
  for (const Credit& credit : source.dimensions().credits) {
    credits.push_back({{"slug", credit.slug},
                       {"name", credit.name},
                       {"license", json_or_null(credit.license)},
                       {"url", json_or_null(credit.url)}});
  }
  return {{"format", name_of(options.format)},
          {"gzip", options.gzip},
          {"estimator", name_of(run.estimator)},
          {"run",
           {{"computed_at", run.computed_at},
            {"fitgrid_version", run.fitgrid_version},
            {"inputs_sha256", run.inputs_sha256},
            {"calibration_sha256", run.calibration_sha256}}},
          {"filters",
           {{"model", options.filters.models},
            {"hardware", options.filters.hardware},
            {"quant", options.filters.quants},
            {"workload", options.filters.workloads},
            {"view", options.filters.views}}},
          {"counts",
           {{"models", selection.models.ids.size()},
            {"hardware", selection.hardware.ids.size()},
            {"quants", selection.quants.ids.size()},
            {"workloads", selection.workloads.ids.size()},
            {"results", selection.result_count()}}},
          {"credits", credits}};
}

void write_format(ExportSource& source, const ExportOptions& options, OutputDirectory& directory) {
  switch (options.format) {
    case ExportFormat::csv:
      write_csv_export(source, directory);
      break;
    case ExportFormat::parquet:
      write_parquet_export(source, directory);
      break;
    case ExportFormat::pages:
      write_pages_export(source, directory, options.ndjson);
      break;
    case ExportFormat::site:
    case ExportFormat::json:
      write_json_export(source, directory, options);
      write_client_package(directory);
      break;
  }
  write_schemas(directory);
  if (options.format == ExportFormat::site) {
    write_site_export(source, options, directory);
  }
}

}  // namespace

StagedExport::StagedExport(std::unique_ptr<OutputDirectory> directory, const ExportReport& report)
    : directory_(std::move(directory)), report_(report) {}
StagedExport::StagedExport(StagedExport&& other) noexcept = default;
StagedExport& StagedExport::operator=(StagedExport&& other) noexcept = default;
StagedExport::~StagedExport() = default;

void StagedExport::commit() {
  directory_->commit();
}

StagedExport stage_export(const std::filesystem::path& results, const ExportOptions& options) {
  ExportSource source(results, options);
  auto directory = std::make_unique<OutputDirectory>(options.out, options.gzip);
  write_format(source, options, *directory);
  ExportReport report = directory->seal(about_export(source, options));
  report.results = source.selection().result_count();
  return {std::move(directory), report};
}

ExportReport export_to_stdout(const std::filesystem::path& results, const ExportOptions& options) {
  ExportSource source(results, options);
  ExportReport report{.results = source.selection().result_count()};
  const auto print = [&](std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
        std::fflush(stdout) != 0) {
      throw file_error("write", "the standard output", errno);
    }
    report.bytes += std::ssize(bytes);
  };
  ChunkStream stream(print, options.gzip);
  (options.format == ExportFormat::csv ? stream_results_csv : stream_pages)(source, stream);
  stream.finish();
  return report;
}

void check_export_target(const std::filesystem::path& out) {
  const OutputDirectory trial(out, false);
}

}  // namespace fitgrid
