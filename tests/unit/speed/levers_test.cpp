#include "compute/speed/levers.hpp"

#include <gmock/gmock.h>

#include "schema/support/bus_rates.hpp"
#include "tests/unit/speed/fixtures.hpp"

namespace fitgrid::test {
namespace {

// Qwen 3.6 27B, 32K deep, on two 3090s.
struct LeverPaces {
  Pace likely;
  Pace cautious;
  Speed whole;
};

LeverPaces paces_with(Measurement run) {
  run.depth_tokens = 32768;
  run.prompt_tokens = 8192;
  const Quant quant = gguf_quant("Q4_K_M", 4);
  const StatedRun stated =
      stated_run(bundled_model("qwen-3.6-27b"), setup_of(rtx_3090(), 2), quant, run);
  const DeviceRates rates = device_rates(bundled_speed_model(), stated.setup, quant);
  return {predict_pace(rates, stated.work, {}),
          cautious_pace(rates, stated.work, predict_pace(rates, stated.work, {})),
          predict_speed(rates, stated.work, {})};
}

TEST(Levers, APlainSetUpHasNoDoubtOfAnyGain) {
  for (const Measurement& run : {Measurement{}, Measurement{.micro_batch_tokens = 512}}) {
    const LeverPaces plain = paces_with(run);
    EXPECT_EQ(plain.cautious.decode_tok_s, plain.likely.decode_tok_s);
    EXPECT_EQ(plain.cautious.ttft_ms, plain.likely.ttft_ms);
  }
}

TEST(Levers, EachIsJudgedBelowItsLikelyGainAndWidensTheBand) {
  const Speed plain = paces_with({}).whole;
  for (const Measurement& run :
       {Measurement{.kv_type = KvType::q8_0}, Measurement{.split_mode = SplitMode::tensor},
        Measurement{.speculative = Speculative::mtp}}) {
    const LeverPaces tuned = paces_with(run);
    EXPECT_LT(tuned.cautious.decode_tok_s, 0.97 * tuned.likely.decode_tok_s);
    EXPECT_LT(tuned.whole.decode_band.low_ratio, plain.decode_band.low_ratio);
  }
  const LeverPaces batched = paces_with({.micro_batch_tokens = 2048});
  EXPECT_GT(batched.cautious.ttft_ms, 1.1 * batched.likely.ttft_ms);
  EXPECT_EQ(batched.cautious.decode_tok_s, plain.decode_tok_s);
}

// The least of 53 published gains of a dense 27B is 1.25.
TEST(Levers, DraftingOnADenseModelIsWorthItEvenAtItsLowEnd) {
  EXPECT_GT(paces_with({.speculative = Speculative::mtp}).cautious.decode_tok_s,
            1.2 * paces_with({}).likely.decode_tok_s);
}

// JEDEC's PC4-25600 is 25.6 GB/s a channel, and PCI-SIG's 4.0 is 16 GT/s a lane, less 2 bits in
// 130.
TEST(BusRates, AreReadFromTheirNames) {
  for (const char* name :
       {"DDR4-3200", "ddr4 3200", "2x DDR4-3200", "DDR4-3200 MHz dual channel"}) {
    EXPECT_EQ(named_ram_gb_s(name), 51.2) << name;
  }
  EXPECT_EQ(named_ram_gb_s("DDR5-4800 12-channel"), 460.8);
  EXPECT_EQ(named_ram_gb_s("LPDDR5X-7500"), 120);
  for (const char* name : {"4.0 x8", "PCIe 4.0x8", "Gen4 x8", "3.0x16"}) {
    EXPECT_EQ(named_slot_gb_s(name), 15.8) << name;
  }
  for (const char* name : {"", "DDR4", "3200", "2x16GB DDR4-3200", "DDR4-3200 CL16", "x8", "4.0",
                           "4.0 x7", "9.0 x16"}) {
    EXPECT_FALSE(named_ram_gb_s(name) || named_slot_gb_s(name)) << name;
  }
}

}  // namespace
}  // namespace fitgrid::test
