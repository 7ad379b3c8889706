// What each figure can plausibly be. These are judgements, set well beyond all that is sold or
// published, so that a figure outside is in another unit or has lost its separators.

#include <map>

#include "ingest/validation/fields.hpp"

namespace fitgrid {

Range plausible_range(std::string_view field) {
  static const std::map<std::string_view, Range> ranges = {
      {"memory_gib", {0.5, 65536}},
      {"usable_memory_gib", {0.25, 65536}},
      {"host_ram_gib", {0, 65536}},
      {"bandwidth_gb_s", {2, 200000}},
      {"measured_bandwidth_gb_s", {2, 200000}},
      {"host_bandwidth_gb_s", {2, 20000}},
      {"host_measured_bandwidth_gb_s", {2, 20000}},
      {"host_cores", {1, 2000}},
      {"pcie_gb_s", {0.1, 1000}},
      {"interconnect_gb_s", {1, 20000}},
      {"fp32_tflops", {0.001, 5000}},
      {"fp16_matrix_tflops", {0.01, 100000}},
      {"compute_units", {1, 2000}},
      {"tdp_w", {2, 30000}},
      {"launch_price_usd", {15, 10000000}},
      {"usd_per_hour", {0, 5000}},
      {"usd_per_m_input", {0, 1000}},
      {"usd_per_m_output", {0, 1000}},

      // The values of cost_settings, by slug.
      {"lifetime_years", {0.1, 50}},
      {"hours_per_day", {0.01, 24}},
      {"electricity_usd_per_kwh", {0, 3}},
      {"desktop_host_usd", {0, 1000000}},
      {"desktop_host_w", {0, 30000}},
      {"server_host_usd", {0, 1000000}},
      {"server_host_w", {0, 30000}},
      {"ram_usd_per_gib", {0, 1000}},
      {"stale_after_days", {1, 36500}},
      {"oldest_to_buy_year", {1990, 2200}},
      {"oldest_computer_in_shops_year", {1990, 2200}},

      {"nominal_params_b", {0.001, 5000}},
      {"active_params_b", {0.001, 5000}},
      {"weights_bytes", {1e4, 1e14}},
      {"context_limit", {512, 1000000000}},
      {"layers", {1, 1000}},
      {"heads", {1, 1024}},
      {"kv_heads", {1, 1024}},
      {"head_dim", {8, 4096}},
      {"hidden", {32, 262144}},
      {"vocab", {256, 10000000}},

      {"context_tokens", {512, 1000000000}},
      {"target_ttft_ms", {10, 100000000}},

      {"decode_tok_s", {0.001, 20000}},
      {"prefill_tok_s", {0.001, 2000000}},
      {"weights_gib", {0.001, 10000}},
      {"micro_batch_tokens", {1, 1000000}},
      {"ttft_ms", {1, 100000000}},
      {"tpot_ms", {0.1, 1000000}},
  };
  const auto found = ranges.find(field);
  return found == ranges.end() ? Range{} : found->second;
}

}  // namespace fitgrid
