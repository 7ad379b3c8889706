#include <memory>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <oneapi/tbb/parallel_invoke.h>

#include "cli/app/options.hpp"
#include "cli/app/what_if_options.hpp"
#include "cli/commands/commands.hpp"
#include "compute/sweep/variant_scores.hpp"
#include "compute/what_if/case_estimator.hpp"
#include "compute/what_if/shortlist.hpp"
#include "exporters/page/page.hpp"
#include "exporters/terminal/page_text.hpp"
#include "schema/records/rigs.hpp"
#include "schema/results/results_db.hpp"
#include "schema/results/stored_variants.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {
namespace {

struct ShowArguments {
  std::string model;
  std::string hardware;
  std::optional<std::string> quant;
  std::optional<std::string> mode;
  WhatIf what_if;
};

std::optional<std::int64_t> swept_quant(const Dimensions& dimensions, const std::string& typed) {
  const std::vector<Quant> swept(dimensions.quants.begin(), dimensions.quants.end());
  const Quant* quant = find_quant(swept, typed);
  return quant == nullptr ? std::nullopt : std::optional(quant - swept.data());
}

PageChoice page_choice(const ShowArguments& arguments, const Dimensions& dimensions) {
  PageChoice choice = default_page_choice(
      dimensions, typed_record("hardware", arguments.hardware, dimensions.hardware).id);
  if (const std::optional<std::string>& workload = arguments.what_if.workload) {
    choice.workload = typed_record("workload", *workload, dimensions.workloads).id;
  }
  if (arguments.mode) {
    choice.mode =
        &typed_record("mode", *arguments.mode, dimensions.modes) - dimensions.modes.data();
  }
  if (arguments.quant) {
    choice.quant = swept_quant(dimensions, *arguments.quant);
  }
  return choice;
}

Json page_from(SQLite::Database& results, const Dimensions& dimensions,
               const ShowArguments& arguments) {
  const GridModel& model = typed_record("model", arguments.model, dimensions.models);
  const PageChoice choice = page_choice(arguments, dimensions);
  ModelBlock block;
  BlockReader(results).read(dimensions, model.id, block);
  return PageBuilder(results, dimensions).page(block, choice);
}

// A page looks along its model's row of the grid, and along its device's column for other models.
Json what_if_page(ShowArguments arguments, const DataDir& dir) {
  const Catalog catalog = catalog_with_records(dir);
  const Launch& launch = arguments.what_if.launch;
  const NamedModel named = typed_model(arguments.model, arguments.quant, catalog);
  const Hardware device =
      what_if_device(typed_hardware(arguments.hardware, catalog.hardware), arguments.what_if);
  check_launch(named, launch, ExitCode::usage);
  arguments.hardware = device.slug;
  // Where a name leaves several quants, as a repo of GGUF files does, the plan is among them.
  const bool names_a_quant = named.quants.size() == 1;
  arguments.quant = names_a_quant ? std::optional(named.quants[0].slug) : std::nullopt;
  Catalog for_model = catalog;
  for (Quant& quant : for_model.quants) {
    const bool is_named = find_slug(named.quants, quant.slug) != nullptr;
    const bool is_its_own = std::ranges::any_of(named.model->builds, [&](const Build& build) {
      return build.role == BuildRole::weights && build.quant == quant.slug;
    });
    const bool is_usual = named.model->variant_of ? is_its_own : quant.in_grid;
    quant.in_grid = is_named || (is_usual && named.quants.size() < 2);
  }
  const Workload& workload = asked_workload(arguments.what_if, catalog);
  ModelRow row;
  Shortlist column;
  tbb::parallel_invoke(
      [&] {
        row =
            model_row(std::move(for_model), with_named_builds(*named.model, named.builds), device,
                      launch, names_a_quant ? ChoiceScope{} : scope_of(named.quants, named.builds));
        if (named.model->variant_of) {
          const ModelRow base = model_row(catalog, *named.model->rating_base, device, launch, {});
          hold_to_base(row.dimensions, base.block, row.block);
        }
      },
      [&] { column = shortlist(catalog, device, workload, launch); });
  const PageChoice choice = page_choice(arguments, row.dimensions);
  std::vector<ResultRow> plans;
  plans.reserve(column.blocks.size());
  for (const ModelBlock& block : column.blocks) {
    plans.push_back(column.row(block));
  }
  return PageBuilder(row.dimensions, {column.dimensions, std::move(plans)}).page(row.block, choice);
}

// A model's name is never a variant's, whoever else has taken it.
bool names_a_variant(const std::string& typed, SQLite::Database& results,
                     const Dimensions& dimensions) {
  return has_variant_called(results, typed) &&
         Names(dimensions.models).find(typed, Wording::whole).empty();
}

bool asks_for_a_build(const ShowArguments& arguments, SQLite::Database& results,
                      const Dimensions& dimensions) {
  return (arguments.quant && !swept_quant(dimensions, *arguments.quant)) ||
         (find_slug(dimensions.models, arguments.model) == nullptr &&
          (may_name_a_build(arguments.model) ||
           names_a_variant(arguments.model, results, dimensions)));
}

// A rig or a build that the nightly results lack is a what-if too.
Json any_page(ShowArguments arguments, const DataDir& dir) {
  const bool may_be_new_rig =
      arguments.hardware.find('+') != std::string::npos || counted_name(arguments.hardware);
  if (!arguments.what_if.is_in_the_grid() ||
      (may_be_new_rig && !std::filesystem::exists(dir.results()))) {
    return what_if_page(arguments, dir);
  }
  SQLite::Database results = open_results(dir.results());
  const Dimensions dimensions = read_dimensions(results);
  const std::vector<Hardware> swept(dimensions.hardware.begin(), dimensions.hardware.end());
  const Hardware device = typed_hardware(arguments.hardware, swept);
  if (find_slug(swept, device.slug) == nullptr ||
      asks_for_a_build(arguments, results, dimensions)) {
    return what_if_page(arguments, dir);
  }
  warn_of_rig(cards_of(device, swept));
  arguments.hardware = device.slug;
  return page_from(results, dimensions, arguments);
}

ExitCode show_page(const ShowArguments& arguments, const Session& session) {
  const Json page = any_page(arguments, session.dir);
  fmt::print("{}",
             arguments.what_if.json ? json_text(page, 2) + "\n" : page_text(page, stdout_style()));
  return ExitCode::done;
}

}  // namespace

Command show_command() {
  return {
      "show", "The whole answer for one model on one device",
      R"(fitgrid show "Qwen2.5 Coder 32B" 4090 --workload chat)", [](CLI::App& command) -> Action {
        auto arguments = std::make_shared<ShowArguments>();
        command
            .add_option("MODEL", arguments->model,
                        "A slug or a name, also a variant's; or a repo, REPO:LABEL, a file or an "
                        "Ollama tag, which "
                        "fixes the build")
            ->required();
        command
            .add_option("HARDWARE", arguments->hardware, "A slug or a name, or cards joined by +")
            ->required();
        command.add_option("--quant", arguments->quant,
                           "A quant or a published label. Default: the best plan");
        command.add_option("--mode", arguments->mode, "What the lists rank by. Default: balanced");
        add_what_if_options(command, arguments->what_if);
        return [=](const Session& session) { return show_page(*arguments, session); };
      }};
}

}  // namespace fitgrid
