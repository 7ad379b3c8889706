#include "cli/app/what_if_options.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/app/options.hpp"
#include "compute/builds/choice.hpp"
#include "compute/what_if/case_estimator.hpp"
#include "ingest/importers/load_bundled.hpp"
#include "ingest/ingest.hpp"
#include "schema/catalog/catalog_db.hpp"
#include "schema/catalog/variants.hpp"
#include "schema/records/with_memory.hpp"
#include "schema/support/bus_rates.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// The CPU and the GPU have one memory, so the host's is the device's. None is no size for it.
Hardware with_shared_memory(Hardware device, const WhatIf& what_if) {
  const double gib = what_if.host_ram_gib.value_or(0);
  if (!device.unlike_cards.empty() && (gib > 0 || what_if.host_bandwidth_gb_s)) {
    throw Error(ExitCode::bad_input,
                fmt::format("each machine of {} has its own RAM. Name each by its size instead",
                            device.slug));
  }
  device.bandwidth_gb_s = what_if.host_bandwidth_gb_s.value_or(device.bandwidth_gb_s);
  return gib > 0 && gib != device.memory_gib ? with_memory(std::move(device), gib) : device;
}

// Turns a name, such as DDR4-3200, into its rate.
CLI::Validator named_rate(std::optional<double> (*rate_of)(std::string_view), const char* example) {
  return {[=](std::string& typed) {
            if (const std::optional<double> gb_s = rate_of(typed)) {
              typed = fmt::to_string(*gb_s);
            }
            double number = 0;
            return CLI::detail::lexical_cast(typed, number)
                       ? std::string()
                       : fmt::format("{} is neither GB/s nor a name such as {}", in_quotes(typed),
                                     example);
          },
          ""};
}

void add_lever_options(CLI::App& command, Launch& launch) {
  command.add_flag_callback(
      "--no-vision",
      [&launch] {
        launch.has_vision = false;
        launch.states_vision = true;
      },
      "Load no vision tower");
  command
      .add_flag_callback(
          "--vision", [&launch] { launch.states_vision = true; }, "Load the vision tower")
      ->excludes("--no-vision");
  command
      .add_flag_callback(
          "--vision-in-ram", [&launch] { launch.is_tower_in_ram = launch.states_vision = true; },
          "Load it, but in the RAM beside the GPU")
      ->excludes("--no-vision");
  add_enum_option(command, "--speculative", launch.speculative,
                  "Draft with the model's prediction layers, or with a drafter of its own")
      ->default_str("")
      ->each([&launch](const std::string& /*name*/) { launch.states_drafting = true; });
  command
      .add_option("--micro-batch", launch.micro_batch_tokens,
                  "Tokens of a prompt read at once: -ub")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(1, most_micro_batch_tokens));
  command
      .add_option_function<std::string>(
          "--split-mode",
          [&launch](const std::string& name) { launch.split_mode = enum_named<SplitMode>(name); },
          "How several GPUs share the model")
      ->transform(CLI::IsMember({"layer", "tensor"}, CLI::ignore_case));
}

}  // namespace

CLI::Validator number_between(double least, double most) {
  return {[=](const std::string& typed) {
            double number = 0;
            return CLI::detail::lexical_cast(typed, number) && number >= least && number <= most
                       ? std::string()
                       : fmt::format("{} is not a number from {} to {}", in_quotes(typed), least,
                                     most);
          },
          ""};
}

void add_launch_options(CLI::App& command, WhatIf& what_if) {
  Launch& launch = what_if.launch;
  command.add_option("--workload", what_if.workload, "Default: coding");
  add_enum_option(command, "--kv-type", launch.kv_type,
                  "How the cache is stored. Default: the plan's choice")
      ->default_str("")
      ->each([&launch](const std::string& /*name*/) { launch.states_cache = true; });
  command.add_option("--reserve", what_if.reserve_gib, "GiB of each GPU that other programs take")
      ->check(number_between(0, most_host_ram_gib));
  add_lever_options(command, launch);
  command.add_flag("--json", what_if.json, "Print JSON");
}

void add_what_if_options(CLI::App& command, WhatIf& what_if) {
  add_launch_options(command, what_if);
  command.add_option("--context", what_if.launch.context_tokens, "Tokens, or as 32K")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(1, longest_context_tokens));
  command.add_option("--gpus", what_if.gpus, "How many of the device")
      ->check(CLI::Range(1, most_gpus));
  command
      .add_option("--host-ram", what_if.host_ram_gib,
                  "GiB of RAM beside the GPU, or shared with it")
      ->check(CLI::Range(0.0, most_host_ram_gib));
  command
      .add_option("--host-bandwidth", what_if.host_bandwidth_gb_s,
                  "That RAM's peak, in GB/s or as DDR4-3200")
      ->transform(named_rate(named_ram_gb_s, "DDR4-3200 or 8x DDR5-4800"))
      ->check(CLI::Range(least_host_bandwidth_gb_s, most_host_bandwidth_gb_s));
  command.add_option("--pcie", what_if.pcie_gb_s, "The GPU's slot, in GB/s or as 4.0x8")
      ->transform(named_rate(named_slot_gb_s, "4.0x8"))
      ->check(CLI::Range(least_pcie_gb_s, most_pcie_gb_s));
}

Catalog catalog_or_bundled(const DataDir& dir) {
  bool has_variants = false;
  SQLite::Database copy = copy_without_variants(dir, has_variants);
  if (copy.execAndGet("SELECT EXISTS (SELECT 1 FROM models) AND EXISTS (SELECT 1 FROM hardware)")
          .getInt() == 0) {
    ingest(copy, {}, {.bundled = true});
  }
  ensure_base_data(copy);
  Catalog catalog = read_catalog(copy);
  if (has_variants) {
    catalog.find_variant = variant_finder(dir.catalog(), catalog.quants);
  }
  return catalog;
}

const Workload& asked_workload(const WhatIf& what_if, const Catalog& catalog) {
  const bool has_usual = what_if.workload || find_slug(catalog.workloads, "coding") != nullptr;
  return has_usual || catalog.workloads.empty()
             ? typed_record("workload", what_if.workload.value_or("coding"), catalog.workloads)
             : catalog.workloads.front();
}

NamedModel typed_model(std::string_view typed, const std::optional<std::string>& label,
                       const Catalog& catalog) {
  NamedModel named =
      named_model(Names(catalog.models), catalog, typed, label, Wording::partial, ExitCode::usage);
  if (named.warning) {
    spdlog::warn("{}", *named.warning);
  }
  return named;
}

Hardware what_if_device(Hardware device, const WhatIf& what_if) {
  const int gpus = what_if.gpus.value_or(device.gpu_count);
  if (gpus != device.gpu_count) {
    if (!device.unlike_cards.empty()) {
      throw Error(ExitCode::usage,
                  fmt::format("--gpus counts like cards, and those of {} differ. Name each card, "
                              "joined by +",
                              device.slug));
    }
    const std::string card = device.rig_of.value_or(device.slug);
    const std::string count = fmt::format("{}x ", device.gpu_count);
    device.name.erase(0, device.name.starts_with(count) ? count.size() : 0);
    device.name.insert(0, gpus > 1 ? fmt::format("{}x ", gpus) : "");
    device.slug = gpus > 1 ? fmt::format("{}x-{}", gpus, card) : card;
    device.rig_of = gpus > 1 ? std::optional(card) : std::nullopt;
    device.gpu_count = gpus;
  }
  if (device.memory_kind == MemoryKind::system) {
    // A CPU has no memory but the host's.
    device.memory_gib = what_if.host_ram_gib.value_or(device.memory_gib);
    if (what_if.host_bandwidth_gb_s) {
      device.bandwidth_gb_s = *what_if.host_bandwidth_gb_s;
      device.measured_bandwidth_gb_s.reset();
    }
  } else if (device.memory_kind == MemoryKind::discrete) {
    device.host_ram_gib = what_if.host_ram_gib ? what_if.host_ram_gib : device.host_ram_gib;
    device.host_bandwidth_gb_s =
        what_if.host_bandwidth_gb_s ? what_if.host_bandwidth_gb_s : device.host_bandwidth_gb_s;
  } else {
    device = with_shared_memory(std::move(device), what_if);
  }
  if (what_if.pcie_gb_s) {
    device.pcie_gb_s = what_if.pcie_gb_s;
    for (Hardware& card : device.unlike_cards) {
      card.pcie_gb_s = what_if.pcie_gb_s;
    }
  }
  reserve_memory(device, what_if.reserve_gib);
  const std::vector<Hardware> cards = setup_of(device).cards;
  for (const Hardware& card : cards) {
    if (what_if.reserve_gib > 0 && what_if.reserve_gib >= card.memory_gib) {
      throw Error(
          ExitCode::bad_input,
          fmt::format("--reserve: {} GiB leaves nothing of the {} GiB of {}", what_if.reserve_gib,
                      card.memory_gib, card.rig_of.value_or(card.slug)));
    }
  }
  warn_of_rig(cards);
  check_launch(device, what_if.launch, ExitCode::usage);
  return device;
}

void check_launch(const Model& model, const Launch& launch, ExitCode code) {
  const auto is_a_drafter = [&](const Build& build) {
    return build.role == BuildRole::drafter && build.weights_bytes &&
           (launch.speculative == Speculative::draft || build.has_mtp == true);
  };
  if (launch.speculative == Speculative::none || std::ranges::any_of(model.builds, is_a_drafter)) {
    return;
  }
  if (launch.speculative == Speculative::draft) {
    throw Error(code, fmt::format("speculative draft: no drafter of {} is on record. Ingest one as "
                                  "a build with the role drafter{}",
                                  model.slug,
                                  model.architecture.prediction_layers > 0 ? ", or use mtp" : ""));
  }
  if (model.architecture.prediction_layers == 0) {
    throw Error(code, fmt::format("speculative mtp: {} ships no multi-token prediction layers",
                                  model.slug));
  }
}

void check_launch(const NamedModel& named, const Launch& launch, ExitCode code) {
  const auto refuse_unless = [&](std::string_view lever, auto can) {
    if (!named.quants.empty() && std::ranges::none_of(named.quants, can, &Quant::runtime)) {
      throw Error(code, fmt::format("{}: fitgrid has no such command for {}, which runs {}", lever,
                                    name_of(named.quants[0].runtime), named.quants[0].slug));
    }
  };
  check_launch(*named.model, launch, code);
  if (launch.speculative == Speculative::mtp) {
    refuse_unless("speculative mtp", [](Runtime runtime) { return traits_of(runtime).can_draft; });
  } else if (launch.speculative == Speculative::draft) {
    refuse_unless("speculative draft", reads_gguf);
  }
  if (launch.is_tower_in_ram && named.model->architecture.vision_parameters > 0) {
    refuse_unless("vision in RAM", reads_gguf);
  }
  if (std::ranges::any_of(named.builds, &Build::is_in_ollama) &&
      !ollama_can_start(*named.model, launch)) {
    spdlog::warn(
        "Ollama's command cannot state this set-up, so this is for the same quant of {} under "
        "llama.cpp",
        named.model->slug);
  }
}

void check_launch(const Hardware& device, const Launch& launch, ExitCode code) {
  if (launch.split_mode == SplitMode::tensor && visible_gpus(device) == 1) {
    throw Error(code,
                fmt::format("split mode tensor: {} is one GPU. Give --gpus, or join cards with +",
                            device.slug));
  }
}

}  // namespace fitgrid
