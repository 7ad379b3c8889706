#include "exporters/formats/site/light_data.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/formats/documents/pages_export.hpp"
#include "exporters/formats/json/model_shard.hpp"
#include "exporters/formats/json/view_json.hpp"
#include "exporters/formats/site/site_facts.hpp"
#include "exporters/page/facts.hpp"
#include "schema/support/checksum.hpp"

namespace fitgrid {
namespace {

// What is left of a page's 150 kB beside the viewer, the bundled indexes and a model's head. Less
// would leave fewer of a host's 20,000 files for pages.
constexpr std::size_t most_part_bytes = 36'000;

// The templates that the viewer and the handler draw.
constexpr auto viewer_templates = name_list("home", "pair", "build", "variant", "model", "hardware",
                                            "model-list", "hardware-list", "compare", "heat-map",
                                            "accuracy", "not-found", "credits", "layout", "badge");

Json card_facts(const Json& site, const Workload& workload, const TemplateTexts& expanded) {
  Json wording;
  for (const char* group : {"card", "verdict", "grade"}) {
    wording[group] = site.at("wording").at(group);
  }
  return {{"template", expanded.at("card")},
          {"wording", wording},
          {"speed_digits", site.at("speed_digits")},
          {"workload", {{"slug", workload.slug}, {"name", workload.name}}}};
}

// All that a model's cards say under one workload. A card has room for no more.
Json cards_of(const ExportSource& source, const ModelBlock& block, int workload) {
  constexpr auto names = name_list("quant", "grade", "required_gib", "available_gib",
                                   "decode_tok_s", "ttft_ms", "verdict");
  Json cards = {{"model_name", source.dimensions().models[block.model_id].name}};
  std::map<std::string, Json> columns;
  for (const int device : source.selection().hardware.ids) {
    const ResultRow row = result_row(source.dimensions(), block, device, workload);
    Json facts = result_json(row, names);
    facts["hardware"] = row.hardware.slug;
    facts["hardware_name"] = row.hardware.name;
    for (const auto& [name, value] : facts.items()) {
      columns[name].push_back(value);  // by column, since like values compress better
    }
  }
  cards["columns"] = columns;
  return cards;
}

}  // namespace

LightData::LightData(ExportSource& source, const Json& site, bool is_vouched_for,
                     OutputDirectory& directory)
    : source_(source),
      site_(site),
      is_vouched_for_(is_vouched_for),
      directory_(directory),
      summaries_(source),
      model_digests_(source.selected_model_digests()) {
  Checksum all;
  // Advice may name a model that a filter left out.
  for (const std::string& digest : model_digests_) {
    all.add(digest);
  }
  all.add(std::span<const int>(source.selection().models.ids));
  digest_of_all_ = all.hex();
  Checksum records;
  for (Json device : site.at("hardware").at("hardware")) {
    device.erase("known");
    device.erase("aliases");
    device["support"] = site.at("support").at("hardware").at(device.at("slug").get<std::string>());
    records.add(device_records_.emplace_back(json_text(device)));
  }
  digest_of_devices_ = records.hex();
}

// An empty `made_from` is for what is quick to make.
void LightData::add(const std::string& stem, const std::string& made_from, Packing packing,
                    const auto& append) {
  const std::string path = "light/" + stem + ".json.gz";
  const std::string_view key = is_vouched_for_ ? std::string_view(made_from) : "";
  if (!directory_.reuse(path, key, Content::description)) {
    thread_local TextBuffer text;
    text.clear();
    append(text);
    directory_.add(path, gzipped(text.view(), packing), Content::description, key);
  }
}

void LightData::write_indexes(const TemplateTexts& expanded) {
  // The handler keeps the indexes and the templates until this changes.
  Checksum edition;
  edition.add(digest_of_all_);
  const auto add_json = [&](const std::string& stem, const Json& document) {
    const std::string json = json_text(document);
    edition.add(json);
    add(stem, "", Packing::tightest, [&](TextBuffer& text) { text << json; });
  };
  add_json("catalog", catalog_facts(site_));
  add_json("card",
           card_facts(site_, source_.dimensions().workloads[opening_choice(source_, 0).workload],
                      expanded));
  for (const std::string_view view : viewer_templates) {
    add_json(fmt::format("templates/{}", view), expanded.at(std::string(view)));
  }
  Json brief = brief_facts(site_);
  brief["edition"] = edition.add(json_text(site_.at("prices"))).hex();
  add_json("site", brief);
}

std::string LightData::packed_part(const ModelBlock& block, std::ptrdiff_t first,
                                   std::ptrdiff_t count) const {
  Selection part = source_.selection();
  const auto devices = source_.selection().hardware.ids.begin() + first;
  part.hardware.ids.assign(devices, devices + count);
  thread_local TextBuffer text;
  text.clear();
  text << R"({"hardware":[)";
  for (std::ptrdiff_t place = first; place < first + count; ++place) {
    text << device_records_[place] << ',';
  }
  text.close_list(R"(],"shard":)");
  append_model_shard(source_.dimensions(), part, block, text, ShardPiece::part);
  return gzipped((text << '}').view(), Packing::usual);
}

// Each part takes about as many devices as fit. Neighbours weigh much the same, so the last part's
// size foretells that number. Gives the place of each part's first device.
std::vector<std::ptrdiff_t> LightData::pack_parts(const ModelBlock& block,
                                                  const auto& store) const {
  constexpr double aimed_share = 0.96;
  const std::ptrdiff_t total = std::ssize(device_records_);
  std::vector<std::ptrdiff_t> starts;
  std::ptrdiff_t count = 14;  // usual for the bundled models
  for (std::ptrdiff_t first = 0; first < total;) {
    count = std::min(count, total - first);
    const std::string packed = packed_part(block, first, count);
    const bool fits = packed.size() <= most_part_bytes || count == 1;
    if (fits) {
      store(starts.size(), packed);
      starts.push_back(first);
      first += count;
    }
    const double scale = aimed_share * most_part_bytes / static_cast<double>(packed.size());
    const auto foretold =
        static_cast<std::ptrdiff_t>(std::llround(static_cast<double>(count) * scale));
    count = std::clamp<std::ptrdiff_t>(foretold, 1, fits ? 2 * count : count - 1);
  }
  return starts;
}

void LightData::write_shard(int model, const auto& whole_block) {
  const Dimensions& dimensions = source_.dimensions();
  const Selection& selection = source_.selection();
  const std::string& slug = dimensions.models[model].slug;
  const std::string made_from = is_vouched_for_ ? model_digests_[model] + digest_of_devices_ : "";
  const auto part_path = [&](std::size_t number) {
    return fmt::format("light/parts/{}/{}.json.gz", slug, number);
  };
  std::size_t kept_parts = 0;
  while (directory_.reuse(part_path(kept_parts), made_from, Content::description)) {
    ++kept_parts;
  }

  const auto place = std::ranges::lower_bound(selection.models.ids, model);
  Json head = {{"model", site_.at("models").at("models").at(place - selection.models.ids.begin())},
               {"offer", site_.at("prices").at("models").at(slug)}};
  // Its key counts the parts, so the head is kept only if all of them were.
  const std::string head_path = "light/heads/" + slug + ".json.gz";
  const std::string records = json_text(head);
  const auto head_key = [&](std::size_t parts) {
    return is_vouched_for_ ? fmt::format("{}{}{}", made_from, records, parts) : "";
  };
  if (directory_.reuse(head_path, head_key(kept_parts), Content::description)) {
    return;
  }
  const ModelBlock& block = whole_block();
  const auto starts = pack_parts(block, [&](std::size_t number, const std::string& packed) {
    if (number >= kept_parts) {
      directory_.add(part_path(number), packed, Content::description, made_from);
    }
  });
  head["part_starts"] = starts;
  TextBuffer text;
  open_document(text, head);
  append_model_shard(dimensions, selection, block, append_key(text, "shard"), ShardPiece::head);
  directory_.add(head_path, gzipped((text << '}').view(), Packing::tightest), Content::description,
                 head_key(starts.size()));
}

void LightData::write_model(Lane& lane, int model, PlanTables& plans) {
  const Dimensions& dimensions = source_.dimensions();
  const std::string& slug = dimensions.models[model].slug;
  const std::string& digest = model_digests_[model];
  lane.reader.read_plans(dimensions, model, lane.block);
  summaries_.add(lane.block);
  plans.add(lane.block);
  bool is_whole = false;
  const auto whole_block = [&]() -> const ModelBlock& {
    if (!std::exchange(is_whole, true)) {
      lane.reader.read(dimensions, model, lane.block);
    }
    return lane.block;
  };
  add("plans/model/" + slug, digest, Packing::quick,
      [&](TextBuffer& text) { plans.append_of_model(model, text); });
  add("cards/" + slug, digest, Packing::usual, [&](TextBuffer& text) {
    const auto workload = static_cast<int>(opening_choice(source_, 0).workload);
    text << json_text(cards_of(source_, whole_block(), workload));
  });
  write_shard(model, whole_block);
}

void LightData::write_models(PlanTables& plans) {
  source_.for_each(source_.selection().models.ids,
                   [&](Lane& lane, int model) { write_model(lane, model, plans); });
}

void LightData::write_devices(const PlanTables& plans, const TopPicks& top) {
  const Dimensions& dimensions = source_.dimensions();
  const std::string worded_from =
      Checksum().add(digest_of_all_).add(json_text(site_.at("wording"))).hex();
  source_.for_each(source_.selection().hardware.ids, [&](const Lane& /*lane*/, int device) {
    const std::string& slug = dimensions.hardware[device].slug;
    add("plans/hardware/" + slug, digest_of_all_, Packing::quick,
        [&](TextBuffer& text) { plans.append_of_device(device, text); });
    for (const int workload : source_.selection().workloads.ids) {
      add(fmt::format("summaries/{}/{}", dimensions.workloads[workload].slug, slug), worded_from,
          Packing::usual, [&](TextBuffer& text) {
            open_document(text, {{"top", top.by_ram(device, workload)}});
            summaries_.append_device_summary(device, {workload}, append_key(text, "summary"));
            text << '}';
          });
    }
  });
}

}  // namespace fitgrid
