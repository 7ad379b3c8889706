#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "ingest/ingest.hpp"
#include "ingest/store/batch.hpp"
#include "ingest/tables/table.hpp"

namespace fitgrid {

struct Source {
  std::string name;  // as the user gave it
  ReadOptions options;
  Origin origin = Origin::user;
  bool is_refresh = false;  // nobody asked for it tonight, so it brings back no removed record

  // Without its folders, which are nobody's business in published results.
  [[nodiscard]] std::string loaded_from() const {
    return origin == Origin::bundled ? "bundled" : std::filesystem::path(name).filename().string();
  }
};

// Sources load in this order, whatever order they are given in, so that each finds what it names.
enum class Stage : std::uint8_t { settings, devices, rigs, models, hub, measurements };

// A source whose kind is known, ready to load.
struct Job {
  Stage stage = Stage::settings;
  Source source;
  std::function<void(Batch&, const Source&)> load;
};

// A table whose columns are those of no kind of source.
class UnknownTable : public FieldError {
 public:
  explicit UnknownTable(const std::string& cause) : FieldError("", cause) {}
};

// Detects what a file or a directory holds. What cannot be read is rejected in `batch`.
std::vector<Job> plan_path(Batch& batch, const Source& source);

// Likewise for a table's bytes. Throws a bad-input Error.
Job plan_table(Batch& batch, const Source& source, std::string_view bytes);

// Each loads every row that it can, and reports the others.
void load_records(Batch& batch, const Source& source, const Table& table, RecordKind kind);
void load_nvidia_smi(Batch& batch, const Source& source, const Table& table);
void load_llama_bench(Batch& batch, const Source& source, const Table& table);
void load_llmfit(Batch& batch, const Source& source, const Table& table);

// A config.json's text. Safetensors files beside it give exact counts.
void load_config(Batch& batch, const Source& source, std::string_view text);
void load_gguf(Batch& batch, const Source& source);

}  // namespace fitgrid
