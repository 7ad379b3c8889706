#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "schema/support/enum_names.hpp"

namespace fitgrid {

// The kinds of record, named as their tables, each after those that it may refer to.
FITGRID_ENUM(RecordKind, credits, quants, workloads, modes, cost_settings, runtime_support,
             runtime_flags, long_contexts, publishers, hardware, models, measurements,
             serving_measurements, builds, prices, api_prices);

// A fact about the outside world, as in schema/records/facts.hpp.
constexpr bool is_a_fact(RecordKind kind) {
  return kind >= RecordKind::runtime_support && kind <= RecordKind::publishers;
}

// A record, or a whole source, that was left out, and why.
struct Finding {
  std::string file;
  int line = 0;        // 0: the source as a whole
  std::string record;  // its slug or name, where that could be read
  std::string field;   // empty: no one field is at fault
  std::string cause;
};

// "gpus.csv:7: rtx-a3000: bandwidth_gb_s: missing"
std::string to_string(const Finding& finding);

struct RecordCounts {
  int added = 0;
  int updated = 0;
  int unchanged = 0;
};

struct Change {
  RecordKind kind = RecordKind::models;
  std::string slug;
  std::vector<std::string> differences;  // "tdp_w: 450 -> 350"; none for a new record
};

struct IngestReport {
  std::map<RecordKind, RecordCounts> counts;
  RecordCounts variants;
  int passed_over = 0;  // listed repos that were skipped or rejected before, and are as they were
  std::vector<Change> changes;
  std::vector<Finding> rejected;  // faults in the input: the exit status is 3
  std::vector<Finding> skipped;   // sound, but not for this catalog, such as an image model
  std::vector<std::string> warnings;
  std::vector<std::string> notes;        // such as the device that an nvidia-smi line matched
  std::vector<std::string> unreachable;  // Hub sources that failed through no fault of the input
  std::vector<std::string> unrefreshed;  // the same in a nightly run, which goes on without them
  std::vector<std::pair<RecordKind, std::string>> runs;  // the user's measurements, as JSON
  bool stored = true;  // false after a dry run, and after a strict one that rejected anything
};

}  // namespace fitgrid
