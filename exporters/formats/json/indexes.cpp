#include "exporters/formats/json/indexes.hpp"

#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/formats/documents/pages_export.hpp"
#include "exporters/formats/json/view_json.hpp"
#include "exporters/formats/svg/accuracy_plot.hpp"
#include "exporters/page/costs.hpp"
#include "exporters/page/facts.hpp"
#include "exporters/page/variants.hpp"
#include "schema/records/names.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {
namespace {

// A machine's name ends in a year soon after its chip's, which tells it from an "RTX 2080".
Json known_names(const Nameable& named, const std::optional<std::string>& released = {}) {
  constexpr int most_years_later = 4;
  Json sold_as = Json::array();
  const int first_year = std::atoi(released.value_or("").c_str());  // NOLINT(cert-err34-c)
  for (const std::string& alias : named.aliases) {
    for (int later = 0; first_year > 0 && later <= most_years_later; ++later) {
      if (alias.ends_with(fmt::format(" {}", first_year + later))) {
        sold_as.push_back(alias);
      }
    }
  }
  return {{"names", named.names},
          {"aliases", named.aliases},
          {"sold_as", sold_as},
          {"is_desktop_card", named.is_desktop_card},
          {"memory_gib", json_or_null(named.memory_gib)}};
}

// Advice may name a device that the filters left out.
Json other_hardware(const ExportSource& source) {
  Json others = Json::array();
  for (const GridHardware& device : source.dimensions().hardware) {
    if (!source.selection().hardware.has(device.id)) {
      others.push_back({{"slug", device.slug},
                        {"name", device.name},
                        {"launch_price_usd", json_or_null(device.total_price_usd())}});
    }
  }
  return others;
}

Json support_members(const ExportSource& source) {
  const Dimensions& dimensions = source.dimensions();
  Json by_device = Json::object();
  for (const int device : source.selection().hardware.ids) {
    Json& rows = by_device[dimensions.hardware[device].slug];
    for (const int quant : source.selection().quants.ids) {
      Json& row = rows.emplace_back();
      support_columns(dimensions.budgets[dimensions.shape().budget_index(device, quant)],
                      [&](const Column&, const auto& term) { row.push_back(term_json(term)); });
    }
  }
  return {{"quants", kept_slugs(dimensions.quants, source.selection().quants)},
          {"columns", column_names(described_support)},
          {"hardware", std::move(by_device)}};
}

// Of every device, since advice may name one that the filters left out.
Json price_index_members(const ExportSource& source) {
  const Dimensions& dimensions = source.dimensions();
  Json members = {{"settings", Json::object()},        {"output_tokens", served_output_tokens},
                  {"hardware_columns", Json::array()}, {"hardware", Json::object()},
                  {"model_columns", Json::array()},    {"models", Json::object()}};
  Assumptions::fields(dimensions.assumed, [&](const char* name, const auto& value) {
    members["settings"][name] = json_or_null(value);
  });
  const auto add_row = [](Json& columns, Json& row, const Json& prices) {
    columns = row = Json::array();
    for (const auto& [name, value] : prices.items()) {
      columns.push_back(name);
      row.push_back(value);
    }
    while (!row.empty() && row.back().is_null()) {
      row.erase(row.size() - 1);
    }
  };
  for (const GridHardware& device : dimensions.hardware) {
    add_row(members["hardware_columns"], members["hardware"][device.slug],
            device_prices(dimensions, device));
  }
  for (const int id : source.selection().models.ids) {
    const GridModel& model = dimensions.models[id];
    add_row(members["model_columns"], members["models"][model.slug],
            model_prices(dimensions, model));
  }
  return members;
}

Json measurement_members(ExportSource& source) {
  const ViewQuery measurements(source, "measurements");
  Json rows = Json::array();
  measurements.for_each_row(source.database(),
                            [&](sqlite3_stmt* row) { rows.push_back(row_json(row)); });
  return {{"columns", measurements.columns()}, {"rows", std::move(rows)}};
}

std::string accuracy_svg(ExportSource& source) {
  std::vector<PlotPanel> panels = {{.title = "Decode, tok/s"}, {.title = "Prefill, tok/s"}};
  for (const Json& run : view_records(source, "measurements")) {
    const auto plot = [&](PlotPanel& panel, const std::string& column) {
      const Json& backend = run.at("backend");
      if (run.at(column).is_number() && run.at("est_" + column).is_number()) {
        panel.points.push_back({.measured = run.at(column),
                                .predicted = run.at("est_" + column),
                                .group = backend.is_null() ? run.at("runtime") : backend});
      }
    };
    plot(panels[0], "decode_tok_s");
    plot(panels[1], "prefill_tok_s");
  }
  return accuracy_plot_svg(panels);
}

}  // namespace

Json index_documents(ExportSource& source) {
  Json documents;
  const auto add_view = [&](const std::string& view, const std::vector<std::string>& slugs,
                            Json members = Json::object()) {
    Json& in_order = members[view] = Json::array();
    for (Json& record : view_records(source, view)) {
      const std::size_t place = place_among(slugs, record.at("slug"));
      in_order[place] = std::move(record);
    }
    documents[view] = std::move(members);
  };
  const Dimensions& dimensions = source.dimensions();
  const Selection& selection = source.selection();
  const PageChoice opening = opening_choice(source, 0);
  add_view("models", kept_slugs(dimensions.models, selection.models));
  for (std::size_t place = 0; place < selection.models.ids.size(); ++place) {
    const GridModel& model = dimensions.models[selection.models.ids[place]];
    Json& record = documents["models"]["models"][place];
    record["lineage"] = model.lineage;
    record["known"] = known_names(nameable(model));
    if (!model.top_variants.empty()) {
      record["variants"] = variants_section(model);
    }
  }
  add_view("hardware", kept_slugs(dimensions.hardware, selection.hardware),
           {{"others", other_hardware(source)}});
  for (std::size_t place = 0; place < selection.hardware.ids.size(); ++place) {
    const GridHardware& device = dimensions.hardware[selection.hardware.ids[place]];
    documents["hardware"]["hardware"][place]["known"] =
        known_names(nameable(device), device.released);
  }
  add_view("quants", kept_slugs(dimensions.quants, selection.quants));
  add_view("workloads", kept_slugs(dimensions.workloads, selection.workloads),
           {{"default", dimensions.workloads[opening.workload].slug}});
  add_view("modes", slugs_of(dimensions.modes),
           {{"default", dimensions.modes.at(opening.mode).slug}});
  documents["support"] = support_members(source);
  documents["prices"] = price_index_members(source);
  documents["wording"] = wording_document();
  return documents;
}

void write_indexes(ExportSource& source, OutputDirectory& directory) {
  Json documents = index_documents(source);
  documents["measurements"] = measurement_members(source);
  for (const auto& [name, members] : documents.items()) {
    Json document = document_head(name);
    document.update(members);
    directory.add(name + ".json", json_text(document) + '\n');
  }
  directory.add("accuracy.svg", accuracy_svg(source), Content::description);
}

}  // namespace fitgrid
