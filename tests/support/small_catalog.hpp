#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/sandbox.hpp"

namespace fitgrid::test {

// Writes these records of the bundled catalog as files, and returns the files' paths. A rig needs
// its device to be named too.
std::vector<std::string> write_bundled_records(const Sandbox& box,
                                               const std::vector<std::string>& models,
                                               const std::vector<std::string>& hardware);

void ingest_bundled_records(const Sandbox& box, const std::vector<std::string>& models,
                            const std::vector<std::string>& hardware);

// Three models on three devices, loaded but not computed.
void ingest_small_catalog(const Sandbox& box);

using CsvRow = std::map<std::string, std::string>;

// What `estimate` prints for these cases.
std::vector<CsvRow> estimated(const Sandbox& box, const std::string& cases,
                              const std::string& estimator = "calibrated");
std::vector<CsvRow> csv_rows(const std::string& text);

}  // namespace fitgrid::test
