#pragma once

// The catalog that a sweep was computed from, with what the sweep derived for each record.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "schema/grid/rows.hpp"
#include "schema/records/catalog.hpp"
#include "schema/support/fields.hpp"

namespace fitgrid {

struct RunInfo {
  std::string computed_at;  // UTC, ISO 8601
  std::string fitgrid_version;
  Estimator estimator = Estimator::calibrated;
  std::string inputs_sha256;
  std::string calibration_sha256;
  GridShape shape;

  static void fields(auto& self, auto visit) {
    FITGRID_VISIT(computed_at, fitgrid_version, estimator, inputs_sha256, calibration_sha256);
    visit("model_count", self.shape.models);
    visit("hardware_count", self.shape.hardware);
    visit("workload_count", self.shape.workloads);
    visit("quant_count", self.shape.quants);
  }
};

// A record and its place in the grid.
template <class Record>
struct Numbered : Record {
  std::int64_t id = 0;

  static void fields(auto& self, auto visit) {
    visit("id", self.id);
    Record::fields(self, visit);
  }
};

struct GridModel : Numbered<Model> {
  ShapeBasis shape_basis = ShapeBasis::exact;
  std::optional<std::string> shape_note;
  int layer_count = 0;
  double params_b = 0;  // as marketed, or else as counted
  std::string lineage;  // the same for relatives, one of which a page may offer for another
  std::int64_t text_parameters = 0;
  std::int64_t active_parameters = 0;
  double quality = 0;
  std::optional<double> coding_quality;
  std::optional<double> reasoning_quality;
  QualityBasis quality_basis = QualityBasis::estimated;
  // The offer that price_rule.hpp chose.
  std::optional<std::string> api_provider;
  std::optional<double> api_input_usd_per_m_tokens;
  std::optional<double> api_output_usd_per_m_tokens;
  std::optional<std::string> api_as_of;
  std::optional<std::string> api_source;
  bool has_unseen_mechanism = false;     // it widens the bands
  std::vector<VariantRow> top_variants;  // the most downloaded, from their own table

  static void fields(auto& self, auto visit) {
    Numbered<Model>::fields(self, visit);
    FITGRID_VISIT(shape_basis, shape_note, layer_count, params_b, lineage, text_parameters,
                  active_parameters, quality, coding_quality, reasoning_quality, quality_basis,
                  has_unseen_mechanism);
    FITGRID_VISIT(api_provider, api_input_usd_per_m_tokens, api_output_usd_per_m_tokens, api_as_of,
                  api_source);
  }
};

struct GridHardware : Numbered<Hardware> {
  BandwidthClass bandwidth_class = BandwidthClass::low;
  // As stated or by default; none for a device that has nowhere to offload to.
  std::optional<double> used_host_ram_gib;
  std::optional<double> used_host_bandwidth_gb_s;
  // As price_rule.hpp chose them, and for all of a rig's cards.
  std::optional<double> price_usd;
  std::optional<PriceKind> price_kind;
  std::optional<std::string> price_as_of;
  std::optional<std::string> price_source;
  std::optional<double> estimated_usd;  // today, where that price is old
  std::optional<double> rent_usd_per_hour;
  std::optional<std::string> rent_as_of;
  std::optional<std::string> rent_source;
  std::optional<double> host_usd;   // 0 for what is a whole computer
  std::optional<double> machine_w;  // rated, with the host

  // A card's host's, or else the memory that the device shares with its CPU.
  [[nodiscard]] double installed_ram_gib() const {
    return used_host_ram_gib.value_or(memory_gib * gpu_count);
  }

  // Those that it has plans for, the least first.
  [[nodiscard]] std::vector<double> ram_sizes_gib() const {
    std::set<double> sizes = {installed_ram_gib()};
    if (used_host_ram_gib) {
      sizes.insert(usual_ram_sizes_gib.begin(), usual_ram_sizes_gib.end());
    }
    return {sizes.begin(), sizes.end()};
  }

  [[nodiscard]] std::optional<double> total_price_usd() const {
    return launch_price_usd ? std::optional(*launch_price_usd * gpu_count) : std::nullopt;
  }

  static void fields(auto& self, auto visit) {
    Numbered<Hardware>::fields(self, visit);
    FITGRID_VISIT(bandwidth_class, used_host_ram_gib, used_host_bandwidth_gb_s, price_usd,
                  price_kind, price_as_of, price_source, estimated_usd, rent_usd_per_hour,
                  rent_as_of, rent_source, host_usd, machine_w);
  }
};

struct GridQuant : Numbered<Quant> {
  Runtime swept_runtime = Runtime::llama_cpp;
  std::optional<std::string> quality_label;

  static void fields(auto& self, auto visit) {
    Numbered<Quant>::fields(self, visit);
    visit("swept_runtime", self.swept_runtime);
    visit("quality_label", self.quality_label);
  }
};

struct GridWorkload : Numbered<Workload> {
  int swept_context_tokens = 0;

  static void fields(auto& self, auto visit) {
    Numbered<Workload>::fields(self, visit);
    visit("swept_context_tokens", self.swept_context_tokens);
  }
};

// A benchmark run beside what the sweep's estimator predicts for it.
struct PredictedMeasurement : Measurement {
  std::optional<double> est_decode_tok_s;
  std::optional<double> est_decode_low_tok_s;
  std::optional<double> est_decode_high_tok_s;
  std::optional<double> est_prefill_tok_s;

  static void fields(auto& self, auto visit) {
    Measurement::fields(self, visit);
    FITGRID_VISIT(est_decode_tok_s, est_decode_low_tok_s, est_decode_high_tok_s, est_prefill_tok_s);
  }
};

struct PredictedServing : ServingMeasurement {
  std::optional<double> est_ttft_ms;
  std::optional<double> est_tpot_ms;

  static void fields(auto& self, auto visit) {
    ServingMeasurement::fields(self, visit);
    visit("est_ttft_ms", self.est_ttft_ms);
    visit("est_tpot_ms", self.est_tpot_ms);
  }
};

// A record's index in its list is its id.
struct Dimensions {
  RunInfo run;
  std::vector<GridModel> models;
  std::vector<GridHardware> hardware;
  std::vector<GridWorkload> workloads;
  std::vector<GridQuant> quants;
  std::vector<GridQuant> other_quants;  // that only plans use; their ids go on from the grid's
  std::vector<Budget> budgets;
  std::vector<Mode> modes;
  std::vector<Credit> credits;
  std::vector<Coefficient> calibration;
  std::vector<PredictedMeasurement> measurements;
  std::vector<PredictedServing> serving_measurements;
  std::vector<Price> prices;
  std::vector<ApiPrice> api_prices;
  std::vector<CostSetting> cost_settings;
  WorldFacts facts;
  Assumptions assumed;

  [[nodiscard]] const GridShape& shape() const { return run.shape; }
  [[nodiscard]] const GridQuant& quant(std::int64_t id) const {
    return id < std::ssize(quants) ? quants[id] : other_quants.at(id - std::ssize(quants));
  }
};

// What a page shows unless told otherwise, and what the ladder is scored for.
inline const GridWorkload& default_workload(const Dimensions& dimensions) {
  const GridWorkload* coding = find_slug(dimensions.workloads, "coding");
  return coding != nullptr ? *coding : dimensions.workloads.front();
}

}  // namespace fitgrid
