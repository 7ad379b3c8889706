#include "exporters/formats/json/result_rows.hpp"

#include <algorithm>
#include <stdexcept>

namespace fitgrid {
namespace {

constexpr std::int64_t not_yet_placed = -1;

void for_each_column_in(Part part, const ResultRow& row, auto visit) {
  const auto in_part = [&](const Column& column, const auto& term) {
    if (column.part == part) {
      visit(term);
    }
  };
  result_columns(row, in_part);
  page_columns(row, in_part);
}

void for_each_brief_speed(const ResultRow& row, auto visit) {
  result_columns(row, [&](const Column& column, const auto& term) {
    const std::string_view name = column.name;
    if (name == "decode_tok_s" || name == "prefill_tok_s" || name == "ttft_ms" ||
        name == "max_users" || name == "speed_factor") {
      visit(term);
    }
  });
  visit(only_if(of<&GridCell::has_speed>(row.cell), of<&Need::load_ms>(row.need)));
  visit(of<&GridCell::decode_low_pct>(row.cell));
  visit(of<&GridCell::decode_high_pct>(row.cell));
  visit(of<&GridCell::prefill_low_pct>(row.cell));
  visit(of<&GridCell::prefill_high_pct>(row.cell));
}

}  // namespace

Json ResultRows::columns() {
  const auto names_in = [](Part part) {
    const auto both = [](auto&& visit) {
      described_results(visit);
      described_page(visit);
    };
    return Json(column_names(both, part));
  };
  Json own = {"outcome", "memory"};
  for (const Json& names : {names_in(Part::scores), names_in(Part::speeds)}) {
    own.insert(own.end(), names.begin(), names.end());
  }
  return {{"view", column_names(described_results)},
          {"results", own},
          {"outcomes", names_in(Part::outcome)},
          {"memory", names_in(Part::memory)}};
}

std::size_t ResultRows::FiguresHash::operator()(const Figures& figures) const {
  std::size_t hash = 0;
  for (const std::int64_t figure : figures) {
    hash = std::rotl(hash, 11) + static_cast<std::size_t>(figure);
  }
  return hash;
}

[[gnu::noinline]] std::string_view ResultRows::values_in(Part part, const ResultRow& row) {
  values_.clear();
  for_each_column_in(part, row, [&](const auto& term) { append_json(values_, term); });
  return values_.view();
}

std::int64_t ResultRows::place_of_outcome(const ResultRow& row) {
  const GridCell& cell = row.cell;
  last_numbers_.resize(row.block.needs.size());
  std::size_t& number = last_numbers_[&row.need - row.block.needs.data()];
  if (outcome_places_.empty() || outcome_numbers_.outcomes()[number] != cell.outcome) {
    number = outcome_numbers_.number(cell.outcome);
  }
  if (number == outcome_places_.size()) {
    outcome_places_.emplace_back().fill(not_yet_placed);
  }
  std::int64_t& place =
      outcome_places_[number][(cell.has_speed ? 2 : 0) + (cell.has_bands ? 1 : 0)];
  if (place == not_yet_placed) {
    place = outcomes_.place_of(values_in(Part::outcome, row));
  }
  return place;
}

[[gnu::flatten]] void ResultRows::append(const ResultRow& row, TextBuffer& out) {
  Figures figures{};
  std::size_t count = 0;
  for_each_column_in(Part::memory, row, [&](const auto& term) {
    if constexpr (requires { term.value.units; }) {
      figures.at(count++) = term.known ? term.value.units : null_number;
    } else if constexpr (std::is_integral_v<decltype(term.value)>) {
      figures.at(count++) = term.known ? term.value : null_number;
    } else {
      throw std::logic_error("a shard's memory figures are numbers");
    }
  });
  const auto [memory, is_new] = memory_places_.try_emplace(figures);
  if (is_new) {
    memory->second = memory_.add(values_in(Part::memory, row));
  }
  const std::int64_t outcome = place_of_outcome(row);
  char* cursor = put_text(out.room_for(longest_json_row), "[");
  char* end = cursor = put_json(put_json(cursor, outcome), memory->second);
  const auto put = [&](const auto& term) {
    cursor = put_json(cursor, term);
    end = term.known ? cursor : end;
  };
  for_each_column_in(Part::scores, row, put);
  if (is_brief_) {
    for_each_brief_speed(row, put);
  } else {
    for_each_column_in(Part::speeds, row, put);
  }
  out.advance_to(put_text(end - 1, "],"));
}

void ResultRows::append_tables_to(TextBuffer& out) const {
  outcomes_.append_to(out, "outcomes");
  memory_.append_to(out, "memory");
}

}  // namespace fitgrid
