#pragma once

// The formulas behind willitrunai.com's result pages, flaws included. They describe the pages,
// and not the hardware. "GB" is the pages' own mixture of GB and GiB.

#include <optional>

#include "compute/placement/setup.hpp"
#include "schema/grid/rows.hpp"
#include "schema/records/catalog.hpp"

namespace fitgrid {

struct ReferenceModel {
  double params_b = 0;
  double read_b = 0;  // the billions of weights that a token is charged for
  bool is_moe = false;
  bool is_sparse = false;
  double kv_gb_per_token = 0;
  double decode_factor = 1;
  double attention_factor = 1;
  std::optional<int> context_limit;
  double quality = 0;
};

struct ReferenceDevice {
  double available_gb = 0;
  double headroom_gb = 0;
  double effective_gb_s = 0;
  double tok_s_cap_per_b = 0;
  ReferenceLink link = ReferenceLink::pcie4;
  bool has_narrow_ecosystem = false;
};

struct ReferenceCase {
  const ReferenceModel& model;
  const ReferenceDevice& device;
  ReferenceRuntime runtime;
  double gb_per_b = 0;
  double quant_speed_factor = 1;
  int context_tokens = 0;
  double ttft_multiplier = 0;
};

// Unrounded. The pages round only what they show.
struct ReferenceFigures {
  double weights_gb = 0;
  double kv_gb = 0;
  double required_gb = 0;
  double load = 0;   // required / available
  double spill = 0;  // the share that does not fit
  Fit fit = Fit::too_heavy;
  double safe_context_tokens = 0;
  double decode_tok_s = 0;
  double prefill_tok_s = 0;
  double ttft_ms = 0;
  double score = 0;
  std::optional<double> quant_table_score;  // none: the table's "F0"
};

ReferenceModel reference_model(const Model& model);
ReferenceDevice reference_device(const Setup& setup);

// A quant that the pages lack is sized by its bits, so that validation can compare on any run.
ReferenceCase reference_case(const ReferenceModel& model, const ReferenceDevice& device,
                             const ReferenceRuntime& runtime, const Quant& quant,
                             const Workload& workload);

ReferenceFigures reference_figures(const ReferenceCase& input);

// The figures as a page shows them, with its grades, labels and limits.
GridCell reference_cell(const ReferenceCase& input, const ReferenceFigures& figures);

// A figure rounded to one decimal as the pages do it, in thousandths.
std::int64_t shown_thousandths(double value);

// What the pages would say of a benchmark run. Of its settings they know only the GPU count.
ReferenceFigures reference_run(const Model& model, const Setup& setup, const Quant& quant,
                               const Measurement& run);

}  // namespace fitgrid
