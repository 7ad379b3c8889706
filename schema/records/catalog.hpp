#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/records/hardware.hpp"
#include "schema/records/measurement.hpp"
#include "schema/records/model.hpp"
#include "schema/records/price.hpp"
#include "schema/records/quant.hpp"
#include "schema/records/variant.hpp"
#include "schema/records/workload.hpp"
#include "schema/support/fields.hpp"

namespace fitgrid {

// A source of the catalog's facts, under the key by which records name it.
struct Credit {
  std::string slug;
  std::string name;
  std::optional<std::string> license;
  std::optional<std::string> url;

  FITGRID_FIELDS(slug, name, license, url);
};

// Everything that an estimate can depend on, in an order that does not depend on how it was loaded.
struct Catalog {
  std::vector<Model> models;
  std::vector<Hardware> hardware;
  std::vector<Quant> quants;
  std::vector<Workload> workloads;
  std::vector<Mode> modes;
  std::vector<Measurement> measurements;
  std::vector<ServingMeasurement> serving_measurements;
  std::vector<Coefficient> calibration;
  std::vector<Credit> credits;
  std::vector<Price> prices;
  std::vector<ApiPrice> api_prices;
  std::vector<CostSetting> cost_settings;
  WorldFacts facts;
  // Variants stay in their table. Whoever needs these fills them in.
  std::vector<FileList> file_lists;
  std::string variants_checksum;
  FindVariant find_variant;
};

// The record with exactly this slug, or null.
template <class Record>
const Record* find_slug(const std::vector<Record>& records, std::string_view slug) {
  const auto found = std::ranges::find(records, slug, &Record::slug);
  return found == records.end() ? nullptr : &*found;
}

struct RunRecords {
  const Model& model;
  const Hardware& hardware;
  const Quant& quant;
};

// What a benchmark run was made with, or nothing if it names no device or one of them is gone.
std::optional<RunRecords> records_of(const Catalog& catalog, const auto& run) {
  const Model* model = find_slug(catalog.models, run.model);
  const Hardware* hardware = find_slug(catalog.hardware, std::optional(run.hardware).value_or(""));
  const Quant* quant = find_slug(catalog.quants, run.quant);
  if (model == nullptr || hardware == nullptr || quant == nullptr) {
    return std::nullopt;
  }
  return RunRecords{*model, *hardware, *quant};
}

}  // namespace fitgrid
