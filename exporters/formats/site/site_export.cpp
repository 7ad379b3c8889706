#include "exporters/formats/site/site_export.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/formats/site/gzipped.hpp"
#include "exporters/formats/site/light_data.hpp"
#include "exporters/formats/site/popularity.hpp"
#include "exporters/formats/site/site_facts.hpp"
#include "exporters/formats/site/site_pages.hpp"
#include "exporters/page/wording.hpp"

namespace fitgrid {

EmbeddedFiles bundle_files();

namespace {

void add_code(OutputDirectory& directory) {
  const auto add = [&](const std::string& path, std::string_view text) {
    directory.add(path, text, Content::description);
  };
  for (const auto& [path, content] : bundle_files()) {
    add(std::string(path), content);
  }
  add("viewer/main.js.gz",
      gzipped(embedded_content(bundle_files(), "viewer/main.js"), Packing::tightest));
  for (const char* path : {"viewer/icon.svg", "server/package.json"}) {
    add(path, embedded_content(web_files(), path));
  }
  add("server/handler.d.ts", embedded_content(web_files(), "types/server/handler.d.ts"));
}

std::set<std::string> exported_pages(const ExportSource& source, const Json& site) {
  std::set<std::string> pages;
  for (const Json& model : site.at("models").at("models")) {
    for (const Json& variant : model.value("variants", Json::array())) {
      pages.insert("model/" + variant.at("slug").get<std::string>());
    }
  }
  for (const auto& slug : kept_slugs(source.dimensions().models, source.selection().models)) {
    pages.insert("model/" + slug);
  }
  for (const auto& slug : kept_slugs(source.dimensions().hardware, source.selection().hardware)) {
    pages.insert("hardware/" + slug);
  }
  return pages;
}

std::int64_t room_for_pairs(const ExportSource& source, const SiteOptions& options,
                            const OutputDirectory& directory) {
  const std::int64_t most_files = options.max_files.value_or(default_max_site_files);
  const std::int64_t others =
      directory.file_count() + page_files_without_pairs(source.selection(), most_files);
  if (others > most_files && options.max_files) {
    throw Error(ExitCode::usage,
                fmt::format("--max-files {} is too few: this site takes {} before its first pair. "
                            "Raise it, or keep fewer with --model, --hardware or --workload",
                            most_files, others));
  }
  return most_files - others;
}

}  // namespace

void write_site_export(ExportSource& source, const ExportOptions& all_options,
                       OutputDirectory& directory) {
  const SiteOptions& options = all_options.site;
  const TemplateTexts texts = read_templates(options.templates);
  const TemplateTexts expanded = expanded_templates(texts);
  for (const auto& [name, text] : texts) {
    directory.add("templates/" + name + ".mustache", text, Content::description);
  }
  add_code(directory);

  const Json site = site_facts(source, all_options);
  LightData light(source, site, all_options.is_vouched_for, directory);
  PlanTables plans(source);
  light.write_indexes(expanded);
  light.write_models(plans);
  const TopPicks top(source, plans);
  light.write_devices(plans, top);
  const std::int64_t pair_count =
      options.base_url.empty() ? 0 : room_for_pairs(source, options, directory);
  write_site_pages(
      source, site, expanded, Addresses(options.base_url, exported_pages(source, site)),
      most_wanted_pairs(source, pair_count), top, light.digest_of_results(), directory);
}

}  // namespace fitgrid
