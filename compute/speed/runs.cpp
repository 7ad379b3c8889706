#include "compute/speed/runs.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <sstream>

#include "compute/placement/usable_memory.hpp"
#include "compute/speed/drafting.hpp"
#include "compute/speed/roofline.hpp"
#include "schema/records/names.hpp"
#include "schema/records/rigs.hpp"
#include "schema/support/text.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

// llama-bench's defaults: a prompt of 512 tokens, and the mean over 128 decoded ones.
constexpr int usual_prompt_tokens = 512;
constexpr int usual_output_tokens = 128;

template <class Value>
std::optional<Value> stated_or(const std::optional<Value>& stated,
                               const std::optional<Value>& otherwise) {
  return stated ? stated : otherwise;
}

int mean_depth_tokens(int start_tokens, int output_tokens) {
  return static_cast<int>(std::min<std::int64_t>(std::int64_t{start_tokens} + output_tokens / 2,
                                                 std::numeric_limits<int>::max()));
}

WeightSizes stated_weights(const Model& model, const Quant& quant, const Measurement& run) {
  if (!run.weights_gib) {
    return weight_sizes(model, quant, run.runtime);
  }
  constexpr double most_gib = 1e6;  // keeps every sum of bytes in range
  Model with_file{.architecture = model.architecture};
  with_file.builds.push_back({.quant = quant.slug,
                              .weights_bytes = static_cast<std::int64_t>(
                                  std::min(*run.weights_gib, most_gib) * bytes_per_gib),
                              .stated_in = BuildField::files});
  return weight_sizes(with_file, quant, run.runtime);
}

// A stored date is YYYY, YYYY-MM or YYYY-MM-DD.
void set_software_date(const Measurement& run, Setup& setup) {
  int year = 0;
  int month = 0;
  char dash = 0;
  std::istringstream(run.build_date.value_or("")) >> year >> dash >> month;
  setup.year = year > 0 ? year : stated_or(run.year, setup.year);
  setup.month = month > 0 ? std::optional(month) : std::nullopt;
}

void set_stated_host(const Measurement& run, Host& host) {
  // A judgement, which only caps the speed: a virtual machine may measure half of its RAM's peak.
  constexpr double most_peak_over_measured = 2;
  if (run.host_measured_bandwidth_gb_s) {
    host.measured_bandwidth_gb_s = run.host_measured_bandwidth_gb_s;
    host.bandwidth_gb_s = most_peak_over_measured * *run.host_measured_bandwidth_gb_s;
  }
  host.bandwidth_gb_s = run.host_bandwidth_gb_s.value_or(host.bandwidth_gb_s);
  host.has_stated_bandwidth =
      host.has_stated_bandwidth || run.host_bandwidth_gb_s || run.host_measured_bandwidth_gb_s;
  host.cores = run.host_cores.value_or(host.cores);
  host.has_stated_cores = host.has_stated_cores || run.host_cores;
  for (const Vendor& vendor : vendors) {
    if (lower_case(run.host_cpu.value_or("")).find(vendor.name) != std::string::npos) {
      host.vendor = vendor.name;
    }
  }
  host.has_amx = run.host_has_amx.value_or(host.has_amx);
}

Hardware stated_cpu(const Measurement& run) {
  Host host;
  set_stated_host(run, host);
  return {.slug = run.host_cpu.value_or("unnamed CPU"),
          .segment = "cpu",
          .memory_kind = MemoryKind::system,
          .memory_gib = 64,  // no speed depends on it
          .bandwidth_gb_s = host.bandwidth_gb_s};
}

// In the run's own order, which its shares follow.
std::optional<Setup> unlike_machine(const std::vector<Hardware>& known, const Measurement& run) {
  Hardware listed;
  listed.cards = run.cards;
  const std::vector<Hardware> cards = cards_of(listed, known);
  if (cards.size() != run.cards.size()) {
    return std::nullopt;
  }
  Hardware rig = rig_of_cards(cards);
  rig.unlike_cards = cards;
  Setup setup = setup_of(rig);
  for (const std::string& share : split_at(run.layer_shares.value_or(""), "/")) {
    setup.layer_shares.push_back(std::strtod(share.c_str(), nullptr));
  }
  return setup;
}

// What both kinds of run can state.
Setup with_stated_levers(Setup setup, const auto& run) {
  setup.runtime = run.runtime;
  setup.kv_type = run.kv_type.value_or(setup.kv_type);
  setup.speculative = run.speculative.value_or(setup.speculative);
  setup.draft_tokens = stated_or(run.draft_tokens, setup.draft_tokens);
  setup.micro_batch_tokens = stated_or(run.micro_batch_tokens, setup.micro_batch_tokens);
  for (Hardware& card : setup.cards) {
    card.pcie_gb_s = stated_or(run.pcie_gb_s, card.pcie_gb_s);
  }
  return setup;
}

ModelWork stated_work(const Model& model, const Quant& quant, const WeightSizes& weights,
                      const Setup& setup, Request request) {
  request.kv_type = setup.kv_type;
  request.micro_batch_tokens = setup.micro_batch_tokens;
  ModelWork work = model_work(model, weights, request);
  // The run took place, so it had some drafter, whether or not one is on record.
  const Drafting on_record = drafting_of(model, {.quant = quant}, setup.runtime, setup);
  add_drafting(
      work, weights,
      on_record.tokens > 0 ? on_record : Drafting{setup.speculative, drafted_tokens(setup)});
  return work;
}

}  // namespace

std::optional<Setup> machine_of(const std::vector<Hardware>& known, const Measurement& run) {
  if (!run.hardware) {
    return setup_of(stated_cpu(run));
  }
  if (!run.cards.empty()) {
    return unlike_machine(known, run);
  }
  const Hardware* device = find_slug(known, *run.hardware);
  if (device == nullptr) {
    return std::nullopt;
  }
  return setup_of(*device, run.gpu_count > 1 ? run.gpu_count : device->gpu_count);
}

// `stated_run` takes as many cards as the run used.
std::optional<Setup> machine_of(const std::vector<Hardware>& known, const ServingMeasurement& run) {
  const Hardware* device = find_slug(known, run.hardware);
  return device == nullptr ? std::nullopt : std::optional(setup_of(*device));
}

Placement stated_placement(const Model& model, const Measurement& run) {
  const int layers = model.architecture.layer_count;
  Placement placement{.host_layers = std::max(0, layers - run.gpu_layers.value_or(layers)),
                      .cpu_moe_layers = has_experts(model.architecture)
                                            ? std::min(layers, run.cpu_moe_layers.value_or(0))
                                            : 0};
  if (run.backend == Backend::cpu) {
    return {};  // the host is the device
  }
  if (placement.host_layers > 0) {
    placement.kind = PlacementKind::layers_on_host;
  } else if (placement.cpu_moe_layers > 0) {
    placement.kind = PlacementKind::experts_on_host;
  }
  return placement;
}

StatedRun stated_run(const Model& model, const Setup& machine, const Quant& quant,
                     const Measurement& run) {
  const int prompt_tokens = run.prompt_tokens.value_or(usual_prompt_tokens);
  const int output_tokens = run.decoded_tokens.value_or(usual_output_tokens);
  const Request request{
      .depth_tokens = mean_depth_tokens(run.depth_tokens.value_or(prompt_tokens), output_tokens),
      .prompt_tokens = prompt_tokens,
      .cached_tokens = run.depth_tokens.value_or(0),
      .output_tokens = output_tokens};
  Setup setup = with_stated_levers(machine, run);
  setup.backend = stated_or(run.backend, setup.backend);
  setup.flash_attention = stated_or(run.flash_attention, setup.flash_attention);
  setup.split_mode = stated_or(run.split_mode, setup.split_mode);
  setup.maps_weights = stated_or(run.mmap, setup.maps_weights);
  set_software_date(run, setup);
  set_stated_host(run, setup.host);
  ModelWork work = stated_work(model, quant, stated_weights(model, quant, run), setup, request);
  return {.setup = std::move(setup),
          .work = std::move(work),
          .placement = stated_placement(model, run)};
}

StatedRun stated_run(const Model& model, const Setup& machine, const Quant& quant,
                     const ServingMeasurement& run) {
  Setup setup = with_stated_levers(machine, run);
  const bool is_by_tensor = split_mode_of(setup, run.runtime) == SplitMode::tensor;
  const int gpus =
      is_by_tensor ? run.tensor_parallel : std::max(run.gpu_count, run.tensor_parallel);
  const Request request{.depth_tokens = mean_depth_tokens(run.input_tokens, run.output_tokens),
                        .prompt_tokens = run.input_tokens,
                        .output_tokens = run.output_tokens};
  return {
      .setup = gpus > 1 ? with_card_count(setup, gpus) : setup,
      .work = stated_work(model, quant, weight_sizes(model, quant, run.runtime), setup, request),
      .traffic = {.concurrency = run.concurrency,
                  .is_static_batch = reads_gguf(run.runtime),
                  .starts_at_once = run.starts_at_once.value_or(false)}};
}

double overfill_gib(const StatedRun& run) {
  const ModelWork& work = run.work;
  const HostPart host = host_part(work, run.placement);
  const double weights_bytes =
      work.dense_bytes - host.dense_bytes + work.all.expert_bytes - host.expert_bytes;
  const double cache_bytes =
      (work.cache_bytes - host.cache_bytes + work.state_bytes) * run.traffic.concurrency;
  const UsableMemory memory = usable_memory(run.setup);
  return (weights_bytes + cache_bytes) / bytes_per_gib -
         static_cast<double>(memory.available_mgib - memory.overhead_mgib) / 1000;
}

Speed predict_run(const SpeedModel& speed_model, const Model& model, const Setup& machine,
                  const Quant& quant, const Measurement& run) {
  const StatedRun stated = stated_run(model, machine, quant, run);
  return predict_speed(device_rates(speed_model, stated.setup, quant), stated.work,
                       stated.placement);
}

ServingSpeed predict_serving(const SpeedModel& speed_model, const Model& model,
                             const Setup& machine, const Quant& quant,
                             const ServingMeasurement& run) {
  const StatedRun stated = stated_run(model, machine, quant, run);
  return predict_serving(device_rates(speed_model, stated.setup, quant), stated.work,
                         stated.placement, stated.traffic);
}

}  // namespace fitgrid
