#pragma once

// A cost is its prior times one fitted factor for each scope that the run falls in: its backend,
// its device's family, the age of its software. A scope that no run has been in has no factor, so
// a new device inherits from the scopes that it shares with measured ones.

#include <string>
#include <vector>

#include "compute/speed/peaks.hpp"

namespace fitgrid {

enum class ScopeKind : std::uint8_t {
  host,
  cpu,
  regime,
  backend,
  vendor,
  family,
  family_in_software,
  matrix_units,
  age,
  young_age,
  runtime,
  quant,
  no_flash,
  chip,
  own_host,  // only the user's runs give it factors
  // The rest are the habits and the machines of those who measured. The fit allows for them, and
  // keeps none.
  source,
  machine,
  stated_host,
  unstated_host,
};

struct Scope {
  ScopeKind kind = ScopeKind::regime;
  std::string name;
  double power = 1;  // to which its factors are raised
};

std::vector<Scope> scopes_of(const Setup& setup, const Quant& quant, const SpeedInputs& inputs);

// The runs that count as evidence for a set-up are those in the same engine and backend.
struct Peers {
  std::string software;
  std::string family;  // empty where the record names none
  std::string chip;
};

Peers peers_of(const Hardware& hardware, const SpeedInputs& inputs);

// The RAM and the slot beside a chip. Each is named with its rate, so what was learned of one is
// not carried over to a what-if that states another.
std::string host_ram_scope(const Peers& peers, const Peaks& peaks);
std::string host_slot_scope(const Peers& peers, const Peaks& peaks);

// Quants whose kernels are alike have the same.
std::string quant_class(const Quant& quant);

// The slug without its memory size, and for a rig that of its device.
std::string chip_of(const Hardware& hardware);

}  // namespace fitgrid
