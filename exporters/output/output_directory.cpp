#include "exporters/output/output_directory.hpp"

#include <fcntl.h>

#include "exporters/output/ownership.hpp"
#include "schema/system/stop_signal.hpp"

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

}  // namespace

OutputDirectory::OutputDirectory(const std::filesystem::path& out, bool gzip)
    : workplace_(replaceable_path(out)), gzip_(gzip), earlier_(read_listing(workplace_.out())) {
  require_only_listed(workplace_.out(), earlier_);
}

void OutputDirectory::add(const std::string& path, std::string_view text, Content content) {
  OutputFile file(*this, path, content);
  file.stream().append(text);
  file.close();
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
  const ListedFile* earlier = find_listed(earlier_, file.path);
  if (earlier != nullptr && earlier->sha256 == file.sha256) {
    copy_date(workplace_.out() / file.path, workplace_.staged() / file.path);
  }
  const std::scoped_lock lock(mutex_);
  written_.push_back(file);
}

ExportReport OutputDirectory::seal(const nlohmann::ordered_json& about) {
  sort_by_path(written_);
  ExportReport report{.files = std::ssize(written_) + 1,
                      .bytes = write_manifest(workplace_.staged(), about, written_)};
  // One by one and not by syncfs, which no signal interrupts and which waits for strangers' files.
  for (const ListedFile& file : written_) {
    throw_if_stopped();
    sync_path(workplace_.staged() / file.path);
    report.bytes += file.bytes;
  }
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
  workplace_.swap_in();
}

OutputFile::OutputFile(OutputDirectory& directory, const std::string& path, Content content)
    : directory_(directory),
      gzip_(directory.gzip_ && content == Content::data),
      listed_{.path = gzip_ ? path + ".gz" : path},
      file_(directory.place_for(listed_.path), O_WRONLY | O_CREAT | O_EXCL),
      stream_([this](std::string_view bytes) { write(bytes); }, gzip_) {}

void OutputFile::write(std::string_view bytes) {
  // Starts the disk on what is written, so that the final sync has little left to wait for.
  constexpr std::size_t worth_starting_bytes = 1 << 16;
  throw_if_stopped();
  hash_.add(bytes);
  file_.write(bytes);
  listed_.bytes += std::ssize(bytes);
  if (bytes.size() >= worth_starting_bytes) {
    ::sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
  }
}

const ListedFile& OutputFile::close() {
  stream_.finish();
  ::sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
  listed_.set_sha256(hash_.finish());
  directory_.record(listed_);
  return listed_;
}

}  // namespace fitgrid
