#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fitgrid {

// libdeflate's levels. Against `usual`, `quick` takes half the time and a tenth more room, and
// `tightest`, for the few files that many pages load, 25 times the time and 7% less room.
enum class Packing : std::uint8_t { quick = 2, usual = 5, tightest = 12 };

std::string gzipped(std::string_view text, Packing packing);

}  // namespace fitgrid
