#include "ingest/remove.hpp"

#include <memory>

#include <fmt/format.h>

#include "cli/app/options.hpp"
#include "cli/commands/commands.hpp"
#include "ingest/importers/load_bundled.hpp"
#include "schema/catalog/catalog_db.hpp"

namespace fitgrid {
namespace {

struct RemoveArguments {
  std::vector<std::string> patterns;
  std::string kind;
  bool dry_run = false;
};

ExitCode run_remove(const Session& session, const RemoveArguments& arguments) {
  std::optional<WriteLock> lock;
  if (!arguments.dry_run) {
    lock.emplace(session.dir);
  }
  SQLite::Database catalog =
      lock ? catalog_for_writing(session.dir, *lock) : copy_of_catalog(session.dir);
  ensure_base_data(catalog);
  const Removal removal =
      arguments.kind == "variants"
          ? remove_variants(catalog, arguments.patterns)
          : remove_records(catalog, arguments.patterns, enum_named<RecordKind>(arguments.kind));
  if (session.quiet && !arguments.dry_run) {
    return ExitCode::done;
  }
  const char* verb = arguments.dry_run ? "would remove" : "removed";
  for (const auto& [kind, slugs] : removal.records) {
    for (const std::string& slug : slugs) {
      fmt::print("{} {}/{}\n", verb, name_of(kind), slug);
    }
  }
  for (const auto& [count, thing] :
       {std::pair(removal.variants, "variant"), {removal.measurements, "measurement"}}) {
    if (count > 0) {
      fmt::print("{} {} {}{}\n", verb, count, thing, count > 1 ? "s" : "");
    }
  }
  return ExitCode::done;
}

Action define_remove(CLI::App& command) {
  const auto arguments = std::make_shared<RemoveArguments>();
  command
      .add_option(
          "SLUG", arguments->patterns,
          "Slugs or globs; for measurements and prices, their source; for builds, their repo")
      ->required();
  std::vector<std::string> kinds(names_of<RecordKind>.begin(), names_of<RecordKind>.end());
  kinds.emplace_back("variants");
  command.add_option("--kind", arguments->kind, "Look among these records only")
      ->check(CLI::IsMember(kinds));
  command.add_flag("--dry-run", arguments->dry_run, "Show what would be removed");
  return [arguments](const Session& session) { return run_remove(session, *arguments); };
}

}  // namespace

Command remove_command() {
  return {.name = "remove",
          .summary = "Delete records, with the rigs, variants and measurements that rest on them",
          .example = "fitgrid remove llama-7b 'gtx-10*'",
          .define = define_remove};
}

}  // namespace fitgrid
