#include "exporters/page/builds.hpp"

#include "exporters/page/facts.hpp"
#include "schema/grid/build_columns.hpp"
#include "schema/sqlite/record_json.hpp"
#include "schema/support/units.hpp"

namespace fitgrid {
namespace {

Json file_members(const ListedBuild& build) {
  return members(record_json(build),
                 {"label", "quant", "runtime", "repo", "file_name", "weights_bytes"});
}

}  // namespace

Json build_section(const ResultRow& row) {
  const Need& need = row.need;
  if (!need.build_id) {
    return nullptr;
  }
  return file_members({*need.label, row.quant.slug, row.quant.swept_runtime, need.repo,
                       need.file_name, need.file_bytes});
}

Json builds_section(const ResultRow& row) {
  Json lines = Json::array();
  for (const BuildResult& result : build_results_on(row.block, row.hardware.id)) {
    const ListedBuild& build = row.block.advice.builds.at(result.id % most_labels);
    Json& line = lines.emplace_back(file_members(build));
    build_columns(result, adder_to(line));
    line["weights_gib"] = build.weights_bytes
                              ? Json(static_cast<double>(*build.weights_bytes) / bytes_per_gib)
                              : Json();
    line["fit_text"] = wording("fit", name_of(result.fit));
    line["has_page"] = build.quant_id.has_value();
  }
  return lines;
}

}  // namespace fitgrid
