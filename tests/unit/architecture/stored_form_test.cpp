#include <gmock/gmock.h>

#include "schema/architecture/tensors.hpp"
#include "tests/support/bundled_models.hpp"

namespace fitgrid {
namespace {

// The first stored format. Catalogs hold such text, so it must go on meaning the same.
constexpr std::string_view stored_hybrid = R"({
  "family": "x", "basis": "exact", "layer_count": 3, "hidden_size": 64, "vocabulary": 100,
  "layer_order": "ABA", "vector_weights": 64,
  "groups": [
    {"recurrent": {"kind": "convolution", "width": 64, "kernel": 3}, "ffn": {"width": 128}},
    {"attention": {"heads": 4, "kv_heads": 2, "head_dim": 16, "window_tokens": 8},
     "experts": {"count": 4, "active": 1, "width": 32, "gated": false}}]})";

TEST(StoredArchitecture, MeansWhatItSays) {
  const nlohmann::json stored = nlohmann::json::parse(stored_hybrid);
  const auto architecture = stored.get<Architecture>();
  EXPECT_EQ(architecture.layer(1).attention->value_dim, 16);
  EXPECT_TRUE(architecture.layer(2).ffn->gated);
  const int recurrent_layer = 64 * (4 * 64 + 3 * 128);
  const int expert_layer = 64 * (64 + 32 + 32 + 64 + 4 + 4 * 2 * 32);
  EXPECT_EQ(parameter_counts(architecture).total,
            2 * recurrent_layer + expert_layer + 2 * 6400 + 64);
  EXPECT_EQ(nlohmann::json(architecture), stored);
}

TEST(StoredArchitecture, RefusesNonsenseByField) {
  const std::vector<std::tuple<std::string, nlohmann::json, std::string>> faults = {
      {"/layer_count", 4, "layer_order"},
      {"/layer_count", std::int64_t{1} << 60, "layer_count"},
      {"/layer_order", "ABC", "layer_order"},
      {"/layer_order", "A-B", "layer_order"},
      {"/hidden_size", -1, "hidden_size"},
      {"/vocabulary", "many", "vocabulary"},
      {"/basis", "inferred", "basis_reason"},
      {"/groups/0/recurrent/kind", "lstm", "delta_net"},
      {"/groups/1/attention/heads", 0, "attention.heads"},
      {"/groups/1/attention/kv_heads", 5, "attention.kv_heads"},
      {"/groups/1/attention/window", 5, "no field 'window'"},
      {"/groups/1/experts/active", 5, "experts.active"},
      {"/groups/1/experts",
       {{"count", 65536}, {"active", 1}, {"width", 1 << 20}, {"latent_width", 1 << 20}},
       "parameter count"},
  };
  for (const auto& [place, value, message] : faults) {
    nlohmann::json stored = nlohmann::json::parse(stored_hybrid);
    stored[nlohmann::json::json_pointer(place)] = value;
    EXPECT_THAT([&] { return stored.get<Architecture>(); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace fitgrid
