#include "exporters/formats/site/site_facts.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "exporters/formats/json/indexes.hpp"
#include "exporters/formats/site/bundled_rows.hpp"
#include "exporters/formats/site/popularity.hpp"
#include "exporters/page/facts.hpp"

namespace fitgrid {
namespace {

constexpr auto catalog_lists = name_list("newest_models", "newest_hardware", "popular_models",
                                         "popular_hardware", "credits", "left_out_errors");

// Those with the greatest keys. No rig is listed.
Json first_few(const Json& records, const auto& key_of) {
  constexpr std::size_t list_length = 8;
  std::vector<int> places = all_ids(records.size());
  std::erase_if(places, [&](int at) { return !records[at].value("rig_of", Json()).is_null(); });
  std::ranges::stable_sort(places, std::greater(), key_of);
  places.resize(std::min(places.size(), list_length));
  Json listed = Json::array();
  for (const int place : places) {
    listed.push_back(records[place]);
  }
  return listed;
}

Json credits_of(const Dimensions& dimensions) {
  Json credits = Json::array();
  for (const Credit& credit : dimensions.credits) {
    const bool is_web_address =
        credit.url && (credit.url->starts_with("https://") || credit.url->starts_with("http://"));
    credits.push_back({{"name", credit.name},
                       {"license", json_or_null(credit.license)},
                       {"url", is_web_address ? Json(*credit.url) : Json()}});
  }
  return credits;
}

// They take ten fits to work out, so scripts/remake/accuracy.sh records them.
Json left_out_errors() {
  Json errors = Json::array();
  for (const BundledRow& row : bundled_rows("left-out-errors.csv")) {
    Json& line = errors.emplace_back();
    for (const auto& [name, text] : row) {
      line[name] = is_ascii_digit(text.front()) ? Json::parse(text) : Json(text);
    }
  }
  return errors;
}

// Whether a reader can choose a context. Only the default workload has rungs.
bool has_rungs(ExportSource& source) {
  BlockReader reader(source.database());
  ModelBlock block;
  return source.selection().workloads.has(default_workload(source.dimensions()).id) &&
         std::ranges::any_of(source.selection().models.ids, [&](int model) {
           reader.read_plans(source.dimensions(), model, block);
           return std::ranges::any_of(block.tasks, &PlanTask::is_rung);
         });
}

}  // namespace

Json site_facts(ExportSource& source, const ExportOptions& options) {
  const Dimensions& dimensions = source.dimensions();
  const Selection& selection = source.selection();
  Json site = index_documents(source);
  const Popularity popularity(dimensions);
  const auto add_lists = [&](const std::string& index, const Kept& kept,
                             const std::vector<double>& demand) {
    for (Json& record : site[index][index]) {
      for (const char* heavy : {"sources", "benchmarks", "unverified", "origin"}) {
        record.erase(heavy);
      }
    }
    const Json records = site[index][index];
    site["newest_" + index] = first_few(records, [&](int at) { return records[at]["released"]; });
    site["popular_" + index] = first_few(records, [&](int at) { return demand[kept.ids[at]]; });
  };
  add_lists("models", selection.models, popularity.models);
  add_lists("hardware", selection.hardware, popularity.hardware);
  source.for_each({selection.models.ids.at(0)}, [&](Lane& lane, int model) {
    lane.reader.read(dimensions, model, lane.block);
    site["speed_digits"] = json_or_null(lane.block.advice.speed_digits);  // the same for all
    site["is_fitted"] = lane.block.advice.is_fitted;
  });
  site.update(Json{{"estimator", name_of(dimensions.run.estimator)},
                   {"base_url", options.site.base_url},
                   {"gzip", options.gzip},
                   {"ram_sizes_gib", usual_ram_sizes_gib},
                   {"has_contexts", has_rungs(source)},
                   {"credits", credits_of(dimensions)},
                   {"left_out_errors", left_out_errors()},
                   {"counts",
                    {{"models", with_commas(std::ssize(selection.models.ids))},
                     {"hardware", with_commas(std::ssize(selection.hardware.ids))},
                     {"results", with_commas(selection.result_count())}}}});
  return site;
}

Json brief_facts(Json site) {
  for (const char* index : {"models", "hardware"}) {
    for (Json& record : site[index][index]) {
      Json brief;
      for (const char* name :
           {"slug", "name", "lineage", "params_b", "quality", "launch_price_usd"}) {
        if (record.contains(name)) {
          brief[name] = record[name];
        }
      }
      record = std::move(brief);
    }
  }
  site["support"]["hardware"].clear();
  site["prices"]["models"].clear();
  for (const std::string_view list : catalog_lists) {
    site.erase(list);
  }
  return site;
}

Json catalog_facts(const Json& site) {
  Json catalog = members(site, {"models", "hardware"});
  for (const std::string_view list : catalog_lists) {
    catalog[list] = site.at(list);
  }
  return catalog;
}

}  // namespace fitgrid
