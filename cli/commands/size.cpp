#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "cli/app/options.hpp"
#include "cli/app/what_if_options.hpp"
#include "cli/buying/fleet_answer.hpp"
#include "cli/commands/commands.hpp"
#include "compute/builds/long_context.hpp"
#include "exporters/page/wording.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

// What is left unstated is the workload's.
struct SizeArguments {
  std::string model;
  std::optional<std::string> quant;
  std::vector<std::string> hardware;
  int users = 1;
  std::optional<int> input_tokens;
  std::optional<int> output_tokens;
  std::optional<double> min_decode_tok_s;
  std::optional<double> max_ttft_s;
  double margin_pct = 10;
  int limit = 5;
  WhatIf what_if;
};

FleetLoad load_of(const SizeArguments& arguments, const Workload& workload, const Model& model) {
  const FleetLoad load{
      .users = arguments.users,
      .input_tokens = arguments.input_tokens.value_or(workload.prompt_tokens),
      .output_tokens = arguments.output_tokens.value_or(workload.output_tokens),
      .min_decode_tok_s = arguments.min_decode_tok_s.value_or(workload.target_decode_tok_s),
      .max_ttft_ms =
          arguments.max_ttft_s ? *arguments.max_ttft_s * ms_per_s : workload.target_ttft_ms,
      .margin_pct = arguments.margin_pct};
  const int limit =
      yarn_context_limit(model).value_or(model.context_limit.value_or(longest_context_tokens));
  if (load.input_tokens > limit - load.output_tokens) {
    throw Error(ExitCode::usage,
                fmt::format("--input-tokens {} and --output-tokens {} are together past the "
                            "context limit of {}, which is {} tokens",
                            load.input_tokens, load.output_tokens, model.slug, with_commas(limit)));
  }
  return load;
}

ExitCode size_fleets(const SizeArguments& arguments, const Session& session) {
  const WhatIf& what_if = arguments.what_if;
  const Catalog catalog = catalog_or_bundled(session.dir);
  NamedModel named = typed_model(arguments.model, arguments.quant, catalog);
  check_launch(named, what_if.launch, ExitCode::usage);
  Case asked{.workload = &asked_workload(what_if, catalog)};
  static_cast<Launch&>(asked.setup) = what_if.launch;
  take_named_model(asked, std::move(named), catalog);
  const FleetLoad load = load_of(arguments, *asked.workload, *asked.model);

  std::vector<Hardware> hardware = catalog.hardware;
  std::vector<int> machines;
  for (const std::string& name : arguments.hardware) {
    const Hardware machine = what_if_device(typed_hardware(name, catalog.hardware), what_if);
    if (find_slug(hardware, machine.slug) == nullptr) {
      hardware.push_back(machine);
    }
    if (const auto id = static_cast<int>(find_slug(hardware, machine.slug) - hardware.data());
        std::ranges::count(machines, id) == 0) {
      machines.push_back(id);
    }
  }
  const bool is_named = !machines.empty();
  const Shop shop = shop_of(catalog, std::move(hardware), {*asked.model}, what_if.reserve_gib);
  const FleetSizer sizer(catalog, shop, asked, is_named ? machines : machines_for_fleets(shop));
  const int most_listed = std::max(arguments.limit, static_cast<int>(machines.size()));
  print_fleet_answer(catalog, shop, sizer, load, {most_listed, is_named, what_if.json});
  return ExitCode::done;
}

void add_load_options(CLI::App& command, SizeArguments& arguments) {
  constexpr int most_users_in_all = 1'000'000;
  constexpr double least_target = 0.001;
  constexpr double most_target = 1e6;
  constexpr double most_margin_pct = 1000;
  const auto add_tokens = [&](const char* name, std::optional<int>& tokens,
                              const char* description) {
    command.add_option(name, tokens, description)
        ->transform(CLI::AsSizeValue(false).description(""))
        ->check(number_between(1, longest_context_tokens));
  };
  command.add_option("--users", arguments.users, "Requests under way at once. Default: 1")
      ->check(number_between(1, most_users_in_all));
  add_tokens("--input-tokens", arguments.input_tokens,
             "What a request reads, or as 8K. Default: the workload's");
  add_tokens("--output-tokens", arguments.output_tokens, "What it writes. Default: 512");
  command
      .add_option("--min-speed", arguments.min_decode_tok_s,
                  "The least tok/s for each user. Default: the workload's target")
      ->check(number_between(least_target, most_target));
  command
      .add_option("--max-ttft", arguments.max_ttft_s,
                  "The most seconds to a first token. Default: the workload's target")
      ->check(number_between(least_target, most_target));
  command
      .add_option("--margin", arguments.margin_pct,
                  "The percent by which both must be beaten. Default: 10")
      ->check(number_between(0, most_margin_pct));
}

}  // namespace

Command size_command() {
  return {"size", "The cheapest fleets for a load, to rent and to own",
          "fitgrid size gpt-oss-120b --users 200 --input-tokens 8K --output-tokens 1K --min-speed "
          "30 --max-ttft 2",
          [](CLI::App& command) -> Action {
            constexpr int longest_list = 1'000'000;
            auto arguments = std::make_shared<SizeArguments>();
            command
                .add_option("MODEL", arguments->model,
                            "A slug or a name; or a repo or a file, which fixes the build")
                ->required();
            add_load_options(command, *arguments);
            command.add_option("--quant", arguments->quant,
                               "A quant or a published label. Default: any of four bits or more");
            command
                .add_option("--hardware", arguments->hardware,
                            "Only this machine, such as \"4x h100-sxm-80gb\". Repeat it for more")
                ->allow_extra_args(false);
            command
                .add_option("--limit", arguments->limit,
                            "How many to list to rent, and to own. Default: 5")
                ->check(number_between(1, longest_list));
            add_launch_options(command, arguments->what_if);
            return [=](const Session& session) { return size_fleets(*arguments, session); };
          }};
}

}  // namespace fitgrid
