#include <memory>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "cli/app/options.hpp"
#include "cli/app/what_if_options.hpp"
#include "cli/commands/commands.hpp"
#include "compute/what_if/shortlist.hpp"
#include "exporters/terminal/recommendations.hpp"
#include "ingest/importers/load_bundled.hpp"
#include "ingest/ingest.hpp"
#include "ingest/machine/machine.hpp"
#include "schema/catalog/catalog_db.hpp"

namespace fitgrid {
namespace {

struct RecommendArguments {
  std::optional<std::string> hardware;
  WhatIf what_if;
  PlanLimits limits;
  int limit = 8;
};

// Straight after installing there is no catalog, and none is written.
Catalog catalog_or_bundled(const DataDir& dir) {
  bool has_variants = false;
  SQLite::Database copy = copy_without_variants(dir, has_variants);
  if (copy.execAndGet("SELECT EXISTS (SELECT 1 FROM models) AND EXISTS (SELECT 1 FROM hardware)")
          .getInt() == 0) {
    ingest(copy, {}, {.bundled = true});
  }
  ensure_base_data(copy);
  return read_catalog(copy);
}

Machine this_computer(const Catalog& catalog, const WhatIf& what_if) {
  Machine machine = describe_machine(reports_of_this_computer(), catalog.hardware);
  for (const std::string& warning : machine.warnings) {
    spdlog::warn("{}", warning);
  }
  if (what_if.host_bandwidth_gb_s && machine.hardware.memory_kind != MemoryKind::unified) {
    std::erase_if(machine.assumed, [](auto& text) { return text.starts_with("the RAM reads"); });
  }
  return machine;
}

Machine named_machine(const std::string& name, const Catalog& catalog, const WhatIf& what_if) {
  Machine machine{.hardware = typed_hardware(name, catalog.hardware)};
  const Hardware& device = machine.hardware;
  if (device.memory_kind == MemoryKind::discrete && !device.host_ram_gib && !what_if.host_ram_gib) {
    Hardware counted = device;
    counted.gpu_count = what_if.gpus.value_or(device.gpu_count);
    machine.assumed.push_back(
        fmt::format("{} GiB of RAM beside it. --host-ram sets that", host_of(counted).ram_gib));
  }
  return machine;
}

// Beside JSON, these go to the log.
void tell(std::string_view lead, const std::vector<std::string>& lines, bool is_logged) {
  for (const std::string& line : lines) {
    if (is_logged) {
      spdlog::info("{}{}", lead, line);
    } else {
      const bool is_first = &line == &lines.front();
      fmt::print("{}", stdout_style().wrapped(is_first ? lead : std::string(lead.size(), ' '),
                                              printable(line)));
    }
  }
}

ExitCode recommend_models(const RecommendArguments& arguments, const Session& session) {
  const WhatIf& what_if = arguments.what_if;
  const Catalog catalog = catalog_or_bundled(session.dir);
  const bool has_usual = what_if.workload || find_slug(catalog.workloads, "coding") != nullptr;
  const Workload& workload =
      has_usual || catalog.workloads.empty()
          ? typed_record("workload", what_if.workload.value_or("coding"), catalog.workloads)
          : catalog.workloads.front();
  const Machine machine = arguments.hardware ? named_machine(*arguments.hardware, catalog, what_if)
                                             : this_computer(catalog, what_if);
  const Hardware device = what_if_device(machine.hardware, what_if);
  tell("Found:   ", machine.found, what_if.json);
  tell("Assumed: ", machine.assumed, what_if.json);

  const Shortlist ranked = shortlist(catalog, device, workload, what_if.launch, arguments.limits);
  Json list = Json::array();
  for (const ModelBlock& block : ranked.blocks) {
    if (std::ssize(list) < arguments.limit) {
      list.push_back(recommendation(ranked.row(block)));
    }
  }
  if (what_if.json) {
    fmt::print("{}\n", json_text(list, 2));
    return ExitCode::done;
  }
  const Style style = stdout_style();
  const std::string title = fmt::format(
      "{} on {}, with {} of context: {} of {} models qualify", workload.name, device.name,
      shown("context_tokens", what_if.launch.context_tokens.value_or(workload.context_tokens)),
      ranked.blocks.size(), catalog.models.size());
  fmt::print("{}{}\n{}", machine.found.empty() && machine.assumed.empty() ? "" : "\n",
             style.bold(printable(title)),
             list.empty() ? "  Try a lower --min-speed, a shorter --context, or no --on-device.\n"
                          : recommendations_text(list, style));
  return ExitCode::done;
}

}  // namespace

Command recommend_command() {
  return {"recommend", "The best models for this computer, or for any device",
          "fitgrid recommend 3090+rtx-3060-12gb --context 128K --min-speed 20",
          [](CLI::App& command) -> Action {
            constexpr double fastest_tok_s = 1e6;
            constexpr int longest_list = 1'000'000;
            auto arguments = std::make_shared<RecommendArguments>();
            command.add_option("HARDWARE", arguments->hardware,
                               "A slug or a name, or cards joined by +. Default: this computer");
            command
                .add_option("--min-speed", arguments->limits.min_decode_tok_s,
                            "The least decode speed, in tok/s")
                ->check(CLI::Range(0.0, fastest_tok_s));
            command.add_flag("--on-device", arguments->limits.is_on_device,
                             "Offload nothing to the host's RAM");
            command.add_option("--limit", arguments->limit, "How many models to list. Default: 8")
                ->check(CLI::Range(1, longest_list));
            add_what_if_options(command, arguments->what_if);
            return [=](const Session& session) { return recommend_models(*arguments, session); };
          }};
}

}  // namespace fitgrid
