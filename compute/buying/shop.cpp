#include "compute/buying/shop.hpp"

#include <fmt/format.h>

#include "compute/sweep/grid_estimator.hpp"
#include "schema/records/with_memory.hpp"

namespace fitgrid {

Shop shop_of(const Catalog& catalog, std::vector<Hardware> hardware, std::vector<Model> models,
             double reserve_gib) {
  for (Hardware& device : hardware) {
    reserve_memory(device, reserve_gib);
  }
  Shop shop{grid_dimensions({.models = std::move(models),
                             .hardware = std::move(hardware),
                             .prices = catalog.prices,
                             .api_prices = catalog.api_prices,
                             .cost_settings = catalog.cost_settings},
                            Estimator::calibrated)};
  shop.market = market_of(shop.dimensions);
  return shop;
}

std::string typeable_name(const Hardware& hardware, const Catalog& catalog) {
  const bool is_new_mix =
      !hardware.cards.empty() && find_slug(catalog.hardware, hardware.slug) == nullptr;
  return is_new_mix ? fmt::to_string(fmt::join(hardware.cards, "+")) : hardware.slug;
}

}  // namespace fitgrid
