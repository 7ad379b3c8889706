#include "exporters/formats/site/popularity.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <tuple>

#include <nlohmann/json.hpp>

#include "exporters/formats/site/bundled_rows.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {
namespace {

// For a record that no survey has: about the share of the rarest that one does.
constexpr double least_share = 1e-4;
// Steam's users are mostly gamers, where the Hub's run models.
constexpr double steam_weight = 0.25;
// Of a card's owners, those who have each further one. This is a guess.
constexpr double share_with_another_card = 0.25;
// Downloads are a month's, and count scripts too, while people go on asking about older models.
constexpr double downloads_exponent = 0.7;

// Few ask about a model that is many times too large for their machine.
double plausibility(const GridModel& model, const GridHardware& device) {
  constexpr double smallest_gib_per_billion = 0.35;
  const double room_gib =
      device.memory_gib * device.gpu_count + device.used_host_ram_gib.value_or(0) / 2;
  return std::min(1.0, std::pow(room_gib / (model.params_b * smallest_gib_per_billion), 2));
}

}  // namespace

Popularity::Popularity(const Dimensions& dimensions) {
  std::map<std::string, std::map<std::string, double>> shares;
  for (const BundledRow& row : bundled_rows("popularity.csv")) {
    const double weight = row.at("source") == "steam-survey" ? steam_weight : 1;
    shares[row.at("kind")][row.at("slug")] += weight * Json::parse(row.at("share")).get<double>();
  }
  for (const GridModel& model : dimensions.models) {
    models.push_back(std::pow(least_share + shares["model"][model.slug], downloads_exponent));
  }
  for (const GridHardware& device : dimensions.hardware) {
    const double owners = least_share + shares["hardware"][device.rig_of.value_or(device.slug)];
    hardware.push_back(owners * std::pow(share_with_another_card, device.gpu_count - 1));
  }
}

std::vector<std::vector<int>> most_wanted_pairs(const ExportSource& source, std::int64_t count) {
  const Dimensions& dimensions = source.dimensions();
  const Popularity popularity(dimensions);
  std::vector<std::tuple<double, int, int>> pairs;
  for (const int model : source.selection().models.ids) {
    for (const int device : source.selection().hardware.ids) {
      const double demand = popularity.models[model] * popularity.hardware[device] *
                            plausibility(dimensions.models[model], dimensions.hardware[device]);
      pairs.emplace_back(-demand, model, device);
    }
  }
  std::ranges::sort(pairs);
  pairs.resize(std::clamp<std::int64_t>(count, 0, std::ssize(pairs)));
  std::vector<std::vector<int>> devices(dimensions.models.size());
  for (const auto& [order, model, device] : pairs) {
    devices[model].push_back(device);
  }
  return devices;
}

}  // namespace fitgrid
