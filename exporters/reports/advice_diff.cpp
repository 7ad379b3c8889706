#include "exporters/reports/advice_diff.hpp"

#include <fmt/format.h>

namespace fitgrid {
namespace {

using Advised = std::vector<std::string>;

// "other_device rtx-3090-24gb Q4_K_M"
template <bool are_trades>
Advised advised_steps(const ResultRow& row) {
  Advised steps;
  for (const Step& step : steps_of(row)) {
    if (step.is_trade != are_trades) {
      continue;
    }
    std::string& text = steps.emplace_back(name_of(step.kind));
    if (step.has_result && step.hardware_id != row.hardware.id) {
      text += ' ' + row.dimensions.hardware[step.hardware_id].slug;
    }
    if (step.host_ram_gib > 0) {
      text += ' ' + std::to_string(step.host_ram_gib) + " GiB";
    }
    if (step.has_result) {
      text += ' ' + row.dimensions.quant(row.block.needs[step.need_id].quant_id).slug;
    }
  }
  return steps;
}

// "balanced: rtx-3090-24gb m4-pro-48gb"
Advised advised_hardware(const ResultRow& row) {
  Advised lists;
  const auto& best_buys = row.block.advice.best_buys;
  if (const auto modes = best_buys.find(row.workload.slug); modes != best_buys.end()) {
    for (const auto& [mode, devices] : modes->second) {
      lists.push_back(fmt::format("{}: {}", mode, fmt::join(devices, " ")));
    }
  }
  return lists;
}

Advised advised_upgrades(const ResultRow& row) {
  Advised devices;
  for (const Upgrade& upgrade : row.pick.offered_upgrades()) {
    devices.push_back(row.dimensions.hardware[upgrade.hardware_id].slug);
  }
  return devices;
}

Advised advised_commands(const ResultRow& row) {
  Advised commands;
  for_each_command(row.block, row.need, row.cell.machine_words_id,
                   [&](const RunRecipe& recipe, const MachineWords& words) {
                     commands.push_back(command_text(recipe, words));
                   });
  return commands;
}

}  // namespace

std::vector<ChangedAdvice> changed_advice(const ResultRow& before, const ResultRow& after) {
  std::vector<ChangedAdvice> changes;
  const auto compare = [&](AdvicePart part, Advised (*advised)(const ResultRow&)) {
    if (ChangedAdvice change{part, advised(before), advised(after)};
        change.before != change.after) {
      changes.push_back(std::move(change));
    }
  };
  compare(AdvicePart::improvements, advised_steps<false>);
  compare(AdvicePart::trades, advised_steps<true>);
  compare(AdvicePart::upgrades, advised_upgrades);
  compare(AdvicePart::commands, advised_commands);
  return changes;
}

std::optional<ChangedAdvice> changed_best_hardware(const ResultRow& before,
                                                   const ResultRow& after) {
  ChangedAdvice change{AdvicePart::best_hardware, advised_hardware(before),
                       advised_hardware(after)};
  return change.before != change.after ? std::optional(change) : std::nullopt;
}

}  // namespace fitgrid
