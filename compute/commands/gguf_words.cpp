#include "compute/commands/gguf_words.hpp"

#include <fmt/format.h>

#include "compute/builds/publishers.hpp"
#include "schema/records/build_name.hpp"
#include "schema/support/shell.hpp"

namespace fitgrid {
namespace {

// Ollama refuses a GGUF in parts, and takes BF16 for F16.
bool ollama_can_pull(const Quant& quant, const Need& need, const WeightsSource& source) {
  if (!source.download || !source.download->repo || quant.bits >= 16) {
    return false;
  }
  const std::optional<std::string>& file = source.download->file_name;
  return file ? file->find("-of-0") == std::string::npos
              : need.weights_bytes() < largest_hub_file_bytes;
}

// Where the size in use is a real file's, only a tag of that size will do.
const Build* library_build(const Model& model, const Quant& quant, const WeightsSource& source) {
  const std::optional<std::int64_t> sized = source.choice.weights_bytes;
  const auto found = std::ranges::find_if(model.builds, [&](const Build& build) {
    const bool is_alike = sized && build.weights_bytes ? is_same_size(*sized, *build.weights_bytes)
                                                       : !sized && !build.weights_bytes;
    return build.is_in_ollama() && build.quant == quant.slug && is_usable_name(build.repo) &&
           is_alike;
  });
  return found == model.builds.end() ? nullptr : &*found;
}

}  // namespace

// A tag alone takes the first file whose name holds it, so a known file is named as well.
std::string llama_cpp_weights(const Quant& quant, const WeightsSource& source) {
  if (!source.download || !source.download->repo) {
    return "-m " + shell_quoted(source.path);
  }
  const std::optional<std::string>& file = source.download->file_name;
  const bool is_tagged = !file || quant.bits < 16;
  return "-hf " + shell_quoted(source.path + (is_tagged ? ":" + source.download->label : "")) +
         (file ? " -hff " + shell_quoted(*file) : "");
}

void add_llama_cpp_companions(const Need& need, const WeightsSource& source, RunRecipe& recipe) {
  const BuildChoice& choice = source.choice;
  if (!need.tunings.has(Tuning::text_only) && choice.tower != nullptr &&
      choice.tower->repo != choice.weights->repo) {
    recipe.options +=
        " --mmproj-url " + shell_quoted(fmt::format("https://huggingface.co/{}/resolve/main/{}",
                                                    *choice.tower->repo, *choice.tower->file_name));
  }
  if (need.speculative == Speculative::none) {
    return;
  }
  std::string_view kind = "mtp";
  if (const Build* drafter = choice.drafter) {
    kind = drafter->has_mtp == true ? "mtp" : drafter_kind(*drafter->file_name);
    recipe.options += fmt::format(" -hfd {} -md {}", shell_quoted(*drafter->repo),
                                  shell_quoted(*drafter->file_name));
  } else if (choice.weights != nullptr && choice.weights->has_mtp != true) {
    recipe.notes.emplace_back("draft_layers");
  }
  recipe.options +=
      fmt::format(" --spec-type draft-{} --spec-draft-n-max {}", kind.empty() ? "simple" : kind,
                  usual_draft_tokens(need.speculative));
}

std::optional<OllamaSource> ollama_source(const Model& model, const Quant& quant, const Need& need,
                                          const WeightsSource& source) {
  const Build* chosen = source.choice.weights;
  if (chosen != nullptr && chosen->is_in_ollama()) {
    return OllamaSource{*chosen->repo, "published"};
  }
  const bool can_pull = ollama_can_pull(quant, need, source);
  const bool is_settled = source.choice.weights_bytes || (chosen != nullptr && chosen->is_named);
  const Build* in_library = library_build(model, quant, source);
  if (in_library != nullptr && !(can_pull && is_settled)) {
    return OllamaSource{*in_library->repo, "published"};
  }
  const std::optional<OllamaTag> tag =
      is_settled ? std::nullopt : recorded_ollama_tag(model, quant);
  if (tag && !(can_pull && tag->is_presumed)) {
    return OllamaSource{tag->tag, tag->is_presumed ? "ollama_default" : "published"};
  }
  if (can_pull) {
    return OllamaSource{fmt::format("hf.co/{}:{}", source.path, source.download->label),
                        source.notes.front()};
  }
  return std::nullopt;
}

}  // namespace fitgrid
