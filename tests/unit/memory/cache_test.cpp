#include "compute/memory/cache.hpp"

#include <random>

#include <gmock/gmock.h>

#include "tests/support/bundled_models.hpp"

namespace fitgrid {
namespace {

constexpr std::int64_t gib = std::int64_t{1} << 30;

CacheProfile profile_of(std::string_view slug, const CacheSettings& settings = {}) {
  return cache_profile(test::bundled_model(slug).architecture, settings);
}

TEST(Cache, MoreContextNeverNeedsLess) {
  std::mt19937 random(3);
  for (const Model& model : test::bundled_models()) {
    const CacheSettings settings{static_cast<KvType>(random() % 3), random() % 2 == 0,
                                 64 << (random() % 6)};
    const CacheProfile profile = cache_profile(model.architecture, settings);
    ContextBytes before;
    for (std::int64_t tokens = 1; tokens < 1'000'000'000;
         tokens += 1 + static_cast<std::int64_t>(random()) % tokens) {
      const ContextBytes bytes = context_bytes(profile, tokens);
      ASSERT_TRUE(bytes.kv_bytes >= before.kv_bytes &&
                  bytes.compute_bytes >= before.compute_bytes &&
                  bytes.recurrent_bytes >= before.recurrent_bytes)
          << model.slug << " at " << tokens;
      before = bytes;
    }
    EXPECT_GT(before.kv_bytes + before.recurrent_bytes, 0) << model.slug;
  }
}

TEST(Cache, RecurrentLayersHaveNone) {
  EXPECT_EQ(context_bytes(profile_of("qwen-3.5-27b"), 262144).kv_bytes, 16 * gib);
  EXPECT_EQ(context_bytes(profile_of("mamba-2.8b"), 262144).kv_bytes, 0);
}

TEST(Cache, SlidingLayersKeepOnlyTheirWindow) {
  // Gemma 3 27B: 10 full layers and 52 with a window of 1024, at 8 KiB a token each.
  const CacheProfile profile = profile_of("gemma-3-27b");
  EXPECT_EQ(context_bytes(profile, 131072).kv_bytes,
            (std::int64_t{10} * 131072 + std::int64_t{52} * 1536) * 8192);
  EXPECT_EQ(cache_read_bytes(profile, 4000), (10.0 * 4000 + 52 * 1024) * 8192);
  EXPECT_EQ(attention_flops(profile, 100), 62.0 * 100 * 32 * 4 * 128);
}

TEST(Cache, ASharedCacheIsStoredOnceAndReadByEveryLayer) {
  // Gemma 4 E2B: 3 of its 7 full layers own a cache, of 2 KiB a token.
  const CacheProfile profile = profile_of("gemma-4-e2b");
  EXPECT_EQ(profile.full.stored_bytes, 3 * 2048);
  EXPECT_EQ(profile.full.read_bytes, 7 * 2048);
}

TEST(Cache, ValuesAreQuantizedOnlyWithFlashAttention) {
  const auto kv_bytes = [](bool flash_attention) {
    return context_bytes(profile_of("llama-3.1-8b", {KvType::q4_0, flash_attention}), 8192)
        .kv_bytes;
  };
  EXPECT_EQ(kv_bytes(true), gib * 18 / 64);
  EXPECT_EQ(kv_bytes(false), gib * 9 / 64 + gib / 2);
}

}  // namespace
}  // namespace fitgrid
