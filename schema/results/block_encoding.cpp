#include "schema/results/block_encoding.hpp"

#include <bit>
#include <utility>

#include "schema/catalog/hashed_records.hpp"
#include "schema/support/checksum.hpp"

namespace fitgrid {
namespace {

Leaves& emptied_leaves(PackedBlock& packed, std::string_view table) {
  Leaves& leaves = packed.leaves.try_emplace(table, results_page_bytes).first->second;
  leaves.clear();
  return leaves;
}

// As hash_record does, but with no JSON: a night has half a million rows of text.
template <class T>
void add_value(Checksum& digest, const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    add_value(digest, std::bit_cast<std::uint64_t>(value));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T> || IsCodeSet<T>) {
    digest.add(std::span(&value, 1));
  } else if constexpr (Optional<T>) {
    add_value(digest, value.has_value());
    add_value(digest, value.value_or(typename T::value_type{}));
  } else if constexpr (std::is_same_v<T, std::string>) {
    add_value(digest, value.size());
    digest.add(value);
  } else {
    add_value(digest, value.size());
    std::ranges::for_each(value, [&](const auto& item) { add_value(digest, item); });
  }
}

template <class Row>
void add_row(Checksum& digest, const Row& row) {
  Row::fields(row, [&](const char* /*name*/, const auto& value) { add_value(digest, value); });
}

// Each row starts with its id within the block.
void add_keyed_rows(PackedBlock& packed, std::string_view table, std::int64_t first_id,
                    const auto& rows, auto pack_row, Checksum& digest) {
  constexpr std::size_t width = std::tuple_size_v<decltype(pack_row(rows.front()))>;
  Leaves& leaves = emptied_leaves(packed, table);
  packed.words.resize(std::max(packed.words.size(), rows.size() * width));
  auto word = packed.words.begin();
  for (const auto& row : rows) {
    auto values = pack_row(row);
    word = std::ranges::copy(values, word).out;
    const std::int64_t id = first_id + std::exchange(values[0], null_number);
    leaves.add_row(id, values);
  }
  digest.add(table).add(std::span<const std::int64_t>(packed.words.begin(), word));
}

void pack_plans(const GridShape& shape, const ModelBlock& block, PackedBlock& packed,
                Checksum& digest) {
  packed.plans.clear();
  for (Plan plan : block.plans) {
    plan.outcome_id = static_cast<std::int32_t>(packed.outcomes.number(plan.outcome));
    packed.plans.push_back(pack(plan));
  }
  digest.add(std::span<const Packed<Plan>>(packed.plans));
  for (Packed<Plan>& plan : packed.plans) {
    plan[0] += block.model_id * shape.plan_ids_per_model();
  }
}

}  // namespace

[[gnu::flatten]] std::size_t OutcomeNumbers::Hash::operator()(const Outcome& outcome) const {
  constexpr std::size_t golden_ratio = 0x9E3779B97F4A7C15;
  std::size_t hash = 0;
  std::size_t weight = 1;
  Outcome::fields(outcome, [&](const char* /*name*/, auto member) {
    hash += (weight *= golden_ratio) * static_cast<std::int64_t>(member);
  });
  return hash;
}

std::int64_t OutcomeNumbers::number(const Outcome& outcome) {
  const auto [entry, is_new] = numbers_.try_emplace(outcome, std::ssize(outcomes_));
  if (is_new) {
    outcomes_.push_back(outcome);
  }
  return entry->second;
}

void OutcomeNumbers::clear() {
  numbers_.clear();
  outcomes_.clear();
}

void pack_block(const GridShape& shape, const ModelBlock& block, PackedBlock& packed) {
  Checksum digest;
  for_each_record_table([&](const char* /*table*/, auto rows) {
    for (auto& row : packed.records.*rows = block.*rows) {
      add_row(digest, row);
      row.id += block.model_id * record_ids_per_model;
    }
  });
  packed.outcomes.clear();
  ModelAdvice& advice = packed.records.advice = block.advice;
  advice.id = 0;
  hash_record(digest, advice);
  advice.id = block.advice.id;

  packed.first_cell_id = 1 + block.model_id * shape.cells_per_model();
  packed.cells.resize(block.cells.size());
  // A quant's outcome is often that of the workload or the device before.
  std::vector<std::int64_t> last_numbers(shape.quants);
  for (std::int64_t index = 0, quant = 0; index < std::ssize(block.cells); ++index) {
    const GridCell& cell = block.cells[index];
    std::int64_t& number = last_numbers[quant];
    if (index < shape.quants || cell.outcome != block.cells[index - shape.quants].outcome) {
      number = packed.outcomes.number(cell.outcome);
    }
    packed.cells[index] = pack(cell);
    change_field<&GridCell::outcome_id>(packed.cells[index], [&](std::int64_t) { return number; });
    quant = quant + 1 == shape.quants ? 0 : quant + 1;
  }
  digest.add(std::span<const Packed<GridCell>>(packed.cells));
  pack_plans(shape, block, packed, digest);
  for (const Outcome& outcome : packed.outcomes.outcomes()) {
    add_row(digest, outcome);
  }
  const auto with_id = [&](const Pick& pick) {
    PackedPick row = pack_pick(pick);
    row[0] = &pick - block.picks.data();
    return row;
  };
  add_keyed_rows(packed, "_picks", block.model_id * shape.picks_per_model(), block.picks, with_id,
                 digest);
  for_each_sparse_table(
      shape,
      [&]<class Row>(const char* table, std::vector<Row> ModelBlock::* rows, std::int64_t ids) {
        if constexpr (!std::is_same_v<Row, Plan>) {
          add_keyed_rows(
              packed, table, block.model_id * ids, block.*rows,
              [](const Row& row) { return pack(row); }, digest);
        }
      });
  packed.digest = {block.model_id, digest.hex()};
}

void encode_cells(PackedBlock& packed) {
  Leaves& leaves = emptied_leaves(packed, "_cells");
  std::int64_t id = packed.first_cell_id;
  for (Packed<GridCell>& cell : packed.cells) {
    change_field<&GridCell::outcome_id>(cell,
                                        [&](std::int64_t own) { return packed.outcome_ids[own]; });
    leaves.add_row(id++, cell);
  }
  Leaves& plans = emptied_leaves(packed, "_plans");
  for (Packed<Plan>& plan : packed.plans) {
    change_field<&GridCell::outcome_id, Plan>(
        plan, [&](std::int64_t own) { return packed.outcome_ids[own]; });
    const std::int64_t plan_id = std::exchange(plan[0], null_number);
    plans.add_row(plan_id, plan);
  }
}

}  // namespace fitgrid
