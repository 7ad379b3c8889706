#include "exporters/formats/site/light_data.hpp"

#include <memory>
#include <new>
#include <utility>

#include <fmt/format.h>
#include <libdeflate.h>
#include <nlohmann/json.hpp>

#include "exporters/formats/json/model_shard.hpp"
#include "exporters/formats/json/view_json.hpp"
#include "exporters/formats/site/site_facts.hpp"
#include "exporters/page/facts.hpp"
#include "schema/support/checksum.hpp"

namespace fitgrid {
namespace {

// Fewer would make a page lighter, and leave less of a host's 20,000 files for pages.
constexpr std::ptrdiff_t devices_per_part = 14;

// The templates that the viewer and the handler draw.
constexpr auto viewer_templates = name_list("home", "pair", "build", "variant", "model", "hardware",
                                            "model-list", "hardware-list", "compare", "heat-map",
                                            "accuracy", "not-found", "credits", "layout", "badge");

// libdeflate packs as tightly as zlib in half the time.
std::string gzipped(std::string_view text) {
  constexpr int level = 4;
  thread_local const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)>
      packer(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!packer) {
    throw std::bad_alloc();
  }
  std::string packed(libdeflate_gzip_compress_bound(packer.get(), text.size()), '\0');
  packed.resize(libdeflate_gzip_compress(packer.get(), text.data(), text.size(), packed.data(),
                                         packed.size()));
  return packed;
}

Json card_facts(const Json& site, const TemplateTexts& expanded) {
  Json wording;
  for (const char* group : {"card", "verdict", "grade"}) {
    wording[group] = site.at("wording").at(group);
  }
  Json workloads;
  for (const Json& workload : site.at("workloads").at("workloads")) {
    workloads[workload.at("slug").get<std::string>()] = workload.at("name");
  }
  return {{"template", expanded.at("card")},
          {"wording", wording},
          {"speed_digits", site.at("speed_digits")},
          {"workloads", workloads},
          {"default", site.at("workloads").at("default")}};
}

// `"workload":{"device":[pick],...},` for the model and the workload of `row`.
void append_picks_on(const std::vector<int>& devices, const ResultRow& row, TextBuffer& out) {
  append_key(out, row.workload.slug) << '{';
  for (const int device : devices) {
    const ResultRow best = result_row(row.dimensions, row.block, device, row.workload.id);
    append_pick(append_key(out, best.hardware.slug) << '[', best);
    out.close_list("],");
  }
  out.close_list("},");
}

// A model's picks on all devices, to rank them by.
void append_picks(const ExportSource& source, const ModelBlock& block, TextBuffer& out) {
  const Dimensions& dimensions = source.dimensions();
  open_document(out, {{"columns", pick_names()}});
  append_key(out, "picks") << '{';
  for (const int workload : source.selection().workloads.ids) {
    append_picks_on(source.selection().hardware.ids, result_row(dimensions, block, 0, workload),
                    out);
  }
  out.close_list("}}\n");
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

// What brief_facts leaves out, for the devices from `first` to `last`.
Json whole_devices(const Json& site, std::ptrdiff_t first, std::ptrdiff_t last) {
  const Json& devices = site.at("hardware").at("hardware");
  Json records = {{"hardware", Json::array_t(devices.begin() + first, devices.begin() + last)}};
  for (Json& device : records["hardware"]) {
    device.erase("known");
    device.erase("aliases");
  }
  for (std::ptrdiff_t place = first; place < last; ++place) {
    const std::string slug = devices[place].at("slug");
    records["support"][slug] = site.at("support").at("hardware").at(slug);
  }
  return records;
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
  for (const int model : source.selection().models.ids) {
    all.add(model_digests_[model]);
  }
  digest_of_all_ = all.hex();
  const std::ptrdiff_t count = std::ssize(source.selection().hardware.ids);
  for (std::ptrdiff_t first = 0; first < count; first += devices_per_part) {
    TextBuffer text;
    open_document(text, whole_devices(site, first, std::min(first + devices_per_part, count)));
    part_openings_.emplace_back(text.view());
  }
}

// An empty `made_from` is for what is quick to make.
void LightData::add(const std::string& stem, const std::string& made_from, const auto& append) {
  const std::string path = "light/" + stem + ".json.gz";
  const std::string_view key = is_vouched_for_ ? std::string_view(made_from) : "";
  if (!directory_.reuse(path, key, Content::description)) {
    thread_local TextBuffer text;
    text.clear();
    append(text);
    directory_.add(path, gzipped(text.view()), Content::description, key);
  }
}

void LightData::write_indexes(const TemplateTexts& expanded) {
  // The handler keeps the indexes and the templates until this changes.
  Checksum edition;
  edition.add(digest_of_all_);
  const auto add_json = [&](const std::string& stem, const Json& document) {
    const std::string json = json_text(document);
    edition.add(json);
    add(stem, "", [&](TextBuffer& text) { text << json; });
  };
  add_json("catalog", catalog_facts(site_));
  add_json("card", card_facts(site_, expanded));
  for (const std::string_view view : viewer_templates) {
    add_json(fmt::format("templates/{}", view), expanded.at(std::string(view)));
  }
  Json brief = brief_facts(site_);
  brief["devices_per_part"] = devices_per_part;
  brief["edition"] = edition.add(json_text(site_.at("prices"))).hex();
  add_json("site", brief);
}

void LightData::write_model(Lane& lane, int model, PlanTables& plans) {
  const Dimensions& dimensions = source_.dimensions();
  const Selection& selection = source_.selection();
  const std::string& slug = dimensions.models[model].slug;
  const std::string& digest = model_digests_[model];
  lane.reader.read_plans(dimensions, model, lane.block);
  summaries_.add(lane.block);
  plans.add(lane.block);
  add("plans/model/" + slug, digest, [&](TextBuffer& text) { plans.append_of_model(model, text); });

  bool is_whole = false;
  const auto block = [&]() -> const ModelBlock& {
    if (!std::exchange(is_whole, true)) {
      lane.reader.read(dimensions, model, lane.block);
    }
    return lane.block;
  };
  add("picks/" + slug, digest, [&](TextBuffer& text) { append_picks(source_, block(), text); });
  for (const int workload : selection.workloads.ids) {
    add(fmt::format("cards/{}/{}", dimensions.workloads[workload].slug, slug), digest,
        [&](TextBuffer& text) { text << json_text(cards_of(source_, block(), workload)); });
  }

  const auto place = std::ranges::lower_bound(selection.models.ids, model);
  const Json records = {
      {"model", site_.at("models").at("models").at(place - selection.models.ids.begin())},
      {"offer", site_.at("prices").at("models").at(slug)}};
  add("heads/" + slug, digest + json_text(records), [&](TextBuffer& text) {
    open_document(text, records);
    append_model_shard(dimensions, selection, block(), append_key(text, "shard"), ShardPiece::head);
    text << '}';
  });
  Selection part = selection;
  const std::vector<int>& devices = selection.hardware.ids;
  for (std::ptrdiff_t number = 0; number < std::ssize(part_openings_); ++number) {
    const std::string& opening = part_openings_[number];
    add(fmt::format("parts/{}/{}", slug, number), digest + opening, [&](TextBuffer& text) {
      const std::ptrdiff_t last = std::min((number + 1) * devices_per_part, std::ssize(devices));
      part.hardware.ids.assign(devices.begin() + number * devices_per_part, devices.begin() + last);
      append_model_shard(dimensions, part, block(), append_key(text << opening, "shard"),
                         ShardPiece::part);
      text << '}';
    });
  }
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
    add("plans/hardware/" + slug, digest_of_all_,
        [&](TextBuffer& text) { plans.append_of_device(device, text); });
    for (const int workload : source_.selection().workloads.ids) {
      add(fmt::format("summaries/{}/{}", dimensions.workloads[workload].slug, slug), worded_from,
          [&](TextBuffer& text) {
            open_document(text, {{"top", top.by_ram(device, workload)}});
            summaries_.append_device_summary(device, {workload}, append_key(text, "summary"));
            text << '}';
          });
    }
  });
}

}  // namespace fitgrid
