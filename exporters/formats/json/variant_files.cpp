#include "exporters/formats/json/variant_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "exporters/formats/json/json_row.hpp"
#include "exporters/formats/json/variant_parts.hpp"
#include "exporters/formats/json/view_json.hpp"
#include "exporters/page/facts.hpp"
#include "schema/results/stored_variants.hpp"
#include "schema/sqlite/record_io.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// A search loads one or two such files of about 200 kB; smaller ones would use up a host's files.
constexpr std::size_t names_in_a_file = 1000;

constexpr auto variant_columns =
    name_list("slug", "name", "repo", "model", "relation", "downloads", "file_stem", "list");

// By the id of their model.
std::map<int, std::vector<FileList>> selected_lists(ExportSource& source) {
  std::map<int, std::vector<FileList>> lists;
  SQLite::Statement rows(source.database(), "SELECT * FROM _file_lists");
  for_each_record<FileList>(rows, [&](const FileList& list) {
    const GridModel* model = find_slug(source.dimensions().models, list.model);
    if (model != nullptr && source.selection().models.has(model->id)) {
      lists[static_cast<int>(model->id)].push_back(list);
    }
  });
  return lists;
}

// What a search may start with. client/variants.js makes the same of what is typed.
std::set<std::string> search_keys(const VariantRow& variant) {
  const std::string& slug = variant.slug;
  const std::size_t owner_end = slug.find("--");
  const std::string repo = variant.repo.value_or("");
  std::set<std::string> keys = {
      squashed(owner_end == std::string::npos ? slug : slug.substr(owner_end)),
      squashed(variant.name), squashed(repo.substr(repo.find('/') + 1)),
      // Publishers put the maker first, as in "TheDrummer_Cydonia".
      squashed(variant.name.substr(variant.name.find('_') + 1))};
  const std::string stem = squashed(variant.file_stem.value_or(""));
  if (std::ranges::none_of(keys, [&](const std::string& key) { return key.starts_with(stem); })) {
    keys.insert(stem);
  }
  if (keys.size() > 1) {
    keys.erase("");
  }
  return keys;
}

void write_rows(OutputDirectory& directory, const std::string& path, const auto& rows) {
  Json head = document_head("variant-rows", "../../");
  head["columns"] = variant_columns;
  TextBuffer text;
  open_document(text, head);
  append_key(text, "rows") << '[';
  for (const std::string_view row : rows) {
    text << '\n' << row << ',';
  }
  text.close_list("]}\n");
  directory.add(path, text.view());
}

}  // namespace

void write_variant_files(ExportSource& source, OutputDirectory& directory) {
  const std::map<int, std::vector<FileList>> lists = selected_lists(source);
  if (lists.empty()) {
    return;
  }
  std::vector<int> models;
  std::map<std::int64_t, std::string> list_names;
  for (const auto& [model, own] : lists) {
    models.push_back(model);
    for (const FileList& list : own) {
      list_names[list.id] = name_of_list(list);
    }
  }
  std::vector<int> part_counts(source.dimensions().models.size());
  source.for_each(models, [&](Lane& lane, int model) {
    part_counts[model] = write_variant_parts(source, lane, lists.at(model), directory);
  });
  Json index = document_head("variant-index", "../");
  index["parts"] = Json::object();
  std::vector<std::string> rows;
  std::vector<std::pair<std::string, std::size_t>> keyed;  // with a place in `rows`
  for (const int id : models) {
    const std::string& model = source.dimensions().models[id].slug;
    const std::size_t first = rows.size();
    for_each_variant_of(source.database(), id, [&](const VariantRow& variant) {
      for (const std::string& key : search_keys(variant)) {
        keyed.emplace_back(key, rows.size());
      }
      rows.push_back(json_text(
          Json::array({variant.slug, variant.name, json_or_null(variant.repo), model,
                       name_of(variant.relation), json_or_null(variant.downloads),
                       json_or_null(variant.file_stem), list_names.at(variant.file_list_id)})));
    });
    write_rows(directory, fmt::format("variants/of/{}.json", model),
               std::span(rows).subspan(first));
    if (part_counts[id] > 1) {
      index["parts"][model] = part_counts[id];
    }
  }
  std::ranges::sort(keyed);
  index["count"] = rows.size();
  for (std::size_t first = 0; first < keyed.size(); first += names_in_a_file) {
    std::vector<std::string_view> part;
    for (std::size_t at = first; at < std::min(first + names_in_a_file, keyed.size()); ++at) {
      part.emplace_back(rows[keyed[at].second]);
    }
    write_rows(directory, fmt::format("variants/names/{}.json", first / names_in_a_file), part);
    index["first_keys"].push_back(keyed[first].first);
  }
  directory.add("variants/index.json", json_text(index) + '\n');
}

}  // namespace fitgrid
