#include "compute/memory/cache.hpp"

#include "schema/architecture/ggml_types.hpp"

namespace fitgrid {
namespace {

// Recurrent state and the graph's activations are F32.
constexpr std::int64_t activation_bytes = 4;

GgmlType storage_of(KvType type) {
  switch (type) {
    case KvType::q8_0:
      return GgmlType::q8_0;
    case KvType::q4_0:
      return GgmlType::q4_0;
    case KvType::fp8:
      return GgmlType::i8;  // a byte a value
    case KvType::f16:
      break;
  }
  return GgmlType::f16;
}

// The most that any layer has of each.
struct Widest {
  std::int64_t heads = 0;
  std::int64_t queries = 0;
  std::int64_t values = 0;
  std::int64_t ffn = 0;  // its inner arrays together
};

std::int64_t ffn_arrays(bool gated) {
  return gated ? 3 : 2;
}

Widest widest_of(const Architecture& architecture) {
  Widest widest;
  const auto widen = [](std::int64_t& most, std::int64_t width) { most = std::max(most, width); };
  for (const LayerGroup& group : architecture.groups) {
    if (const auto& attention = group.attention) {
      widen(widest.heads, attention->heads);
      widen(widest.queries, std::int64_t{attention->heads} * attention->head_dim);
      widen(widest.values, attention->value_width());
      // MLA holds three such arrays at once, as a gated FFN does.
      if (attention->latent) {
        widen(widest.ffn, ffn_arrays(true) * attention->heads * attention->latent->kv_rank);
      }
    }
    if (group.ffn) {
      widen(widest.ffn, ffn_arrays(group.ffn->gated) * group.ffn->width);
    }
    if (group.experts) {
      widen(widest.ffn,
            ffn_arrays(group.experts->gated) * group.experts->width * group.experts->active);
    }
  }
  return widest;
}

// Without flash attention V is stored transposed: unquantized, and as wide as the widest layer's.
std::int64_t cell_bytes(const Attention& attention, const CacheSettings& settings,
                        const Widest& widest) {
  const GgmlType type = storage_of(settings.kv_type);
  const std::int64_t keys = row_bytes(type, attention.key_width());
  if (attention.latent) {
    return keys;
  }
  return keys + (settings.flash_attention ? row_bytes(type, attention.value_width())
                                          : row_bytes(GgmlType::f16, widest.values));
}

// A multiply and an add for each value of each head's key and value.
std::int64_t flops_per_token(const Attention& attention) {
  const int values = attention.latent ? attention.key_width() + attention.latent->kv_rank
                                      : attention.head_dim + attention.value_dim;
  return std::int64_t{2} * attention.heads * values;
}

void add_attention(CacheProfile& profile, const Attention& attention, std::int64_t bytes,
                   int layers) {
  if (attention.kv_source == KvSource::image || layers == 0) {
    return;
  }
  const auto add = [&](TokenCost& cost, int tokens_per_cell) {
    if (attention.kv_source == KvSource::own) {
      cost.stored_bytes += bytes / tokens_per_cell * layers;
    }
    cost.read_bytes += bytes / tokens_per_cell * layers;
    cost.flops += flops_per_token(attention) / tokens_per_cell * layers;
  };
  if (attention.window_tokens > 0) {
    add(profile.windowed, 1);
    profile.window_tokens = std::max<std::int64_t>(profile.window_tokens, attention.window_tokens);
  }
  if (attention.window_tokens == 0 || attention.compression > 0) {
    add(profile.full, std::max(1, attention.compression));
  }
}

// A prediction layer or a drafter attends as the last layer with a cache does. A recurrent state
// cannot be wound back past a wrong draft, so one is kept for each drafted token.
void add_draft_cache(CacheProfile& profile, const Architecture& architecture,
                     const CacheSettings& settings, const Widest& widest) {
  profile.recurrent_bytes *= 1 + settings.draft_tokens;
  for (int index = architecture.layer_count - 1; index >= 0; --index) {
    if (const std::optional<Attention>& attention = architecture.layer(index).attention) {
      add_attention(profile, *attention, cell_bytes(*attention, settings, widest),
                    std::max(1, architecture.prediction_layers));
      return;
    }
  }
}

// A fit to the buffers that llama.cpp reserves on a CPU; docs/method.md has its error.
std::array<ComputeStep, 3> compute_steps(const Architecture& architecture,
                                         const CacheSettings& settings, const Widest& widest) {
  const std::int64_t batch = settings.micro_batch_tokens;
  const std::int64_t column = activation_bytes * batch;  // one value for each token of the batch
  const std::int64_t hidden = architecture.hidden_size;
  const std::int64_t half_mask = widest.heads > 0 ? column / 2 : 0;
  const ComputeStep logits{column * (architecture.vocabulary + 2 * hidden), 0};
  const ComputeStep ffn{column * (widest.ffn + 4 * hidden), half_mask};
  const ComputeStep mask{column * 2 * hidden, 3 * half_mask};
  const ComputeStep scores{column * (2 * hidden + 2 * widest.queries),
                           column * widest.heads + 2 * half_mask};
  return {logits, ffn, settings.flash_attention ? mask : scores};
}

}  // namespace

int most_cache_shards(const Architecture& architecture) {
  int shards = 0;
  for (const LayerGroup& group : architecture.groups) {
    if (const std::optional<Attention>& attention = group.attention) {
      shards = std::max(shards, attention->latent ? 1 : attention->kv_heads);
    }
  }
  return shards;
}

CacheProfile cache_profile(const Architecture& architecture, const CacheSettings& settings) {
  const Widest widest = widest_of(architecture);
  CacheProfile profile{.steps = compute_steps(architecture, settings, widest)};
  for (const LayerGroup& layer : architecture.groups) {
    const int layers = architecture.layers_of(layer) * architecture.passes;
    if (layer.attention) {
      add_attention(profile, *layer.attention, cell_bytes(*layer.attention, settings, widest),
                    layers);
    }
    if (layer.recurrent) {
      profile.recurrent_bytes += layer.recurrent->state_values() * activation_bytes * layers;
    }
  }
  if (settings.draft_tokens > 0) {
    add_draft_cache(profile, architecture, settings, widest);
  }
  profile.window_cells = cache_cells(
      profile.window_tokens + settings.window_batch_tokens.value_or(settings.micro_batch_tokens));
  return profile;
}

}  // namespace fitgrid
