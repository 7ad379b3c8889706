#pragma once

// Words one model's commands into its block, each half only once.

#include <map>
#include <unordered_map>

#include "compute/commands/device_words.hpp"

namespace fitgrid {

// A result that runs, and what it is started for.
struct Started {
  const Setup& setup;
  const Offer& offer;
  const UsableMemory& memory;
  const Demand& demand;
  const Need& need;
  int users = 1;
  std::optional<int> tokens_each;  // of their requests; none: a whole context
  int gpu_memory_mib = 0;          // what the GPU is first allowed; 0: what it is by default
};

class CommandBook {
 public:
  CommandBook(const Model& model, ModelBlock& block);

  // Sets the need's `recipes_id`.
  void add_recipes(const Quant& quant, Need& need);

  // Sets the cell's `machine_words_id` and its form of command. Its need has its recipes.
  void add_machine_words(const Started& started, GridCell& cell);

 private:
  // All that a set of machine words says.
  struct Facts {
    int tools = 0;   // a place in `tool_lists_`
    int device = 0;  // a place in `device_words_`
    int context_tokens = 0;
    int users = 0;
    int ngl_layers = 0;
    int cpu_moe_layers = 0;
    int checkpoints = 0;  // for llama-server; negative: its own number, and its copies of prompts
    int most_sequences = 0;  // for vLLM; 0: its own
    int gpu_memory_mib = 0;
    CommandVariant variant = CommandVariant::none;
    bool has_quantized_cache = false;

    bool operator==(const Facts&) const = default;
  };
  struct FactsHash {
    std::size_t operator()(const Facts& facts) const;
  };

  int device_place(const Started& started, const ContextFootprint& context, const GridCell& cell);
  [[nodiscard]] std::optional<MachineWords> words_for(std::string_view tool,
                                                      const Facts& facts) const;

  const Model& model_;
  ModelBlock& block_;
  std::int64_t checkpoint_mgib_;
  std::map<std::vector<RunRecipe>, int> recipe_sets_;
  std::vector<int> tools_of_recipes_ = {0};  // by recipes_id
  std::vector<std::vector<std::string>> tool_lists_ = {{}};
  std::vector<DeviceWords> device_words_;
  std::map<DeviceWords, int> device_places_;
  const Setup* last_setup_ = nullptr;
  std::vector<std::pair<int, int>> places_on_last_setup_;  // by a key of the offer
  std::unordered_map<Facts, int, FactsHash> word_sets_;
};

}  // namespace fitgrid
