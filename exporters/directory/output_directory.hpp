#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "exporters/directory/chunk_stream.hpp"
#include "exporters/directory/export_options.hpp"
#include "exporters/directory/manifest.hpp"
#include "exporters/directory/workplace.hpp"
#include "schema/support/sha256.hpp"

namespace fitgrid {

// What describes or shows the data stays uncompressed, so that any tool can start from it.
enum class Content : std::uint8_t { data, description };

// The files of an export that is being built. Any number of threads may add to it.
class OutputDirectory {
 public:
  // Throws if another export is writing `out`, or if it holds anything that no export wrote.
  OutputDirectory(const std::filesystem::path& out, bool gzip);

  void add(const std::string& path, std::string_view text, Content content = Content::data,
           std::string_view made_from = {});

  // Keeps the earlier export's file, if this program made it from the same thing and it is
  // still whole. `made_from` is a digest of all that decides its content.
  bool reuse(const std::string& path, std::string_view made_from, Content content = Content::data);

  // As `reuse`, for a caller who knows by another file's key that nothing has changed.
  bool keep(const std::string& path);

  // For a file that another program writes, and that is gone again before the seal.
  [[nodiscard]] std::filesystem::path scratch_path(const std::string& name) const {
    return workplace_.staged() / ("." + name);
  }

  // So far, with the manifest. For use while no thread is adding.
  [[nodiscard]] std::int64_t file_count() const { return std::ssize(written_) + 1; }

  // Lists the files in a manifest, after the members of `about`, and puts all on the disk.
  ExportReport seal(const nlohmann::ordered_json& about);

  // Once sealed: whether the published directory holds just these files, with these bytes.
  [[nodiscard]] bool changes_nothing() const;

  void commit() const;

  // Once sealed: renames the files' folder, for a caller who publishes it together with more.
  void hand_over(const std::filesystem::path& place) const;

 private:
  friend class OutputFile;
  std::filesystem::path place_for(const std::string& path);
  void store(const std::string& path, std::string_view bytes, std::string_view made_from);
  [[nodiscard]] bool is_unchanged(const ListedFile& file) const;
  bool take_over(const ListedFile& earlier);
  void record(const ListedFile& file);

  Workplace workplace_;
  bool gzip_;
  Listing earlier_;
  std::mutex mutex_;  // for the two below
  Listing written_;
  std::set<std::filesystem::path> folders_;
};

// A data file that is written in pieces. It joins the export when it is closed.
class OutputFile {
 public:
  OutputFile(OutputDirectory& directory, const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ChunkStream& stream() { return stream_; }
  const ListedFile& close();

 private:
  void write(std::string_view bytes);

  OutputDirectory& directory_;
  ListedFile listed_;
  FileDescriptor file_;
  Sha256 hash_;
  ChunkStream stream_;
};

}  // namespace fitgrid
