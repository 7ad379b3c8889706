#pragma once

// Loads outside sources into catalog.db. docs/ingest.md describes every source and field.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/store/read_options.hpp"
#include "ingest/validation/report.hpp"
#include "schema/records/catalog.hpp"

namespace SQLite {
class Database;
}

namespace fitgrid {

struct IngestOptions {
  ReadOptions read;
  bool bundled = false;                  // also load the bundled models, hardware and measurements
  bool strict = false;                   // store nothing if anything is rejected
  bool dry_run = false;                  // store nothing, and report what would change
  bool save = false;                     // have every nightly run refresh these sources
  bool shows_progress = false;           // of a Hub listing, if stderr is a terminal
  std::optional<double> source_seconds;  // the most for each; by default, as suits its kind
  // Both or neither: a catalog that was refused or undone, and the published one. What only the
  // first took from a source is withdrawn, if the source no longer says it.
  std::shared_ptr<SQLite::Database> turned_down;
  std::shared_ptr<SQLite::Database> published;
};

// Adds or updates records by slug, in one transaction. Bad records and unreadable sources are
// listed in the report, and do not throw. The base data is brought up to date first.
IngestReport ingest(SQLite::Database& database, const std::vector<std::string>& sources,
                    const IngestOptions& options);

// The nightly job's ingest. Besides `sources`, it refreshes the saved ones, and the bundled catalog
// if that was ever loaded; neither brings back a removed record. With no source and an empty
// catalog it loads the bundled one. A Hub that is down is a warning.
IngestReport nightly_ingest(SQLite::Database& database, const std::vector<std::string>& sources,
                            const IngestOptions& options);

// Gives an earlier catalog the bundled data that `tonight` has, as an upgrade of fitgrid would.
void follow_upgrade(SQLite::Database& earlier, SQLite::Database& tonight);

// What `ingest --bundled` gives in an empty data directory.
Catalog bundled_catalog();

}  // namespace fitgrid
