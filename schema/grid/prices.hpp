#pragma once

// The prices that advice goes by, in the manner of columns.hpp. They are joined to the advice as it
// is read, so a new price rewrites only the advice that it changes. client/prices.js mirrors them.

#include "schema/grid/result_row.hpp"

namespace fitgrid {

// A rig's memory, price or power is that of all its cards.
template <auto Member>
auto of_all_cards(const auto& hardware) {
  return of<Member>(hardware) * of<&Hardware::gpu_count>(hardware);
}

// What a device is taken to cost today: its price, carried forward if that is old.
auto going_usd(const auto& hardware) {
  return first_known(of<&GridHardware::estimated_usd>(hardware),
                     of<&GridHardware::price_usd>(hardware));
}

// With the computer that a card needs around it.
auto machine_usd(const auto& hardware) {
  return going_usd(hardware) + of<&GridHardware::host_usd>(hardware);
}

// Results without cost settings have no host to count.
inline auto tok_s_per_machine_usd(const GridHardware& device, double decode_tok_s) {
  return decimal<6>(
      rounded(decode_tok_s * 1e6 / first_known(machine_usd(device), going_usd(device))));
}

// What the owner of one device pays to have another, or to put it beside their own. They keep the
// cards that they add to.
auto purchase_usd(const auto& purchase, const auto& is_beside, const auto& owned,
                  const auto& wanted) {
  const auto more = going_usd(wanted) - going_usd(owned);
  const auto added =
      first_known(only_if(is_beside, going_usd(wanted)), only_if(at_least_zero(more), more));
  return first_known(only_if(is<Purchase::more_cards>(purchase), added), going_usd(wanted));
}

// With the host, where the owner's will not do.
auto total_usd(const auto& cost_usd, const auto& needs_host, const auto& wanted) {
  return cost_usd + first_known(only_if(needs_host, of<&GridHardware::host_usd>(wanted)), 0.0);
}

inline std::optional<double> known_usd(const Value<double>& usd) {
  return usd.known ? std::optional(usd.value) : std::nullopt;
}

}  // namespace fitgrid
