#pragma once

// The one results file that an export reads, and the threads that read it.

#include <cstddef>
#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "exporters/directory/chunk_stream.hpp"
#include "exporters/directory/export_options.hpp"
#include "exporters/reader/selection.hpp"
#include "schema/results/results_db.hpp"

namespace fitgrid {

// Slugs are checked against this, so rows and paths can be built without escaping.
inline constexpr std::size_t longest_exported_slug = 240;

// What one piece of work may use alone, from its start until it is finished.
struct Lane {
  Lane(const std::filesystem::path& path, std::size_t place);

  std::size_t number;  // below ExportSource::lane_count()
  SQLite::Database database;
  BlockReader reader;
  ModelBlock block;
};

class ExportSource {
 public:
  using Work = std::function<void(Lane&)>;

  ExportSource(const std::filesystem::path& results, const ExportOptions& options);

  [[nodiscard]] const Dimensions& dimensions() const { return dimensions_; }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  // Ours and the user's own that the filters keep, by name.
  [[nodiscard]] const std::vector<std::string>& views() const { return views_; }
  [[nodiscard]] std::size_t lane_count() const { return lanes_.size(); }
  // For use while no work is running.
  SQLite::Database& database() { return lanes_.front().database; }

  // By id, a digest of all that decides a model's selected results.
  std::vector<std::string> selected_model_digests();

  // Calls `work` for many items at once, then `finish` for one at a time, in their order.
  void for_each(const std::vector<int>& items, const std::function<void(Lane&, int)>& work,
                const Work& finish = {});

  // As for_each, over the selected models, each read into its lane's block.
  void for_each_model(const Work& work, const Work& finish = {});

  // Appends to `stream` the text that `make` gives for each selected model.
  void stream_models(ChunkStream& stream, const std::function<void(Lane&, TextBuffer&)>& make);

 private:
  int threads_;
  std::deque<Lane> lanes_;
  Dimensions dimensions_;
  Selection selection_;
  std::vector<std::string> views_;
};

}  // namespace fitgrid
