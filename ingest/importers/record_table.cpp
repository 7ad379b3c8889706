#include <algorithm>

#include <fmt/format.h>

#include "ingest/importers/prepare.hpp"
#include "ingest/importers/price_rows.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/names.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// A table whose columns are the fields of one kind of record.
class RecordTable {
 public:
  RecordTable(Batch& batch, const Source& source, const Table& table, RecordKind kind)
      : batch_(batch),
        source_(source),
        table_(table),
        kind_(kind),
        reader_(table, kind, source.options.column_map),
        known_(batch.tables),
        key_column_(find_column(table, json_key_header)) {
    if (kind == RecordKind::hardware) {
      hardware_.emplace(batch, known_, table, reader_);
    } else if (is_a_price(kind)) {
      prices_.emplace(batch, source, known_, kind);
    }
  }

  void load() {
    note_unread_columns();
    note_unused_mappings();
    note_overruled_columns();
    for (const TableRow& row : table_.rows) {
      ++rows_by_name_[key_column_ ? squashed(reader_.raw_text(row, "name")) : ""];
    }
    for (const Stage stage : {Stage::devices, Stage::likenesses, Stage::rigs}) {
      for (const TableRow& row : table_.rows) {
        if ((hardware_ ? hardware_->stage_of(row) : Stage::devices) == stage) {
          batch_.attempt({table_.file, row.line, label_of(row)}, [&] { load_row(row); });
        }
      }
    }
    load_variants();
    if (prices_) {
      prices_->store();
    }
  }

 private:
  // After the models, since one may be below its variant.
  void load_variants() {
    KnownNames with_new_models(batch_.tables);
    for (const TableRow* row : variant_rows_) {
      batch_.attempt({table_.file, row->line, label_of(*row)}, [&] {
        Draft draft{kind_, source_.origin, source_.loaded_from(), reader_.fields_in(*row)};
        refuse_contradicted_variant(*row, draft.fields);
        take_identity(draft, *row);
        draft.defaults.update(draft.fields);
        put_variant_record(draft.defaults, batch_, with_new_models);
      });
    }
  }

  // Letting the later row win would hide a mistake.
  void refuse_contradicted_variant(const TableRow& row, const nlohmann::json& fields) {
    constexpr std::array keys = {"slug", "gguf_repo", "mlx_repo", "hf_repo"};
    const auto* key = std::ranges::find_if(keys, [&](auto* it) { return fields.contains(it); });
    if (key == keys.end()) {
      return;
    }
    const TableRow* first =
        first_variant_rows_.try_emplace(lower_case(fields[*key].get<std::string>()), &row)
            .first->second;
    const nlohmann::json earlier =
        first == &row ? nlohmann::json::object() : reader_.fields_in(*first);
    for (const auto& [field, value] : earlier.items()) {
      if (fields.value(field, value) != value) {
        throw FieldError(
            field, fmt::format("differs from line {}, which has the same {}", first->line, *key));
      }
    }
  }

  void note_unread_columns() const {
    constexpr std::size_t most_shown = 12;
    const std::vector<std::string>& unread = reader_.columns().unread_headers();
    std::vector<std::string> shown;
    for (std::size_t index = 0; index < std::min(unread.size(), most_shown); ++index) {
      shown.push_back(in_quotes(unread[index]));
    }
    if (unread.size() > most_shown) {
      shown.push_back(fmt::format("and {} more", unread.size() - most_shown));
    }
    if (!shown.empty()) {
      batch_.report.notes.push_back(fmt::format("{}: columns not read (--map can name them): {}",
                                                table_.file, fmt::join(shown, ", ")));
    }
  }

  void note_overruled_columns() const {
    for (const auto& [headers, rows] : reader_.overruled_cells()) {
      batch_.report.notes.push_back(fmt::format(
          "{}: {} is read in place of {}, which differs from it in {} row{}", table_.file,
          in_quotes(headers.first), in_quotes(headers.second), rows, rows == 1 ? "" : "s"));
    }
  }

  // No error, as one --map serves all the sources of a command.
  void note_unused_mappings() const {
    for (const auto& mapping : source_.options.column_map) {
      const auto is_mapped = [&](const TableColumn& column) {
        return mapped_field({mapping}, column.header) != nullptr;
      };
      if (std::ranges::none_of(table_.columns, is_mapped)) {
        batch_.report.notes.push_back(fmt::format("{}: has no column {}, which --map names",
                                                  table_.file, in_quotes(mapping.first)));
      }
    }
  }

  [[nodiscard]] std::string label_of(const TableRow& row) const {
    const char* priced = kind_ == RecordKind::prices ? "hardware" : "model";
    std::string label = reader_.raw_text(row, prices_ ? priced : "slug");
    label = label.empty() ? reader_.raw_text(row, "name") : label;
    label = label.empty() && key_column_ ? row.cells[*key_column_].text : label;
    return shortened(label);
  }

  // The key of a JSON record is whichever of its name and its slug the record leaves out. As a new
  // slug it gives way to the catalog's record of that name, unless other keys share the name.
  void take_key(Draft& draft, const TableRow& row) {
    nlohmann::json& fields = draft.fields;
    const std::optional<std::string> key =
        key_column_ ? cell_text(row.cells[*key_column_]) : std::nullopt;
    if (!key || fields.contains("slug")) {
      return;
    }
    if (kind_ == RecordKind::quants) {
      fields["slug"] = *key;
    } else if (fields.value("name", *key) == *key) {
      fields["name"] = *key;
    } else {
      const std::string slug = slug_from_name(*key);
      const bool gives_way = kind_ >= RecordKind::hardware &&
                             rows_by_name_[squashed(reader_.raw_text(row, "name"))] == 1 &&
                             batch_.tables.row(kind_, slug).is_null();
      (gives_way ? draft.defaults : fields)["slug"] = slug;
    }
  }

  void take_identity(Draft& draft, const TableRow& row) {
    nlohmann::json& fields = draft.fields;
    take_key(draft, row);
    if (source_.options.slug) {
      fields["slug"] = *source_.options.slug;
    }
    if (source_.options.name) {
      fields["name"] = *source_.options.name;
    }
    if (fields.contains("slug")) {
      const std::string slug = fields["slug"];
      if (kind_ != RecordKind::quants) {
        fields["slug"] = lower_case(slug);
      } else if (source_.origin != Origin::bundled) {
        const Quant* quant = find_quant(known_.quants(), slug);
        fields["slug"] =
            quant != nullptr && squashed(quant->slug) == squashed(slug) ? quant->slug : slug;
      }
    } else if (kind_ < RecordKind::hardware) {
      if (!fields.contains("name")) {
        throw FieldError("slug", "missing");
      }
      std::string slug = slug_from_name(fields["name"].get<std::string>());
      std::ranges::replace(slug, '-', '_');
      fields["slug"] = slug;
    }
  }

  // A size that was worked out serves only where there is no other.
  void size_new_model(nlohmann::json& fields, const nlohmann::json& derived) const {
    constexpr double least_dense_share = 0.9;  // a judgement: rounding may part the two sizes
    if (!derived.contains("nominal_params_b") || fields.contains("nominal_params_b") ||
        fields.contains("parameters") || fields.contains("architecture") ||
        !batch_.tables.row(kind_, fields["slug"]).is_null()) {
      return;
    }
    const double total = derived["nominal_params_b"];
    fields["nominal_params_b"] = total;
    if (const double active = derived.value("active_params_b", total);
        active < least_dense_share * total) {
      fields.emplace("active_params_b", active);
    }
  }

  // A table of which only the names are understood would load without a fault, and change nothing.
  void refuse_bare_name(const Draft& draft) const {
    const std::vector<std::string>& unread = reader_.columns().unread_headers();
    if (reader_.field_count() == 1 && draft.fields.size() == 1 && !unread.empty() &&
        !batch_.tables.row(kind_, draft.fields["slug"]).is_null()) {
      throw FieldError("", fmt::format("only its name is read, and not {}. Say what that holds "
                                       "with --map 'HEADER=FIELD', and if need be --kind",
                                       shortened(fmt::format("'{}'", fmt::join(unread, "', '")))));
    }
  }

  [[nodiscard]] bool is_variant_row(const TableRow& row) {
    const auto states = [&](const char* field) {
      return cell_text({reader_.raw_text(row, field)}).has_value();
    };
    // An edit of a stored variant need not repeat its model, and a size makes it a model.
    return states("variant_of") ||
           (!batch_.variants.with_slug(lower_case(reader_.raw_text(row, "slug"))).is_null() &&
            std::ranges::none_of(std::array{"config", "shape", "architecture", "nominal_params_b",
                                            "parameters", "layers"},
                                 states));
  }

  void load_row(const TableRow& row) {
    if (kind_ == RecordKind::models && is_variant_row(row)) {
      variant_rows_.push_back(&row);
      return;
    }
    Draft draft{kind_, source_.origin, source_.loaded_from(), reader_.fields_in(row)};
    if (is_a_fact(kind_)) {
      prepare_fact(draft, batch_, known_);
    } else if (has_slug(kind_)) {
      take_identity(draft, row);
    } else if (kind_ == RecordKind::builds) {
      prepare_build(draft, source_, known_, batch_.tables);
    } else if (!prices_) {
      prepare_measurement(draft, source_, known_);
    }
    if (kind_ == RecordKind::cost_settings) {
      date_statement(draft, batch_.tables);
    } else if (kind_ == RecordKind::hardware) {
      hardware_->prepare(draft, row);
      refuse_bare_name(draft);
    } else if (kind_ == RecordKind::models) {
      const nlohmann::json derived = take_field(draft.fields, derived_sizes);
      prepare_model(draft, source_, known_);
      size_new_model(draft.fields, derived);
    }
    try {
      if (prices_) {
        prices_->add(std::move(draft.fields), {table_.file, row.line, label_of(row)});
      } else {
        batch_.put(std::move(draft));
      }
    } catch (const FieldError& error) {
      if (std::string_view(error.what()) == "missing" && !reader_.has_column_for(error.field)) {
        throw FieldError(error.field,
                         "missing, and " + reader_.columns().why_no_column(error.field));
      }
      throw;
    }
  }

  Batch& batch_;
  const Source& source_;
  const Table& table_;
  RecordKind kind_;
  RecordReader reader_;
  KnownNames known_;
  std::optional<std::size_t> key_column_;
  std::optional<HardwareRows> hardware_;
  std::optional<PriceRows> prices_;
  std::map<std::string, int> rows_by_name_;
  std::vector<const TableRow*> variant_rows_;
  std::map<std::string, const TableRow*> first_variant_rows_;  // by slug, or else by repo
};

}  // namespace

void load_records(Batch& batch, const Source& source, const Table& table, RecordKind kind) {
  if ((source.options.slug || source.options.name) && has_slug(kind) && table.rows.size() > 1) {
    throw FieldError("", fmt::format("--slug and --name are for one record, and this holds {}",
                                     table.rows.size()));
  }
  RecordTable(batch, source, table, kind).load();
}

}  // namespace fitgrid
