#include "ingest/validation/record_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "ingest/model_config/describe.hpp"
#include "ingest/tables/units.hpp"
#include "ingest/validation/draft.hpp"
#include "schema/records/names.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

using nlohmann::json;

template <class Value>
json or_null(std::optional<Value> value) {
  return value ? json(std::move(*value)) : json();
}

json choice_in(const Cell& cell, const RecordField& field) {
  const std::optional<std::string> text = cell_text(cell);
  if (!text) {
    return nullptr;
  }
  if (std::ranges::find(field.choices, *text) != field.choices.end()) {
    return *text;
  }
  for (const std::string_view choice : field.choices) {
    if (squashed(choice) == squashed(*text)) {
      return choice;
    }
  }
  throw CellError(
      fmt::format("{} is none of {}", in_quotes(*text), fmt::join(field.choices, ", ")));
}

json whole_number(std::optional<double> value, double most) {
  if (value && std::abs(*value) > most) {
    throw CellError(fmt::format("{} is too large", *value));
  }
  return value ? json(static_cast<std::int64_t>(*value)) : json();
}

json list_in(const Cell& cell, const RecordField& field) {
  const bool is_json_list = trimmed(cell.text).starts_with("[\"") || cell.text == "[]" ||
                            (cell.is_json && cell.text.starts_with('['));
  if (!is_json_list) {
    const std::optional<std::string> text = cell_text(cell);
    const bool has_names = field.type == FieldType::names;
    return text ? json(split_at(has_names ? *text : lower_case(*text), has_names ? "|;" : "|;, "))
                : json();
  }
  json list = json::array();
  for (const json& item : parse_config_json(cell.text)) {
    if (!item.is_string() && !item.is_null()) {
      throw CellError("must be a list of texts");
    }
    if (const auto text = cell_text({item.is_null() ? "" : item.get<std::string>()})) {
      list.push_back(field.type == FieldType::names ? *text : lower_case(*text));
    }
  }
  return list;
}

// An object, or else text, such as the path of a config.json.
json object_in(const Cell& cell) {
  return trimmed(cell.text).starts_with('{') ? parse_config_json(cell.text)
                                             : or_null(cell_text(cell));
}

// An object, or a list of labels whose sizes are not known.
json files_in(const Cell& cell) {
  if (trimmed(cell.text).starts_with('{')) {
    return object_in(cell);
  }
  json files;
  for (const json& labels : list_in(cell, {.type = FieldType::names})) {
    for (const std::string& label : split_at(labels.get<std::string>(), ", ")) {
      files[label] = nullptr;
    }
  }
  return files;
}

json value_in(const Cell& cell, const TableColumn& column, const RecordField& field) {
  constexpr double largest_exact_count = 1e15;
  const Range plausible = plausible_range(field.name);
  switch (field.type) {
    case FieldType::text:
      return or_null(cell_text(cell));
    case FieldType::date:
      return or_null(cell_date(cell, column));
    case FieldType::choice:
      return choice_in(cell, field);
    case FieldType::integer:
      return whole_number(
          cell_number(cell, column, field.quantity, plausible),
          field.name.ends_with("_bytes") ? largest_exact_count : std::numeric_limits<int>::max());
    case FieldType::size:
      return whole_number(cell_number(cell, column, Quantity::count), largest_exact_count);
    case FieldType::number:
      return or_null(cell_number(cell, column, field.quantity, plausible));
    case FieldType::boolean:
      return or_null(cell_boolean(cell));
    case FieldType::names:
    case FieldType::words:
      return list_in(cell, field);
    case FieldType::json:
      break;
  }
  return field.name == "files" ? files_in(cell) : object_in(cell);
}

// "7B", and a bare 7 too, is a marketed size and not a count.
bool is_in_billions(const Cell& cell, const TableColumn& column) {
  constexpr std::size_t fewest_digits_of_a_count = 6;
  const std::string_view text = trimmed(cell.text);
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(text, is_ascii_digit));
  return !column.unit.empty() || (!text.empty() && is_ascii_letter(text.back())) ||
         (digits < fewest_digits_of_a_count && text.find_first_of("eE") == std::string_view::npos);
}

}  // namespace

RecordReader::RecordReader(const Table& table, RecordKind kind, const ColumnMap& map)
    : table_(table), columns_(table, field_names_of(kind), map) {}

bool RecordReader::has_own_column(std::string_view field) const {
  return std::ranges::any_of(columns_.bindings(),
                             [&](auto& it) { return it.field->name == field && it.distance == 0; });
}

// Whether a figure is a rent, and so what "1.145" is, may show only in its own cell or in its kind.
void RecordReader::read_price(const Binding& binding, const TableRow& row, json& fields) const {
  const Cell& cell = row.cells[binding.index];
  const TableColumn column = column_in_row(binding, row);
  const Unit unit = unit_of_cell(cell, column, Quantity::usd_per_hour);
  const std::string name = unit.hours ? "usd_per_hour" : binding.field->name;
  const bool is_rent =
      name == "usd_per_hour" ||
      is_one_of(price_kind_named(raw_text(row, "kind")).value_or(""), {"rent_hour", "other_rent"});
  if (const std::optional<double> usd = cell_number(
          cell, column, is_rent ? Quantity::usd_per_hour : Quantity::usd, plausible_range(name))) {
    fields.emplace(name, *usd);
    if (unit.gpus) {
      fields[per_gpu_fields].push_back(name);
    }
  }
}

void RecordReader::read_cell(const Binding& binding, const TableRow& row, json& fields) const {
  const Cell& cell = row.cells[binding.index];
  const TableColumn column = column_in_row(binding, row);
  const RecordField& field = *binding.field;
  if (!binding.member.empty()) {
    const std::optional<double> figure = cell_number(cell, column, field.quantity);
    if (figure && !fields[field.name].is_string()) {
      fields[field.name][binding.member] = *figure;
    }
  } else if (field.type == FieldType::size && is_in_billions(cell, column)) {
    const auto size =
        cell_number(cell, column, Quantity::billions, plausible_range("nominal_params_b"));
    // Beside both fields' own columns it is worked out from them, as our export's "params_b" is.
    const bool is_derived =
        binding.distance > 0 && has_own_column("nominal_params_b") && has_own_column(field.name);
    if (size) {
      (is_derived ? fields[derived_sizes] : fields).emplace("nominal_params_b", *size);
    }
  } else if (field.quantity == Quantity::billions && binding.distance > 0 &&
             !is_in_billions(cell, column)) {
    // "active_parameters" may hold a count. Beside the field itself it is worked out, as in our
    // export.
    const std::optional<double> count = cell_number(cell, column, Quantity::count);
    if (count) {
      (has_own_column(field.name) ? fields[derived_sizes] : fields)
          .emplace(field.name, *count / 1e9);
    }
  } else if (field.name.starts_with("usd") && field.quantity != Quantity::usd_per_m_tokens &&
             !fields.contains(field.name)) {
    read_price(binding, row, fields);
  } else if (!fields.contains(field.name)) {
    if (json value = value_in(cell, column, field); !value.is_null()) {
      fields[field.name] = std::move(value);
    }
  } else if (const Binding* first = columns_.filled(row, field.name);
             first != nullptr && first->column.header == column.header &&
             row.cells[first->index].text != cell.text) {
    throw CellError(fmt::format("two columns are headed {}, and differ", in_quotes(column.header)));
  }
}

json RecordReader::fields_in(const TableRow& row) const {
  if (row.fault) {
    throw FieldError("", *row.fault);
  }
  json fields = json::object();
  for (const Binding& binding : columns_.bindings()) {
    try {
      if (!row.cells[binding.index].text.empty()) {
        read_cell(binding, row, fields);
      }
    } catch (const std::runtime_error& error) {
      throw FieldError(binding.field->name, error.what());
    }
  }
  return fields;
}

std::map<std::pair<std::string, std::string>, int> RecordReader::overruled_cells() const {
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const Binding& binding : columns_.bindings()) {
    for (const TableRow& row : table_.rows) {
      const Binding* first =
          binding.member.empty() ? columns_.filled(row, binding.field->name) : nullptr;
      const std::string& text = row.cells[binding.index].text;
      if (first != nullptr && !text.empty() && row.cells[first->index].text != text) {
        ++counts[{first->column.header, binding.column.header}];
      }
    }
  }
  return counts;
}

std::string RecordReader::raw_text(const TableRow& row, std::string_view field) const {
  const Binding* binding = columns_.filled(row, field);
  return binding == nullptr ? "" : std::string(trimmed(row.cells[binding->index].text));
}

bool RecordReader::lacks_unit(const TableRow& row, std::string_view field) const {
  const Binding* binding = columns_.filled(row, field);
  return binding != nullptr && binding->distance != 0 &&
         column_in_row(*binding, row).unit.empty() &&
         std::ranges::none_of(row.cells[binding->index].text, is_ascii_letter);
}

std::size_t RecordReader::field_count() const {
  std::set<const RecordField*> fields;
  for (const Binding& binding : columns_.bindings()) {
    fields.insert(binding.field);
  }
  return fields.size();
}

}  // namespace fitgrid
