// Checks of the bundled grid, in SQL, independent of the checks that the sweep makes itself.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/manual.hpp"
#include "tests/support/small_catalog.hpp"

namespace fitgrid::test {
namespace {

using nlohmann::json;

// Each names a fault, as a condition on a row `r` of results and its model `m` and workload `w`.
const std::vector<std::pair<std::string, std::string>> contradictions = {
    {"parts", "abs(weights_gib + kv_cache_gib + runtime_gib - required_gib) > 1e-6"},
    {"headroom", "abs(available_gib - required_gib - headroom_gib) > 1e-6"},
    {"runs_well",
     "fit <> 'unsupported' AND (fit = 'runs_well') <> (required_gib <= 0.9 * available_gib + "
     "1e-9)"},
    {"on_device",
     "fit <> 'unsupported' AND (fit IN ('runs_well', 'tight_fit')) <> (headroom_gib >= 0)"},
    {"host_ram", "(fit IN ('offload', 'compromised')) <> (host_ram_gib > 0)"},
    {"usable", "host_ram_gib > 0 AND (fit = 'offload') <> (decode_tok_s >= min_decode_tok_s)"},
    {"speeds", "(fit IN ('too_heavy', 'unsupported')) <> (decode_tok_s IS NULL)"},
    {"band", "decode_tok_s NOT BETWEEN decode_low_tok_s AND decode_high_tok_s"},
    {"notes",
     "(fit = 'too_heavy') <> (instr(limits, 'not_enough_memory') > 0) OR "
     "(host_ram_gib > 0) <> (instr(limits, 'offload_active') > 0)"},
    {"reason", "(fit = 'unsupported') <> (unsupported_reason IS NOT NULL)"},
    {"grade",
     "grade <> CASE WHEN score >= 85 THEN 'S' WHEN score >= 70 THEN 'A' WHEN score >= 55 THEN 'B' "
     "WHEN score >= 40 THEN 'C' WHEN decode_tok_s > 0 THEN 'D' ELSE 'F' END"},
    {"context",
     "max(safe_context_tokens, r.context_tokens, ifnull(offload_context_tokens, 0)) > "
     "context_limit"},
    // At home, only where eight bits would have to be made.
    {"picked_16_bits",
     "CASE WHEN quant = recommended_quant AND quant IN ('F16', 'BF16') THEN "
     "(SELECT segment <> 'datacenter' FROM hardware WHERE slug = r.hardware) AND "
     "(SELECT supply = 'published' FROM model_needs n WHERE (n.model, n.workload, n.quant) = "
     "(r.model, r.workload, 'Q8_0')) END"},
    {"nothing_picked", "quant = recommended_quant AND grade = 'F' AND highest_quant GLOB '*Q*_*'"}};

void expect_no_contradiction(const Sandbox& box) {
  std::string counts = "count(*) AS results";
  for (const auto& [name, condition] : contradictions) {
    counts += fmt::format(", total({}) AS {}", condition, name);
  }
  json found = box.results("SELECT " + counts +
                           " FROM results r CROSS JOIN models m ON m.slug = r.model "
                           "CROSS JOIN workloads w ON w.slug = r.workload")[0];
  EXPECT_EQ(
      found["results"],
      box.results("SELECT (SELECT count(*) FROM models) * (SELECT count(*) FROM hardware) * "
                  "(SELECT count(*) FROM quants) * (SELECT count(*) FROM workloads) AS n")[0]["n"]);
  for (const auto& [name, condition] : contradictions) {
    EXPECT_EQ(found[name], 0) << name;
  }
}

// Each is a view `a`, joined to its plan `b`, and a condition that no row may meet.
const std::vector<std::pair<std::string, std::string>> bad_advice = {
    {"improvements",
     "new_score <= b.score OR new_fit IN ('too_heavy', 'unsupported', 'compromised') OR cost_usd "
     "<= 0 OR a.command IS NULL"},
    {"trades",
     "new_score > b.score OR (new_decode_tok_s <= b.decode_tok_s AND new_fit = b.fit) OR a.command "
     "IS NULL"},
    {"upgrades",
     "new_score <= b.score OR reasons = '' OR (SELECT instr(p.limits, 'heavy_quantization') FROM "
     "best_fits p WHERE (p.model, p.hardware, p.workload) = (a.model, new_hardware, a.workload)) "
     "OR new_fit NOT IN ('runs_well', 'tight_fit') "
     "OR (new_decode_tok_s < b.decode_tok_s AND NOT instr(reasons, 'more_bits')) "
     "OR (purchase <> 'first_card' AND (SELECT memory_gib FROM hardware WHERE slug = new_hardware) "
     "< "
     "(SELECT memory_gib FROM hardware WHERE slug = a.hardware))"},
    // A published file of four to eight bits, set up plainly with room for a display, has an ease
    // of 0.97 at the least. Both scores are rounded.
    {"results",
     "CASE WHEN a.quant GLOB '*Q[4-8]_*' AND a.weights_basis = 'file' AND a.placement = 'device' "
     "AND a.headroom_gib >= 0.3 AND NOT instr(a.limits, 'heavy_quantization') THEN "
     "(a.score - 0.5) * 0.97 > (b.score + 0.5) * (b.ease + 0.0005) AND (SELECT supply <> "
     "'withheld' "
     "FROM model_needs n WHERE (n.model, n.workload, n.quant) = (a.model, a.workload, a.quant)) "
     "END"}};

void expect_sound_advice(const Sandbox& box) {
  for (const auto& [view, condition] : bad_advice) {
    const json found =
        box.results(fmt::format("SELECT count(*) AS n, total({}) AS bad FROM best_fits b CROSS "
                                "JOIN {} a USING (model, hardware, workload)",
                                condition, view))[0];
    EXPECT_GT(found["n"], 500) << view;
    EXPECT_EQ(found["bad"], 0) << view;
  }
}

void expect_estimate_agrees(const Sandbox& box) {
  const std::string stored = box.must_run(
      {"query", "--format", "csv",
       "SELECT model, hardware, quant, workload, fit, grade, score, required_gib, "
       "safe_context_tokens, "
       "decode_tok_s, decode_low_tok_s, decode_high_tok_s, prefill_tok_s, ttft_ms FROM results "
       "WHERE CAST(required_gib * 1000 + available_gib * 7000 AS INTEGER) % 499 = 0"});
  const std::vector<CsvRow> rows = estimated(box, stored);
  ASSERT_GT(rows.size(), 200);
  const auto is_compared = [&](const auto& field) {
    return rows[0].contains("est_" + field.first);
  };
  ASSERT_GE(std::ranges::count_if(rows[0], is_compared), 10);
  for (const CsvRow& row : rows) {
    for (const auto& [column, value] : row) {
      const auto estimate = row.find("est_" + column);
      if (estimate != row.end() && estimate->second != value) {
        ASSERT_EQ(std::stod(estimate->second), std::stod(value))
            << column << testing::PrintToString(row);
      }
    }
  }
}

// One test, since the sweep takes longer than the checks.
TEST(BundledGrid, HasNoContradictionAndAnswersTheDocumentedQueries) {
  const Sandbox box;
  box.must_run({"ingest", "--bundled"});
#ifndef NDEBUG
  // Unoptimised builds keep every device, but only the models that the queries name and a few more.
  std::vector<std::string> removal = {"remove", "--kind", "models"};
  for (const json& model :
       box.catalog("SELECT slug FROM models WHERE rowid % 40 <> 0 AND slug NOT IN "
                   "('llama-3.3-70b', 'qwen-3-32b', 'gpt-oss-120b', 'llama-3.1-8b', 'llama-2-7b', "
                   "'phi-3-small', 'qwen-3.6-27b')")) {
    removal.push_back(model["slug"]);
  }
  box.must_run(removal);
#endif
  box.must_run({"ingest", box.write("tune.json", R"({"variant_of": "qwen-3.6-27b",
      "gguf_repo": "us/tune-GGUF", "files": {"Q4_K_M": 16800000000}})")});
  box.must_run({"compute"});
  expect_no_contradiction(box);
  expect_sound_advice(box);
  expect_estimate_agrees(box);
  EXPECT_GE(box.results("SELECT count(*) AS n FROM machine_prices JOIN hardware ON slug = hardware "
                        "WHERE segment = 'datacenter' AND rent_usd_per_hour > 0")[0]["n"],
            30);
  ASSERT_GE(documented_queries().size(), 18);
  for (const std::string& sql : documented_queries()) {
    EXPECT_FALSE(json::parse(box.must_run({"query", "--format", "json", sql})).empty()) << sql;
  }
}

}  // namespace
}  // namespace fitgrid::test
