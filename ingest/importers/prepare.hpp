#pragma once

// Turns the fields of a table's row into a draft: finds its slug, and resolves what it refers to.
// All throw FieldError.

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "ingest/importers/single_devices.hpp"
#include "ingest/store/known_names.hpp"
#include "ingest/store/source.hpp"
#include "ingest/validation/record_reader.hpp"

namespace fitgrid {

class HardwareRows {
 public:
  HardwareRows(Batch& batch, KnownNames& known, const Table& table, const RecordReader& reader);

  // A row may refer to one below it, so devices load first, then their likenesses, then rigs.
  [[nodiscard]] Stage stage_of(const TableRow& row) const;
  void prepare(Draft& draft, const TableRow& row);

 private:
  void find_slug_of(Draft& draft);
  void take_family(Draft& draft);
  void take_rig_from_name(Draft& draft);
  void take_cards(nlohmann::json& fields);
  std::string resolved_device(const std::string& typed, const std::string& field);
  const SingleDevices& devices();

  Batch& batch_;
  KnownNames& known_;
  const RecordReader& reader_;
  std::optional<SingleDevices> devices_;
  Stage stage_ = Stage::devices;            // of the row before
  std::set<std::string> names_with_sizes_;  // which the table lists with several memory sizes
  std::set<std::string> unknown_families_;
};

// For a draft with `rig_of`, or with slugs as `cards`. Names it after them, unless it has a name.
void prepare_rig(Draft& draft, Batch& batch);

// Gives a row that names no source the user as one, and a day if it has none.
void date_statement(Draft& draft, CatalogTables& tables);

// An entry of `files`, with its size checked.
nlohmann::json file_entry(const std::string& label, const nlohmann::json& stated);

// A record of a variant is stored at once, since it is no merger of drafts.
void put_variant_record(const nlohmann::json& fields, Batch& batch, KnownNames& known);

void prepare_model(Draft& draft, const Source& source, KnownNames& known);
void prepare_fact(Draft& draft, Batch& batch, KnownNames& known);
void prepare_build(Draft& draft, const Source& source, KnownNames& known, CatalogTables& tables);
void prepare_measurement(Draft& draft, const Source& source, KnownNames& known);

}  // namespace fitgrid
