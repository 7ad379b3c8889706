#include "ingest/hub/hub_source.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "ingest/hub/listing.hpp"
#include "ingest/hub/repo_builds.hpp"
#include "ingest/hub/repo_folder.hpp"
#include "ingest/importers/file_names.hpp"
#include "ingest/importers/folding.hpp"
#include "ingest/importers/hub_record.hpp"
#include "ingest/model_config/config_parts.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/names.hpp"
#include "schema/support/progress.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// One repo that always fails must not keep a nightly sync from the rest.
constexpr int most_failures_in_a_row = 2;

// A commit waits for the disk, and a kill loses what came since the last.
constexpr double seconds_between_commits = 1;

constexpr const char* rejection_mark = "rejected: ";
constexpr const char* undocumented_reply = "the Hub's reply is not the JSON that its API documents";

void skip_by_metadata(const RepoInfo& repo) {
  if (const std::optional<std::string> reason = why_not_a_real_generator(repo.id, repo.task)) {
    throw Skip(*reason);
  }
  if (is_one_of(repo.library, {"diffusers", "sentence-transformers", "timm", "peft"})) {
    throw Skip(fmt::format("not a whole text generator: it is for {}", repo.library));
  }
  refuse_other_model_types(repo.family);
  if (repo.parameters) {
    skip_if_tiny(static_cast<double>(*repo.parameters));
  }
}

class HubSync {
 public:
  HubSync(HubClient& hub, Batch& batch, const Source& source)
      : batch_(batch), source_(source), hub_(hub), folder_(hub, batch) {}
  HubSync(const HubSync&) = delete;
  HubSync& operator=(const HubSync&) = delete;
  ~HubSync() { hub_.on_wait = nullptr; }

  void load(const RepoSelection& selection, bool shows_progress) {
    if (selection.repo == "builds") {
      refresh_builds(hub_, batch_);
      return;
    }
    if (!selection.repo.empty()) {
      load_model(info_of(selection.repo));
      return;
    }
    if (source_.options.slug || source_.options.name) {
      throw FieldError("", "--slug and --name are for one record, and this names many");
    }
    ProgressLine progress(source_.name, "repos", selection.most.value_or(0), shows_progress);
    hub_.on_wait = [&](std::chrono::seconds length) {
      batch_.checkpoint();
      progress.pause(fmt::format("waiting {} s for the Hub", length.count()));
    };
    RepoListing listing(hub_, selection);
    std::int64_t taken = 0;
    Stopwatch since_commit;
    while (const std::optional<RepoInfo> repo = listing.next()) {
      load_listed(*repo);
      progress.update(++taken);
      if (since_commit.seconds() > seconds_between_commits) {
        batch_.checkpoint();
        since_commit = {};
      }
    }
    if (taken == 0) {
      throw FieldError("", "the Hub has no such repos");
    }
  }

 private:
  RepoInfo info_of(const std::string& id) {
    RepoInfo repo = repo_info_in(hub_.object("/api/models/" + id));
    repo.id = repo.id.empty() ? id : repo.id;  // a renamed repo answers under its new id
    return repo;
  }

  // A mirror may leave out what a listing was asked to add.
  RepoInfo in_full(const RepoInfo& listed) {
    const bool is_expanded =
        listed.has_safetensors || listed.parameters || !listed.file_names.empty();
    if (!listed.revision.empty() && is_expanded) {
      return listed;
    }
    RepoInfo repo = info_of(listed.id);
    repo.downloads = listed.downloads ? listed.downloads : repo.downloads;
    return repo;
  }

  void load_listed(const RepoInfo& listed) {
    IngestReport& report = batch_.report;
    if (is_unchanged(listed) && last_visit(listed).contains("skip_reason")) {
      ++report.passed_over;
      return;
    }
    try {
      const std::size_t rejected = report.rejected.size();
      const bool is_loaded = batch_.attempt({source_.name, 0, shortened(listed.id)}, [&] {
        check_id(listed);
        skip_by_metadata(listed);
        place_listed(listed);
      });
      if (!is_loaded) {
        const bool is_skipped = report.rejected.size() == rejected;
        // Without a token, any refusal may be for the lack of one.
        remember(listed, is_skipped || hub_.has_token(), nullptr,
                 is_skipped ? report.skipped.back().cause
                            : rejection_mark + report.rejected.back().cause);
      }
      failures_in_a_row_ = 0;
    } catch (const HubDown& down) {
      if (++failures_in_a_row_ == most_failures_in_a_row) {
        throw;
      }
      report.unreachable.push_back(fmt::format("hf:{}: {}", listed.id, down.what()));
    }
  }

  void place_listed(const RepoInfo& listed) {
    const nlohmann::json model = model_of_repo(batch_.tables, listed.id);
    if (!model.is_null() && model["origin"] == "bundled") {
      batch_.confirm(RecordKind::models, model["slug"]);
    } else if (!model.is_null() || batch_.shapes.find(slug_from_repo(listed.id)) != nullptr) {
      load_model(is_unchanged(listed) ? listed : in_full(listed));
    } else if (const nlohmann::json variant = batch_.variants.of_repo(listed.id);
               !variant.is_null() && (variant["origin"] == name_of(Origin::user) ||
                                      is_read_at(listed, variant.value("revision", "")))) {
      batch_.variants.confirm(variant, listed.downloads);
    } else if (!batch_.variants.is_held_back(slug_from_repo(listed.id))) {
      fold_or_add(in_full(listed));
    }
  }

  void fold_or_add(const RepoInfo& repo) try {
    check_id(repo);
    skip_by_metadata(repo);
    if (folder_.fold_as_listed(repo, revision_mark(repo, true))) {
      return;
    }
    // What is said of a repo as it is read matters only if it becomes a model.
    IngestReport& report = batch_.report;
    const std::pair said(report.notes.size(), report.warnings.size());
    DescribedRepo described = folder_.described(repo, named_draft(repo));
    const std::string revision = revision_mark(repo, described.is_open);
    if (folder_.fold_as_described(described, revision)) {
      report.notes.resize(said.first);
      report.warnings.resize(said.second);
      return;
    }
    if (std::optional<DescribedRepo> origin = folder_.origin_of(described)) {
      store_model(std::move(*origin));
      if (folder_.fold_as_described(described, revision)) {
        return;
      }
    }
    store_model(std::move(described));
  } catch (const nlohmann::json::exception&) {
    throw FieldError("", undocumented_reply);
  }

  static void check_id(const RepoInfo& repo) {
    if (!is_repo_id(repo.id)) {
      throw FieldError("id", "the Hub's reply holds no valid repo id");
    }
  }

  nlohmann::json last_visit(const RepoInfo& repo) {
    auto rows = batch_.tables.query("SELECT * FROM hub_repos WHERE repo = ?", {repo.id});
    return rows.empty() ? nlohmann::json::object() : std::move(rows.front());
  }

  // A gated repo is worth another try once there is a token, and every repo once it is read better:
  // "v3" is raised with each release that corrects what is taken from one.
  static std::string revision_mark(const RepoInfo& repo, bool is_open) {
    return repo.revision + (is_open ? " v3" : " v3 gated");
  }

  [[nodiscard]] bool is_read_at(const RepoInfo& repo, const std::string& mark) const {
    return !repo.revision.empty() && (mark == revision_mark(repo, true) ||
                                      (!hub_.has_token() && mark == revision_mark(repo, false)));
  }

  bool is_unchanged(const RepoInfo& repo) {
    return is_read_at(repo, last_visit(repo).value("revision", ""));
  }

  void remember(const RepoInfo& repo, bool is_open, const nlohmann::json& model,
                const nlohmann::json& skip_reason) {
    batch_.change(
        "INSERT INTO hub_repos VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET (revision, model, "
        "skip_reason) = "
        "(?2, ?3, ?4) WHERE (revision, model, skip_reason) IS NOT (?2, ?3, ?4)",
        {repo.id, revision_mark(repo, is_open), model, skip_reason});
  }

  Draft named_draft(const RepoInfo& repo) {
    Draft draft = draft_for_repo(batch_.tables, repo.id, Origin::hub, "hf:" + repo.id);
    if (source_.options.slug) {
      draft.fields["slug"] = lower_case(*source_.options.slug);
    }
    return draft;
  }

  void load_model(const RepoInfo& repo) {
    check_id(repo);
    skip_by_metadata(repo);
    Draft draft = named_draft(repo);
    const std::string slug = draft.fields["slug"];
    if (batch_.variants.is_held_back(slug)) {
      return;
    }
    const nlohmann::json visit = is_unchanged(repo) ? last_visit(repo) : nlohmann::json::object();
    // A listed repo that was rejected is read again for whoever asks for it by name.
    if (const std::string reason = visit.value("skip_reason", "");
        !reason.empty() && !reason.starts_with(rejection_mark)) {
      throw Skip(reason);
    }
    if (visit.value("model", "") == slug) {
      batch_.confirm(RecordKind::models, slug);
    } else {
      fetch_repo(repo, std::move(draft));
    }
    if (source_.options.name) {
      batch_.put({RecordKind::models,
                  Origin::user,
                  source_.name,
                  {{"slug", slug}, {"name", *source_.options.name}}});
    }
  }

  void store_model(DescribedRepo repo) {
    const std::string slug = repo.draft.fields["slug"];
    take_proven_base(batch_, repo.draft, evidence_in(repo.draft));
    batch_.put(std::move(repo.draft));
    record_builds(batch_, repo.info, repo.files);
    remember(repo.info, repo.is_open, slug, nullptr);
    batch_.checkpoint();
  }

  void fetch_repo(const RepoInfo& repo, Draft draft) {
    const std::string slug = draft.fields["slug"];
    try {
      store_model(folder_.described(repo, std::move(draft)));
    } catch (const NotATextGenerator& reason) {
      remember(repo, true, nullptr, reason.what());
      throw;
    } catch (const Skip& reason) {
      remember(repo, true, nullptr, reason.what());
      throw;
    } catch (const nlohmann::json::exception&) {
      throw FieldError("", undocumented_reply);
    }
    if (slug != slug_from_repo(repo.id)) {
      batch_.report.notes.push_back(fmt::format("hf:{} is the catalog's {}", repo.id, slug));
    }
  }

  Batch& batch_;
  const Source& source_;
  HubClient& hub_;
  RepoFolder folder_;
  int failures_in_a_row_ = 0;
};

}  // namespace

void HubSources::load(Batch& batch, const Source& source) {
  const RepoSelection selection = repo_selection(source.name);
  try {
    if (outage_) {
      throw HubDown(*outage_);
    }
    if (!hub_) {
      hub_.emplace(hub_settings_from_environment());
    }
    HubSync(*hub_, batch, source).load(selection, shows_progress_);
  } catch (const HubDown& down) {
    outage_ = down.what();
    batch.report.unreachable.push_back(fmt::format("{}: {}", source.name, down.what()));
  }
}

}  // namespace fitgrid
