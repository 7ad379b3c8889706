#include <stdexcept>

#include <nlohmann/json.hpp>

#include "compute/memory/cache.hpp"
#include "compute/memory/weights.hpp"
#include "ingest/checkpoints/gguf.hpp"
#include "ingest/checkpoints/safetensors_header.hpp"
#include "ingest/model_config/cross_check.hpp"
#include "ingest/model_config/layers/config_keys.hpp"
#include "schema/architecture/limits.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace fitgrid::fuzz {
namespace {

void require(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

void store_and_size(const Architecture& architecture) {
  const std::string stored = nlohmann::json(architecture).dump();
  require(nlohmann::json::parse(stored).get<Architecture>() == architecture, "stored unchanged");
  const Model model{.architecture = architecture};
  for (const Quant& quant : {Quant{.mix = "Q4_K_M"}, Quant{.mix = "IQ2_XS", .mix_ratio = 1.1},
                             Quant{.slug = architecture.published_quant.value_or(""),
                                   .runtime = Runtime::vllm,
                                   .bits_per_weight = 32}}) {
    require(weight_sizes(model, quant).total_bytes > 0, "has weights");
  }
  for (const CacheSettings& settings : {CacheSettings{KvType::q4_0}, {KvType::f16, false, 8192}}) {
    const CacheProfile profile = cache_profile(architecture, settings);
    const ContextBytes bytes = context_bytes(profile, max_context_tokens);
    require(bytes.kv_bytes + bytes.recurrent_bytes + bytes.compute_bytes > 0, "has a context");
    require(cache_read_bytes(profile, max_context_tokens) >= 0, "reads its cache");
  }
}

template <class Read>
bool accepts_model(Read read) {
  Architecture architecture;
  try {
    architecture = read();
  } catch (const Error&) {
    return false;
  }
  store_and_size(architecture);
  return true;
}

std::optional<double> number_in(const nlohmann::json& record, const char* key) {
  return record.contains(key) && record[key].is_number() ? std::optional(record[key].get<double>())
                                                         : std::nullopt;
}

Architecture described(const nlohmann::json& json) {
  if (json.contains("architecture")) {
    return json["architecture"].get<Architecture>();
  }
  if (json.contains("shape")) {
    return describe_shape(json["shape"], number_in(json, "nominal_params_b"),
                          number_in(json, "active_params_b"))
        .architecture;
  }
  return describe_config(json).architecture;
}

}  // namespace

bool config(std::string_view bytes) {
  return accepts_model([&] {
    const nlohmann::json json = parse_config_json(bytes);
    Architecture architecture = described(json);
    KnownOfModel known{number_in(json, "parameters"), number_in(json, "marketed"),
                       ConfigKeys(json).text("name")};
    if (const std::optional<double> size = number_in(json, "file_bytes")) {
      known.files.push_back({"Q4_K_M", *size, 4.89, true});
    }
    cross_check(architecture, known);
    return architecture;
  });
}

// A second magic number starts the next file.
bool gguf(std::string_view bytes) {
  std::vector<std::string_view> files = {bytes};
  if (const std::size_t next = bytes.find("GGUF", 4); next != std::string_view::npos) {
    files.push_back(bytes.substr(next));
  }
  return accepts_model([&] {
    const GgufModel model = read_gguf_model(files);
    require(!nlohmann::json(model.name.value_or("")).dump().empty(), "the name is UTF-8");
    return model.description.architecture;
  });
}

bool safetensors(std::string_view bytes) {
  const std::size_t config_start = bytes.rfind('\n') + 1;
  try {
    StoredTensors stored;
    add_safetensors_header(stored, bytes);
    const CheckpointSize size =
        checkpoint_size(stored, config_start > 0 ? parse_config_json(bytes.substr(config_start))
                                                 : nlohmann::json());
    require(size.parameters >= 0 && size.text_bytes <= size.tensor_bytes, "the sums hold");
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace fitgrid::fuzz
