#include <algorithm>
#include <memory>
#include <utility>

#include "schema/catalog/catalog_db.hpp"
#include "schema/records/rigs.hpp"
#include "schema/sqlite/record_io.hpp"

namespace fitgrid {
namespace {

// Unlike cards share what the rig's record says is usable in proportion to their sizes.
void share_usable_memory(Hardware& rig, double total_gib) {
  rig.usable_memory_gib = total_gib / rig.gpu_count;
  for (Hardware& card : rig.unlike_cards) {
    card.usable_memory_gib = *rig.usable_memory_gib * card.memory_gib / rig.memory_gib;
  }
}

// A rig is its cards, but for what names it and the machine around it.
Hardware with_card_specs(const Hardware& stated, const std::vector<Hardware>& hardware) {
  std::vector<Hardware> cards;
  for (const std::string& slug : card_slugs(stated)) {
    const auto card = std::ranges::lower_bound(hardware, slug, {}, &Hardware::slug);
    if (card == hardware.end() || card->slug != slug || card->rig_of) {
      throw Error(ExitCode::bad_input,
                  fmt::format("hardware {}: {} must name a single device, and {} is none",
                              stated.slug, stated.cards.empty() ? "rig_of" : "cards", slug));
    }
    cards.push_back(*card);
  }
  Hardware rig = rig_of_cards(std::move(cards));
  rig.rig_of = rig.rig_of.value_or(rig.slug);
  rig.slug = stated.slug;
  rig.name = stated.name;
  rig.aliases = stated.aliases;
  rig.host_ram_gib = stated.host_ram_gib;
  rig.host_bandwidth_gb_s = stated.host_bandwidth_gb_s;
  rig.host_cores = stated.host_cores;
  rig.origin = stated.origin;
  rig.loaded_from = stated.loaded_from;
  if (stated.usable_memory_gib) {
    share_usable_memory(rig, *stated.usable_memory_gib);
  }
  return rig;
}

std::vector<Hardware> read_hardware(SQLite::Database& database) {
  auto hardware = read_records<Hardware>(database, "SELECT * FROM hardware ORDER BY slug");
  for (Hardware& rig : hardware) {
    if (rig.rig_of) {
      rig = with_card_specs(rig, hardware);
    }
  }
  return hardware;
}

// A base is none once either has another shape, or if it is itself rated as another.
void link_rating_bases(std::vector<Model>& models) {
  for (Model& model : models) {
    const Model* base = model.rated_as ? find_slug(models, *model.rated_as) : nullptr;
    if (base != nullptr && !base->rated_as &&
        base->architecture.layer_count == model.architecture.layer_count &&
        base->architecture.hidden_size == model.architecture.hidden_size &&
        (model.benchmarks.empty() || model.benchmarks == base->benchmarks)) {
      model.rating_base = std::make_shared<const Model>(*base);
    }
  }
}

std::vector<Model> read_models(SQLite::Database& database) {
  auto models = read_records<Model>(database, "SELECT * FROM models ORDER BY slug");
  link_rating_bases(models);
  deal_builds(read_records<Build>(database, R"(
      SELECT * FROM builds b
      WHERE lower(ifnull(repo, '')) NOT IN (SELECT slug FROM removed WHERE kind = 'builds'
                                            UNION SELECT lower(repo) FROM withdrawn_repos)
        AND (origin = 'hub' OR stated_in IS NOT NULL
             OR repo NOT IN (SELECT repo FROM builds WHERE origin = 'hub' AND stated_in IS NULL)
             -- The user's word for a file holds as long as the Hub has such a file.
             OR origin = 'user' AND EXISTS (SELECT 1 FROM builds WHERE origin = 'hub'
                                            AND (model, repo, role, quant) = (b.model, b.repo, b.role, b.quant)))
      ORDER BY model, quant, repo, role, label, stated_in, origin DESC)"),
              models);
  return models;
}

// For records without a key: ordered by every field, so that the order of ingest does not matter.
template <class Record>
std::vector<Record> read_sorted(SQLite::Database& database, std::string_view table) {
  std::vector<std::string_view> columns;
  const Record blank{};
  Record::fields(blank, [&](const char* name, const auto&) { columns.emplace_back(name); });
  return read_records<Record>(
      database, fmt::format("SELECT * FROM {} ORDER BY {}", table, fmt::join(columns, ", ")));
}

}  // namespace

Catalog read_catalog(SQLite::Database& database) {
  Catalog catalog{
      .models = read_models(database),
      .hardware = read_hardware(database),
      .quants =
          read_records<Quant>(database, "SELECT * FROM quants ORDER BY bits_per_weight, slug"),
      // Workloads and modes keep the order in which they were added, which is the pages' order.
      .workloads = read_records<Workload>(database, "SELECT * FROM workloads ORDER BY rowid"),
      .modes = read_records<Mode>(database, "SELECT * FROM modes ORDER BY rowid"),
      .measurements = read_sorted<Measurement>(database, "measurements"),
      .serving_measurements = read_sorted<ServingMeasurement>(database, "serving_measurements"),
      .calibration = read_sorted<Coefficient>(database, "calibration"),
      .credits = read_sorted<Credit>(database, "credits"),
      .prices = read_sorted<Price>(database, "prices"),
      .api_prices = read_sorted<ApiPrice>(database, "api_prices"),
      .cost_settings = read_sorted<CostSetting>(database, "cost_settings"),
  };
  WorldFacts::fields(catalog.facts, [&]<class Row>(const char* table, std::vector<Row>& rows) {
    rows = read_sorted<Row>(database, table);
  });
  const FactIndex facts(catalog.facts);
  for (Model& model : catalog.models) {
    model.facts = facts.of(model);
  }
  return catalog;
}

}  // namespace fitgrid
