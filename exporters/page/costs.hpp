#pragma once

// What a page says of money. client/prices.js and client/costs.js mirror it.

#include "exporters/page/facts.hpp"

namespace fitgrid {

// A row of the `machine_prices` view, without its key.
Json device_prices(const Dimensions& dimensions, const GridHardware& device);

// The offer that a model's costs go by.
Json model_prices(const Dimensions& dimensions, const GridModel& model);

// For a device in a list: price_usd, estimated_usd, machine_usd, and price_text, which words them.
Json price_members(const Dimensions& dimensions, const GridHardware& device);

// "used, 2026-10-15". Beside an estimate it has the recorded price, unless only some cards are
// bought.
std::string price_basis_text(const Dimensions& dimensions, const GridHardware& device,
                             bool is_for_part = false);

Json costs_section(const ResultRow& row);

// Says whether the devices that a page lists have prices of several kinds or years.
std::string price_note(const Dimensions& dimensions, const Json& page);

}  // namespace fitgrid
