#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/sandbox.hpp"

namespace fitgrid::test {

// A sandbox with the results of three models on two devices, to be exported to "out".
class ExportSandbox : public Sandbox {
 public:
  ExportSandbox();

  [[nodiscard]] std::filesystem::path out() const { return path() / "out"; }
  [[nodiscard]] Outcome export_with(const std::vector<std::string>& options = {}) const;
  [[nodiscard]] std::unique_ptr<Process> start_export(const std::vector<std::string>& options,
                                                      Launch launch = {}) const;

  // A CSV export that has begun to write and will never finish.
  [[nodiscard]] std::unique_ptr<Process> start_endless_export() const;

  void alter_results(const std::string& sql) const;

  // The content of every file below "out", by its path.
  [[nodiscard]] std::map<std::string, std::string> exported() const;
  [[nodiscard]] bool has_leftovers() const;
};

}  // namespace fitgrid::test
