#pragma once

#include <optional>

#include "schema/records/codes.hpp"
#include "schema/records/hardware.hpp"
#include "schema/records/quant.hpp"

namespace fitgrid {

// Why `runtime` cannot run this quant on this device, or nothing if it can.
std::optional<Unsupported> why_unsupported(const Hardware& hardware, const Quant& quant,
                                           Runtime runtime);

}  // namespace fitgrid
