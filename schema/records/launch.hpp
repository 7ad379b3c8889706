#pragma once

#include <array>
#include <optional>

#include "schema/records/runtime.hpp"

namespace fitgrid {

// What drafts a model's next tokens: its own multi-token prediction layers, or a small model in a
// file of its own.
FITGRID_ENUM(Speculative, none, mtp, draft);

// How many tokens are drafted at a time, as in most published runs. A drafter of its own stays
// right for longer than a single prediction layer.
constexpr int usual_draft_tokens(Speculative method) {
  constexpr std::array by_method = {0, 2, 4};
  return by_method.at(static_cast<std::size_t>(method));
}

// How several cards share a model: each takes some layers, or a part of every layer.
FITGRID_ENUM(SplitMode, layer, tensor);

// How a runtime is started, on any machine. The defaults are the plain set-up. A plan keeps what
// a question states, and chooses the rest.
struct Launch {
  KvType kv_type = KvType::f16;
  std::optional<int> context_tokens;  // none: the workload's
  bool has_vision = true;
  Speculative speculative = Speculative::none;
  std::optional<bool> flash_attention;
  bool is_tower_in_ram = false;           // the vision tower runs on the CPU, beside a card
  std::optional<int> draft_tokens;        // none: the usual number
  std::optional<int> micro_batch_tokens;  // none: the runtime's own, as for the next
  std::optional<SplitMode> split_mode;
  bool states_cache = false;
  bool states_vision = false;
  bool states_drafting = false;

  bool operator==(const Launch&) const = default;
};

constexpr SplitMode usual_split_mode(Runtime runtime) {
  return traits_of(runtime).is_server ? SplitMode::tensor : SplitMode::layer;
}

// Servers quantize a cache to fp8 alone, and the other runtimes have no fp8.
constexpr KvType nearest_kv_type(KvType wanted, Runtime runtime) {
  if (traits_of(runtime).is_server) {
    return wanted == KvType::f16 ? wanted : KvType::fp8;
  }
  return wanted == KvType::fp8 ? KvType::q8_0 : wanted;
}

}  // namespace fitgrid
