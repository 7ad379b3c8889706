#include "cli/app/config_file.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "schema/records/names.hpp"
#include "schema/system/files.hpp"

namespace fitgrid {
namespace {

const std::set<std::string> keys_of_every_command = {"dir", "log-level", "log-format"};
const std::set<std::string> keys_of_paths = {"dir", "views", "config-dir", "sources"};

CLI::Option* option_for_key(CLI::App& command, const std::string& key) {
  if (key == "sources") {
    const auto positionals =
        command.get_options([](auto* option) { return option->get_positional(); });
    return command.get_name() == "run" ? positionals.front() : nullptr;
  }
  return key == "config" || key == "help" ? nullptr : command.get_option_no_throw("--" + key);
}

std::vector<std::string> keys_of(const CLI::App& run) {
  std::vector<std::string> keys = {"sources"};
  for (const CLI::Option* option : run.get_options()) {
    keys.insert(keys.end(), option->get_lnames().begin(), option->get_lnames().end());
  }
  return keys;
}

void apply_setting(CLI::ConfigItem& item, const std::filesystem::path& folder, CLI::App& command) {
  CLI::App& run = *command.get_parent()->get_subcommand("run");
  std::string key = item.fullname();
  std::ranges::replace(key, '_', '-');
  if (option_for_key(run, key) == nullptr) {
    throw Error(ExitCode::usage, unknown_name_message("setting", key, keys_of(run)));
  }
  const bool is_job = &command == &run || command.get_name() == "compute";
  CLI::Option* option = option_for_key(command, key);
  if (option == nullptr || option->count() > 0 ||
      (!is_job && !keys_of_every_command.contains(key))) {
    return;
  }
  for (const std::string& value : item.inputs) {
    const bool is_path = keys_of_paths.contains(key) && !value.starts_with("hf:");
    if (!value.empty()) {
      option->add_result(is_path ? (folder / value).string() : value);
    }
  }
  if (option->count() > 0) {
    option->run_callback();
  }
}

}  // namespace

void apply_config_file(const std::filesystem::path& file, CLI::App& command) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string text = read_file(file);
  std::istringstream lines(
      text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
  // A line at a time, so that an error can name it.
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::istringstream setting(line);
    try {
      for (CLI::ConfigItem& item : CLI::ConfigTOML().from_config(setting)) {
        apply_setting(item, file.parent_path(), command);
      }
    } catch (const std::runtime_error& fault) {
      throw Error(ExitCode::usage, fmt::format("{}:{}: {}", file.string(), number, fault.what()));
    }
  }
}

}  // namespace fitgrid
