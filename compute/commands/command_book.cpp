#include "compute/commands/command_book.hpp"

#include <utility>

#include <fmt/format.h>

#include "compute/commands/recipes.hpp"

namespace fitgrid {
namespace {

constexpr int usual_economy = -1;

// A checkpoint copies what cannot be rolled back: the sliding windows and the recurrent state.
std::int64_t checkpoint_mgib(const Architecture& architecture) {
  const CacheProfile profile = cache_profile(architecture, {});
  return mgib_holding(profile.windowed.stored_bytes * profile.window_cells +
                      profile.recurrent_bytes);
}

// llama-server keeps past prompts in RAM, and checkpoints of each user's.
int affordable_checkpoints(const Started& started, const GridCell& cell, std::int64_t required_mgib,
                           std::int64_t each_mgib) {
  constexpr std::int64_t prompt_cache_mgib = 8000;  // its defaults
  constexpr int usual_checkpoints = 32;
  constexpr int few_checkpoints = 4;
  const WeightFootprint& weights = started.demand.quantized.footprint;
  const UsableMemory& memory = started.memory;
  const std::int64_t in_ram_mgib =
      cell.host_ram_mgib + weights.total_mgib - weights.less_embedding_mgib;
  const std::int64_t spare_mgib =
      memory.host_mgib ? *memory.host_mgib - in_ram_mgib : memory.available_mgib - required_mgib;
  each_mgib *= started.users;
  if (spare_mgib >= prompt_cache_mgib + usual_checkpoints * each_mgib) {
    return usual_economy;
  }
  return each_mgib > 0 && spare_mgib >= few_checkpoints * each_mgib ? few_checkpoints : 0;
}

// vLLM refuses to start if it has room for fewer recurrent states than it would take requests.
int most_sequences(const Started& started, const GridCell& cell) {
  constexpr int usual_sequences = 1024;  // its default on the largest GPUs
  if (started.users > 1) {
    return started.users;
  }
  const bool has_room =
      started.demand.profile.recurrent_bytes == 0 || cell.max_users >= usual_sequences;
  return has_room ? 0 : std::max<int>(1, cell.max_users);
}

std::string llama_cpp_placement(CommandVariant variant, int ngl_layers, int cpu_moe_layers) {
  constexpr int all_layers = 999;
  if (variant == CommandVariant::fitted) {
    return " --fit on";
  }
  if (variant == CommandVariant::cpu) {
    return " -ngl 0";
  }
  return fmt::format(" -ngl {}{}", ngl_layers > 0 ? ngl_layers : all_layers,
                     cpu_moe_layers > 0 ? fmt::format(" --n-cpu-moe {}", cpu_moe_layers) : "");
}

// The place of a value in a list, to which it is added if it is new.
template <class T>
int place_in(std::vector<T>& list, const T& value) {
  const auto place = static_cast<int>(std::ranges::find(list, value) - list.begin());
  if (place == std::ssize(list)) {
    list.push_back(value);
  }
  return place;
}

}  // namespace

CommandBook::CommandBook(const Model& model, ModelBlock& block)
    : model_(model), block_(block), checkpoint_mgib_(checkpoint_mgib(model.architecture)) {}

void CommandBook::add_recipes(const Quant& quant, Need& need) {
  const auto [set, is_new] = recipe_sets_.try_emplace(run_recipes(model_, quant, need),
                                                      static_cast<int>(tools_of_recipes_.size()));
  need.recipes_id = set->second;
  if (!is_new) {
    return;
  }
  std::vector<std::string> tools;
  for (const RunRecipe& recipe : set->first) {
    block_.recipes.emplace_back(recipe).id =
        std::int64_t{set->second} * most_tools + std::ssize(tools);
    tools.push_back(recipe.tool);
  }
  tools_of_recipes_.push_back(place_in(tool_lists_, tools));
}

std::size_t CommandBook::FactsHash::operator()(const Facts& facts) const {
  constexpr std::size_t prime = 1'000'003;
  std::size_t hash = 0;
  for (const int figure :
       {facts.tools, facts.device, facts.context_tokens, facts.users, facts.ngl_layers,
        facts.cpu_moe_layers, facts.checkpoints, facts.most_sequences, facts.gpu_memory_mib}) {
    hash = hash * prime + figure;
  }
  return hash;
}

int CommandBook::device_place(const Started& started, const ContextFootprint& context,
                              const GridCell& cell) {
  const Offer& offer = started.offer;
  if (std::exchange(last_setup_, &started.setup) != &started.setup) {
    places_on_last_setup_.clear();
  }
  // All that the words take from an offer whose cards are alike.
  const int key = static_cast<int>(offer.runtime) << 8 |
                  static_cast<int>(offer.rates.backend) << 1 |
                  static_cast<int>(offer.has_scale_blocks);
  const auto known = std::ranges::find(places_on_last_setup_, key, &std::pair<int, int>::first);
  if (known != places_on_last_setup_.end()) {
    return known->second;
  }
  const auto [entry, is_new] =
      device_places_.try_emplace(device_words(started.setup, offer, started.demand, context, cell),
                                 static_cast<int>(device_words_.size()));
  if (is_new) {
    device_words_.push_back(entry->first);
  }
  if (!offer.memory.splits_unevenly) {
    places_on_last_setup_.emplace_back(key, entry->second);
  }
  return entry->second;
}

void CommandBook::add_machine_words(const Started& started, GridCell& cell) {
  const CommandVariant variant = cell.outcome.command_variant =
      command_variant(started.setup, cell);
  if (variant == CommandVariant::none) {
    return;
  }
  const Demand& demand = started.demand;
  const Runtime runtime = started.offer.runtime;
  const int tokens = started.tokens_each.value_or(demand.context_tokens);
  const ContextFootprint context =
      started.users > 1 ? loaded_context(demand, started.users, tokens) : demand.context;
  Facts facts{
      .tools = tools_of_recipes_[started.need.recipes_id],
      .device = device_place(started, context, cell),
      .context_tokens = tokens,
      .users = started.users,
      .gpu_memory_mib = started.gpu_memory_mib,
      .variant = variant,
      .has_quantized_cache = runtime == Runtime::mlx && demand.request.kv_type != KvType::f16};
  if (variant != CommandVariant::fitted) {
    // llama.cpp counts the output as a layer.
    facts.ngl_layers =
        cell.host_layers > 0 ? model_.architecture.layer_count + 1 - cell.host_layers : 0;
    facts.cpu_moe_layers = cell.cpu_moe_layers;
  }
  if (reads_gguf(runtime)) {
    facts.checkpoints = affordable_checkpoints(
        started, cell, required_mgib(demand.quantized.footprint, context, started.memory),
        checkpoint_mgib_);
  } else if (traits_of(runtime).is_server) {
    facts.most_sequences = most_sequences(started, cell);
  }
  const auto [set, is_new] = word_sets_.try_emplace(facts, static_cast<int>(word_sets_.size()) + 1);
  cell.machine_words_id = set->second;
  std::int64_t id = std::int64_t{set->second} * most_tools;
  for (int place = 0; is_new && place < std::ssize(tool_lists_[facts.tools]); ++place) {
    if (std::optional<MachineWords> words = words_for(tool_lists_[facts.tools][place], facts)) {
      words->id = id++;
      words->recipe_place = place;
      if (facts.gpu_memory_mib > 0) {
        const std::string_view raising =
            vendor_of(started.setup.card()).shared_memory.raising_command;
        words->program.insert(0, fmt::format(fmt::runtime(raising), facts.gpu_memory_mib));
      }
      block_.machine_words.push_back(std::move(*words));
    }
  }
}

std::optional<MachineWords> CommandBook::words_for(std::string_view tool,
                                                   const Facts& facts) const {
  const DeviceWords& device = device_words_[facts.device];
  const int tokens = facts.context_tokens;
  const CommandVariant variant = facts.variant;
  MachineWords words{.program = device.environment,
                     .placement = device.options,
                     .leading_notes = device.leading_notes,
                     .notes = device.notes};
  if (tool == "llama.cpp") {
    words.program += "llama-server";
    words.sizes = fmt::format(" -c {} -np {}", std::int64_t{tokens} * facts.users, facts.users);
    words.placement.insert(0, llama_cpp_placement(variant, facts.ngl_layers, facts.cpu_moe_layers));
    if (facts.checkpoints != usual_economy) {
      words.placement += fmt::format(" --cache-ram 0 --ctx-checkpoints {}", facts.checkpoints);
    }
    return words;
  }
  if (tool == "vllm") {
    words.program += "vllm serve";
    words.sizes = fmt::format(" --max-model-len {}", tokens);
    if (facts.most_sequences > 0) {
      words.placement += fmt::format(" --max-num-seqs {}", facts.most_sequences);
    }
    return words;
  }
  if (tool == "mlx") {
    words.sizes = fmt::format(" --max-tokens {}", tokens);
    if (facts.has_quantized_cache) {
      words.program += "mlx_lm.generate";
    } else if (facts.users > 1) {
      words.program += "mlx_lm.server";
      words.sizes += fmt::format(" --decode-concurrency {}", facts.users);
    } else {
      words.program += "mlx_lm.chat";
      words.sizes.insert(0, fmt::format(" --max-kv-size {}", tokens));
      words.notes.insert(words.notes.begin(), "mlx_server");
    }
    return words;
  }
  if (facts.users > 1 || variant == CommandVariant::cluster) {
    return std::nullopt;
  }
  // Given no number of layers, Ollama places experts itself.
  if (tool == "ollama") {
    return MachineWords{
        .program = "printf",
        .sizes = fmt::format(R"(PARAMETER num_ctx {}\n)", tokens),
        .placement = variant == CommandVariant::layers_on_host
                         ? fmt::format(R"(PARAMETER num_gpu {}\n)", facts.ngl_layers)
                         : ""};
  }
  if (variant != CommandVariant::device && variant != CommandVariant::cpu) {
    return std::nullopt;
  }
  return MachineWords{.program = "lms",
                      .sizes = fmt::format(" --context-length {} --parallel 1", tokens),
                      .placement = variant == CommandVariant::cpu ? " --gpu off" : " --gpu max"};
}

}  // namespace fitgrid
