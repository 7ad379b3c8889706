#include "compute/commands/device_words.hpp"

#include <fmt/format.h>

#include "compute/placement/card_split.hpp"
#include "compute/placement/tensor_split.hpp"

namespace fitgrid {
namespace {

bool spans_computers(const Setup& setup) {
  return setup.card_count() > 1 && is_whole_computer(setup.card());
}

double least_memory_fraction(const Setup& setup) {
  double fraction = 1;
  for (const Hardware& card : setup.cards) {
    fraction = std::min(fraction, memory_fraction(card, Runtime::vllm));
  }
  return fraction;
}

bool is_faster_on_first(const Setup& setup, const CardRooms& rooms, const WeightFootprint& weights,
                        const ContextFootprint& context) {
  // A card's room already leaves out the runtime's overhead.
  const std::int64_t mgib =
      required_mgib(weights, context, {.embedding_on_host = rooms.embedding_on_host});
  return static_cast<double>(mgib) <= rooms.mgib.front() &&
         std::ranges::max_element(setup.cards, {}, &Hardware::bandwidth_gb_s) ==
             setup.cards.begin();
}

DeviceWords unlike_card_words(const Setup& setup, const WeightFootprint& weights,
                              const ContextFootprint& context, const GridCell& cell) {
  DeviceWords words;
  if (command_variant(setup, cell) != CommandVariant::fitted) {
    const CardRooms rooms = card_rooms(setup);
    std::vector<int> layers = layers_by_card(rooms, weights, context, placement_of(cell));
    words.notes.emplace_back("card_order");
    if (traits_of(setup.runtime).is_server) {
      words.environment = fmt::format("VLLM_PP_LAYER_PARTITION={} ", fmt::join(layers, ","));
      words.options = fmt::format(
          " --tensor-parallel-size 1 --pipeline-parallel-size {} --gpu-memory-utilization {}",
          layers.size(), least_memory_fraction(setup));
      return words;
    }
    ++layers.back();  // llama.cpp counts the output as a layer
    words.options = fmt::format(" --tensor-split {}", fmt::join(layers, ","));
    if (is_faster_on_first(setup, rooms, weights, context)) {
      words.notes.emplace_back("first_card_alone");
    }
  }
  if (differ_in(setup.cards, &Hardware::vendor)) {
    words.notes.emplace_back("vulkan_build");
  }
  return words;
}

DeviceWords server_words(const Setup& setup, const Offer& offer, const Architecture& architecture) {
  const int count = setup.card_count();
  const int gpus = offer.memory.splits_by_tensor
                       ? usable_tensor_split(architecture, count, offer.has_scale_blocks)
                       : 1;
  DeviceWords words{.options = fmt::format(" --tensor-parallel-size {}", gpus)};
  if (gpus < count) {
    words.options += fmt::format(" --pipeline-parallel-size {}", count / gpus);
  }
  if (needs_whole_experts(architecture, gpus)) {
    words.options += " --enable-expert-parallel";
  }
  words.options += fmt::format(" --gpu-memory-utilization {}", least_memory_fraction(setup));
  if (spans_computers(setup)) {
    words.options += fmt::format(" --nnodes {} --node-rank 0 --master-addr node1", count);
    words.notes.emplace_back("cluster_vllm");
  }
  return words;
}

// The first computer serves. llama.cpp counts no CPU among its devices but one that it is sent to.
DeviceWords rpc_words(const Setup& cluster) {
  constexpr int rpc_port = 50052;
  std::vector<std::string> servers;
  servers.reserve(cluster.card_count());
  for (int node = cluster.card().memory_kind == MemoryKind::system ? 1 : 2;
       node <= cluster.card_count(); ++node) {
    servers.push_back(fmt::format("node{}:{}", node, rpc_port));
  }
  return {.options = fmt::format(" --rpc {}", fmt::join(servers, ",")), .notes = {"cluster_rpc"}};
}

DeviceWords mlx_launch_words(std::optional<SplitMode> mode) {
  const auto launcher = [](std::string_view backend) {
    return fmt::format(
        "mlx.launch --backend {} --hostfile hosts.json --env MLX_METAL_FAST_SYNCH=1 -- ", backend);
  };
  if (mode == SplitMode::tensor) {
    return {.environment = launcher("jaccl"), .notes = {"cluster_mlx_tensor"}};
  }
  return {
      .environment = launcher("ring"), .options = " --pipeline", .notes = {"cluster_mlx_layer"}};
}

}  // namespace

CommandVariant command_variant(const Setup& setup, const GridCell& cell) {
  if (!runs(cell.outcome.fit)) {
    return CommandVariant::none;
  }
  if (spans_computers(setup)) {
    return CommandVariant::cluster;
  }
  if (setup.card().memory_kind == MemoryKind::system) {
    return CommandVariant::cpu;
  }
  if (cell.cpu_moe_layers == 0) {
    return cell.host_layers > 0 ? CommandVariant::layers_on_host : CommandVariant::device;
  }
  // llama.cpp deals layers to cards by their count, so layers that lost their experts would leave
  // the first card half empty and overfill the last.
  if (setup.card_count() > 1) {
    return CommandVariant::fitted;
  }
  return cell.host_layers > 0 ? CommandVariant::both_on_host : CommandVariant::experts_on_host;
}

DeviceWords device_words(const Setup& setup, const Offer& offer, const Demand& demand,
                         const ContextFootprint& context, const GridCell& cell) {
  const Model& model = demand.quantized.model;
  DeviceWords words;
  if (offer.memory.splits_unevenly && !spans_computers(setup)) {
    words = unlike_card_words(with_runtime(setup, offer.runtime), demand.quantized.footprint,
                              context, cell);
  } else if (traits_of(offer.runtime).is_server) {
    words = server_words(setup, offer, model.architecture);
  } else if (spans_computers(setup)) {
    words = reads_gguf(offer.runtime)
                ? rpc_words(setup)
                : mlx_launch_words(
                      split_among(model, Runtime::mlx, setup.card_count(), offer.asked_split));
  }
  // llama.cpp has several builds for these GPUs.
  const Backend backend = offer.rates.backend;
  if (reads_gguf(offer.runtime) &&
      (backend == Backend::rocm || backend == Backend::vulkan || backend == Backend::sycl)) {
    words.leading_notes = {fmt::format("backend.{}", name_of(backend))};
  }
  return words;
}

}  // namespace fitgrid
