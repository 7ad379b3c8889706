#pragma once

// What kind of run an estimate is of, as bits. Its evidence and its band follow them.

#include <array>
#include <string_view>

namespace fitgrid {

using RunTraits = unsigned;

// Each of the first five has its own bearing on a band's width.
inline constexpr RunTraits trait_experts = 1U << 0U;
inline constexpr RunTraits trait_offload = 1U << 1U;
inline constexpr RunTraits trait_long = 1U << 2U;
inline constexpr RunTraits trait_batched = 1U << 3U;
inline constexpr RunTraits trait_several_gpus = 1U << 4U;
inline constexpr RunTraits trait_quantized_cache = 1U << 5U;
inline constexpr RunTraits trait_recurrent = 1U << 6U;
inline constexpr RunTraits trait_latent_attention = 1U << 7U;
inline constexpr RunTraits trait_compressed_attention = 1U << 8U;
inline constexpr RunTraits trait_other_mixer = 1U << 9U;
inline constexpr RunTraits trait_deep = 1U << 10U;
inline constexpr RunTraits trait_drafting = 1U << 11U;
inline constexpr RunTraits trait_tensor_split = 1U << 12U;  // where that is not the usual split
inline constexpr RunTraits trait_unlike_cards = 1U << 13U;
inline constexpr RunTraits trait_other_drafter = 1U << 14U;  // and not the model's own layers

// A run is long from 4K tokens in the cache, where attention starts to count. It is deep too past
// 16K and the answer that follows them.
inline constexpr int long_tokens = 4096;
inline constexpr int deep_tokens = 16384 + 512;

struct NamedTrait {
  RunTraits trait = 0;
  std::string_view name;
};

inline constexpr auto band_traits = std::to_array<NamedTrait>({
    {trait_experts, "experts"},
    {trait_offload, "offload"},
    {trait_long, "long"},
    {trait_batched, "batched"},
    {trait_several_gpus, "several-gpus"},
});

// The parts of an architecture that need kernels of their own.
inline constexpr auto mechanisms = std::to_array<NamedTrait>({
    {trait_compressed_attention, "compressed attention"},
    {trait_other_mixer, "kind of recurrent layer"},
    {trait_latent_attention, "latent attention"},
    {trait_recurrent, "recurrent layers"},
    {trait_experts, "experts"},
});

}  // namespace fitgrid
