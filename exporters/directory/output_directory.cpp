#include "exporters/directory/output_directory.hpp"

#include <array>
#include <atomic>
#include <future>

#include <fcntl.h>
#include <unistd.h>

#include "exporters/directory/ownership.hpp"
#include "schema/support/checksum.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

// rsync and object stores tell a changed file by its date, so an unchanged one keeps the old date.
void copy_date(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code missing;
  const auto date = last_write_time(from, missing);
  if (!missing) {
    last_write_time(to, date, missing);
  }
}

// The bytes are compared, so that a file which has decayed on the disk is not kept for ever.
bool link_if_equal(const std::filesystem::path& earlier, std::string_view bytes,
                   const std::filesystem::path& place) {
  return ::access(earlier.c_str(), R_OK) == 0 && read_file(earlier) == bytes &&
         ::link(earlier.c_str(), place.c_str()) == 0;
}

// To be followed by the file's bytes.
Checksum reuse_key_of(std::string_view made_from) {
  return Checksum().add(program_checksum()).add(made_from);
}

// The disk starts on large writes at once. Small files wait for the seal: until they reach the
// disk, they are quick to delete.
void write_ahead(const FileDescriptor& file, std::string_view bytes) {
  constexpr std::size_t worth_starting_bytes = 1 << 16;
  file.write(bytes);
  if (bytes.size() >= worth_starting_bytes) {
    ::sync_file_range(file.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
  }
}

// Not by syncfs, which no signal interrupts and which also waits for strangers' files. The threads
// only wait, and the disk serves all who are waiting with one flush.
void sync_files(const std::filesystem::path& root, const Listing& files) {
  constexpr int waiting_threads = 32;
  std::atomic<std::size_t> next = 0;
  const auto sync_some = [&] {
    for (std::size_t place = next++; place < files.size(); place = next++) {
      throw_if_stopped();
      // A link to last night's file is on the disk already.
      if (const auto file = root / files[place].path; hard_link_count(file) == 1) {
        sync_path(file);
      }
    }
  };
  std::array<std::future<void>, waiting_threads> waiters;
  for (std::future<void>& waiter : waiters) {
    waiter = std::async(std::launch::async | std::launch::deferred, sync_some);
  }
  for (std::future<void>& waiter : waiters) {
    waiter.get();
  }
}

}  // namespace

OutputDirectory::OutputDirectory(const std::filesystem::path& out, bool gzip)
    : workplace_(replaceable_path(out)), gzip_(gzip), earlier_(read_listing(workplace_.out())) {
  require_only_listed(workplace_.out(), earlier_);
}

void OutputDirectory::add(const std::string& path, std::string_view text, Content content,
                          std::string_view made_from) {
  if (!gzip_ || content != Content::data) {
    store(path, text, made_from);
    return;
  }
  std::string packed;
  ChunkStream stream([&](std::string_view bytes) { packed += bytes; }, true);
  stream.append(text);
  stream.finish();
  store(path + ".gz", packed, made_from);
}

bool OutputDirectory::reuse(const std::string& path, std::string_view made_from, Content content) {
  throw_if_stopped();
  const bool is_packed = gzip_ && content == Content::data;
  const ListedFile* earlier = find_listed(earlier_, is_packed ? path + ".gz" : path);
  if (made_from.empty() || earlier == nullptr || earlier->reuse_key.empty()) {
    return false;
  }
  const std::filesystem::path file = workplace_.out() / earlier->path;
  return ::access(file.c_str(), R_OK) == 0 &&
         reuse_key_of(made_from).add_file(file).hex() == earlier->reuse_key && take_over(*earlier);
}

bool OutputDirectory::keep(const std::string& path) {
  throw_if_stopped();
  const ListedFile* earlier = find_listed(earlier_, path);
  return earlier != nullptr && find_spoiled(workplace_.out(), {*earlier}) == nullptr &&
         take_over(*earlier);
}

bool OutputDirectory::take_over(const ListedFile& earlier) {
  if (::link((workplace_.out() / earlier.path).c_str(), place_for(earlier.path).c_str()) != 0) {
    return false;
  }
  record(earlier);
  return true;
}

// Most of tonight's files are last night's. A link to one is not written, and later not deleted.
void OutputDirectory::store(const std::string& path, std::string_view bytes,
                            std::string_view made_from) {
  throw_if_stopped();
  ListedFile listed{.path = path, .bytes = std::ssize(bytes)};
  listed.set_sha256(sha256_hex(bytes));
  if (!made_from.empty()) {
    listed.reuse_key = reuse_key_of(made_from).add(bytes).hex();
  }
  const std::filesystem::path place = place_for(path);
  if (!is_unchanged(listed) || !link_if_equal(workplace_.out() / path, bytes, place)) {
    write_ahead(FileDescriptor(place, O_WRONLY | O_CREAT | O_EXCL), bytes);
  }
  record(listed);
}

bool OutputDirectory::is_unchanged(const ListedFile& file) const {
  const ListedFile* earlier = find_listed(earlier_, file.path);
  return earlier != nullptr && earlier->sha256 == file.sha256;
}

std::filesystem::path OutputDirectory::place_for(const std::string& path) {
  std::filesystem::path place = workplace_.staged() / path;
  const std::scoped_lock lock(mutex_);
  if (!folders_.contains(place.parent_path())) {
    make_directories(place.parent_path());
    folders_.insert(place.parent_path());
  }
  return place;
}

void OutputDirectory::record(const ListedFile& file) {
  if (is_unchanged(file)) {
    copy_date(workplace_.out() / file.path, workplace_.staged() / file.path);
  }
  const std::scoped_lock lock(mutex_);
  written_.push_back(file);
}

ExportReport OutputDirectory::seal(const nlohmann::ordered_json& about) {
  sort_by_path(written_);
  ExportReport report{.files = std::ssize(written_) + 1,
                      .bytes = write_manifest(workplace_.staged(), about, written_)};
  for (const ListedFile& file : written_) {
    report.bytes += file.bytes;
  }
  sync_files(workplace_.staged(), written_);
  folders_.insert(workplace_.staged());
  for (const std::filesystem::path& folder : folders_) {
    sync_path(folder);
  }
  // So that a caller who publishes more than this export hears of it while nothing is published.
  require_only_listed(workplace_.out(), earlier_);
  return report;
}

void OutputDirectory::commit() const {
  require_only_listed(replaceable_path(workplace_.out()), earlier_);
  workplace_.swap_in(workplace_.staged());
}

bool OutputDirectory::changes_nothing() const {
  const auto is_published = [&](std::string_view path) {
    const std::filesystem::path earlier = workplace_.out() / path;
    const std::filesystem::path staged = workplace_.staged() / path;
    return ::access(earlier.c_str(), R_OK) == 0 &&
           (equivalent(earlier, staged) || read_file(earlier) == read_file(staged));
  };
  return is_published(manifest_name) &&
         std::ranges::all_of(written_, is_published, &ListedFile::path);
}

void OutputDirectory::hand_over(const std::filesystem::path& place) const {
  rename_path(workplace_.staged(), place);
}

OutputFile::OutputFile(OutputDirectory& directory, const std::string& path)
    : directory_(directory),
      listed_{.path = directory.gzip_ ? path + ".gz" : path},
      file_(directory.place_for(listed_.path), O_WRONLY | O_CREAT | O_EXCL),
      stream_([this](std::string_view bytes) { write(bytes); }, directory.gzip_) {}

void OutputFile::write(std::string_view bytes) {
  throw_if_stopped();
  hash_.add(bytes);
  write_ahead(file_, bytes);
  listed_.bytes += std::ssize(bytes);
}

const ListedFile& OutputFile::close() {
  stream_.finish();
  listed_.set_sha256(hash_.finish());
  directory_.record(listed_);
  return listed_;
}

}  // namespace fitgrid
