#include "cli/nightly/move.hpp"

#include <cerrno>

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "exporters/directory/output_directory.hpp"
#include "exporters/directory/ownership.hpp"
#include "schema/catalog/catalog_db.hpp"
#include "schema/catalog/run_history.hpp"
#include "schema/history/published.hpp"

namespace fitgrid {
namespace {

namespace fs = std::filesystem;

// A copy of the new export's manifest. After the exchange, the old export lies where the new did.
constexpr const char* awaited_manifest = "awaited-manifest.json";
constexpr const char* run_id_file = "run-id";

// What is kept of the old goes first, and the history, which describes the rest, last.
std::vector<fs::path> replaceable_files(const DataDir& dir) {
  return {dir.damaged_results(), dir.previous_results(), dir.results(), dir.damaged_catalog(),
          dir.catalog(),         dir.damaged_history(),  dir.history()};
}

// Also of a link that leads nowhere yet.
fs::path link_target(const fs::path& path) {
  const fs::path whole = weakly_canonical(path);
  return is_symlink(whole) ? link_target(whole.parent_path() / read_symlink(whole)) : whole;
}

// SQLite would replay a journal of the old file into the new one.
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

// Not by fs::copy_file, which reports a full disk as an input/output error.
void copy_whole(const fs::path& from, const fs::path& to) {
  constexpr std::size_t piece_bytes = 1 << 26;
  const FileDescriptor source(from, O_RDONLY);
  const FileDescriptor copy(to, O_WRONLY | O_CREAT | O_TRUNC);
  copy_access(from, to);
  while (const ssize_t sent = ::sendfile(copy.get(), source.get(), nullptr, piece_bytes)) {
    if (sent < 0 && errno != EINTR) {
      throw file_error("write", to, errno);
    }
  }
}

// A symbolic link stays, and its target is replaced, which may be on another file system.
void replace_file(const fs::path& from, const fs::path& place) {
  const fs::path to = link_target(place);
  remove_stray_journals(to);
  if (std::rename(from.c_str(), to.c_str()) != 0) {
    if (errno != EXDEV) {
      throw file_error("replace", to, errno);
    }
    const TemporaryPath beside(to.parent_path() / ("." + to.filename().string() + ".fitgrid-next"));
    copy_whole(from, beside.path());
    sync_path(beside.path());
    rename_path(beside.path(), to);
  }
  if (is_symlink(place)) {
    sync_path(to.parent_path());
  }
}

bool is_export_waiting(const DataDir& dir) {
  const fs::path manifest = dir.move() / dir.json_export().filename() / manifest_name;
  return exists(manifest) && exists(dir.move() / awaited_manifest) &&
         read_file(manifest) == read_file(dir.move() / awaited_manifest);
}

// It may be interrupted anywhere, and called again.
void make_move(const DataDir& dir) try {
  sync_path(dir.root);
  if (is_export_waiting(dir)) {
    Workplace(replaceable_path(dir.json_export()))
        .swap_in(dir.move() / dir.json_export().filename());
  }
  fs::remove(dir.move() / awaited_manifest);
  for (const fs::path& place : replaceable_files(dir)) {
    if (const fs::path waiting = dir.move() / place.filename(); exists(waiting)) {
      replace_file(waiting, place);
      fs::remove(waiting);  // if it was copied, or was another name of the same file
    }
  }
  sync_path(dir.root);
} catch (const Error& error) {
  throw Error(error.code(),
              fmt::format("{}. The new files wait in {}, and the next fitgrid command "
                          "puts them in place",
                          error.what(), dir.move().string()));
}

void record_as_published(const DataDir& dir, const WriteLock& lock, const std::string& run_id) {
  SQLite::Database catalog = open_catalog(dir, lock);
  naming_errors(dir.catalog(), catalog_format, [&] {
    std::optional<RunRecord> run = last_run(catalog);
    if (run && std::to_string(*run->id) == run_id && run->status != RunStatus::published) {
      if (run->status != RunStatus::running) {
        run->message.reset();
      }
      record_run_end(catalog, *run, RunStatus::published);
    }
  });
}

}  // namespace

Scratch::Scratch(const DataDir& dir, const WriteLock& lock)
    : TemporaryPath(dir.scratch()), dir_(dir) {
  std::error_code error;
  if (fs::remove_all(path(), error) > 0 && !error) {
    spdlog::info("cleared what an interrupted run left in {}", path().string());
  }
  if (error) {
    throw file_error("clear", path(), error.value());
  }
  finish_move(dir, lock);
  make_directories(path());
}

void Scratch::keep_as(const fs::path& file, const fs::path& place) const {
  if (::link(link_target(file).c_str(), next(place).c_str()) != 0) {
    copy_as(file, place);
  }
}

void Scratch::copy_as(const fs::path& file, const fs::path& place) const {
  copy_whole(file, next(place));
}

void Scratch::take_export(StagedExport staged) const {
  staged.directory().hand_over(next(dir_.json_export()));
  copy_whole(next(dir_.json_export()) / manifest_name, path() / awaited_manifest);
  sync_path(path() / awaited_manifest);
}

void Scratch::move_into_place(std::optional<std::int64_t> run_id) const {
  for (const fs::path& place : replaceable_files(dir_)) {
    if (!exists(next(place))) {
      continue;
    }
    // Whatever can be known to fail should, while nothing is decided.
    const fs::path target = link_target(place);
    if (is_directory(target) || ::access(target.parent_path().c_str(), W_OK) != 0) {
      throw file_error("replace", target, is_directory(target) ? EISDIR : errno);
    }
    if (hard_link_count(next(place)) == 1) {
      inherit_owner(next(place));
      // The history holds all that the catalog does, so it is as private.
      copy_access(place == dir_.history() && !exists(place) ? dir_.catalog() : place, next(place));
    }
    sync_path(next(place));
  }
  if (run_id) {
    write_file(path() / run_id_file, std::to_string(*run_id));
  }
  sync_path(path());
  rename_path(path(), dir_.move());
  make_move(dir_);
}

void forget_move(const DataDir& dir) {
  std::error_code error;
  fs::remove_all(dir.move(), error);
  if (error) {
    throw file_error("remove", dir.move(), error.value());
  }
}

void finish_move(const DataDir& dir, const WriteLock& lock) {
  if (!exists(dir.move())) {
    return;
  }
  if (is_export_waiting(dir)) {  // a stranger's file may have arrived since
    const fs::path out = replaceable_path(dir.json_export());
    require_only_listed(out, read_listing(out));
  }
  make_move(dir);
  if (const fs::path run_id = dir.move() / run_id_file; exists(run_id)) {
    try {
      require_catalog_not_lost(dir);
      record_as_published(dir, lock, read_file(run_id));
    } catch (const DamagedDatabase& damage) {
      spdlog::warn("{}", damage.what());
    }
  }
  forget_move(dir);
  spdlog::warn("finished publishing what an interrupted run or rollback had begun");
}

void try_to_finish_move(const DataDir& dir) {
  try {
    std::error_code unreadable;
    if (exists(dir.move(), unreadable) && !is_locked(dir)) {
      finish_move(dir, WriteLock(dir));
    }
  } catch (const Error& error) {
    spdlog::warn("cannot finish publishing what an interrupted run began: {}", error.what());
  }
}

}  // namespace fitgrid
