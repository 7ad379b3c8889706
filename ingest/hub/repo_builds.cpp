#include "ingest/hub/repo_builds.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "ingest/hub/listed_builds.hpp"
#include "ingest/importers/folding.hpp"
#include "ingest/importers/hub_record.hpp"
#include "ingest/store/known_names.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/build_name.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// These are judgements. A popular model has hundreds of builds, most of them copies.
constexpr int most_repos_looked_at = 200;
// So many refusals and no answer speak of the token or a proxy, and not of the repos.
constexpr std::size_t fewest_suspect_refusals = 10;

// Each model beside each Hub repo that its record or its builds name. A model that is itself a
// repo of builds is refreshed as a model.
constexpr std::string_view repos_on_record = R"(
    SELECT DISTINCT model, repo FROM builds JOIN models ON slug = model
    WHERE repo NOT LIKE '%:%' AND stated_in IS NOT 'ollama'
      AND (stated_in IS NULL OR repo IS NOT hf_repo)
      AND lower(repo) NOT IN (SELECT slug FROM removed WHERE kind = 'builds'))";

std::string owner_in(const std::string& repo) {
  return lower_case(repo.substr(0, repo.find('/')));
}

bool is_known_publisher(CatalogTables& tables, const std::string& repo) {
  return !tables.query("SELECT 1 FROM publishers WHERE lower(name) = ?", {owner_in(repo)}).empty();
}

// Anyone can say so of any files, so only the maker and the known publishers are believed.
bool is_build_of(const RepoInfo& repo, const std::string& base_repo, CatalogTables& tables) {
  return (owner_in(repo.id) == owner_in(base_repo) || is_known_publisher(tables, repo.id)) &&
         is_repo_id(repo.id) && !is_one_of(repo.relation, {"finetune", "merge", "adapter"}) &&
         lower_case(repo.id) != lower_case(base_repo) && is_named_as_build(repo.id, base_repo);
}

// Returns whether the repo has weights of the model.
bool replace_builds(Batch& batch, const RepoInfo& repo, const std::string& model,
                    const std::vector<RepoFile>& files, const std::vector<Quant>& quants) {
  std::vector<nlohmann::json> builds = builds_among(files, repo, model, batch.tables, quants);
  nlohmann::json kept = nlohmann::json::array();
  for (const nlohmann::json& build : builds) {
    kept.push_back(build.value("role", "") +
                   lower_case(build.value("label", build.value("quant", ""))));
  }
  batch.change(
      "DELETE FROM builds WHERE origin = 'hub' AND stated_in IS NULL AND model = ? AND repo = ? "
      "AND "
      "role || lower(coalesce(label, quant, '')) NOT IN (SELECT value FROM json_each(?))",
      {model, repo.id, kept});
  for (nlohmann::json& build : builds) {
    build.update({{"revision", repo.revision}, {"as_of", repo.modified}});
    for (const char* unknown : {"revision", "as_of"}) {
      if (build[unknown].get_ref<const std::string&>().empty()) {
        build.erase(unknown);
      }
    }
    batch.put({RecordKind::builds, Origin::hub, "hf:" + repo.id, std::move(build)});
  }
  if (!kept.empty()) {
    batch.change("DELETE FROM withdrawn_repos WHERE repo = ?", {repo.id});
  }
  return !kept.empty();
}

class BuildsRefresh {
 public:
  BuildsRefresh(HubClient& hub, Batch& batch) : hub_(hub), batch_(batch), known_(batch.tables) {
    for (const nlohmann::json& row : batch.tables.query(std::string(repos_on_record))) {
      Repo& repo = repos_[lower_case(row.value("repo", ""))];
      repo.info.id = row["repo"];
      repo.models.insert(row.value("model", ""));
    }
  }

  void run() {
    for (const nlohmann::json& model : batch_.tables.query(
             "SELECT slug, hf_repo FROM models WHERE hf_repo NOT NULL ORDER BY slug")) {
      find_repos_of(model["slug"], model["hf_repo"]);
    }
    for (auto& entry : repos_) {
      Repo& repo = entry.second;
      batch_.attempt({"hf:builds", 0, shortened(repo.info.id)}, [&] { refresh(repo); });
    }
    if (!has_answered_ && refused_.size() >= fewest_suspect_refusals) {
      throw HubDown("it refuses every repo of builds, so none was withdrawn. Check the token");
    }
    for (const std::string& repo : refused_) {
      batch_.change("INSERT OR IGNORE INTO withdrawn_repos VALUES (?)", {repo});
    }
  }

 private:
  struct Repo {
    RepoInfo info;  // without a revision until the Hub has spoken of it
    std::set<std::string> models;
  };

  bool has_a_runtime(const std::string& repo) {
    const BuildName name = build_name(repo);
    return name.container || name.label.empty() ||
           quant_of_label(known_.quants(), name.label) != nullptr;
  }

  void find_repos_of(const std::string& model, const std::string& base_repo) {
    if (!is_repo_id(base_repo)) {
      return;
    }
    int looked_at = 0;
    const auto take = [&](const nlohmann::json& entry) {
      const RepoInfo found = repo_info_in(entry);
      const auto on_record = repos_.find(lower_case(found.id));
      if (on_record != repos_.end()) {
        on_record->second.info = found;
      } else if (is_build_of(found, base_repo, batch_.tables) && has_a_runtime(found.id)) {
        repos_[lower_case(found.id)] = {found, {model}};
      }
      return ++looked_at < most_repos_looked_at;
    };
    try {
      hub_.for_each_item(
          fmt::format("/api/models?filter=base_model:quantized:{}&sort=downloads&limit={}"
                      "&expand=sha&expand=lastModified&expand=tags&expand=library_name",
                      base_repo, most_repos_looked_at),
          take);
    } catch (const HubRefusal& refusal) {
      if (!std::exchange(has_refused_a_search_, true)) {  // a mirror may have no search
        batch_.report.notes.push_back(
            fmt::format("hf:builds: new builds could not be looked for: {}", refusal.what()));
      }
    }
  }

  bool is_current(const Repo& repo) {
    return !repo.info.revision.empty() && std::ranges::all_of(repo.models, [&](auto& model) {
      return !batch_.tables
                  .query(
                      "SELECT 1 FROM builds WHERE origin = 'hub' AND (model, repo, revision) = "
                      "(?, ?, ?) AND repo NOT IN withdrawn_repos",
                      {model, repo.info.id, repo.info.revision})
                  .empty();
    });
  }

  void refresh(Repo& repo) {
    const std::string id = repo.info.id;
    if (!is_repo_id(id)) {
      throw Skip("it is no repo's name");
    }
    try {
      if (repo.info.revision.empty()) {
        repo.info = repo_info_in(hub_.object("/api/models/" + id));
        repo.info.id = id;  // a renamed repo goes on answering to its old name
      }
      has_answered_ = true;
      if (!is_current(repo)) {
        list_again(repo);
      }
    } catch (const HubRefusal& refusal) {
      if (refusal.reason == HubRefusal::Reason::gated) {
        throw Skip(refusal.what());  // whoever accepts its terms can have it
      }
      // The Hub answers alike for a repo that is gone and one that is private.
      refused_.push_back(id);
      throw Skip(fmt::format("{}, so its builds are withdrawn", refusal.what()));
    }
  }

  void list_again(const Repo& repo) {
    const std::vector<RepoFile> files = list_files(hub_, repo.info);
    bool has_builds = false;
    for (const std::string& model : repo.models) {
      has_builds = replace_builds(batch_, repo.info, model, files, known_.quants()) || has_builds;
    }
    if (!has_builds) {
      batch_.change("INSERT OR IGNORE INTO withdrawn_repos VALUES (?)", {repo.info.id});
      throw Skip("it holds no whole build that a runtime here loads, so it is withdrawn");
    }
    batch_.checkpoint();
  }

  HubClient& hub_;
  Batch& batch_;
  KnownNames known_;
  std::map<std::string, Repo> repos_;  // by id, in lower case
  std::vector<std::string> refused_;
  bool has_answered_ = false;
  bool has_refused_a_search_ = false;
};

}  // namespace

void record_builds(Batch& batch, const RepoInfo& repo, const std::vector<RepoFile>& files) {
  if (files.empty()) {
    return;
  }
  std::set<std::string> models;
  for (const nlohmann::json& row :
       batch.tables.query(fmt::format("{} AND repo = ?", repos_on_record), {repo.id})) {
    models.insert(row.value("model", ""));
  }
  if (is_build_of(repo, repo.base_model, batch.tables)) {
    if (const nlohmann::json base = model_of_repo(batch.tables, repo.base_model); !base.is_null()) {
      models.insert(base.value("slug", ""));
    }
  }
  // The record of a GGUF repo has a file for each quant. Here it gets the rest, and its towers.
  if (const nlohmann::json own = model_of_repo(batch.tables, repo.id);
      !own.is_null() && repo.has_gguf) {
    models.insert(own.value("slug", ""));
  }
  KnownNames known(batch.tables);
  for (const std::string& model : models) {
    replace_builds(batch, repo, model, files, known.quants());
  }
}

void refresh_builds(HubClient& hub, Batch& batch) {
  BuildsRefresh(hub, batch).run();
}

}  // namespace fitgrid
