#include "schema/results/publish.hpp"

#include <spdlog/spdlog.h>

namespace fitgrid {
namespace {

namespace fs = std::filesystem;

// SQLite would replay a journal of the old file into the new one. Nothing of ours is in it, since
// fitgrid never writes to a published file.
void remove_stray_journals(const fs::path& database) {
  for (const char* suffix : {"-wal", "-shm", "-journal"}) {
    const fs::path stray = database.string() + suffix;
    std::error_code error;
    if (fs::remove(stray, error)) {
      spdlog::warn("removed the stray {}. Have other programs open {} read-only", stray.string(),
                   database.filename().string());
    } else if (error) {
      throw file_error("remove the stray", stray, error.value());
    }
  }
}

void rename_over(const fs::path& from, const fs::path& to) {
  remove_stray_journals(to);
  std::error_code error;
  fs::rename(from, to, error);
  if (error) {
    throw file_error("replace", to, error.value());
  }
}

// A second name for the file, in the scratch folder; or a copy, on a file system without links.
fs::path second_name(const fs::path& file, const DataDir& dir, const char* name) {
  fs::path other = dir.scratch() / name;
  std::error_code error;
  fs::create_hard_link(file, other, error);
  if (error) {
    fs::copy_file(file, other, error);
    if (error) {
      throw file_error("keep a copy of", file, error.value());
    }
    sync_path(other);
  }
  return other;
}

}  // namespace

Scratch::Scratch(const DataDir& dir, const WriteLock& /*lock*/) : TemporaryPath(dir.scratch()) {
  std::error_code error;
  if (fs::remove_all(path(), error) > 0 && !error) {
    spdlog::info("cleared what an interrupted run left in {}", path().string());
  }
  if (error) {
    throw file_error("clear", path(), error.value());
  }
  make_directories(path());
}

std::optional<SQLite::Database> open_published(const DataDir& dir) {
  if (!fs::exists(dir.results())) {
    return std::nullopt;
  }
  try {
    SQLite::Database published = open_results(dir.results());
    read_run_info(published);
    return published;
  } catch (const DamagedDatabase& damage) {
    spdlog::warn("{} is corrupt, so new results will replace it unchecked", dir.results().string());
    spdlog::debug("{}", damage.what());
    return std::nullopt;
  }
}

void publish_results(const DataDir& dir, const fs::path& finished, bool sound) {
  std::optional<fs::path> outgoing;
  if (fs::exists(dir.results())) {
    copy_access(dir.results(), finished);
    outgoing = second_name(dir.results(), dir, "outgoing.db");
  }
  rename_over(finished, dir.results());
  if (outgoing) {
    rename_over(*outgoing, sound ? dir.previous_results() : dir.damaged_results());
  }
  if (outgoing && !sound) {
    spdlog::warn("the corrupt file is now {}, which you may delete",
                 dir.damaged_results().string());
  }
  sync_path(dir.root);
}

void require_previous_results(const DataDir& dir) {
  if (!fs::exists(dir.previous_results())) {
    throw Error(ExitCode::failed, "there are no previous results in " + dir.root.string() +
                                      ". They are kept from the second run on");
  }
}

void swap_with_previous(const DataDir& dir, bool sound) {
  publish_results(dir, second_name(dir.previous_results(), dir, "incoming.db"), sound);
}

}  // namespace fitgrid
