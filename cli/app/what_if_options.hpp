#pragma once

// The options with which `show`, `explain`, `recommend` and `size` depart from the nightly grid.

#include <optional>
#include <string>

#include "cli/app/session.hpp"
#include "schema/records/catalog.hpp"
#include "schema/records/launch.hpp"
#include "schema/records/named_model.hpp"

namespace fitgrid {

struct WhatIf {
  std::optional<std::string> workload;
  Launch launch;
  std::optional<int> gpus;
  std::optional<double> host_ram_gib;
  std::optional<double> host_bandwidth_gb_s;
  std::optional<double> pcie_gb_s;
  double reserve_gib = 0;
  bool json = false;

  [[nodiscard]] bool is_in_the_grid() const {
    return launch == Launch{} && !describes_a_machine() && reserve_gib == 0;
  }
  [[nodiscard]] bool describes_a_machine() const {
    return gpus || host_ram_gib || host_bandwidth_gb_s || pcie_gb_s;
  }
};

void add_what_if_options(CLI::App& command, WhatIf& what_if);

// Only those that hold for any machine and any context.
void add_launch_options(CLI::App& command, WhatIf& what_if);

// Unlike CLI::Range, it refuses NaN, and words its bounds for people.
CLI::Validator number_between(double least, double most);

// Straight after installing there is no catalog, and none is written.
Catalog catalog_or_bundled(const DataDir& dir);

const Workload& asked_workload(const WhatIf& what_if, const Catalog& catalog);

// What MODEL and --quant mean together. Logs what had to be taken for something else.
NamedModel typed_model(std::string_view typed, const std::optional<std::string>& label,
                       const Catalog& catalog);

// The device as the options change it.
Hardware what_if_device(Hardware device, const WhatIf& what_if);

// Each throws an Error with this code if the model, or the device, cannot be started so.
void check_launch(const Model& model, const Launch& launch, ExitCode code);
void check_launch(const NamedModel& named, const Launch& launch, ExitCode code);
void check_launch(const Hardware& device, const Launch& launch, ExitCode code);

}  // namespace fitgrid
