#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "schema/records/enum_names.hpp"

namespace fitgrid {

// How far a model's description can be trusted. The mark reaches every result.
enum class ShapeBasis : std::uint8_t { exact, approximate, inferred };
constexpr auto enum_names(ShapeBasis /*tag*/) {
  return name_list("exact", "approximate", "inferred");
}

// The one description of a model's layers, from which compute/ sizes and times it.
struct Architecture {
  std::string family;
  ShapeBasis basis = ShapeBasis::exact;
  std::optional<std::string> basis_reason;
  int layer_count = 0;
};

void to_json(nlohmann::json& json, const Architecture& architecture);
void from_json(const nlohmann::json& json, Architecture& architecture);

}  // namespace fitgrid
