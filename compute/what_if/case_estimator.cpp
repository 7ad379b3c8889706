#include "compute/what_if/case_estimator.hpp"

#include <cmath>

#include <fmt/format.h>

#include "compute/advice/advice.hpp"
#include "compute/builds/supply.hpp"
#include "compute/commands/command_book.hpp"
#include "compute/estimators/reference/reference.hpp"
#include "compute/planner/own_files.hpp"
#include "compute/planner/planner.hpp"
#include "compute/speed/runs.hpp"
#include "compute/sweep/grid_estimator.hpp"
#include "compute/sweep/variant_scores.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

Runtime runtime_of(const Case& input) {
  return input.runtime.value_or(input.quant->runtime);
}

Model with_stated_weights(const Case& input) {
  Model model = with_named_builds(*input.model, input.named_builds);
  if (input.run.weights_gib) {
    model.builds.insert(model.builds.begin(),
                        {.model = model.slug,
                         .quant = input.quant->slug,
                         .weights_bytes = std::llround(*input.run.weights_gib * bytes_per_gib),
                         .stated_in = BuildField::files,
                         .is_named = true});
  }
  return model;
}

Offer offer_of_case(const Case& input, const SpeedModel& speeds) {
  Offer offer = offer_of(speeds, with_runtime(input.setup, runtime_of(input)), *input.quant);
  if (input.planned) {
    offer.memory = memory_for_plans(offer, {});
  }
  return fitted_offer(offer, *input.model).value_or(offer);
}

BuildChoice build_of_case(const Case& input, const Model& model) {
  if (!input.planned || input.run.weights_gib) {
    return choose_build(model, *input.quant, input.setup);
  }
  const std::optional<int>& id = input.planned->build_id;
  BuildChoice choice =
      with_companions(model, *input.quant, id ? &model.builds[*id] : nullptr, input.setup);
  choice.weights_bytes = input.planned->weights_bytes;
  return choice;
}

double in_units(std::int64_t count, double per_unit) {
  return static_cast<double>(count) / per_unit;
}

double to_places(double value, double per_unit) {
  return std::round(value * per_unit) / per_unit;
}

// The figures exactly as results.db would hold them.
CaseAnswer answer_from(const GridCell& cell) {
  CaseAnswer answer{.fit = cell.outcome.fit,
                    .grade = cell.outcome.grade,
                    .score = cell.score,
                    .required_gib = in_units(cell.required_mgib, 1000)};
  const std::int64_t decode = cell.decode_centi_tok_s;
  if (cell.has_safe_context) {
    answer.safe_context_tokens = cell.safe_context_tokens;
  }
  if (cell.has_speed) {
    answer.decode_tok_s = in_units(decode, 100);
    answer.prefill_tok_s = in_units(cell.prefill_deci_tok_s, 10);
    answer.ttft_ms = cell.ttft_ms;
    answer.tpot_ms = to_places(1000 / *answer.decode_tok_s, 1000);
  }
  if (cell.has_bands) {
    answer.decode_low_tok_s = in_units(decode * cell.decode_low_pct / 100, 100);
    answer.decode_high_tok_s = in_units(decode * cell.decode_high_pct / 100, 100);
  }
  return answer;
}

void set_run_speed(CaseAnswer& answer, double decode_tok_s, const Band& band, double prefill_tok_s,
                   double ttft_ms) {
  answer.decode_tok_s = to_places(decode_tok_s, 100);
  answer.decode_low_tok_s = to_places(decode_tok_s * band.low_ratio, 100);
  answer.decode_high_tok_s = to_places(decode_tok_s * band.high_ratio, 100);
  answer.prefill_tok_s = to_places(prefill_tok_s, 100);
  answer.ttft_ms = to_places(ttft_ms, 100);
  answer.tpot_ms = to_places(1000 / decode_tok_s, 1000);
}

// A load's requests are as long as it says, or else each has a whole context.
std::optional<std::int64_t> tokens_of_each_request(const Case& input) {
  if (!input.states_a_load() ||
      !(input.input_tokens || input.output_tokens || input.run.prompt_tokens)) {
    return std::nullopt;
  }
  constexpr Request usual;
  return std::int64_t{
             input.input_tokens.value_or(input.run.prompt_tokens.value_or(usual.prompt_tokens))} +
         input.output_tokens.value_or(usual.output_tokens);
}

Demand demand_of_case(const Case& input, const QuantizedModel& quantized, double quality) {
  Demand alone = demand_of(quantized, *input.workload, quality, input.setup);
  if (!input.states_a_load()) {
    return alone;
  }
  const std::int64_t tokens_each = tokens_of_each_request(input).value_or(alone.context_tokens);
  return under_load(std::move(alone), input.concurrency.value_or(1), tokens_each);
}

void add_setup(const Case& input, const WorkedCase& worked, CaseAnswer& answer) {
  Need& need = answer.need.emplace(need_row(worked.demand));
  answer.label = need.label;
  answer.repo = need.repo;
  if (input.setup.card_count() > 1) {
    answer.split_mode = need.split_mode;
  }
  // Ollama and the others have commands only among those of the quant's own runtime.
  if (worked.offer.runtime != input.quant->runtime) {
    return;
  }
  ModelBlock block;
  CommandBook commands(worked.model, block);
  commands.add_recipes(*input.quant, need);
  GridCell cell = worked.cell;
  const std::int64_t tokens = tokens_of_each_request(input).value_or(worked.demand.context_tokens);
  commands.add_machine_words(
      {input.setup, worked.offer, worked.offer.memory, worked.demand, need,
       input.concurrency.value_or(1),
       static_cast<int>(std::min<std::int64_t>(tokens, longest_context_tokens))},
      cell);
  answer.command = first_command(block, need, cell.machine_words_id);
}

CaseAnswer reference_answer(const Case& input) {
  const Runtime runtime = input.runtime.value_or(Runtime::llama_cpp);
  const std::optional<ReferenceRuntime>& known = traits_of(runtime).reference;
  if (!known || !input.quant->reference_gb_per_b) {
    throw Error(ExitCode::bad_input,
                fmt::format("the reference estimator has no {} '{}', only those of its pages",
                            known ? "quant" : "runtime",
                            known ? std::string_view(input.quant->slug) : name_of(runtime)));
  }
  const ReferenceModel model = reference_model(*input.model);
  const ReferenceDevice device = reference_device(input.setup);
  ReferenceCase page = reference_case(model, device, *known, *input.quant, *input.workload);
  page.context_tokens = input.setup.context_tokens.value_or(page.context_tokens);
  const ReferenceFigures figures = reference_figures(page);
  CaseAnswer answer = answer_from(reference_cell(page, figures));
  answer.parameters = std::llround(model.params_b * 1e9);
  answer.weights_bytes = std::llround(figures.weights_gb * bytes_per_gb);
  answer.kv_bytes = std::llround(figures.kv_gb * bytes_per_gib);
  return answer;
}

}  // namespace

ServingMeasurement serving_run(const Case& input) {
  const Request usual;
  return {.gpu_count = input.setup.card_count(),
          .tensor_parallel = input.tensor_parallel.value_or(input.setup.card_count()),
          .runtime = runtime_of(input),
          .input_tokens =
              input.input_tokens.value_or(input.run.prompt_tokens.value_or(usual.prompt_tokens)),
          .output_tokens = input.output_tokens.value_or(usual.output_tokens),
          .concurrency = input.concurrency.value_or(1),
          .starts_at_once = input.starts_at_once};
}

void take_named_model(Case& input, NamedModel named, const Catalog& catalog) {
  input.model = named.model;
  input.quant =
      named.quants.size() == 1 ? find_slug(catalog.quants, named.quants[0].slug) : nullptr;
  input.named_quants = std::move(named.quants);
  input.named_builds = std::move(named.builds);
}

WorkedCase::WorkedCase(const Case& input, const SpeedModel& speeds, double quality, int most_score)
    : model(with_stated_weights(input)),
      quantized(
          quantized_model(model, build_of_case(input, model), runtime_of(input), input.setup)),
      demand(demand_of_case(input, quantized, quality)),
      offer(offer_of_case(input, speeds)),
      cell(estimate_cell(demand, offer, room)) {
  hold_score(cell, most_score);
}

CaseEstimator::CaseEstimator(const Catalog& catalog)
    : catalog_(catalog), speeds_(speed_model(catalog.calibration)) {}

CaseAnswer CaseEstimator::answer(Case input, Estimator estimator) const {
  const bool is_reference = estimator == Estimator::reference;
  if (input.quant == nullptr) {
    if (is_reference) {
      throw Error(ExitCode::bad_input, "quant: missing, and the reference estimator picks none");
    }
    input = planned(std::move(input));
  }
  CaseAnswer answer = is_reference ? reference_answer(input) : calibrated_answer(input);
  answer.quant = input.quant->slug;
  return answer;
}

WorkedCase CaseEstimator::work_out(const Case& input) const {
  return {input, speeds_, quality_of(*input.model).of(input.workload->skill), most_score(input)};
}

int CaseEstimator::most_score(const Case& input) const {
  if (!input.model->variant_of || input.most_score) {
    return input.most_score.value_or(100);
  }
  Case base = input;
  take_named_model(base, {.model = input.model->rating_base.get()}, catalog_);
  base.run.weights_gib.reset();
  return work_out(planned(std::move(base))).cell.score;
}

ChoiceScope scope_of(const std::vector<Quant>& named_quants,
                     const std::vector<Build>& named_builds) {
  return {.quants = slugs_of(named_quants),
          .only_named_builds = std::ranges::any_of(
              named_builds, [](const Build& build) { return build.quant.has_value(); })};
}

Case CaseEstimator::planned(Case input) const {
  input.most_score = most_score(input);
  const Model model = with_named_builds(*input.model, input.named_builds);
  Launch& launch = input.setup;
  // A benchmark's run had the levers that it states, and no others.
  if (input.states_a_run() && !input.states_a_load()) {
    launch.states_cache = launch.states_drafting = true;
    launch.micro_batch_tokens = launch.micro_batch_tokens.value_or(
        traits_of(input.runtime.value_or(Runtime::llama_cpp)).micro_batch_tokens);
  }
  ChoiceScope scope = scope_of(input.named_quants, input.named_builds);
  scope.runtime = input.runtime;
  Choices choices(model, catalog_.quants, launch, scope);
  std::vector<bool> wanted(catalog_.quants.size());
  for (const ChoiceGroup& group : choices.groups()) {
    wanted[group.quant_id] = true;
  }
  const DeviceOffers device(speeds_, input.setup, catalog_.quants, wanted, input.runtime);
  FittedOffers offers(model);
  offers.move_to(device);
  Planner planner(choices, offers);
  planner.start_device();
  Task task{*input.workload, quality_of(model).of(input.workload->skill), launch.context_tokens};
  std::optional<FoundPlan> found = plan_with_ram(
      planner, task,
      {.users = input.concurrency.value_or(1), .tokens_each = tokens_of_each_request(input)},
      input.setup.host.ram_gib);
  if (!found && has_only_own_files(model)) {
    found = nearest_own_file(choices, offers, task, input.setup.host.ram_gib);
  }
  if (!found) {
    input.quant = &nearest_miss(input);
    return input;
  }
  const BuildChoice& build = choices.build_of(found->choice);
  input.quant = &build.quant;
  input.planned = {.weights_bytes = build.weights_bytes};
  if (build.weights != nullptr) {
    input.planned->build_id = static_cast<int>(build.weights - model.builds.data());
  }
  launch = choices[found->choice].launch;
  return input;
}

const Quant& CaseEstimator::nearest_miss(Case input) const {
  const std::vector<Quant> quants = input.named_quants.empty()
                                        ? swept_quants(catalog_.quants, Estimator::calibrated)
                                        : input.named_quants;
  if (quants.empty()) {
    throw Error(ExitCode::usage, "no quant is in the grid, so name one with --quant");
  }
  std::vector<GridCell> cells;
  std::vector<double> eases;
  for (const Quant& quant : quants) {
    input.quant = &quant;
    const WorkedCase worked = work_out(input);
    cells.push_back(worked.cell);
    eases.push_back(
        worked.quantized.supply == Supply::withheld
            ? 0
            : ease_of(complications_of(worked.demand, input.setup, worked.offer, worked.cell)));
  }
  return *find_slug(catalog_.quants,
                    quants[recommended_quant(cells, eases, usual_quant(quants))].slug);
}

CaseAnswer CaseEstimator::calibrated_answer(const Case& input) const {
  const WorkedCase worked = work_out(input);
  const ContextBytes context = context_bytes(worked.demand.profile, worked.demand.context_tokens);
  CaseAnswer answer = answer_from(worked.cell);
  answer.parameters = parameter_counts(worked.model.architecture).total;
  answer.weights_bytes = worked.quantized.weights.total_bytes;
  add_setup(input, worked, answer);
  answer.kv_bytes = context.kv_bytes;
  answer.recurrent_bytes = context.recurrent_bytes;
  answer.compute_bytes = context.compute_bytes;
  if (worked.cell.has_speed) {
    const Speed full = worked.full_window_speed();
    answer.full_decode_tok_s = in_units(stored_count(100 * full.decode_tok_s), 100);
    answer.full_prompt_s = in_units(stored_count(full.ttft_ms), ms_per_s);
  }

  // A row that states how it was run gets that run's speed, whatever the workload's verdict.
  Measurement run = input.run;
  if (const Build* build = worked.quantized.build;
      build != nullptr && build->weights_bytes && !run.weights_gib) {
    run.weights_gib = static_cast<double>(*build->weights_bytes) / bytes_per_gib;
  }
  run.runtime = runtime_of(input);
  run.backend = input.setup.backend;
  if (input.states_a_load()) {
    StatedRun stated = stated_run(worked.model, input.setup, *input.quant, serving_run(input));
    const bool states_placement = run.gpu_layers || run.cpu_moe_layers;
    if (states_placement || worked.cell.has_speed) {
      stated.placement =
          states_placement ? stated_placement(worked.model, run) : placement_of(worked.cell);
    }
    const ServingSpeed speed = predict_serving(device_rates(speeds_, stated.setup, *input.quant),
                                               stated.work, stated.placement, stated.traffic);
    set_run_speed(answer, speed.request_tok_s, speed.decode_band, speed.prefill_tok_s,
                  speed.ttft_ms);
  } else if (input.states_a_run()) {
    Speed speed = predict_run(speeds_, *input.model, input.setup, *input.quant, run);
    speed.decode_band.high_ratio *= worked.offer.decode_high_stretch;
    set_run_speed(answer, speed.decode_tok_s, speed.decode_band, speed.prefill_tok_s,
                  speed.ttft_ms);
  }
  return answer;
}

}  // namespace fitgrid
