#include "exporters/formats/json/json_export.hpp"

#include "exporters/formats/json/indexes.hpp"
#include "exporters/formats/json/model_shard.hpp"
#include "exporters/formats/json/summaries.hpp"
#include "exporters/formats/json/variant_files.hpp"

namespace fitgrid {

void write_json_export(ExportSource& source, OutputDirectory& directory,
                       const ExportOptions& options) {
  const Dimensions& dimensions = source.dimensions();
  std::vector<TextBuffer> texts(source.lane_count());
  const auto add_file = [&](const Lane& lane, const std::string& stem, const auto& append,
                            std::string_view made_from = {}) {
    TextBuffer& text = texts[lane.number];
    text.clear();
    append(text);
    directory.add(stem + ".json", text.view(), Content::data, made_from);
  };

  write_indexes(source, directory);
  write_variant_files(source, directory);
  Summaries summaries(source);
  const Selection& selection = source.selection();
  const std::vector<std::string> digests = source.selected_model_digests();
  source.for_each(selection.models.ids, [&](Lane& lane, int model) {
    const std::string stem = "models/" + dimensions.models[model].slug;
    const std::string made_from = options.is_vouched_for ? digests[model] : "";
    if (!options.site.lean && !directory.reuse(stem + ".json", made_from)) {
      lane.reader.read(dimensions, model, lane.block);
      add_file(
          lane, stem,
          [&](TextBuffer& text) { append_model_shard(dimensions, selection, lane.block, text); },
          made_from);
    } else {
      lane.reader.read_plans(dimensions, model, lane.block);
    }
    summaries.add(lane.block);
  });
  source.for_each(source.selection().hardware.ids, [&](const Lane& lane, int device) {
    add_file(lane, "hardware/" + dimensions.hardware[device].slug, [&](TextBuffer& text) {
      summaries.append_device_summary(device, source.selection().workloads.ids, text);
    });
  });
  source.for_each(source.selection().workloads.ids, [&](const Lane& lane, int workload) {
    add_file(lane, "heatmaps/" + dimensions.workloads[workload].slug,
             [&](TextBuffer& text) { summaries.append_heat_map(workload, text); });
  });
}

std::int64_t estimated_json_export_bytes(const GridShape& shape) {
  // A fifth more than the bundled grid's, for a catalog in which more of the results run.
  constexpr std::int64_t bytes_per_result = 180;
  constexpr std::int64_t fixed_bytes = 2'000'000;
  return fixed_bytes + bytes_per_result * shape.cells();
}

}  // namespace fitgrid
