#pragma once

// What a data directory has published.

#include <filesystem>
#include <optional>
#include <string>

#include "schema/history/history.hpp"
#include "schema/support/data_dir.hpp"

namespace fitgrid {

// What is found under the name of the published or the previous results.
struct StoredResults {
  std::optional<RunInfo> run;  // none: the file is missing or damaged
  std::string checksum;
  std::optional<Night> night;  // the latest that published them
  std::optional<std::string> damage;
  bool is_outdated = false;  // of an earlier format, which only SQL can read

  // Readable, but not the bytes that were published.
  [[nodiscard]] bool is_altered() const { return night && night->results_checksum != checksum; }
};

// Throws for another program's database or a newer fitgrid's, which are not ours to replace.
StoredResults inspect_results(const std::filesystem::path& file, const History& history);

// Leaves out the time of computing, so that results which read alike have equal checksums.
std::string results_checksum(const std::filesystem::path& file, const RunInfo& run);

// A digest of all that decides a sweep's results: the program, the estimator, the catalog, and
// which of its prices are stale by now.
std::string results_made_from(const Dimensions& dimensions);

// A night, not yet in the history, for results that were found in the directory.
Night adopted_night(const DataDir& dir, const std::filesystem::path& file,
                    const StoredResults& found, History& history);

// The history's last night is that of the published results, if those are readable. Results that
// it did not know, such as those of a fitgrid that kept none, are added to this copy of it.
struct Published {
  Published(const DataDir& dir, History kept);

  History history;
  StoredResults current;
  bool has_adopted = false;
};

// Published or previous ones. Without either, the directory is taken to be starting anew.
bool has_results(const DataDir& dir);

// Throws an Error that says why, if there are none.
void require_previous_results(const DataDir& dir);

// Throws DamagedDatabase if catalog.db is missing or emptied beside results.
void require_catalog_not_lost(const DataDir& dir);

}  // namespace fitgrid
