#include "exporters/reader/export_source.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <sqlite3.h>
#include <tbb/info.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

// A lane holds one model's rows and text, about 15 MB. Past this many, the disk sets the pace.
constexpr int most_export_threads = 8;
// Spare lanes let the other threads go on while one waits for its turn to write.
constexpr int spare_lanes = 2;

bool has_moved(const Lane& lane) {
  int moved = 0;
  sqlite3_file_control(lane.database.getHandle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

// If no connection's file has left its path once all are open, then all have the same file.
std::deque<Lane> open_lanes(const std::filesystem::path& results, int count) {
  constexpr int most_attempts = 20;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    std::deque<Lane> lanes;
    while (std::ssize(lanes) < count) {
      lanes.emplace_back(results, lanes.size());
    }
    if (count == 1 || std::ranges::none_of(lanes, has_moved)) {
      return lanes;
    }
  }
  throw Error(ExitCode::failed,
              fmt::format("{} keeps being replaced. Try again with --threads 1", results.string()));
}

bool is_plain_slug(std::string_view slug) {
  const auto is_alphanumeric = [](char letter) {
    return (letter >= '0' && letter <= '9') || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
  };
  return !slug.empty() && slug.size() <= longest_exported_slug && is_alphanumeric(slug.front()) &&
         std::ranges::all_of(slug, [&](char letter) {
           return is_alphanumeric(letter) || letter == '.' || letter == '_' || letter == '-';
         });
}

// The catalog allows no other slugs, but results.db is a file that anybody can edit.
void require_plain_slugs(const std::filesystem::path& results, const auto& records) {
  for (const auto& record : records) {
    if (!is_plain_slug(record.slug)) {
      throw Error(ExitCode::bad_input,
                  fmt::format("{} holds the slug '{}', which cannot name a file. A slug has at "
                              "most {} letters, digits, dots, dashes and underscores",
                              results.string(), record.slug, longest_exported_slug));
    }
  }
}

// A view that starts with an underscore is private.
std::vector<std::string> kept_views(SQLite::Database& results,
                                    const std::vector<std::string>& patterns) {
  SQLite::Statement rows(
      results,
      "SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*' ORDER BY 1");
  std::vector<std::string> views;
  while (rows.executeStep()) {
    views.push_back(rows.getColumn(0).getString());
  }
  std::vector<std::string> kept;
  for (const int place : keep_matching("view", patterns, views).ids) {
    // That one has thousands of rows for each variant, so it must be asked for.
    if (views[place] != "variant_fits" || !patterns.empty()) {
      kept.push_back(views[place]);
    }
  }
  return kept;
}

}  // namespace

Lane::Lane(const std::filesystem::path& path, std::size_t place)
    : number(place), database(open_results(path)), reader(database) {}

ExportSource::ExportSource(const std::filesystem::path& results, const ExportOptions& options)
    : threads_(std::min({options.threads > 0 ? options.threads : most_export_threads,
                         most_export_threads, tbb::info::default_concurrency()})),
      lanes_(open_lanes(results, threads_ == 1 ? 1 : threads_ + spare_lanes)),
      dimensions_(read_dimensions(database())),
      selection_(select_rows(dimensions_, options.filters)),
      views_(kept_views(database(), options.filters.views)) {
  require_plain_slugs(results, dimensions_.models);
  require_plain_slugs(results, dimensions_.hardware);
  require_plain_slugs(results, dimensions_.quants);
  require_plain_slugs(results, dimensions_.workloads);
  require_plain_slugs(results, dimensions_.modes);
}

std::vector<std::string> ExportSource::selected_model_digests() {
  std::vector<std::string> digests = model_digests(database(), dimensions_);
  const std::string kept =
      fmt::format(" {} {} {} {}", fmt::join(selection_.hardware.ids, ","),
                  fmt::join(selection_.quants.ids, ","), selection_.quants.is_filtered,
                  fmt::join(selection_.workloads.ids, ","));
  for (std::string& digest : digests) {
    digest += kept;
  }
  return digests;
}

// Items finish in order and no more are in flight than there are lanes, so an item's place
// modulo their count is a lane that nothing else is using.
void ExportSource::for_each(const std::vector<int>& items,
                            const std::function<void(Lane&, int)>& work, const Work& finish) {
  const auto lane_of = [&](std::size_t place) -> Lane& { return lanes_[place % lanes_.size()]; };
  std::size_t next = 0;
  const auto take = [&](tbb::flow_control& flow) {
    if (next == items.size()) {
      flow.stop();
      return next;
    }
    return next++;
  };
  const auto make = [&](std::size_t place) {
    throw_if_stopped();
    work(lane_of(place), items[place]);
    return place;
  };
  const auto hand_over = [&](std::size_t place) {
    if (finish) {
      finish(lane_of(place));
    }
  };
  using Order = tbb::filter_mode;
  tbb::task_arena(threads_).execute([&] {
    tbb::parallel_pipeline(
        lanes_.size(), tbb::make_filter<void, std::size_t>(Order::serial_in_order, take) &
                           tbb::make_filter<std::size_t, std::size_t>(Order::parallel, make) &
                           tbb::make_filter<std::size_t, void>(Order::serial_in_order, hand_over));
  });
}

void ExportSource::for_each_model(const Work& work, const Work& finish) {
  const auto read_then_work = [&](Lane& lane, int model_id) {
    lane.reader.read(dimensions_, model_id, lane.block);
    work(lane);
  };
  for_each(selection_.models.ids, read_then_work, finish);
}

void ExportSource::stream_models(ChunkStream& stream,
                                 const std::function<void(Lane&, TextBuffer&)>& make) {
  std::vector<Chunk> chunks(lanes_.size());
  for_each_model(
      [&](Lane& lane) {
        make(lane, chunks[lane.number].text);
        stream.prepare(chunks[lane.number]);
      },
      [&](Lane& lane) { stream.append(chunks[lane.number]); });
}

}  // namespace fitgrid
