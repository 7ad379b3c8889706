#include "schema/records/architecture.hpp"

#include <nlohmann/json.hpp>

namespace fitgrid {

void to_json(nlohmann::json& json, const Architecture& architecture) {
  json = {{"family", architecture.family}, {"layer_count", architecture.layer_count}};
}

void from_json(const nlohmann::json& json, Architecture& architecture) {
  json.at("family").get_to(architecture.family);
  json.at("layer_count").get_to(architecture.layer_count);
}

}  // namespace fitgrid
