#pragma once

// What `size` prints.

#include "compute/buying/fleets.hpp"

namespace fitgrid {

struct FleetListing {
  int most_listed = 0;    // to rent, and as many to own
  bool is_named = false;  // the machines were asked for, so each is listed whatever its price
  bool json = false;
};

void print_fleet_answer(const Catalog& catalog, const Shop& shop, const FleetSizer& sizer,
                        const FleetLoad& load, const FleetListing& listing);

}  // namespace fitgrid
