#include "exporters/formats/csv/csv_export.hpp"

#include <algorithm>
#include <array>
#include <deque>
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

struct QueriedTable {
  ViewQuery query;
  CsvTable& table;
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

struct DirectTable {
  const DirectView& view;
  CsvTable& table;
};

class CsvExport {
 public:
  CsvExport(ExportSource& source, OutputDirectory& directory)
      : source_(source), directory_(directory) {
    std::vector<std::string> views = source.views();
    std::ranges::stable_partition(views, [](const std::string& view) { return view == "results"; });
    for (const std::string& view : views) {
      add_view(view);
    }
  }

  void write() {
    source_.for_each(
        source_.selection().models.ids,
        [&](Lane& lane, int model) { make_rows_of_model(lane, model); },
        [&](Lane& lane) { write_rows_of_model(lane); });
    source_.for_each(all_ids(whole_.size()),
                     [&](Lane& lane, int id) { write_whole(whole_[id], lane); });
    std::vector<CsvResource> resources;
    resources.reserve(tables_.size());
    for (CsvTable& table : tables_) {
      resources.push_back(table.close());
    }
    directory_.add("datapackage.json", data_package_json(resources, source_.dimensions().credits),
                   Content::description);
  }

 private:
  void add_view(const std::string& view) {
    ViewQuery query(source_, view);
    CsvTable& table =
        tables_.emplace_back(directory_, view, unused_file_stem(view, file_names_) + ".csv",
                             declared_fields(query), source_.lane_count());
    if (const auto* direct = std::ranges::find(direct_views, view, &DirectView::name);
        direct != direct_views.end()) {
      direct_.push_back({*direct, table});
    } else {
      (query.grows_with_models() ? by_model_ : whole_).push_back({std::move(query), table});
    }
  }

  void make_rows_of_model(Lane& lane, int model_id) {
    const Dimensions& dimensions = source_.dimensions();
    if (!direct_.empty()) {
      lane.reader.read(dimensions, model_id, lane.block);
    }
    for (const auto& [view, table] : direct_) {
      if (view.reads_ladder) {
        lane.reader.read_ladder(dimensions.shape(), lane.block);
      }
      view.append_rows(dimensions, source_.selection(), lane.block, table.text(lane));
      table.prepare(lane);
    }
    const GridModel& model = dimensions.models[model_id];
    for (const QueriedTable& queried : by_model_) {
      queried.query.for_each_row_of(model, lane.database,
                                    [&](sqlite3_stmt* row) { queried.table.add_row(lane, row); });
      queried.table.prepare(lane);
    }
  }

  void write_rows_of_model(const Lane& lane) {
    for (const DirectTable& direct : direct_) {
      direct.table.write(lane);
    }
    for (const QueriedTable& queried : by_model_) {
      queried.table.write(lane);
    }
  }

  static void write_whole(const QueriedTable& queried, Lane& lane) {
    queried.query.for_each_row(lane.database, [&](sqlite3_stmt* row) {
      queried.table.add_row(lane, row);
      if (queried.table.text(lane).view().size() >= csv_chunk_bytes) {
        queried.table.write(lane);
      }
    });
    queried.table.write(lane);
  }

  ExportSource& source_;
  OutputDirectory& directory_;
  std::set<std::string> file_names_;
  std::deque<CsvTable> tables_;
  std::vector<DirectTable> direct_;
  std::vector<QueriedTable> by_model_;
  std::vector<QueriedTable> whole_;
};

}  // namespace

void write_csv_export(ExportSource& source, OutputDirectory& directory) {
  CsvExport(source, directory).write();
}

void stream_results_csv(ExportSource& source, ChunkStream& stream) {
  stream.append(csv_header(result_fields()));
  source.stream_models(stream, [&](const Lane& lane, TextBuffer& text) {
    append_result_rows(source.dimensions(), source.selection(), lane.block, text);
  });
}

}  // namespace fitgrid
