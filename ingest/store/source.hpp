#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "ingest/store/batch.hpp"
#include "ingest/store/read_options.hpp"

namespace fitgrid {

struct Source {
  std::string name;  // as the user gave it
  ReadOptions options;
  Origin origin = Origin::user;
  bool is_refresh = false;  // nobody asked for it tonight, so it brings back no removed record

  // Without its folders, which are nobody's business in published results.
  [[nodiscard]] std::string loaded_from() const {
    return origin == Origin::bundled ? "bundled" : std::filesystem::path(name).filename().string();
  }
};

// Sources load in this order, whatever order they are given in, so that each finds what it names.
enum class Stage : std::uint8_t {
  settings,
  devices,
  likenesses,
  rigs,
  models,
  variants,
  hub,
  measurements
};

// A source whose kind is known, ready to load.
struct Job {
  Stage stage = Stage::settings;
  Source source;
  std::function<void(Batch&, const Source&)> load;
};

}  // namespace fitgrid
