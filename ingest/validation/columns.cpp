#include "ingest/validation/columns.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "ingest/tables/units.hpp"
#include "schema/support/error.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/suggestions.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

constexpr std::string_view benchmark_prefix = "benchmarks_";
constexpr std::string_view file_prefix = "files_";

// These hold for one GPU, so "per GPU" says nothing new. A price is told apart by its reader.
constexpr auto fields_of_one_gpu =
    name_list("memory_gib", "bandwidth_gb_s", "fp32_tflops", "fp16_matrix_tflops", "tdp_w",
              "launch_price_usd", "usd", "usd_per_hour");

bool has_figures(const Binding& binding) {
  return !binding.member.empty() || is_numeric(*binding.field);
}

// As it is spelled, since it goes into commands: "i1-IQ3_M" in "files.i1-IQ3_M (GB)".
std::string label_in_header(std::string_view header) {
  const std::string plain = plain_ascii(trimmed(header));
  const std::string name = plain.substr(0, plain.find_first_of("(["));
  return with_replaced(std::string(trimmed(name.substr(std::min(name.size(), file_prefix.size())))),
                       " ", "_");
}

// "Date (DD/MM/YYYY)" settles its cells.
void take_date_pattern(std::vector<std::string>& words, TableColumn& column) {
  const auto day = std::ranges::find(words, "dd");
  const auto month = std::ranges::find(words, "mm");
  if (day != words.end() && month != words.end() && !words.front().starts_with('y')) {
    column.date_order = day < month ? DateOrder::day_first : DateOrder::month_first;
  }
  std::erase_if(words, [](auto& word) { return word.find_first_not_of("dmy") == word.npos; });
}

// Of a header that the user has named, only what is surely a unit counts.
std::vector<std::string> unit_of_mapped_header(const TableColumn& column,
                                               const RecordField& field) {
  if (!is_numeric(field)) {
    return {};
  }
  const std::vector<std::string> name = unit_words(header_parts(column.header).name);
  const auto per = std::ranges::find_if(name, [](auto& word) { return is_one_of(word, {"per"}); });
  auto unit = std::find_if_not(name.rbegin(), name.rend(), is_unit_word).base();
  unit = std::min(unit, per);
  // A header that is all unit words may be a name, such as "A" or "2024".
  const bool is_name = unit == name.begin() && !is_money(field.quantity) &&
                       !read_unit(column.header, field.quantity).fits;
  std::vector<std::string> words;
  std::copy_if(name.begin(), unit, std::back_inserter(words), [&](const std::string& word) {
    return is_money(field.quantity) &&
           (is_currency(word) || (is_period(word) && word.ends_with("ly")));
  });
  words.insert(words.end(), is_name ? name.end() : unit, name.end());
  std::ranges::copy_if(unit_words(column.unit), std::back_inserter(words), is_unit_word);
  return words;
}

// Under any header, as "Valuta" over "SEK".
bool holds_units_of_prices(const Table& table, std::size_t index) {
  bool has_any = false;
  for (const TableRow& row : table.rows) {
    const std::vector<std::string> words = unit_words(shortened(row.cells[index].text));
    const auto tells = [](auto& word) {
      return is_currency(word) || (is_period(word) && word.size() > 2);
    };
    if (!words.empty() && (std::ranges::none_of(words, tells) ||
                           std::ranges::any_of(row.cells[index].text, is_ascii_digit) ||
                           !std::ranges::all_of(words, is_unit_word))) {
      return false;
    }
    has_any = has_any || !words.empty();
  }
  return has_any;
}

void check_unit(Binding& binding, const FieldNames& names) {
  const RecordField* hourly = binding.field->name == "usd" ? names.named("usd_per_hour") : nullptr;
  if (hourly != nullptr && read_unit(binding.column.unit, hourly->quantity).hours) {
    binding.field = hourly;
  }
  const RecordField& field = *binding.field;
  const std::string& text = binding.column.unit;
  binding.column.may_be_per_gpu = is_one_of(field.name, fields_of_one_gpu);
  const Unit unit = read_unit(text, has_figures(binding) ? field.quantity : Quantity::plain);
  if (unit.fits && (!unit.gpus || binding.column.may_be_per_gpu)) {
    return;
  }
  const std::string header = in_quotes(binding.column.header);
  if (has_figures(binding) && std::ranges::all_of(unit_words(text), is_unit_word)) {
    binding.refusal =
        fmt::format("the column {} {}, or leave it out with --map {}", header,
                    why_unit_misfits(text, field.quantity), in_quotes(binding.column.header + '='));
  } else {
    binding.refusal = fmt::format(
        "the column {} says {}, which fitgrid cannot convert. Convert its cells and take that out "
        "of the header, or if it changes nothing, give --map {}",
        header, in_quotes(text), in_quotes(binding.column.header + '=' + field.name));
  }
}

}  // namespace

const std::string* mapped_field(const ColumnMap& map, std::string_view header) {
  auto found = std::ranges::find_if(
      map, [&](const auto& entry) { return squashed(entry.first) == squashed(header); });
  if (found == map.end()) {
    found = std::ranges::find_if(map, [&](const auto& entry) {
      return !header_key(header).empty() && squashed(entry.first) == squashed(header_key(header));
    });
  }
  return found == map.end() ? nullptr : &found->second;
}

void check_column_map(const Table& table, const FieldNames& names, std::string_view sort,
                      const ColumnMap& map) {
  std::vector<std::string> known = {"currency", "unit"};
  std::ranges::transform(names.fields(), std::back_inserter(known), &RecordField::name);
  for (const TableColumn& column : table.columns) {
    const std::string* field = mapped_field(map, column.header);
    if (field != nullptr && !field->empty() && !is_one_of(*field, known)) {
      throw Error(ExitCode::bad_input,
                  "--map: " + unknown_name_message(fmt::format("{} field", sort), *field, known));
    }
  }
}

BoundColumns::BoundColumns(const Table& table, const FieldNames& names, const ColumnMap& map)
    : table_(table), names_(names) {
  std::vector<std::size_t> unbound;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    if (!bind(index, map)) {
      unbound.push_back(index);
    }
  }
  take_lists_of_cards();
  take_unit_of_title();
  for (Binding& binding : bindings_) {
    check_unit(binding, names);
  }
  // "Price (EUR)" does no harm beside "Price (USD)".
  std::set<const RecordField*> sound;
  for (const Binding& binding : bindings_) {
    sound.insert(binding.refusal || !binding.member.empty() ? nullptr : binding.field);
  }
  std::erase_if(bindings_, [&](const Binding& binding) {
    const bool gives_way = binding.refusal && sound.contains(binding.field);
    if (gives_way) {
      unbound.push_back(binding.index);
    }
    return gives_way;
  });
  std::ranges::sort(unbound);
  for (const std::size_t index : unbound) {
    const std::string& header = table.columns[index].header;
    const auto has_cell = [&](const TableRow& row) { return !row.cells[index].text.empty(); };
    if (header.empty() && std::ranges::any_of(table.rows, has_cell)) {
      unread_.push_back(fmt::format("column {}, which has no header", index + 1));
    } else if (!header.empty() && header != json_key_header && !bind_unit_column(index, map)) {
      unread_.push_back(header);
    }
  }
  refuse_doubtful_count();
  refuse_doubtful_title();
  std::ranges::stable_sort(bindings_, {}, &Binding::distance);
  share_decimal_mark();
}

// Returns whether the column is settled, which one that --map ignores is too.
bool BoundColumns::bind(std::size_t index, const ColumnMap& map) {
  Binding binding{.index = index, .column = table_.columns[index]};
  const std::string key = header_key(binding.column.header);
  std::vector<std::string> words = unit_words(binding.column.unit);
  if (const std::string* name = mapped_field(map, binding.column.header)) {
    binding.field = names_.named(*name);
    if (binding.field == nullptr) {
      return name->empty();
    }
    binding.distance = -1;
    words = unit_of_mapped_header(binding.column, *binding.field);
  } else if (const std::optional<FieldMatch> match = names_.match(binding.column.header)) {
    binding.field = match->field;
    binding.distance = match->distance;
    words.insert(words.begin(), match->rest.begin(), match->rest.end());
    // Under a bare "PCIe", a 4 is a generation and not a rate.
    if (match->distance > 0 && is_one_of(match->field->name, {"pcie_gb_s", "interconnect_gb_s"}) &&
        std::ranges::none_of(words, is_unit_word)) {
      return false;
    }
  } else if (key.starts_with(benchmark_prefix) && names_.named("benchmarks") != nullptr) {
    binding.field = names_.named("benchmarks");
    binding.distance = 1;
    binding.member = key.substr(benchmark_prefix.size());
    std::erase(words, "%");  // in which scores are kept
  } else if (key.starts_with(file_prefix) && names_.named("files") != nullptr) {
    binding.field = names_.named("files");
    binding.distance = 1;
    binding.member = label_in_header(binding.column.header);
  } else {
    return false;
  }
  if (binding.field->type == FieldType::date) {
    take_date_pattern(words, binding.column);
  }
  std::erase_if(words, [&](auto& word) { return names_.restates(word, *binding.field); });
  binding.column.unit = fmt::to_string(fmt::join(words, " "));
  bindings_.push_back(std::move(binding));
  return true;
}

// "Memory unit" is that of the memory, and a bare "Unit" that of the figures on its left. The
// others are the prices'.
bool BoundColumns::bind_unit_column(std::size_t index, const ColumnMap& map) {
  if (std::ranges::none_of(bindings_, has_figures)) {
    return false;
  }
  const std::string* mapped = mapped_field(map, table_.columns[index].header);
  const std::string key = mapped != nullptr ? *mapped : header_key(table_.columns[index].header);
  const std::size_t last_word = key.rfind('_') + 1;
  const RecordField* owner = nullptr;
  if (!is_header_of_units(key) && !holds_units_of_prices(table_, index)) {
    const auto match = names_.match(key.substr(0, last_word));
    if (!match || !is_header_of_units(key.substr(last_word))) {
      return false;
    }
    owner = match->field;
  } else if (const auto left = std::ranges::find(bindings_, index - 1, &Binding::index);
             key.starts_with("unit") && left != bindings_.end() && is_numeric(*left->field) &&
             !is_money(left->field->quantity) && left->field->quantity != Quantity::count) {
    owner = left->field;
  }
  bool is_bound = false;
  for (Binding& binding : bindings_) {
    const bool is_price = is_money(binding.field->quantity) || binding.field->name == "value";
    if (is_numeric(*binding.field) && (owner != nullptr ? binding.field == owner : is_price)) {
      binding.unit_columns.push_back(index);
      is_bound = true;
    }
  }
  return is_bound;
}

// "GPUs" may count them or name them. Beside their names, a plain "Memory" is the host's.
void BoundColumns::take_lists_of_cards() {
  const RecordField* named = has_column_for("hardware") ? nullptr : names_.named("hardware");
  named = named != nullptr ? named : names_.named("cards");
  const auto counts = std::ranges::find_if(bindings_, [&](const Binding& binding) {
    const auto names_a_card = [&](const TableRow& row) {
      const std::vector<std::string> words = unit_words(row.cells[binding.index].text);
      return words.size() > 1 && !std::ranges::all_of(words, is_unit_word) &&
             std::ranges::any_of(row.cells[binding.index].text, is_ascii_digit) &&
             std::ranges::any_of(row.cells[binding.index].text, is_ascii_letter);
    };
    return named != nullptr && binding.field->name == "gpu_count" && binding.distance > 0 &&
           std::ranges::any_of(table_.rows, names_a_card);
  });
  if (counts == bindings_.end()) {
    return;
  }
  counts->field = named;
  for (Binding& binding : bindings_) {
    const std::string key = header_key(binding.column.header);
    if (binding.field->name == "memory_gib" && binding.distance > 0 &&
        (key.starts_with("mem") || key.starts_with("ram"))) {
      binding.field = names_.named("host_ram_gib");
    }
  }
}

// Left unread, "GPUs used" would make a row about eight cards one about a single card.
void BoundColumns::refuse_doubtful_count() {
  const std::optional<std::string> header = near_miss("gpu_count");
  const auto column =
      std::ranges::find_if(table_.columns, [&](auto& each) { return each.header == header; });
  if (column != table_.columns.end() && has_column_for("hardware")) {
    Binding binding{.index = static_cast<std::size_t>(column - table_.columns.begin()),
                    .field = names_.named("gpu_count"),
                    .column = *column,
                    .refusal = why_no_column("gpu_count")};
    bindings_.push_back(std::move(binding));
  }
}

// "All prices in SEK" or "Rents ($ per month)", on a line of its own.
void BoundColumns::take_unit_of_title() {
  for (const PassedLine& line : table_.passed_over) {
    const HeaderParts parts = header_parts(line.text);
    std::vector<std::string> words = unit_words(parts.name);
    const auto units = std::find_if_not(words.rbegin(), words.rend(), is_unit_word).base();
    words.erase(words.begin(), std::find_if(units, words.end(), [](auto& word) {
                  return is_one_of(word, {"in", "per", "/"}) || is_currency(word);
                }));
    if (is_any_unit(parts.remarks)) {
      std::ranges::copy(unit_words(parts.remarks), std::back_inserter(words));
    }
    const std::string unit = fmt::to_string(fmt::join(words, " "));
    const bool is_of_money = std::ranges::any_of(words, is_currency) ||
                             read_unit(unit, Quantity::usd_per_hour).fits ||
                             read_unit(unit, Quantity::usd_per_m_tokens).fits;
    for (Binding& binding : bindings_) {
      const Quantity quantity = binding.field->quantity;
      const bool has_its_own = (quantity != Quantity::usd && binding.distance == 0) ||
                               (!binding.column.unit.empty() && !read_unit(unit, quantity).fits);
      if (line.line > 0 && is_of_money && is_money(quantity) && !has_its_own) {
        binding.column.unit = std::string(trimmed(binding.column.unit + ' ' + unit));
      }
    }
  }
}

// "Monthly prices" may be rents by the month, or a month's list. "Prices for 8 GPUs" likewise.
void BoundColumns::refuse_doubtful_title() {
  const bool has_rents = std::ranges::any_of(table_.rows, [](const TableRow& row) {
    return std::ranges::any_of(
        row.cells, [](auto& cell) { return lower_case(cell.text).starts_with("rent"); });
  });
  for (const PassedLine& line : table_.passed_over) {
    const Unit hinted = unit_hinted_at(line.line > 0 ? line.text : "");
    for (Binding& binding : bindings_) {
      const Quantity quantity = binding.field->quantity;
      const Unit own = read_unit(binding.column.unit, Quantity::usd_per_hour);
      const bool lacks_period = has_rents && quantity == Quantity::usd && !own.hours;
      const bool lacks_count =
          !own.gpus && !has_column_for("gpu_count") && has_column_for("hardware");
      if (is_money(quantity) && binding.unit_columns.empty() &&
          ((hinted.hours.value_or(1) != 1 && lacks_period) || (hinted.gpus && lacks_count))) {
        binding.refusal = fmt::format(
            "the title {} may change what the column {} holds. Put its unit in the header, as in "
            "\"Price ($ per GPU-hour)\", or delete the title",
            in_quotes(line.text), in_quotes(binding.column.header));
      }
    }
  }
}

// One file has one decimal mark, which its figures give away, and not its dates or its names.
void BoundColumns::share_decimal_mark() {
  const auto is_settled = [](const Binding& binding) {
    return is_one_of(binding.column.mark, {DecimalMark::point, DecimalMark::comma});
  };
  std::set<DecimalMark> marks;
  for (const Binding& binding : bindings_) {
    if (has_figures(binding) && is_settled(binding)) {
      marks.insert(binding.column.mark);
    }
  }
  for (Binding& binding : bindings_) {
    if (!marks.empty() && !is_settled(binding)) {
      binding.column.mark = marks.size() == 1 ? *marks.begin() : DecimalMark::either;
    }
  }
}

const Binding* BoundColumns::filled(const TableRow& row, std::string_view field) const {
  const auto found = std::ranges::find_if(bindings_, [&](const Binding& binding) {
    return binding.field->name == field && !row.cells[binding.index].text.empty();
  });
  return found == bindings_.end() ? nullptr : &*found;
}

bool BoundColumns::has_column_for(std::string_view field) const {
  return std::ranges::any_of(bindings_, [&](auto& it) { return it.field->name == field; });
}

std::optional<std::string> BoundColumns::near_miss(std::string_view field) const {
  const auto found = std::ranges::find_if(unread_, [&](const std::string& header) {
    const RecordField* mentioned = names_.mentioned_in(header);
    return mentioned != nullptr && mentioned->name == field;
  });
  return found == unread_.end() || has_column_for(field) ? std::nullopt : std::optional(*found);
}

std::string BoundColumns::why_no_column(std::string_view field) const {
  if (const std::optional<std::string> header = near_miss(field)) {
    return fmt::format(
        "the column {} is not read, since its other words may change what it holds. Head it {}, "
        "with any unit in brackets, or give --map {}",
        in_quotes(*header), field, in_quotes(fmt::format("{}={}", *header, field)));
  }
  return fmt::format("no column holds it. Add one, or name it with --map 'HEADER={}'", field);
}

TableColumn column_in_row(const Binding& binding, const TableRow& row) {
  if (binding.refusal && cell_text(row.cells[binding.index])) {
    throw CellError(*binding.refusal);
  }
  TableColumn column = binding.column;
  for (const std::size_t index : binding.unit_columns) {
    const std::string unit = cell_text(row.cells[index]).value_or("");
    const bool is_bare_period = is_money(binding.field->quantity) && is_period(lower_case(unit));
    column.unit.append(is_bare_period ? " per " : " ").append(in_unit_spelling(unit));
  }
  column.unit = std::string(trimmed(column.unit));
  return column;
}

}  // namespace fitgrid
