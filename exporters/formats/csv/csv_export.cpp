#include "exporters/formats/csv/csv_export.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "exporters/formats/csv/csv_text.hpp"
#include "exporters/formats/csv/result_csv.hpp"
#include "exporters/formats/csv/view_fields.hpp"

namespace fitgrid {
namespace {

constexpr std::size_t csv_chunk_bytes = 1 << 20;

// One view's file, and what each lane has ready for it.
class CsvTable {
 public:
  CsvTable(OutputDirectory& directory, std::string view, const std::string& file_name,
           const std::vector<CsvField>& fields, std::size_t lanes)
      : view_(std::move(view)),
        file_(directory, file_name),
        chunks_(lanes),
        fields_(lanes, fields) {
    file_.stream().append(csv_header(fields));
  }

  TextBuffer& text(const Lane& lane) { return chunks_[lane.number].text; }
  void add_row(const Lane& lane, sqlite3_stmt* row) {
    widen_types(fields_[lane.number], row);
    append_csv_row(text(lane), row);
  }
  void prepare(const Lane& lane) { file_.stream().prepare(chunks_[lane.number]); }
  void write(const Lane& lane) { file_.stream().append(chunks_[lane.number]); }

  CsvResource close() {
    std::vector<CsvField> fields = fields_.front();
    for (const std::vector<CsvField>& seen : fields_) {
      for (std::size_t column = 0; column < fields.size(); ++column) {
        fields[column].type = std::max(fields[column].type, seen[column].type);
      }
    }
    return {.view = view_, .file = file_.close(), .fields = fields};
  }

 private:
  std::string view_;
  OutputFile file_;
  std::vector<Chunk> chunks_;
  std::vector<std::vector<CsvField>> fields_;
};

// SQL takes many times as long over a row, so the largest views do without it.
struct DirectView {
  std::string_view name;
  void (*append_rows)(const Dimensions&, const Selection&, const ModelBlock&, TextBuffer&);
  bool reads_ladder = false;
};

constexpr std::array direct_views = {DirectView{"results", append_result_rows},
                                     DirectView{"plans", append_plan_rows},
                                     DirectView{"context_results", append_rung_rows, true}};

void write_by_model(ExportSource& source, const ViewQuery& query, CsvTable& table) {
  const Dimensions& dimensions = source.dimensions();
  const auto* direct = std::ranges::find(direct_views, query.view(), &DirectView::name);
  const auto make_rows = [&](Lane& lane, int model) {
    if (direct == direct_views.end()) {
      query.for_each_row_of(dimensions.models[model], lane.database,
                            [&](sqlite3_stmt* row) { table.add_row(lane, row); });
    } else {
      lane.reader.read(dimensions, model, lane.block);
      if (direct->reads_ladder) {
        lane.reader.read_ladder(dimensions.shape(), lane.block);
      }
      direct->append_rows(dimensions, source.selection(), lane.block, table.text(lane));
    }
    table.prepare(lane);
  };
  source.for_each(source.selection().models.ids, make_rows, [&](Lane& lane) { table.write(lane); });
}

void write_whole(Lane& lane, const ViewQuery& query, CsvTable& table) {
  query.for_each_row(lane.database, [&](sqlite3_stmt* row) {
    table.add_row(lane, row);
    if (table.text(lane).view().size() >= csv_chunk_bytes) {
      table.write(lane);
    }
  });
  table.write(lane);
}

}  // namespace

void write_csv_export(ExportSource& source, OutputDirectory& directory) {
  std::vector<std::string> views = source.views();
  std::ranges::stable_partition(views, [](const std::string& view) { return view == "results"; });
  std::vector<ViewQuery> queries;
  std::vector<std::string> file_names;
  std::set<std::string> stems;
  for (const std::string& view : views) {
    queries.emplace_back(source, view);
    file_names.push_back(unused_file_stem(view, stems).append(".csv"));
  }
  std::vector<CsvResource> resources(views.size());
  const auto write_view = [&](int id, const auto& fill) {
    CsvTable table(directory, views[id], file_names[id], declared_fields(queries[id]),
                   source.lane_count());
    fill(table);
    resources[id] = table.close();
  };
  // One large view at a time, so that each lane holds only one model's text of one view.
  std::vector<int> small_ids;
  for (const int id : all_ids(views.size())) {
    if (queries[id].grows_with_models()) {
      write_view(id, [&](CsvTable& table) { write_by_model(source, queries[id], table); });
    } else {
      small_ids.push_back(id);
    }
  }
  source.for_each(small_ids, [&](Lane& lane, int id) {
    write_view(id, [&](CsvTable& table) { write_whole(lane, queries[id], table); });
  });
  directory.add("datapackage.json", data_package_json(resources, source.dimensions().credits),
                Content::description);
}

void stream_results_csv(ExportSource& source, ChunkStream& stream) {
  stream.append(csv_header(result_fields()));
  source.stream_models(stream, [&](const Lane& lane, TextBuffer& text) {
    append_result_rows(source.dimensions(), source.selection(), lane.block, text);
  });
}

}  // namespace fitgrid
