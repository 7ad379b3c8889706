#include "exporters/formats/json/variant_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "exporters/formats/json/json_row.hpp"
#include "exporters/formats/json/view_json.hpp"
#include "exporters/page/facts.hpp"
#include "schema/grid/result_row.hpp"
#include "schema/results/stored_variants.hpp"
#include "schema/sqlite/record_io.hpp"
#include "schema/support/checksum.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// A search loads one or two such files of about 200 kB; smaller ones would use up a host's files.
constexpr std::size_t names_in_a_file = 1000;

constexpr auto variant_columns =
    name_list("slug", "name", "repo", "model", "relation", "downloads", "file_stem", "plans");

Json setup_of_need(const Dimensions& dimensions, const Need& need) {
  const GridQuant& quant = dimensions.quant(need.quant_id);
  return {{"quant", quant.slug},
          {"label", json_or_null(need.label)},
          {"runtime", name_of(quant.swept_runtime)},
          {"file_name", json_or_null(need.file_name)},
          {"weights_bytes", json_or_null(need.file_bytes)},
          {"kv_type", name_of(need.kv_type)},
          {"speculative", name_of(need.speculative)},
          {"vision", static_cast<int>(need.has_vision)},
          {"context_tokens", need.context_tokens}};
}

// Numbers the commands of one list as they are first used.
class ListCommands {
 public:
  explicit ListCommands(const ModelBlock& block) : block_(block) {}

  std::int64_t place_of(const Plan& plan) {
    const Need& need = block_.needs[plan.need_id];
    const auto [entry, is_new] =
        places_.try_emplace({need.recipes_id, plan.machine_words_id}, std::ssize(texts));
    if (is_new) {
      texts.push_back(json_or_null(first_command(block_, need, plan.machine_words_id)));
    }
    return entry->second;
  }

  Json texts = Json::array();

 private:
  const ModelBlock& block_;
  std::map<std::pair<int, int>, std::int64_t> places_;
};

void append_list_plans(const ExportSource& source, const ModelBlock& block, TextBuffer& out) {
  const Dimensions& dimensions = source.dimensions();
  const Selection& selection = source.selection();
  Json head = document_head("variant-plans", "../../");
  head["workloads"] = kept_slugs(dimensions.workloads, selection.workloads);
  head["columns"] = {"setup",        "command",      "outcome",      "score",
                     "required_gib", "host_ram_gib", "decode_tok_s", "ttft_ms"};
  head["marks"] = {{"slug", any_variant().slug},
                   {"repo", *any_variant().repo},
                   {"file_stem", *any_variant().file_stem}};
  head["setups"] = Json::array();
  for (const Need& need : block.needs) {
    head["setups"].push_back(setup_of_need(dimensions, need));
  }
  open_document(out, head);
  append_key(out, "hardware") << '{';
  ListCommands commands(block);
  SharedRows outcomes;
  TextBuffer outcome;
  for (const int device : block.plans.empty() ? std::vector<int>() : selection.hardware.ids) {
    append_key(out << '\n', dimensions.hardware[device].slug) << '[';
    for (const int workload : selection.workloads.ids) {
      const Plan& plan = block.plans.at(dimensions.shape().pick_index(device, workload));
      outcome.clear();
      append_json(outcome, plan.outcome.fit, plan.outcome.verdict, plan.outcome.grade);
      append_json(out << '[', std::int64_t{plan.need_id}, commands.place_of(plan),
                  outcomes.place_of(outcome.view()), of<&GridCell::score>(plan),
                  gib(of<&GridCell::required_mgib>(plan)), gib(of<&GridCell::host_ram_mgib>(plan)),
                  decimal<2>(of<&GridCell::decode_centi_tok_s>(plan)),
                  of<&GridCell::ttft_ms>(plan));
      out.close_list("],");
    }
    out.close_list("],");
  }
  out.close_list("},");
  outcomes.append_to(out, "outcomes");
  append_key(out << '\n', "commands") << json_text(commands.texts) << "}\n";
}

// Returns each list's name, which stays the same when others come and go.
std::map<std::int64_t, std::string> write_plan_files(ExportSource& source,
                                                     OutputDirectory& directory) {
  const std::vector<std::string> models =
      kept_slugs(source.dimensions().models, source.selection().models);
  std::map<std::int64_t, std::string> names;
  std::set<std::string> taken;
  std::vector<int> ids;
  SQLite::Statement rows(source.database(), "SELECT * FROM _file_lists");
  for_each_record<FileList>(rows, [&](const FileList& list) {
    if (std::ranges::binary_search(models, list.model)) {
      constexpr std::size_t letters = 12;
      const std::string digest =
          Checksum().add(list.files).add(fmt::to_string(list.context_limit.value_or(0))).hex();
      names[list.id] = fmt::format("{}-{}", list.model, digest.substr(0, letters));
      if (taken.insert(names[list.id]).second) {
        ids.push_back(static_cast<int>(list.id));
      }
    }
  });
  std::vector<TextBuffer> texts(source.lane_count());
  source.for_each(ids, [&](Lane& lane, int id) {
    lane.reader.read_file_list(source.dimensions(), id, lane.block);
    TextBuffer& text = texts[lane.number];
    text.clear();
    append_list_plans(source, lane.block, text);
    directory.add(fmt::format("variants/plans/{}.json", names.at(id)), text.view());
  });
  return names;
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
  const std::map<std::int64_t, std::string> plan_files = write_plan_files(source, directory);
  if (plan_files.empty()) {
    return;
  }
  std::vector<std::string> rows;
  std::vector<std::pair<std::string, std::size_t>> keyed;  // with a place in `rows`
  for (const int id : source.selection().models.ids) {
    const std::string& model = source.dimensions().models[id].slug;
    const std::size_t first = rows.size();
    for_each_variant_of(source.database(), id, [&](const VariantRow& variant) {
      for (const std::string& key : search_keys(variant)) {
        keyed.emplace_back(key, rows.size());
      }
      rows.push_back(json_text(
          Json::array({variant.slug, variant.name, json_or_null(variant.repo), model,
                       name_of(variant.relation), json_or_null(variant.downloads),
                       json_or_null(variant.file_stem), plan_files.at(variant.file_list_id)})));
    });
    if (rows.size() > first) {
      write_rows(directory, fmt::format("variants/of/{}.json", model),
                 std::span(rows).subspan(first));
    }
  }
  std::ranges::sort(keyed);
  Json index = document_head("variant-index", "../");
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
