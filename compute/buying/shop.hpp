#pragma once

// The catalog's prices as a night would choose them, without a sweep.

#include "compute/advice/market.hpp"

namespace fitgrid {

struct Shop {
  Dimensions dimensions;  // only its devices, models and assumptions
  Market market;
};

// `reserve_gib` is taken from every GPU.
Shop shop_of(const Catalog& catalog, std::vector<Hardware> hardware, std::vector<Model> models,
             double reserve_gib);

// What every command takes for it, whether or not the catalog has the rig.
std::string typeable_name(const Hardware& hardware, const Catalog& catalog);

}  // namespace fitgrid
