// Tells what a table holds by its columns.

#include <algorithm>
#include <array>
#include <memory>

#include <fmt/format.h>

#include "ingest/detect/detect.hpp"
#include "ingest/importers/importers.hpp"
#include "ingest/importers/nvidia_smi_screen.hpp"
#include "ingest/tables/encoding.hpp"
#include "ingest/validation/record_reader.hpp"
#include "schema/records/names.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// Headers of other programs' files, by which their header row is found.
constexpr auto foreign_headers =
    name_list("architectures", "avg_ts", "n_prompt", "n_gen", "gpu_info", "model_filename",
              "driver_version", "memory_used", "memory_free", "uuid", "index");

bool is_known_header(std::string_view key, const ColumnMap& map) {
  return is_one_of(key, foreign_headers) || mapped_field(map, key) != nullptr || is_any_field(key);
}

bool has_any_key(const Table& table, const WordSet& keys) {
  return std::ranges::any_of(table.columns, [&](const TableColumn& column) {
    return is_one_of(header_key(column.header), keys);
  });
}

bool is_llama_bench_markdown(const Table& table) {
  return has_any_key(table, {"test"}) && has_any_key(table, {"t_s"}) &&
         has_any_key(table, {"model"});
}

bool is_vllm_bench(const Table& table) {
  return has_any_key(table, {"completed"}) &&
         has_any_key(table, {header_key("total_input_tokens")});
}

bool has_known_header(const Table& table, const ColumnMap& map) {
  return std::ranges::any_of(table.columns, [&](const TableColumn& column) {
    return mapped_field(map, column.header) != nullptr ||
           is_known_header(header_key(column.header), map);
  });
}

// Gives the columns that their importers know to the forms that lack them.
Table table_of_source(const Source& source, std::string_view bytes) {
  const ColumnMap& map = source.options.column_map;
  if (is_nvidia_smi_screen(bytes)) {
    return nvidia_smi_screen_columns(decoded_text(bytes, source.name, source.options.encoding),
                                     source.name);
  }
  if (may_hold_vllm_bench(bytes)) {
    const std::string text = decoded_text(bytes, source.name, source.options.encoding);
    if (std::optional<Table> results = vllm_bench_columns(as_plain_text(text), source.name)) {
      return std::move(*results);
    }
  }
  Table table = read_table(
      bytes, source.name, [&](std::string_view key) { return is_known_header(key, map); },
      source.options.encoding);
  const bool may_be_smi =
      source.options.kind.value_or("nvidia-smi") == "nvidia-smi" && !has_known_header(table, map);
  if (is_llama_bench_markdown(table)) {
    return llama_bench_columns(table);
  }
  if (may_be_smi && (source.options.kind || is_headless_nvidia_smi(table))) {
    return nvidia_smi_columns(table);
  }
  return table;
}

void report_passed_over(Batch& batch, const Table& table) {
  for (const auto& [line, text, reason] : table.passed_over) {
    batch.report.skipped.push_back({table.file, line, shortened(text), "", reason});
  }
}

std::optional<std::string> foreign_kind_of(const Table& table) {
  if (has_any_key(table, {"avg_ts"})) {
    return "llama-bench";
  }
  if (is_vllm_bench(table)) {
    return "vllm-bench";
  }
  if (has_any_key(table, {"litellm_provider"}) && has_any_key(table, {json_key_header})) {
    return "litellm";
  }
  if (has_any_key(table, {"models"}) && has_any_key(table, {json_key_header}) &&
      !has_any_key(table, {"slug"})) {
    return "models.dev";
  }
  if (has_any_key(table, {"parameters_raw"}) && has_any_key(table, {"min_vram_gb", "min_ram_gb"})) {
    return "llmfit";
  }
  if (has_any_key(table, {"memory_total", "driver_version"}) &&
      !RecordReader(table, RecordKind::hardware, {}).has_column_for("bandwidth_gb_s")) {
    return "nvidia-smi";
  }
  const bool is_one_object = table.header_line == 0 && table.rows.size() == 1;
  if (is_one_object &&
      has_any_key(table, {"model_type", "architectures", "class_name", "text_config"}) &&
      !has_any_key(table, {"slug", "config", "shape", "nominal_params_b"})) {
    return "config";
  }
  return std::nullopt;
}

// A table of devices may have a price too, which is then their launch_price_usd, and one of models
// may have the prices of an API.
bool holds_prices(const Table& table, RecordKind kind, const ColumnMap& map) {
  const RecordReader reader(table, kind, map);
  // A date, or a price under a header that is not understood, shows what the table is only where no
  // other kind reads as much of it.
  const bool reads_most = std::ranges::all_of(
      std::array{RecordKind::hardware, RecordKind::models, RecordKind::api_prices},
      [&](RecordKind other) {
        const RecordReader rival(table, other, map);
        const bool is_rival = other != RecordKind::api_prices ||
                              (kind != other && rival.has_column_for("usd_per_m_input"));
        return !is_rival || rival.field_count() < reader.field_count();
      });
  const auto has = [&](std::string_view field) {
    return reader.has_column_for(field) ||
           (reads_most && field.starts_with("usd") && reader.columns().near_miss(field));
  };
  const auto has_as = [&](RecordKind other, std::string_view field) {
    return RecordReader(table, other, map).has_column_for(field);
  };
  if (kind == RecordKind::api_prices) {
    return has("usd_per_m_input") && has("usd_per_m_output") &&
           !has_as(RecordKind::models, "parameters") &&
           !has_as(RecordKind::models, "nominal_params_b") &&
           !has_as(RecordKind::measurements, "quant") &&
           !has_as(RecordKind::serving_measurements, "concurrency");
  }
  const bool is_of_a_kind = has("kind") || (reads_most && has("as_of")) ||
                            has_any_key(table, {"usd", "as_of", "currency"});
  return ((has("usd") && is_of_a_kind) || has("usd_per_hour")) &&
         !has_as(RecordKind::hardware, "bandwidth_gb_s") &&
         !has_as(RecordKind::measurements, "decode_tok_s");
}

// Each kind of fact has a column that no other table has.
bool holds_facts(const Table& table, const RecordReader& reader, RecordKind kind) {
  const auto has = [&](std::string_view field) { return reader.has_column_for(field); };
  if (kind == RecordKind::runtime_flags) {  // a table of benchmark runs may have flags too
    return has("flags") &&
           (has("family") || has("purpose") || reader.field_count() == table.columns.size());
  }
  return (has("loads") || has("yarn_tokens") || has("preference") || has("usual_quants")) &&
         2 * reader.field_count() > table.columns.size();
}

std::size_t fitness(const Table& table, RecordKind kind, const ColumnMap& map) {
  const RecordReader reader(table, kind, map);
  const auto has = [&](std::string_view field) { return reader.has_column_for(field); };
  if (kind == RecordKind::cost_settings) {
    return has("slug") && has("value") ? reader.field_count() : 0;
  }
  if (is_a_fact(kind)) {
    return holds_facts(table, reader, kind) ? 2 * table.columns.size() + 1 : 0;
  }
  if (is_a_price(kind)) {
    return holds_prices(table, kind, map) ? 2 * table.columns.size() + 1 : 0;
  }
  if (has_slug(kind)) {
    return reader.field_count();
  }
  if (kind == RecordKind::builds) {  // a table of models may have a repo and a quant too
    const bool describes_models =
        RecordReader(table, RecordKind::models, map).field_count() > reader.field_count();
    const bool names_files = has("quant") || has("label") || has("file_name");
    return has("model") && names_files && has("repo") && !describes_models
               ? table.columns.size() + 1
               : 0;
  }
  // A speed beside its model outweighs any other column.
  const bool has_speed =
      has("decode_tok_s") || has("prefill_tok_s") || has("ttft_ms") || has("tpot_ms");
  return has_speed && has("model") ? table.columns.size() + reader.field_count()
                                   : reader.field_count() * static_cast<std::size_t>(has_speed);
}

RecordKind record_kind_of(const Table& table, const ColumnMap& map, CatalogTables& tables) {
  std::vector<RecordKind> best;
  std::size_t most = 1;
  for (const RecordKind kind : record_kinds()) {
    const std::size_t fields = fitness(table, kind, map);
    if (fields > most) {
      best.clear();
      most = fields;
    }
    if (fields == most) {
      best.push_back(kind);
    }
  }
  if (best.size() > 1 && !table.rows.empty()) {  // a small edit, of records that exist
    std::erase_if(best, [&](RecordKind kind) {
      const RecordReader reader(table, kind, map);
      return !has_slug(kind) || std::ranges::all_of(table.rows, [&](const TableRow& row) {
        const std::string slug = reader.raw_text(row, "slug");
        return tables.row(kind, slug).is_null() &&
               (kind != RecordKind::models ||
                tables.query("SELECT 1 FROM variants WHERE slug = ?", {slug}).empty());
      });
    });
  }
  if (best.size() != 1) {
    std::vector<std::string> headers;
    for (std::size_t index = 0; index < std::min<std::size_t>(table.columns.size(), 8); ++index) {
      headers.push_back(in_quotes(table.columns[index].header));
    }
    throw UnknownTable(
        fmt::format("cannot tell what this holds from its columns ({}). It needs a "
                    "header row with, for hardware, name, memory_gib and "
                    "bandwidth_gb_s, or for models, slug and nominal_params_b; "
                    "--kind and --map help with other headers",
                    fmt::join(headers, ", ")));
  }
  return best.front();
}

Stage stage_of(const Table& table, RecordKind kind) {
  if (kind == RecordKind::models && RecordReader(table, kind, {}).has_column_for("variant_of")) {
    return Stage::variants;
  }
  if (kind == RecordKind::hardware) {
    const bool has_specs = RecordReader(table, kind, {}).has_column_for("bandwidth_gb_s");
    if (has_any_key(table, {"like"})) {
      return Stage::likenesses;
    }
    return has_any_key(table, {"rig_of", "cards"}) && !has_specs ? Stage::rigs : Stage::devices;
  }
  if (kind == RecordKind::models) {
    return Stage::models;
  }
  return has_slug(kind) ? Stage::settings : Stage::measurements;
}

}  // namespace

std::vector<std::string> source_kinds() {
  std::vector<std::string> kinds(names_of<RecordKind>.begin(), names_of<RecordKind>.end());
  kinds.insert(kinds.end(), {"config", "gguf", "litellm", "llama-bench", "llmfit", "models.dev",
                             "nvidia-smi", "vllm-bench"});
  return kinds;
}

Job plan_table(Batch& batch, const Source& source, std::string_view bytes) {
  const auto config_job = [&] {
    return Job{Stage::models, source,
               [text = decoded_text(bytes, source.name, source.options.encoding)](
                   Batch& into, const Source& from) { load_config(into, from, text); }};
  };
  if (source.options.kind == "config") {
    return config_job();
  }
  const ColumnMap& map = source.options.column_map;
  const auto table = std::make_shared<Table>(table_of_source(source, bytes));
  if (table->rows.empty() &&
      (table->header_line == 0 || source.options.kind || has_known_header(*table, map))) {
    throw FieldError(
        "", table->header_line == 0
                ? "holds no records"
                : fmt::format("holds no records under its header, on line {}", table->header_line));
  }
  const auto job = [&](Stage stage, auto load) {
    return Job{stage, source, [=](Batch& into, const Source& from) {
                 report_passed_over(into, *table);
                 load(into, from, *table);
               }};
  };
  const std::optional<std::string> kind =
      source.options.kind ? source.options.kind : foreign_kind_of(*table);
  if (kind == "config") {
    return config_job();
  }
  if (kind == "llama-bench" || (kind == "measurements" && has_any_key(*table, {"avg_ts"}))) {
    return job(Stage::measurements, load_llama_bench);
  }
  if (kind == "vllm-bench" || (kind == "serving_measurements" && is_vllm_bench(*table))) {
    return job(Stage::measurements, load_vllm_bench);
  }
  if (kind == "llmfit" || (kind == "models" && foreign_kind_of(*table) == "llmfit")) {
    return job(Stage::models, load_llmfit);
  }
  const std::optional<std::string> list = kind == "api_prices" ? foreign_kind_of(*table) : kind;
  if (list == "litellm" || list == "models.dev") {
    return job(Stage::measurements, list == "litellm" ? load_litellm : load_models_dev);
  }
  if (kind == "nvidia-smi") {
    return job(Stage::rigs, load_nvidia_smi);
  }
  const RecordKind records =
      kind ? stored_enum<RecordKind>(*kind) : record_kind_of(*table, map, batch.tables);
  check_column_map(*table, field_names_of(records), singular_name(records), map);
  return job(stage_of(*table, records),
             [records](Batch& into, const Source& from, const Table& rows) {
               load_records(into, from, rows, records);
             });
}

}  // namespace fitgrid
