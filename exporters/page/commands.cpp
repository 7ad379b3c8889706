#include "exporters/page/commands.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "schema/records/names.hpp"

namespace fitgrid {
namespace {

using MaybeName = std::optional<std::string>;

// A name that starts with a dash would be read as an option, however it is quoted.
MaybeName usable(const MaybeName& name) {
  return name && !name->empty() && !name->starts_with('-') ? name : std::nullopt;
}

const ModelFile* file_in(const Model& model, const Quant& quant) {
  const auto found = std::ranges::find(model.files, quant.slug, &ModelFile::quant);
  return found == model.files.end() ? nullptr : &*found;
}

MaybeName repo_of_file(const Model& model, const Quant& quant) {
  const ModelFile* file = file_in(model, quant);
  return file != nullptr ? usable(file->repo) : std::nullopt;
}

std::vector<RunRecipe> gguf_recipes(const Model& model, const Quant& quant) {
  std::vector<RunRecipe> recipes;
  const ModelFile* file = file_in(model, quant);
  MaybeName repo = repo_of_file(model, quant);
  repo = repo ? repo : usable(model.gguf_repo);
  if (repo) {
    const std::string build = *repo + ":" + quant.slug;
    recipes.push_back({"llama.cpp", "llama_cpp", "-hf " + shell_quoted(build)});
    recipes.push_back({"ollama", "ollama", shell_quoted("hf.co/" + build)});
  } else if (file != nullptr && usable(file->file_name)) {
    recipes.push_back({"llama.cpp", "llama_cpp", "-m " + shell_quoted(*file->file_name)});
  }
  if (usable(model.ollama)) {
    recipes.push_back({"ollama", "ollama_library", shell_quoted(*model.ollama)});
  }
  if (usable(model.lmstudio_repo)) {
    const std::string build = *model.lmstudio_repo + "@" + lower_case(quant.slug);
    recipes.push_back({"lmstudio", "lmstudio", shell_quoted("https://huggingface.co/" + build),
                       shell_quoted(*model.lmstudio_repo)});
  }
  return recipes;
}

// vLLM makes FP8 from the original weights as it loads them. Four-bit formats need a ready repo.
std::vector<RunRecipe> vllm_recipes(const Model& model, const Quant& quant) {
  if (const MaybeName repo = repo_of_file(model, quant)) {
    return {{"vllm", "vllm", shell_quoted(*repo)}};
  }
  if (!usable(model.hf_repo) || (quant.needs_format != "fp8" && quant.needs_format != "bf16")) {
    return {};
  }
  const char* format = quant.needs_format == "fp8" ? " --quantization fp8" : " --dtype bfloat16";
  return {{"vllm", "vllm", shell_quoted(*model.hf_repo) + format}};
}

std::vector<RunRecipe> mlx_recipes(const Model& model, const Quant& quant) {
  const std::string width = fmt::format("{}bit", quant.bits);
  MaybeName repo = repo_of_file(model, quant);
  if (!repo && usable(model.mlx_repo) && model.mlx_repo->find(width) != std::string::npos) {
    repo = model.mlx_repo;
  }
  if (repo) {
    return {{"mlx", "mlx", shell_quoted(*repo)}};
  }
  if (!usable(model.hf_repo)) {
    return {};
  }
  return {{"mlx", "mlx_convert", shell_quoted(model.slug + "-mlx-" + width),
           fmt::format("--hf-path {} -q --q-bits {}", shell_quoted(*model.hf_repo), quant.bits)}};
}

RunRecipe reference_recipe(const Model& model) {
  if (usable(model.ollama)) {
    return {"ollama", "ollama_library", shell_quoted(*model.ollama)};
  }
  return {"lmstudio", "lmstudio_plain",
          shell_quoted(usable(model.lmstudio_repo).value_or(model.slug))};
}

std::string_view command_variant(const ResultRow& row) {
  if (row.hardware.memory_kind == MemoryKind::system) {
    return "cpu";
  }
  const bool both = row.cell.host_layers > 0 && row.cell.cpu_moe_layers > 0;
  return both ? "both_on_host" : name_of(row.cell.outcome.placement);
}

}  // namespace

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+:,./-";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return quoted + "'";
}

std::vector<RunRecipe> run_recipes(const GridModel& model, const GridQuant& quant,
                                   Estimator estimator) {
  if (estimator == Estimator::reference) {
    return {reference_recipe(model)};
  }
  if (is_llama_cpp_family(quant.swept_runtime)) {
    return gguf_recipes(model, quant);
  }
  if (quant.swept_runtime == Runtime::mlx) {
    return mlx_recipes(model, quant);
  }
  return quant.swept_runtime == Runtime::vllm ? vllm_recipes(model, quant)
                                              : std::vector<RunRecipe>{};
}

Json run_commands(const ResultRow& row) {
  Json commands = Json::array();
  if (!runs(row.cell.outcome.fit)) {
    return commands;
  }
  for (const RunRecipe& recipe : run_recipes(row.model, row.quant, row.dimensions.run.estimator)) {
    const Json facts = {{"name", recipe.name},
                        {"other_name", recipe.other_name},
                        {"context", row.need.context_tokens},
                        {"gpu_layers", row.gpu_layers()},
                        {"cpu_moe_layers", row.cell.cpu_moe_layers},
                        {"gpu_count", row.hardware.gpu_count}};
    const std::string variant = fmt::format("{}.{}", recipe.code, command_variant(row));
    const bool has_note = has_wording("command_note", recipe.code);
    commands.push_back(
        {{"tool", recipe.tool},
         {"tool_name", wording("tool", recipe.tool)},
         {"command",
          worded("command", has_wording("command", variant) ? variant : recipe.code, facts)},
         {"note", has_note ? Json(worded("command_note", recipe.code, facts)) : Json()}});
  }
  return commands;
}

}  // namespace fitgrid
