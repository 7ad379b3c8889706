#pragma once

// The bundled models' slugs, counts and shapes, without the cost of loading a whole catalog.

#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "schema/records/model.hpp"

namespace fitgrid::test {

std::vector<nlohmann::json> json_lines(std::string_view text);

Model bundled_model(std::string_view slug);
std::vector<Model> bundled_models();

}  // namespace fitgrid::test
