#include <algorithm>
#include <limits>
#include <memory>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "cli/app/options.hpp"
#include "cli/app/what_if_options.hpp"
#include "cli/buying/budget_answer.hpp"
#include "cli/commands/commands.hpp"
#include "compute/builds/long_context.hpp"
#include "compute/what_if/shortlist.hpp"
#include "exporters/terminal/recommendations.hpp"
#include "ingest/machine/machine.hpp"

namespace fitgrid {
namespace {

struct RecommendArguments {
  std::optional<std::string> hardware;
  WhatIf what_if;
  PlanLimits limits;
  std::optional<double> budget_usd;
  int limit = 8;
};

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

void check_context(const Launch& launch, const Catalog& catalog) {
  int longest = 0;
  for (const Model& model : catalog.models) {
    longest = std::max(longest, yarn_context_limit(model).value_or(
                                    model.context_limit.value_or(std::numeric_limits<int>::max())));
  }
  if (launch.context_tokens > longest) {
    throw Error(
        ExitCode::usage,
        fmt::format("--context: {} tokens is past the limit of every model. The longest is {}",
                    with_commas(*launch.context_tokens), with_commas(longest)));
  }
}

ExitCode recommend_purchases(const RecommendArguments& arguments, const Session& session) {
  const WhatIf& what_if = arguments.what_if;
  if (!arguments.hardware && what_if.describes_a_machine()) {
    throw Error(ExitCode::usage,
                "--gpus, --host-ram, --host-bandwidth and --pcie describe a machine that you own. "
                "With --budget, name its HARDWARE too");
  }
  const Catalog catalog = catalog_or_bundled(session.dir);
  check_context(what_if.launch, catalog);
  std::optional<Hardware> owned;
  if (arguments.hardware) {
    const Machine machine = named_machine(*arguments.hardware, catalog, what_if);
    owned = what_if_device(machine.hardware, what_if);
    tell("Assumed: ", machine.assumed, what_if.json);
  }
  print_budget_answer(
      catalog,
      {asked_workload(what_if, catalog), what_if.launch, arguments.limits, arguments.limit},
      *arguments.budget_usd, owned, what_if);
  return ExitCode::done;
}

ExitCode recommend_models(const RecommendArguments& arguments, const Session& session) {
  const WhatIf& what_if = arguments.what_if;
  const Catalog catalog = catalog_or_bundled(session.dir);
  const Workload& workload = asked_workload(what_if, catalog);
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
  return {"recommend",
          "The best models for this computer or any device, or the best machines for a budget",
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
                ->check(number_between(0, fastest_tok_s));
            command
                .add_option("--budget", arguments->budget_usd,
                            "US dollars to spend on a whole machine, or on adding to HARDWARE")
                ->transform(as_dollars());
            command.add_flag("--on-device", arguments->limits.is_on_device,
                             "Offload nothing to the host's RAM");
            command.add_option("--limit", arguments->limit, "How many to list. Default: 8")
                ->check(CLI::Range(1, longest_list));
            add_what_if_options(command, arguments->what_if);
            return [=](const Session& session) {
              return arguments->budget_usd ? recommend_purchases(*arguments, session)
                                           : recommend_models(*arguments, session);
            };
          }};
}

}  // namespace fitgrid
