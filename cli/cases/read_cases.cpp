#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "cli/app/options.hpp"
#include "cli/app/what_if_options.hpp"
#include "cli/cases/case_table.hpp"
#include "ingest/validation/report.hpp"
#include "schema/records/rigs.hpp"
#include "schema/support/sets.hpp"

namespace fitgrid {
namespace {

constexpr int most_host_cores = 2000;

constexpr auto required_columns = name_list("model", "hardware");
constexpr auto case_columns =
    name_list("model", "hardware", "quant", "workload", "context_tokens", "kv_type", "gpu_count",
              "runtime", "backend", "flash_attention", "depth_tokens", "prompt_tokens",
              "gpu_layers", "cpu_moe_layers", "weights_gib", "year", "tensor_parallel",
              "input_tokens", "output_tokens", "concurrency", "host_ram_gib", "host_bandwidth_gb_s",
              "vision", "speculative", "draft_tokens", "micro_batch_tokens", "split_mode",
              "pcie_gb_s", "host_cores", "vision_in_ram", "mmap", "starts_at_once", "reserve_gib");

// A column that records have too is read as it is for them.
const FieldNames& case_field_names() {
  static const std::vector<RecordField> fields = [] {
    std::vector<RecordField> all;
    for (const std::string_view name : case_columns) {
      const Quantity quantity = quantity_of_field(name);
      all.push_back({std::string(name),
                     quantity == Quantity::plain ? FieldType::text : FieldType::number, quantity});
      for (const RecordKind kind : {RecordKind::serving_measurements, RecordKind::measurements}) {
        if (const RecordField* known = field_named(kind, name)) {
          all.back() = *known;
        }
      }
    }
    return all;
  }();
  static const FieldNames names(fields, std::nullopt);
  return names;
}

// The cells of one row by their column's name. A missing column is an empty cell.
struct CaseCells {
  const TableRow& row;
  const BoundColumns& columns;

  static Error fault(std::string_view field, std::string_view cause) {
    return {ExitCode::bad_input, fmt::format("{}: {}", field, cause)};
  }

  template <class Read>
  auto parsed(std::string_view field, Read read) const -> decltype(read(Cell(), TableColumn())) {
    const Binding* binding = columns.filled(row, field);
    try {
      return binding == nullptr ? std::nullopt
                                : read(row.cells[binding->index], column_in_row(*binding, row));
    } catch (const CellError& error) {
      throw fault(field, error.what());
    }
  }

  [[nodiscard]] std::optional<std::string> text(std::string_view field) const {
    return parsed(field, [](const Cell& cell, const auto&) { return cell_text(cell); });
  }

  [[nodiscard]] std::string required_text(std::string_view field) const {
    if (auto value = text(field)) {
      return *value;
    }
    throw fault(field, "missing");
  }

  [[nodiscard]] std::optional<double> number(std::string_view field, Quantity quantity,
                                             double least, double most) const {
    const auto value = parsed(field, [&](const Cell& cell, const TableColumn& column) {
      return cell_number(cell, column, quantity);
    });
    if (value && (*value < least || *value > most)) {
      throw fault(field, fmt::format("{} is not between {} and {}", *value, least, most));
    }
    return value;
  }

  [[nodiscard]] std::optional<int> whole(std::string_view field, int least, int most) const {
    const auto value =
        number(field, field.ends_with("_tokens") ? Quantity::tokens : Quantity::count, least, most);
    return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
  }

  [[nodiscard]] std::optional<bool> flag(std::string_view field) const {
    return parsed(field, [](const Cell& cell, const auto&) { return cell_boolean(cell); });
  }

  template <class Enum>
  [[nodiscard]] std::optional<Enum> code(std::string_view field) const {
    const std::optional<std::string> name = text(field);
    const std::optional<Enum> value = name ? enum_named<Enum>(lower_case(*name)) : std::nullopt;
    if (name && !value) {
      throw Error(
          ExitCode::bad_input,
          unknown_name_message(field, *name, {names_of<Enum>.begin(), names_of<Enum>.end()}));
    }
    return value;
  }
};

template <class Record>
const Record& named_record(std::string_view kind, const std::string& typed,
                           const Names<Record>& names) {
  return names.resolve(kind, typed, Wording::whole, ExitCode::bad_input);
}

Measurement run_settings(const CaseCells& cells) {
  constexpr int most_layers = 100'000;
  constexpr int all_layers = -1;  // as llama-bench writes it
  Measurement run{.depth_tokens = cells.whole("depth_tokens", 0, longest_context_tokens),
                  .prompt_tokens = cells.whole("prompt_tokens", 1, longest_context_tokens),
                  .gpu_layers = cells.whole("gpu_layers", all_layers, most_layers),
                  .cpu_moe_layers = cells.whole("cpu_moe_layers", 0, most_layers),
                  .weights_gib = cells.number("weights_gib", Quantity::gib, 0.001, 1e6)};
  if (run.gpu_layers == all_layers) {
    run.gpu_layers = most_layers;
  }
  return run;
}

void check_backend(std::optional<Backend> backend, const Hardware& card) {
  for (const Vendor& vendor : vendors) {
    if (vendor.owns_backend && backend == vendor.backend && card.vendor &&
        card.vendor != vendor.name) {
      throw CaseCells::fault("backend",
                             fmt::format("{} does not run on {}", name_of(*backend), card.slug));
    }
  }
}

void read_levers(const CaseCells& cells, Setup& setup) {
  setup.kv_type = cells.code<KvType>("kv_type").value_or(setup.kv_type);
  setup.has_vision = cells.flag("vision").value_or(true);
  setup.is_tower_in_ram = cells.flag("vision_in_ram").value_or(false);
  setup.speculative = cells.code<Speculative>("speculative").value_or(Speculative::none);
  setup.states_cache = cells.text("kv_type").has_value();
  setup.states_vision = cells.text("vision") || setup.is_tower_in_ram;
  setup.states_drafting = cells.text("speculative").has_value();
  if (const int tokens = cells.whole("draft_tokens", 0, most_draft_tokens).value_or(0);
      tokens > 0) {
    setup.draft_tokens = tokens;
  }
  setup.micro_batch_tokens = cells.whole("micro_batch_tokens", 1, most_micro_batch_tokens);
  setup.split_mode = cells.code<SplitMode>("split_mode");
  setup.maps_weights = cells.flag("mmap");
}

Setup case_setup(const CaseCells& cells, const Hardware& hardware) {
  const std::optional<int> tensor_parallel = cells.whole("tensor_parallel", 1, most_gpus);
  const int gpus = cells.whole("gpu_count", 1, most_gpus).value_or(tensor_parallel.value_or(1));
  if (!hardware.cards.empty() && gpus > 1 && gpus != hardware.gpu_count) {
    throw CaseCells::fault("gpu_count",
                           fmt::format("{} has {} cards", hardware.slug, hardware.gpu_count));
  }
  const WhatIf host{
      .host_ram_gib = cells.number("host_ram_gib", Quantity::gib, 0, most_host_ram_gib),
      .host_bandwidth_gb_s = cells.number("host_bandwidth_gb_s", Quantity::gb_s,
                                          least_host_bandwidth_gb_s, most_host_bandwidth_gb_s),
      .pcie_gb_s = cells.number("pcie_gb_s", Quantity::gb_s, least_pcie_gb_s, most_pcie_gb_s),
      .reserve_gib = cells.number("reserve_gib", Quantity::gib, 0, most_host_ram_gib).value_or(0)};
  Setup setup = setup_of(what_if_device(hardware, host), gpus > 1 ? gpus : hardware.gpu_count);
  if (const std::optional<int> cores = cells.whole("host_cores", 1, most_host_cores)) {
    setup.host.cores = *cores;
    setup.host.has_stated_cores = true;
  }
  read_levers(cells, setup);
  setup.context_tokens = cells.whole("context_tokens", 1, longest_context_tokens);
  setup.backend = cells.code<Backend>("backend");
  setup.year = cells.whole("year", 2000, 2200);
  setup.flash_attention = cells.flag("flash_attention");
  for (const Hardware& card : setup.cards) {
    check_backend(setup.backend, card);
  }
  warn_of_rig(setup.cards);
  if (tensor_parallel > setup.card_count()) {
    throw CaseCells::fault("tensor_parallel", "more than gpu_count");
  }
  return setup;
}

}  // namespace

Table read_case_table(const std::string& file, const ReadOptions& options) {
  const FieldNames& names = case_field_names();
  const auto is_known = [&](std::string_view key) {
    return mapped_field(options.column_map, key) != nullptr || names.match(key);
  };
  Table table = read_table(read_input(file), file, is_known, options.encoding);
  check_column_map(table, names, "case", options.column_map);
  for (const auto& [line, text, reason] : table.passed_over) {
    spdlog::warn("skipped {}", to_string(Finding{file, line, shortened(text), "", reason}));
  }
  const BoundColumns columns(table, names, options.column_map);
  const int line = std::max(1, table.header_line);
  for (const std::string_view name : case_columns) {
    if (is_one_of(name, required_columns) && !columns.has_column_for(name)) {
      throw Error(ExitCode::bad_input, fmt::format("{}:{}: cases need '{}', and {}", file, line,
                                                   name, columns.why_no_column(name)));
    }
    if (const std::optional<std::string> header = columns.near_miss(name);
        header && !header->starts_with("est_")) {
      spdlog::warn("{}:{}: {}", file, line, columns.why_no_column(name));
    }
  }
  return table;
}

CaseReader::CaseReader(const Table& table, const ColumnMap& map, const Catalog& catalog)
    : table_(table),
      catalog_(catalog),
      models_(catalog.models),
      hardware_(catalog.hardware),
      workloads_(catalog.workloads),
      columns_(table, case_field_names(), map) {}

bool CaseReader::leaves_out_a_quant() const {
  return !columns_.has_column_for("quant") ||
         std::ranges::any_of(table_.rows, [&](const TableRow& row) {
           const Binding* quant = columns_.filled(row, "quant");
           return !row.fault && (quant == nullptr || !cell_text(row.cells[quant->index]));
         });
}

Case CaseReader::read(const TableRow& row) const {
  if (row.fault) {
    throw Error(ExitCode::bad_input, *row.fault);
  }
  constexpr int most_requests = 1'000'000;
  const CaseCells cells{row, columns_};
  NamedModel named = named_model(models_, catalog_, cells.required_text("model"),
                                 cells.text("quant"), Wording::whole, ExitCode::bad_input);
  if (named.warning) {
    spdlog::warn("line {}: {}", row.line, *named.warning);
  }
  Case input{
      .workload = &named_record("workload", cells.text("workload").value_or("coding"), workloads_),
      .setup = case_setup(cells, named_hardware(cells.required_text("hardware"), hardware_,
                                                Wording::whole, ExitCode::bad_input)),
      .runtime = cells.code<Runtime>("runtime"),
      .run = run_settings(cells),
      .tensor_parallel = cells.whole("tensor_parallel", 1, most_gpus),
      .input_tokens = cells.whole("input_tokens", 1, longest_context_tokens),
      .output_tokens = cells.whole("output_tokens", 1, longest_context_tokens),
      .concurrency = cells.whole("concurrency", 1, most_requests),
      .starts_at_once = cells.flag("starts_at_once")};
  // A run that took place had its levers, and a drafter whether or not one is on record.
  if (!input.states_a_run() && !input.runtime) {
    check_launch(named, input.setup, ExitCode::bad_input);
  } else if (input.setup.speculative != Speculative::draft || !input.states_a_run()) {
    check_launch(*named.model, input.setup, ExitCode::bad_input);
  }
  take_named_model(input, std::move(named), catalog_);
  return input;
}

}  // namespace fitgrid
