#include "compute/commands/weights_source.hpp"

#include <cmath>

#include <fmt/format.h>

#include "compute/builds/families.hpp"
#include "schema/support/shell.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

// Slugs, and so these names, need no quotes; a quant's slug is the user's text.
struct Making {
  const Model& model;
  const Quant& quant;
  std::string from;  // a repo or a folder, quoted
  bool is_from_hub = false;
  std::string to;  // quoted
};

std::string gguf_steps(const Making& making) {
  const std::string& slug = making.model.slug;
  const std::string folder = making.is_from_hub ? slug : making.from;
  const std::string fetch =
      making.is_from_hub ? fmt::format("hf download {} --local-dir {} && ", making.from, slug) : "";
  const std::string convert = fmt::format("{}python3 convert_hf_to_gguf.py {}{}", fetch, folder,
                                          needs_of_family(making.model).converter_options);
  if (making.quant.slug == "F16") {
    return fmt::format("{} --outtype f16 --outfile {}", convert, making.to);
  }
  // The converter keeps MXFP4 experts as they are, and so does the quantizer once it may.
  return fmt::format(
      "{0} --outtype bf16 --outfile {1}-BF16.gguf && llama-quantize{2} {1}-BF16.gguf {3} {4}",
      convert, slug, making.model.architecture.mxfp4_experts ? " --allow-requantize" : "",
      making.to, shell_quoted(*making.quant.mix));
}

std::string mlx_steps(const Making& making) {
  return fmt::format("mlx_lm.convert --hf-path {} --mlx-path {} -q --q-bits {}{}", making.from,
                     making.to, making.quant.bits,
                     needs_of_family(making.model).has_own_code ? " --trust-remote-code" : "");
}

std::string_view compressor_scheme(const Quant& quant) {
  if (quant.slug == "AWQ") {
    return "W4A16_ASYM";
  }
  return quant.slug == "INT4" ? "W4A16" : "NVFP4";
}

// LLM Compressor has no command line. Routers and towers stay at 16 bits, as in its examples.
std::string compressor_steps(const Making& making) {
  const bool has_own_code = needs_of_family(making.model).has_own_code;
  const bool is_awq = making.quant.slug == "AWQ";
  const std::string script = fmt::format(
      "import sys, transformers as t, llmcompressor as c; "
      "from llmcompressor.modifiers.quantization import QuantizationModifier as Q; {}"
      "c.oneshot(model=t.{}.from_pretrained(sys.argv[1]{}), output_dir=sys.argv[2], "
      R"(dataset="open_platypus", splits="train", max_seq_length=512, )"
      R"(recipe=[{}Q(targets="Linear", scheme="{}", )"
      R"(ignore=["lm_head", "re:.*(gate$|router|vis|audio).*"])]))",
      is_awq ? "from llmcompressor.modifiers.transform.awq import AWQModifier as A; " : "",
      making.model.architecture.vision_parameters > 0 && !has_own_code
          ? "AutoModelForImageTextToText"
          : "AutoModelForCausalLM",
      has_own_code ? ", trust_remote_code=True" : "", is_awq ? "A(), " : "",
      compressor_scheme(making.quant));
  return fmt::format("python3 -c {} {} {}", shell_quoted(script), making.from, making.to);
}

std::string made_path(const Model& model, const Quant& quant) {
  return fmt::format("./{}-{}{}", model.slug, quant.slug, reads_gguf(quant.runtime) ? ".gguf" : "");
}

WeightsSource made_source(const Model& model, const BuildChoice& choice,
                          const Checkpoint& checkpoint) {
  const Quant& quant = choice.quant;
  const std::string from = checkpoint.repo.value_or("./" + model.slug);
  WeightsSource source{.choice = choice,
                       .path = made_path(model, quant),
                       .notes = {checkpoint.repo ? "from_checkpoint" : "from_folder"}};
  if (checkpoint.repo) {
    source.download_gib = std::round(checkpoint_bytes(model) / bytes_per_gib * 10) / 10;
  }
  const Container container = traits_of(quant.runtime).container;
  if (container == Container::safetensors && quant.bits >= 8) {
    source.path = from;
    source.is_quantized_on_load = quant.bits == 8;
    return source;
  }
  const Making making{model, quant, shell_quoted(from), checkpoint.repo.has_value(),
                      shell_quoted(source.path)};
  const auto [steps, note] =
      container == Container::gguf  ? std::pair(gguf_steps(making), "make_gguf")
      : container == Container::mlx ? std::pair(mlx_steps(making), "make_mlx")
                                    : std::pair(compressor_steps(making), "make_compressed");
  source.preparation = fmt::format("test -e {} || ({}) && ", making.to, steps);
  source.notes.emplace_back(note);
  return source;
}

std::optional<Download> download_of(const Model& model, const BuildChoice& choice) {
  const Quant& quant = choice.quant;
  const Build* build = choice.weights;
  if (build == nullptr || build->is_in_ollama()) {
    const std::optional<std::string> repo = checkpoint_repo_in(model, quant);
    return repo ? std::optional(Download{repo}) : std::nullopt;
  }
  // As GGUF files are named. Only a model that was published in MXFP4 has it without the suffix.
  const bool has_suffix = quant.slug == "MXFP4" && !model.architecture.mxfp4_experts;
  return Download{build->repo, is_usable_name(build->file_name) ? build->file_name : std::nullopt,
                  build->label.value_or(has_suffix ? *quant.mix : quant.slug)};
}

}  // namespace

double build_gib(const Need& need) {
  const std::int64_t tenths = (need.weights_mgib + need.vision_mgib.value_or(0) + 50) / 100;
  return static_cast<double>(tenths) / 10;
}

std::optional<WeightsSource> weights_source(const Model& model, const Quant& quant,
                                            const Need& need) {
  const Build* build = need.build_id ? &model.builds.at(*need.build_id) : nullptr;
  BuildChoice choice = with_companions(model, quant, build, {.speculative = need.speculative});
  if (need.weights_basis == WeightsBasis::file && !choice.weights_bytes) {
    choice.weights_bytes = need.weights_bytes();  // as the model's record states it
  }
  if (const auto download = download_of(model, choice)) {
    if (!download->repo) {
      return WeightsSource{.choice = choice, .download = download, .path = *download->file_name};
    }
    const bool is_presumed = build != nullptr && !build->quant && reads_gguf(quant.runtime);
    return WeightsSource{.choice = choice,
                         .download = download,
                         .path = *download->repo,
                         .download_gib = build_gib(need),
                         .notes = {is_presumed ? "presumed" : "published"}};
  }
  const Checkpoint checkpoint = checkpoint_of(model);
  if (can_be_made(checkpoint, quant) && !has_only_own_files(model)) {
    return made_source(model, choice, checkpoint);
  }
  if (need.supply == Supply::withheld) {
    return std::nullopt;
  }
  return WeightsSource{.choice = choice, .path = made_path(model, quant), .notes = {"own_build"}};
}

}  // namespace fitgrid
