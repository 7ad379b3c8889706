// The gate's judgement of the money that pages show: the one price that each device and each model
// goes by, and what costs assume.

#include <cmath>
#include <map>
#include <set>

#include "compute/sweep/gate_words.hpp"
#include "compute/sweep/grid_estimator.hpp"
#include "schema/support/clock.hpp"

namespace fitgrid {
namespace {

// One price may move far in a night. When many move this far, the source has changed its unit or
// its currency.
constexpr double common_move_pct = 75;
constexpr std::size_t fewest_common_moves = 3;
// Old hardware gets cheap: a Tesla P40 went from $5,699 to $285 in ten years.
constexpr double halving_seconds = 2 * 365 * seconds_per_day;

// Of renting: a card's price buys thousands, and about a hundred from the dearest clouds.
constexpr double usual_hours_to_own = 2500;
constexpr double fewest_hours_to_own = 25;

struct ShownAmount {
  std::string group;  // of amounts that have their sources in common
  std::string name;   // for a message
  double value = 0;
  std::string as_of;
  bool is_derived = false;  // from another that is counted: a rig's from its cards'
};

// By the record and what the amount is to it.
using ShownAmounts = std::map<std::pair<std::string, std::string>, ShownAmount>;

void add_device_amounts(const GridHardware& device, ShownAmounts& amounts) {
  const auto add = [&](const char* role, std::string_view kind, const std::string& name,
                       std::optional<double> usd, const std::optional<std::string>& as_of) {
    if (usd) {
      amounts[{device.slug, role}] = {fmt::format("{} prices", kind), name, *usd,
                                      as_of.value_or(""), device.rig_of.has_value()};
    }
  };
  const auto row_name = [&](std::string_view kind) {
    return fmt::format("prices {} {}: usd", device.slug, kind);
  };
  const std::string launch_name = fmt::format("hardware {}: launch_price_usd", device.slug);
  const std::string_view kind = name_of(device.price_kind.value_or(PriceKind::launch));
  add("launch", "launch", launch_name, device.launch_price_usd, std::nullopt);
  if (device.price_source == "hardware") {
    add("price", "launch", launch_name, device.price_usd, device.price_as_of);
    amounts.at({device.slug, "price"}).is_derived = true;
  } else {
    add("price", kind, row_name(kind), device.price_usd, device.price_as_of);
  }
  add("rent", "rent_hour", row_name("rent_hour"), device.rent_usd_per_hour, device.rent_as_of);
}

ShownAmounts shown_amounts(const Catalog& catalog) {
  // The reference pages show fewer, but the next night may show them all.
  const Dimensions dimensions = grid_dimensions(catalog, Estimator::calibrated);
  ShownAmounts amounts;
  for (const GridHardware& device : dimensions.hardware) {
    add_device_amounts(device, amounts);
  }
  for (const GridModel& model : dimensions.models) {
    for (const auto& [field, usd] : {std::pair("usd_per_m_input", model.api_input_usd_per_m_tokens),
                                     {"usd_per_m_output", model.api_output_usd_per_m_tokens}}) {
      if (usd) {
        amounts[{model.slug, field}] = {
            "API prices",
            fmt::format("api_prices {} {}: {}", model.slug, *model.api_provider, field), *usd,
            model.api_as_of.value_or("")};
      }
    }
  }
  for (const CostSetting& setting : catalog.cost_settings) {
    if (setting.slug == "stale_after_days") {  // it moves no recorded amount
      continue;
    }
    amounts[{"", setting.slug}] = {setting.slug, fmt::format("cost_settings {}:", setting.slug),
                                   setting.value};
  }
  return amounts;
}

// A year or a month stands for its first day.
std::optional<std::int64_t> start_seconds(const std::string& date) {
  const std::string day = (date + "-01-01").substr(0, std::string_view("YYYY-MM-DD").size());
  return utc_seconds(day + "T00:00:00Z");
}

// The move, without the fall that the time between the two explains.
double unexplained_ratio(const ShownAmount& old, const ShownAmount& now) {
  const double ratio = now.value / old.value;
  const auto from = start_seconds(old.as_of);
  const auto to = start_seconds(now.as_of);
  if (!from || !to) {
    return ratio;
  }
  const double explained = std::exp2(static_cast<double>(*from - *to) / halving_seconds);
  return ratio / std::clamp(ratio, std::min(1.0, explained), std::max(1.0, explained));
}

struct GroupMoves {
  std::size_t published = 0;
  std::vector<std::string> gone;
  std::vector<std::string> moved;
};

void object_to_group(const std::string& group, const GroupMoves& moves, const GateLimits& limits,
                     std::vector<std::string>& found) {
  object_to_loss(group, moves.gone, moves.published, limits, found);
  if (moves.moved.size() >= fewest_common_moves &&
      100.0 * static_cast<double>(moves.moved.size()) >
          limits.max_flipped_pct * static_cast<double>(moves.published)) {
    found.insert(found.begin(), fmt::format("{} of the {} {} moved by over {}% (--max-flipped): {}",
                                            moves.moved.size(), moves.published, group,
                                            common_move_pct, first_few(moves.moved, "; ")));
  }
}

// A first rent has no earlier one to be held against, but the device has a price.
void object_to_first_rents(const ShownAmounts& before, const ShownAmounts& tonight,
                           const GateLimits& limits, std::vector<std::string>& found) {
  for (const auto& [key, rent] : tonight) {
    const auto price = tonight.find({key.first, "price"});
    if (key.second != "rent" || rent.is_derived || before.contains(key) || price == tonight.end()) {
      continue;
    }
    const double hours = price->second.value / rent.value;
    if (hours < fewest_hours_to_own &&
        is_jump(hours / usual_hours_to_own, limits.price_jump_pct())) {
      found.push_back(
          fmt::format("{} {}: {:.0f} hours of it would buy the device (--max-price-jump)",
                      rent.name, rent.value, hours));
    }
  }
}

}  // namespace

void object_to_prices(const Catalog& before, const Catalog& after, const GateLimits& limits,
                      std::vector<std::string>& found) {
  std::set<std::string> records_gone;
  for (const auto& slugs : {slugs_only_in(before.hardware, after.hardware),
                            slugs_only_in(before.models, after.models)}) {
    records_gone.insert(slugs.begin(), slugs.end());
  }
  const ShownAmounts tonight = shown_amounts(after);
  const ShownAmounts published = shown_amounts(before);
  object_to_first_rents(published, tonight, limits, found);
  std::map<std::string, GroupMoves> groups;
  std::set<std::string> jumped;
  GroupMoves uncounted;
  for (const auto& [key, old] : published) {
    GroupMoves& moves = old.is_derived ? uncounted : groups[old.group];
    ++moves.published;
    const auto found_now = tonight.find(key);
    const bool is_gone = found_now == tonight.end();
    if ((is_gone || found_now->second.as_of < old.as_of) && !records_gone.contains(key.first)) {
      moves.gone.push_back(old.name);
    }
    if (is_gone || old.value <= 0 || found_now->second.value <= 0) {
      continue;
    }
    const ShownAmount& now = found_now->second;
    const double ratio = unexplained_ratio(old, now);
    const std::string change = fmt::format("{} {} -> {}", now.name, old.value, now.value);
    if (is_jump(ratio, limits.price_jump_pct()) && jumped.insert(now.name).second) {
      found.push_back(
          fmt::format("{}: it {} (--max-price-jump)", change, moved_text(now.value / old.value)));
    }
    if (now.group == old.group && is_jump(ratio, common_move_pct)) {
      moves.moved.push_back(change);
    }
  }
  for (const auto& [group, moves] : groups) {
    object_to_group(group, moves, limits, found);
  }
}

}  // namespace fitgrid
