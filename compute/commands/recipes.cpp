#include "compute/commands/recipes.hpp"

#include <fmt/format.h>

#include "compute/builds/cache_support.hpp"
#include "compute/builds/families.hpp"
#include "compute/builds/long_context.hpp"
#include "compute/commands/gguf_words.hpp"
#include "compute/commands/lever_words.hpp"
#include "schema/records/build_name.hpp"
#include "schema/records/launch.hpp"
#include "schema/records/names.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/shell.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

RunRecipe recipe_from(const WeightsSource& source, std::string_view tool, std::string weights) {
  return {.tool = std::string(tool),
          .preparation = source.preparation,
          .weights = std::move(weights),
          .download_gib = source.download_gib,
          .notes = source.notes};
}

// Past the model's own limit, switches YaRN on. Short of it, says that YaRN is there, unless the
// limit is ample anyway.
std::string yarn_options(RunRecipe& recipe, const Model& model, Runtime runtime, const Need& need) {
  constexpr int ample_tokens = 131'072;
  if (takes_yarn(model, need.context_tokens)) {
    recipe.notes.emplace_back("yarn");
    return yarn_flags(model, runtime, need.context_tokens);
  }
  const std::optional<int> longest = yarn_context_limit(model);
  if (longest && model.context_limit < ample_tokens &&
      !yarn_flags(model, runtime, *longest).empty()) {
    recipe.notes.emplace_back("yarn_on_request");
  }
  return "";
}

RunRecipe llama_cpp_recipe(const Model& model, const Quant& quant, const Need& need,
                           const WeightsSource& source) {
  RunRecipe recipe = recipe_from(source, "llama.cpp", " " + llama_cpp_weights(quant, source));
  recipe.options = fmt::format(" -fa on -ctk {0} -ctv {0}", name_of(need.kv_type));
  recipe.options += flags_for(model, Runtime::llama_cpp, FlagPurpose::load);
  recipe.options += lever_words(need, Runtime::llama_cpp);
  if (need.tunings.has(Tuning::text_only)) {
    recipe.options += " --no-mmproj";
  }
  add_llama_cpp_companions(need, source, recipe);
  recipe.options += yarn_options(recipe, model, Runtime::llama_cpp, need);
  recipe.notes.emplace_back("llama_cpp");
  return recipe;
}

// Ollama drafts with a model's own layers or with a drafter's file, unless that is a plain model.
// Nothing says whether a build of its own library kept those layers.
bool ollama_can_draft(const OllamaSource& from, const Build* drafter) {
  if (drafter == nullptr) {
    return from.name.starts_with("hf.co/");
  }
  return drafter->has_mtp == true ||
         is_one_of(drafter_kind(*drafter->file_name), {"mtp", "dflash"});
}

// `ollama run` takes no context, so the command writes the file of a model that has one.
RunRecipe ollama_recipe(const Model& model, const Quant& quant, const Need& need,
                        const OllamaSource& from, const Build* drafter) {
  constexpr std::size_t longest_slug = 70;  // Ollama's names have 80 letters at most
  RunRecipe recipe{.tool = "ollama",
                   .weights = R"( 'FROM %s\n)",
                   .download_gib = build_gib(need),
                   .notes = {from.note, "ollama"}};
  if (need.speculative != Speculative::none) {
    recipe.ending =
        fmt::format(R"(PARAMETER draft_num_predict {}\n)", usual_draft_tokens(need.speculative));
  }
  if (need.speculative != Speculative::none && drafter != nullptr) {
    recipe.preparation =
        fmt::format("hf download {0} {1} --local-dir . && ln -f {1} fitgrid-drafter.gguf && ",
                    shell_quoted(*drafter->repo), shell_quoted(*drafter->file_name));
    recipe.ending += R"(DRAFT ./fitgrid-drafter.gguf\n)";
  }
  recipe.ending += fmt::format(
      "' {0} > fitgrid.Modelfile && ollama create {1} -f fitgrid.Modelfile && ollama run {1}",
      shell_quoted(from.name),
      shell_quoted(fmt::format("fitgrid-{}:{}", model.slug.substr(0, longest_slug),
                               lower_case(quant.slug))));
  return recipe;
}

// `lms load` takes a model key: the repo's name in lower case, without its format.
RunRecipe lm_studio_recipe(const Need& need, const WeightsSource& source) {
  const std::string label = lower_case(source.download->label);
  std::string key = lower_case(source.path.substr(source.path.find('/') + 1));
  if (key.ends_with("-gguf") || key.ends_with("_gguf")) {
    key.resize(key.size() - std::string_view("-gguf").size());
  }
  const std::string address =
      fmt::format("https://huggingface.co/{}@{}", source.path, label.substr(label.rfind('-') + 1));
  RunRecipe recipe =
      recipe_from(source, "lmstudio",
                  fmt::format(" get {} && lms load {}", shell_quoted(address), shell_quoted(key)));
  if (need.speculative == Speculative::mtp) {
    recipe.ending = fmt::format(" --speculative-draft-mtp --speculative-draft-max-tokens {}",
                                usual_draft_tokens(need.speculative));
  }
  recipe.ending += " && lms server start";
  recipe.notes.emplace_back("lmstudio");
  return recipe;
}

std::vector<RunRecipe> gguf_recipes(const Model& model, const Quant& quant, const Need& need,
                                    const WeightsSource& source) {
  std::vector recipes = {llama_cpp_recipe(model, quant, need, source)};
  // The other two cannot be told any of this in a command.
  if (need.kv_type != KvType::f16 || need.tunings.has(Tuning::text_only) ||
      takes_yarn(model, need.context_tokens) || !lever_words(need, Runtime::llama_cpp).empty()) {
    return recipes;
  }
  const bool is_on_hub = source.download && source.download->repo && quant.bits < 16;
  const Build* drafter = source.choice.drafter;
  const std::optional<OllamaSource> from = ollama_source(model, quant, need, source);
  if (from && (need.speculative == Speculative::none || ollama_can_draft(*from, drafter))) {
    const Build* chosen = source.choice.weights;
    if (chosen != nullptr && chosen->is_named && chosen->is_in_ollama()) {
      recipes.clear();  // llama.cpp would load another file than the one that was asked about
    }
    recipes.insert(source.download ? recipes.end() : recipes.begin(),
                   ollama_recipe(model, quant, need, *from, drafter));
  }
  // `lms` drafts so only with layers that are in the model's own file.
  if (is_on_hub && drafter == nullptr &&
      is_usable_name(source.path.substr(source.path.find('/') + 1))) {
    recipes.push_back(lm_studio_recipe(need, source));
  }
  return recipes;
}

void trust_code(RunRecipe& recipe, const Model& model, Runtime runtime) {
  const std::string flags = flags_for(model, runtime, FlagPurpose::own_code);
  if (!flags.empty()) {
    recipe.ending += flags;
    recipe.notes.emplace_back("remote_code");
  }
}

// mlx-lm takes no override of a config, so a copy of the build gets the maker's settings.
void stretch_mlx_copy(RunRecipe& recipe, const Model& model, const Quant& quant,
                      const WeightsSource& source, const std::string& settings) {
  constexpr std::string_view patch =
      R"(import json, sys; path = sys.argv[1] + "/config.json"; c = json.load(open(path)); )"
      R"(c.get("text_config", c).update(json.loads(sys.argv[2])); json.dump(c, open(path, "w")))";
  const std::string copy = shell_quoted(fmt::format("./{}-{}-yarn", model.slug, quant.slug));
  const std::string from = shell_quoted(source.path);
  recipe.preparation += source.download && source.download->repo
                            ? fmt::format("hf download {} --local-dir {} && ", from, copy)
                            : fmt::format("(test -e {1} || cp -R {0} {1}) && ", from, copy);
  recipe.preparation += fmt::format("python3 -c {} {}{} && ", shell_quoted(patch), copy, settings);
  recipe.weights = " --model " + copy;
}

// Only mlx_lm.generate quantizes a cache.
RunRecipe mlx_recipe(const Model& model, const Quant& quant, const Need& need,
                     const WeightsSource& source) {
  constexpr int usual_group_values = 64;
  RunRecipe recipe = recipe_from(source, "mlx", " --model " + shell_quoted(source.path));
  if (const std::string settings = yarn_options(recipe, model, Runtime::mlx, need);
      !settings.empty()) {
    stretch_mlx_copy(recipe, model, quant, source, settings);
  }
  if (need.kv_type != KvType::f16) {
    recipe.ending =
        fmt::format(" --kv-bits {} --quantized-kv-start 0", need.kv_type == KvType::q4_0 ? 4 : 8);
    if (!heads_divide_into(model.architecture, usual_group_values)) {
      recipe.ending += " --kv-group-size 32";
    }
    recipe.notes.emplace_back("one_prompt");
  }
  recipe.ending += flags_for(model, Runtime::mlx, FlagPurpose::load);
  recipe.ending += lever_words(need, Runtime::mlx);
  trust_code(recipe, model, Runtime::mlx);
  if (need.kv_type != KvType::f16) {
    recipe.ending += " --prompt -";
  }
  return recipe;
}

// A model that has the capability and no row gets a note that says what to add.
void add_parser(RunRecipe& recipe, const Model& model, FlagPurpose purpose, const char* note) {
  const std::string flags = flags_for(model, Runtime::vllm, purpose);
  recipe.ending += flags;
  if (flags.empty() && is_one_of(name_of(purpose), model.capabilities)) {
    recipe.notes.emplace_back(note);
  }
}

RunRecipe vllm_recipe(const Model& model, const Need& need, const WeightsSource& source) {
  RunRecipe recipe = recipe_from(source, "vllm", " " + shell_quoted(source.path));
  recipe.ending = flags_for(model, Runtime::vllm, FlagPurpose::load) +
                  flags_for_repo(model, Runtime::vllm, source.path);
  if (const std::string yarn = yarn_options(recipe, model, Runtime::vllm, need); !yarn.empty()) {
    recipe.preparation += "VLLM_ALLOW_LONG_MAX_MODEL_LEN=1 ";
    recipe.ending += yarn;
  }
  recipe.ending += lever_words(need, Runtime::vllm);
  if (source.is_quantized_on_load) {
    recipe.ending += " --quantization fp8";
    recipe.notes.emplace_back("quantized_on_load");
  }
  if (need.kv_type != KvType::f16 && recipe.ending.find("--kv-cache-dtype") == std::string::npos) {
    recipe.ending += " --kv-cache-dtype fp8";
  }
  if (need.tunings.has(Tuning::text_only)) {
    recipe.ending += " --language-model-only";
  }
  if (need.speculative != Speculative::none) {
    recipe.ending +=
        fmt::format(R"( --speculative-config '{{"method":"mtp","num_speculative_tokens":{}}}')",
                    usual_draft_tokens(Speculative::mtp));
  }
  trust_code(recipe, model, Runtime::vllm);
  add_parser(recipe, model, FlagPurpose::tools, "tool_calls");
  add_parser(recipe, model, FlagPurpose::reasoning, "reasoning_parser");
  return recipe;
}

}  // namespace

RunRecipe reference_recipe(const Model& model) {
  if (const auto tag = model.named(BuildField::ollama); is_usable_name(tag)) {
    return {.tool = "ollama",
            .weights = "ollama run " + shell_quoted(*tag),
            .notes = {"ollama_library"}};
  }
  const std::optional<std::string> repo = model.named(BuildField::lmstudio_repo);
  return {.tool = "lmstudio",
          .weights = fmt::format("lms load {} && lms server start",
                                 shell_quoted(is_usable_name(repo) ? *repo : model.slug))};
}

std::vector<RunRecipe> run_recipes(const Model& model, const Quant& quant, const Need& need) {
  const std::optional<WeightsSource> source = weights_source(model, quant, need);
  if (!source || why_not_loaded(model, quant, quant.runtime)) {
    return {};
  }
  switch (traits_of(quant.runtime).container) {
    case Container::gguf:
      return gguf_recipes(model, quant, need, *source);
    case Container::mlx:
      return {mlx_recipe(model, quant, need, *source)};
    case Container::safetensors:
      break;
  }
  // Any server reads what vLLM does, but only vLLM's flags were checked.
  return {vllm_recipe(model, need, *source)};
}

}  // namespace fitgrid
