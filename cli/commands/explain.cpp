#include "compute/what_if/explain.hpp"

#include <memory>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/app/options.hpp"
#include "cli/app/what_if_options.hpp"
#include "cli/commands/commands.hpp"
#include "exporters/page/facts.hpp"
#include "exporters/terminal/text.hpp"
#include "schema/records/rigs.hpp"
#include "schema/support/json.hpp"

namespace fitgrid {
namespace {

struct ExplainArguments {
  std::string model;
  std::string hardware;
  std::optional<std::string> quant;
  WhatIf what_if;
};

Case case_to_explain(const ExplainArguments& arguments, const Catalog& catalog) {
  const WhatIf& what_if = arguments.what_if;
  Case input{
      .workload = &typed_record("workload", what_if.workload.value_or("coding"), catalog.workloads),
      .setup =
          setup_of(what_if_device(typed_hardware(arguments.hardware, catalog.hardware), what_if))};
  static_cast<Launch&>(input.setup) = what_if.launch;
  NamedModel named = typed_model(arguments.model, arguments.quant, catalog);
  check_launch(named, what_if.launch, ExitCode::usage);
  take_named_model(input, std::move(named), catalog);
  return input;
}

// The answer's figures under the names of the `results` view, and then every term as text.
Json explanation_json(const CaseEstimator& estimator, const Case& input) {
  Json document = {
      {"model", input.model->slug},
      {"hardware", input.setup.has_unlike_cards() ? rig_of_cards(input.setup.cards).slug
                                                  : input.setup.card().slug},
      {"workload", input.workload->slug}};
  const CaseAnswer answer = estimator.answer(input, Estimator::calibrated);
  const auto add = [&](const char* name, const auto& value) {
    document[name] = json_or_null(std::optional(value));
  };
  for_each_setup_field(answer, add);
  for_each_answer_field(answer, add);
  add("full_decode_tok_s", answer.full_decode_tok_s);
  add("full_prompt_s", answer.full_prompt_s);
  for (const ExplainedSection& section : explain_case(estimator, input)) {
    Json& terms = document["sections"].emplace_back(Json{{"title", section.title}})["terms"];
    for (const ExplainedTerm& term : section.terms) {
      terms.push_back({{"name", term.name}, {"value", term.value}, {"formula", term.formula}});
    }
  }
  return document;
}

ExitCode explain_pair(const ExplainArguments& arguments, const Session& session) {
  const Catalog catalog = catalog_with_records(session.dir);
  const CaseEstimator estimator(catalog);
  Case input = case_to_explain(arguments, catalog);
  if (input.quant == nullptr) {
    input = estimator.planned(std::move(input));
  }
  if (arguments.what_if.json) {
    fmt::print("{}\n", json_text(explanation_json(estimator, input), 2));
    return ExitCode::done;
  }
  const Style style = stdout_style();
  for (const ExplainedSection& section : explain_case(estimator, input)) {
    TextTable table({{}, {.is_number = true}, {}});
    for (const ExplainedTerm& term : section.terms) {
      table.add_row({term.name, term.value, term.formula});
    }
    fmt::print("{}\n{}\n", style.bold(printable(section.title)), table.text(style, "  "));
  }
  return ExitCode::done;
}

}  // namespace

Command explain_command() {
  return {"explain", "Every term of one estimate, with what-if options",
          "fitgrid explain llama-3.3-70b 3090 --gpus 2 --context 32768 --kv-type q8_0",
          [](CLI::App& command) -> Action {
            auto arguments = std::make_shared<ExplainArguments>();
            command
                .add_option("MODEL", arguments->model,
                            "A slug or a name; or a repo, REPO:LABEL, a file or an Ollama tag, "
                            "which fixes the build")
                ->required();
            command
                .add_option("HARDWARE", arguments->hardware,
                            "A slug or a name, or cards joined by +")
                ->required();
            command.add_option("--quant", arguments->quant,
                               "A quant or a published label. Default: the best plan");
            add_what_if_options(command, arguments->what_if);
            return [=](const Session& session) { return explain_pair(*arguments, session); };
          }};
}

}  // namespace fitgrid
