#include "compute/what_if/bench_command.hpp"

#include <fmt/format.h>

#include "compute/commands/lever_words.hpp"
#include "compute/commands/recipes.hpp"
#include "compute/placement/card_split.hpp"
#include "schema/records/rigs.hpp"
#include "schema/support/shell.hpp"

namespace fitgrid {
namespace {

// The words with which the tool's own command names the weights.
std::string weights_words(const WorkedCase& worked, std::string_view tool, const char* otherwise) {
  for (const RunRecipe& recipe :
       run_recipes(worked.model, worked.quantized.quant, need_row(worked.demand))) {
    if (recipe.tool == tool) {
      return recipe.weights.substr(1);
    }
  }
  return otherwise;
}

std::string bench_placement(const Setup& setup, const WorkedCase& worked) {
  if (setup.card().memory_kind == MemoryKind::system) {
    return " -ngl 0 -dev none";
  }
  const Placement placement = placement_of(worked.cell);
  const int layers = worked.model.architecture.layer_count;
  // llama.cpp counts the output as a layer.
  std::string words =
      fmt::format(" -ngl {}", placement.host_layers > 0 ? layers + 1 - placement.host_layers : 999);
  if (placement.cpu_moe_layers > 0) {
    words += fmt::format(" -ncmoe {}", placement.cpu_moe_layers);
  }
  if (setup.splits_by_tensor()) {
    words += " -sm tensor";
  }
  // llama.cpp deals layers by their count, which overfills the cards whose layers keep experts.
  if (setup.splits_unevenly() || (setup.card_count() > 1 && placement.cpu_moe_layers > 0)) {
    std::vector<int> counts = layers_by_card(rooms_of_each_card(setup), worked.quantized.footprint,
                                             worked.demand.context, placement);
    ++counts.back();
    words += fmt::format(" -ts {}", fmt::join(counts, "/"));
  }
  return words;
}

// The prompt is timed on an empty cache, and decode at the workload's depth.
std::string llama_bench_line(const Setup& setup, const WorkedCase& worked) {
  const Request& request = worked.demand.request;
  std::string line =
      fmt::format("llama-bench {} -fa {:d}{}", weights_words(worked, "llama.cpp", "-m MODEL.gguf"),
                  setup.flash_attention.value_or(true), bench_placement(setup, worked));
  if (request.kv_type != KvType::f16) {
    line += fmt::format(" -ctk {0} -ctv {0}", name_of(request.kv_type));
  }
  line += micro_batch_words(request.micro_batch_tokens);
  return line +
         fmt::format(" -p {} -n 128 -d 0{} -o json > bench.json", request.prompt_tokens,
                     request.depth_tokens > 0 ? fmt::format(",{}", request.depth_tokens) : "");
}

}  // namespace

std::optional<BenchCommand> bench_command(const Case& input, const WorkedCase& worked) {
  const Setup setup = with_runtime(input.setup, worked.offer.runtime);
  // Like cards all carry the slug of their rig.
  const std::string hardware = setup.has_unlike_cards()
                                   ? fmt::to_string(fmt::join(slugs_of(setup.cards), "+"))
                                   : setup.card().slug;
  const std::string names =
      fmt::format("--model {} --quant {} --hardware {}", shell_quoted(worked.model.slug),
                  shell_quoted(input.quant->slug), shell_quoted(hardware));
  if (reads_gguf(setup.runtime)) {
    const bool drafts = worked.quantized.drafting.tokens > 0;
    return BenchCommand{
        llama_bench_line(setup, worked),
        fmt::format(
            "fitgrid ingest bench.json {}{}", names,
            drafts ? "  # llama-bench cannot draft, so this checks the speed without" : "")};
  }
  if (traits_of(setup.runtime).is_server) {
    return BenchCommand{
        fmt::format(
            "vllm bench serve --model {} --dataset-name random --random-input-len {} "
            "--random-output-len 128 --ignore-eos --num-prompts 8 --max-concurrency 1 > bench.txt",
            weights_words(worked, "vllm", "MODEL"), worked.demand.request.prompt_tokens),
        "fitgrid ingest bench.txt " + names};
  }
  return std::nullopt;
}

}  // namespace fitgrid
