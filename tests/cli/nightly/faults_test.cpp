#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/cli/nightly/generation.hpp"
#include "tests/support/locations.hpp"

namespace fitgrid::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

Outcome run_after(const Published& box, const std::function<void()>& before_exec) {
  return Process({program_path(), "run", "--quiet", "--force"},
                 {.working_dir = box.path(), .before_exec = before_exec})
      .wait();
}

TEST(Faults, AFullDiskLosesNothing) {
  const Published box;
  const nlohmann::json models = box.catalog("SELECT * FROM models");
  const std::uintmax_t results_bytes = fs::file_size(box.data().results());
  for (const std::uintmax_t most_bytes :
       {std::uintmax_t{2000}, results_bytes / 2, results_bytes - 1}) {
    const Outcome outcome = run_after(box, [=] {
      const rlimit limit{most_bytes, most_bytes};
      ::setrlimit(RLIMIT_FSIZE, &limit);
    });
    EXPECT_EQ(outcome.status, 1) << most_bytes;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(".db"), HasSubstr("space")));
    EXPECT_EQ(published(box), box.first);
    EXPECT_EQ(box.catalog("SELECT * FROM models"), models);
    EXPECT_FALSE(fs::exists(box.data().scratch()));
  }
  box.must_run({"run"});
}

TEST(Faults, TooLittleSpaceIsFoundBeforeTheSweep) {
  const Sandbox box;
  const std::vector<std::string> files = write_bundled_records(box, {"llama-3.1-8b"}, {"m4-16gb"});
  fs::create_directory(box.data().root);
  // A small file system, in a mount namespace of the child's own.
  const Outcome outcome =
      Process({"unshare", "--map-root-user", "--mount", "sh", "-c",
               R"(mount -t tmpfs -o size=900k none fitgrid-data || exit 99; exec "$0" run "$@")",
               program_path(), files[0], files[1]},
              {.working_dir = box.path()})
          .wait();
  if (outcome.status == 99 || outcome.status == 127 || outcome.err.starts_with("unshare:")) {
    GTEST_SKIP() << "this system allows no mount namespace: " << outcome.err;
  }
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("not enough free space"));
}

TEST(Faults, AReadOnlyDirectoryIsNamedAndCanStillBeRead) {
  const Published box;
  const auto obey_permissions = [] { ::prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); };  // even as root
  fs::permissions(box.data().root, fs::perms::owner_write, fs::perm_options::remove);
  const Outcome outcome = run_after(box, obey_permissions);
  const Outcome shown = Process({program_path(), "show", "llama-3.1-8b", "4090"},
                                {.working_dir = box.path(), .before_exec = obey_permissions})
                            .wait();
  fs::permissions(box.data().root, fs::perms::owner_write, fs::perm_options::add);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("fitgrid-data"), HasSubstr("permission")));
  EXPECT_EQ(shown.status, 0) << shown.err;
  EXPECT_EQ(published(box), box.first);
}

TEST(Faults, ACorruptForeignOrNewerCatalogIsLeftAlone) {
  const Published box;
  const fs::path catalog = box.data().catalog();
  const std::string sound = read_file(catalog);
  const std::vector<std::pair<std::string, std::function<void()>>> faults = {
      {"corrupt", [&] { write_file(catalog, "just some text, and no database"); }},
      {"corrupt", [&] { write_file(catalog, sound.substr(0, sound.size() / 2)); }},
      {"not a fitgrid catalog", [&] { change_database(catalog, "PRAGMA application_id = 7"); }},
      {"newer fitgrid", [&] { change_database(catalog, "PRAGMA user_version = 99"); }}};
  for (const auto& [message, spoil] : faults) {
    write_file(catalog, sound);
    spoil();
    const std::string spoiled = read_file(catalog);
    const Outcome outcome = box.run({"run"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("catalog.db"), HasSubstr(message)));
    EXPECT_TRUE(read_file(catalog) == spoiled) << message;
    EXPECT_EQ(published(box), box.first);
  }
}

TEST(Faults, ForeignOrNewerResultsAreNotReplaced) {
  const Published box;
  for (const auto& [pragma, message] : {std::pair("PRAGMA user_version = 99", "newer fitgrid"),
                                        {"PRAGMA application_id = 7", "not a fitgrid results"}}) {
    change_database(box.data().results(), pragma);
    const std::string before = read_file(box.data().results());
    EXPECT_THAT(box.run({"run"}).err, HasSubstr(message));
    EXPECT_THAT(box.run({"query", "SELECT 1"}).err, HasSubstr(message));
    EXPECT_TRUE(read_file(box.data().results()) == before);
  }
}

TEST(Faults, CorruptResultsAreSetAsideAndNeverBecomeThePrevious) {
  const Published box;
  box.must_run({"run"});
  write_file(box.data().results(), "just some text, and no database");
  EXPECT_THAT(box.run({"show", "llama-3.1-8b", "4090"}).err, HasSubstr("fitgrid compute"));
  const Outcome outcome = box.run({"run"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("results.damaged.db"));
  EXPECT_EQ(published(box), box.first);
  EXPECT_EQ(results_digest(box.data().previous_results()), box.first.results);
}

// Each leaves a real journal of the old file, which SQLite would replay into the new one.
TEST(Faults, AStrayWalOrJournalDoesNotReachTheNewResults) {
  for (const auto& [suffix, sql] :
       {std::pair("-wal", "PRAGMA journal_mode = WAL; DELETE FROM _cells"),
        {"-journal",
         "PRAGMA cache_size = 1; PRAGMA cache_spill = 1; BEGIN; DELETE FROM _cells; DELETE FROM "
         "_needs"}}) {
    const Published box;
    const fs::path twin = box.path() / "twin.db";
    const std::string stray = box.data().results().string() + suffix;
    fs::copy_file(box.data().results(), twin);
    SQLite::Database writer(twin.string(), SQLite::OPEN_READWRITE);
    writer.exec(sql);
    fs::copy_file(twin.string() + suffix, stray);

    const Outcome outcome = box.run({"run", box.other_bandwidth(900)});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(suffix));
    EXPECT_FALSE(fs::exists(stray));
    EXPECT_EQ(box.results("SELECT count(*) AS n FROM results")[0]["n"], 3 * 3 * 18 * 5);
    EXPECT_NE(published(box).results, box.first.results);
  }
}

TEST(Faults, AReaderNeitherBlocksARunNorSeesItsResults) {
  const Published box;
  SQLite::Database reader(box.data().results().string());
  const char* sql = "SELECT sum(decode_tok_s) FROM results";
  reader.exec("BEGIN");
  const double before = reader.execAndGet(sql).getDouble();
  box.must_run({"run", box.other_bandwidth(900)});
  box.must_run({"run"});
  reader.exec("PRAGMA shrink_memory");
  EXPECT_EQ(reader.execAndGet(sql).getDouble(), before);
  EXPECT_NE(box.results(sql)[0].front(), before);
}

TEST(Faults, AStrangersFileInTheExportStopsTheRunBeforeAnythingChanges) {
  const Published box;
  const std::string notes = box.write("fitgrid-data/export/notes.txt", "mine");
  EXPECT_EQ(box.run({"run", box.other_bandwidth(900)}).status, 4);
  EXPECT_EQ(read_file(notes), "mine");
  EXPECT_EQ(published(box).results, box.first.results);
}

TEST(Faults, AForcedRunKeepsCorruptResultsOutOfTheHistory) {
  const Published box;
  box.must_run({"run"});
  change_database(box.data().results(),
                  "PRAGMA writable_schema = ON; "
                  "UPDATE sqlite_schema SET rootpage = (SELECT rootpage FROM sqlite_schema "
                  "WHERE name = 'sqlite_autoindex__quants_1') WHERE name = '_cells'");
  EXPECT_THAT(box.run({"run", "--force"}).err, HasSubstr("corrupt"));
  EXPECT_TRUE(fs::exists(box.data().damaged_results()));
  EXPECT_EQ(results_digest(box.data().previous_results()), box.first.results);
}

TEST(Faults, ARunAsRootLeavesEveryFolderToTheDirectorysOwner) {
  constexpr uid_t service_user = 65534;
  const Sandbox box;
  fs::create_directory(box.data().root);
  if (::chown(box.data().root.c_str(), service_user, service_user) != 0) {
    GTEST_SKIP() << "needs root, to give a folder to another user";
  }
  ingest_small_catalog(box);
  box.must_run({"run"});
  fs::permissions(box.data().results(), fs::perms::others_read, fs::perm_options::remove);
  box.must_run({"run"});
  for (const fs::path& path : {box.data().catalog(), box.data().lock(), box.data().json_export(),
                               box.data().json_export() / "models"}) {
    struct stat status{};
    ::stat(path.c_str(), &status);
    EXPECT_EQ(status.st_uid, service_user) << path;
  }
  EXPECT_EQ(fs::status(box.data().results()).permissions() & fs::perms::others_read,
            fs::perms::none);
}

}  // namespace
}  // namespace fitgrid::test
