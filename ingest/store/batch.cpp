#include "ingest/store/batch.hpp"

#include <set>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>

#include "ingest/model_config/describe.hpp"
#include "ingest/store/checked_model.hpp"
#include "ingest/store/reading.hpp"
#include "ingest/store/stated_builds.hpp"
#include "ingest/store/statements.hpp"
#include "ingest/validation/fields.hpp"
#include "ingest/validation/rules.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/build.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/stop_signal.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

std::vector<std::string> differences(const nlohmann::json& before, const nlohmann::json& after) {
  std::set<std::string> fields;
  for (const nlohmann::json* row : {&before, &after}) {
    for (auto field = row->begin(); field != row->end(); ++field) {
      fields.insert(field.key());
    }
  }
  std::vector<std::string> found;
  for (const std::string& field : fields) {
    if (is_one_of(field, {"origin", "loaded_from"}) ||
        before.value(field, nlohmann::json()) == after.value(field, nlohmann::json())) {
      continue;
    }
    found.push_back(field == "files" || (field == "architecture" && after.contains("layers"))
                        ? field
                        : fmt::format("{}: {} -> {}", field,
                                      shown_value(before.value(field, nlohmann::json())),
                                      shown_value(after.value(field, nlohmann::json()))));
  }
  return found;
}

std::string text_of_statements(CatalogTables& tables, RecordKind kind, const std::string& slug) {
  return tables
      .query(
          "SELECT group_concat(origin || fields) AS text FROM statements WHERE kind = ? AND slug = "
          "?",
          {name_of(kind), slug})
      .front()
      .value("text", "");
}

// Names that come from files and arguments may be in any encoding.
void mend_encoding(Draft& draft) {
  draft.loaded_from = nlohmann::json::parse(statement_text(draft.loaded_from));
  draft.fields = nlohmann::json::parse(statement_text(draft.fields));
  draft.defaults = nlohmann::json::parse(statement_text(draft.defaults));
}

void check_rig(CatalogTables& tables, const nlohmann::json& rig) {
  const auto unlike = rig.value("cards", std::vector<std::string>());
  if (!unlike.empty() && rig["gpu_count"] != unlike.size()) {
    throw FieldError("gpu_count", fmt::format("the rig lists {} cards", unlike.size()));
  }
  double installed_gib = 0;
  for (const std::string& slug : unlike.empty() ? std::vector{rig.value("rig_of", "")} : unlike) {
    const nlohmann::json device = tables.row(RecordKind::hardware, slug);
    if (device.is_null() || device.contains("rig_of") || slug == rig.value("slug", "")) {
      throw FieldError(unlike.empty() ? "rig_of" : "cards",
                       fmt::format("{} is not a single device in the catalog", in_quotes(slug)));
    }
    installed_gib += device.value("memory_gib", 0.0) * device.value("gpu_count", 1) *
                     (unlike.empty() ? rig.value("gpu_count", 1) : 1);
  }
  check_usable_memory(rig, installed_gib);
  const nlohmann::json stored = tables.row(RecordKind::hardware, rig["slug"]);
  if (!stored.is_null() && !stored.contains("rig_of") && !tables.rigs_with(rig["slug"]).empty()) {
    throw FieldError("rig_of", "other rigs are built of this device, so it cannot become one");
  }
}

// The device that a record is `like` fills what the record leaves out. If that device has been
// removed, the record keeps what it got.
void fill_from_like(CatalogTables& tables, nlohmann::json& record, const nlohmann::json& own_row) {
  const std::string slug = record["like"];
  nlohmann::json other = tables.row(RecordKind::hardware, slug);
  other = other.is_null() ? own_row : other;
  if (other.is_null() || other.contains("rig_of") || record["slug"] == slug) {
    throw FieldError(
        "like", fmt::format("{} is not another single device in the catalog", in_quotes(slug)));
  }
  for (const char* own : {"name", "aliases", "checked"}) {
    other.erase(own);
  }
  if (record.contains("memory_gib")) {
    other.erase("usable_memory_gib");
  }
  record.insert(other.begin(), other.end());
}

// Returns whether the same source had the build with other details.
bool drop_outdated_build(CatalogTables& tables, const nlohmann::json& build) {
  if (build["origin"] == name_of(Origin::bundled)) {
    return false;  // they are replaced all together
  }
  std::vector<nlohmann::json> values;
  for (const char* field : {"model", "repo", "role", "label", "quant", "origin", "file_name",
                            "weights_bytes", "has_mtp", "revision", "as_of", "source"}) {
    values.push_back(build.value(field, nlohmann::json()));
  }
  return tables.change(
             "DELETE FROM builds WHERE model = ?1 AND repo = ?2 AND role = ?3 AND origin = ?6 AND "
             "stated_in IS NULL AND coalesce(label, quant) IS coalesce(?4, ?5) COLLATE NOCASE AND "
             "(quant, file_name, weights_bytes, has_mtp, revision, as_of, source) "
             "IS NOT (?5, ?7, ?8, ?9, ?10, ?11, ?12)",
             values) > 0;
}

// Whether one of the same day and source is stored.
bool has_price(CatalogTables& tables, const Draft& draft) {
  const nlohmann::json& price = draft.fields;
  const bool is_api = draft.kind == RecordKind::api_prices;
  const char* thing = is_api ? "model" : "hardware";
  const char* sort = is_api ? "provider" : "kind";
  return !tables
              .query(fmt::format(
                         "SELECT 1 FROM {} WHERE ({}, {}, as_of, source, origin) = (?, ?, ?, ?, ?)",
                         name_of(draft.kind), thing, sort),
                     {price[thing], price[sort], price["as_of"], price["source"], price["origin"]})
              .empty();
}

}  // namespace

Batch::Batch(SQLite::Database& database)
    : tables(database), transaction_(std::make_unique<SQLite::Transaction>(database)) {}

Batch::~Batch() = default;

bool Batch::attempt(Finding place, const std::function<void()>& step) {
  throw_if_stopped();
  const Finding outer = std::exchange(place_, place);
  bool ran_through = false;
  const auto record = [&](std::vector<Finding>& findings, const std::exception& error) {
    place.cause = error.what();
    findings.push_back(std::move(place));
  };
  try {
    step();
    ran_through = true;
  } catch (const FieldError& error) {
    place.field = error.field;
    record(report.rejected, error);
  } catch (const Skip& reason) {
    record(report.skipped, reason);
  } catch (const NotATextGenerator& reason) {
    record(report.skipped, reason);
  } catch (const Error& error) {
    if (error.code() != ExitCode::bad_input) {
      throw;
    }
    record(report.rejected, error);
  }
  place_ = outer;
  return ran_through;
}

void Batch::warn(const std::string& field, const std::string& cause) {
  report.warnings.push_back(to_string({place_.file, place_.line, place_.record, field, cause}));
}

bool Batch::is_held_back(RecordKind kind, const std::string& slug) {
  return !revives_removed &&
         !tables.query("SELECT 1 FROM removed WHERE kind = ? AND slug = ?", {name_of(kind), slug})
              .empty();
}

void Batch::put(Draft draft) {
  if (has_slug(draft.kind)) {
    put_record(draft);
    return;
  }
  draft.fields["origin"] = name_of(draft.origin);
  if (draft.kind == RecordKind::builds) {
    if (!admits_build(draft)) {
      return;
    }
    draft.fields.emplace("role", name_of(BuildRole::weights));
  }
  draft.fields = stored_form(draft.kind, std::move(draft.fields));
  const bool is_corrected = is_a_price(draft.kind) ? has_price(tables, draft)
                                                   : draft.kind == RecordKind::builds &&
                                                         drop_outdated_build(tables, draft.fields);
  const bool is_new = tables.write_row(draft.kind, draft.fields);
  if (draft.origin == Origin::user &&
      (draft.kind == RecordKind::measurements || draft.kind == RecordKind::serving_measurements)) {
    report.runs.emplace_back(draft.kind, statement_text(draft.fields));
  }
  RecordCounts& counts = report.counts[draft.kind];
  int& written = is_corrected ? counts.updated : counts.added;
  ++(is_new ? written : counts.unchanged);
  has_other_changes_ = has_other_changes_ || is_new;
  if (reading != nullptr) {
    reading->note(draft);
  }
}

// A repo that the user removed comes back only when the user names it again.
bool Batch::admits_build(const Draft& draft) {
  const std::string repo = lower_case(draft.fields.at("repo").get<std::string>());
  if (revives_removed && draft.origin == Origin::user) {
    change("DELETE FROM removed WHERE kind = 'builds' AND slug = ?", {repo});
    change("DELETE FROM withdrawn_repos WHERE repo = ?", {repo});
  }
  return tables.query("SELECT 1 FROM removed WHERE kind = 'builds' AND slug = ?", {repo}).empty();
}

// Letting the later row win would hide a mistake.
void Batch::refuse_contradiction(const Draft& draft, const std::string& slug) {
  const auto earlier = said_.find({place_.file, draft.kind, slug});
  if (earlier == said_.end() || earlier->second.first == place_.line) {
    return;
  }
  const auto& [line, fields] = earlier->second;
  for (auto field = draft.fields.begin(); field != draft.fields.end(); ++field) {
    if (fields.value(field.key(), *field) != *field) {
      throw FieldError(field.key(), fmt::format("differs from line {}, which has the same slug, {}",
                                                line, slug));
    }
  }
}

void Batch::put_record(Draft& draft) {
  const RecordKind kind = draft.kind;
  const std::string slug = draft.fields.at("slug");
  check_slug(kind, slug);
  if (is_held_back(kind, slug)) {
    if (draft.origin == Origin::user) {
      throw Skip("you removed it. `fitgrid ingest` brings it back");
    }
    return;
  }
  if (draft.origin == Origin::user) {
    mend_encoding(draft);
  }
  refuse_contradiction(draft, slug);
  Statements statements = read_statements(tables, kind, slug);
  const auto overruled = draft.origin == Origin::user
                             ? overrulings_.claim(draft, statements, place_.file)
                             : std::vector<Overrulings::Case>();
  Snapshot before = snapshot(kind, slug, statements);
  Snapshot after = before;
  if (add_draft(statements, draft) || before.row.is_null()) {
    after = write_merger(kind, statements, before, &draft);
    write_statement(tables, kind, slug, draft.origin, statements.at(draft.origin));
    tables.change("DELETE FROM removed WHERE kind = ? AND slug = ?", {name_of(kind), slug});
    after.statements = text_of_statements(tables, kind, slug);
  }
  overrulings_.add(place_.file, overruled);
  touched_.try_emplace({kind, slug}, History{std::move(before)}).first->second.after =
      std::move(after);
  if (reading != nullptr) {
    reading->note(draft);
  }
  if (draft.origin != Origin::bundled) {
    said_.try_emplace({place_.file, kind, slug}, place_.line, std::move(draft.fields));
  }
}

Batch::Snapshot Batch::snapshot(RecordKind kind, const std::string& slug,
                                const Statements& statements) {
  return {.row = tables.row(kind, slug),
          .build_fields = build_fields_of(merged_fields(statements)),
          .statements = statements.empty() ? "" : text_of_statements(tables, kind, slug)};
}

Batch::Snapshot Batch::write_merger(RecordKind kind, const Statements& statements,
                                    const Snapshot& before, const Draft* cause) {
  nlohmann::json record = merged_fields(statements);
  const std::string slug = record["slug"];
  if (record.contains("like") && !record.contains("rig_of")) {
    fill_from_like(tables, record, before.row);
  }
  complete_record(kind, record);
  if (record.contains("rig_of")) {
    check_rig(tables, record);
  }
  const std::vector<std::string> warnings = kind == RecordKind::models && cause != nullptr
                                                ? check_model(tables, record, *cause)
                                                : std::vector<std::string>();
  Snapshot after{.build_fields = build_fields_of(record), .statements = before.statements};
  after.row = stored_form(kind, std::move(record));
  tables.write_row(kind, after.row);
  report.warnings.insert(report.warnings.end(), warnings.begin(), warnings.end());
  if (kind == RecordKind::models) {
    write_stated_builds(tables, slug, after.build_fields, statements);
    shapes.read_again(slug);
    variants.give_way(slug, after.row.value("hf_repo", ""));
  }
  return after;
}

// A change to a device reaches those that are `like` it, one link of a chain in each pass.
void Batch::follow_likenesses() {
  constexpr RecordKind kind = RecordKind::hardware;
  const auto likenesses = tables.query(
      "SELECT slug FROM statements WHERE kind = 'hardware' AND fields ->> 'like' IS NOT NULL");
  bool has_moved = true;
  for (std::size_t pass = 0; has_moved && pass < likenesses.size(); ++pass) {
    has_moved = false;
    for (const nlohmann::json& likeness : likenesses) {
      const std::string slug = likeness["slug"];
      const Statements statements = read_statements(tables, kind, slug);
      const Snapshot before = snapshot(kind, slug, statements);
      try {
        if (Snapshot after = write_merger(kind, statements, before); after.row != before.row) {
          touched_.try_emplace({kind, slug}, History{before}).first->second.after =
              std::move(after);
          has_moved = true;
        }
      } catch (const FieldError& error) {
        report.warnings.push_back(
            fmt::format("{} no longer follows the device that it is like: {}: {}", slug,
                        error.field, error.what()));
      }
    }
  }
}

bool Batch::merge_again(RecordKind kind, const std::string& slug) try {
  const Statements statements = read_statements(tables, kind, slug);
  if (statements.empty()) {
    return false;
  }
  const Snapshot before = snapshot(kind, slug, statements);
  Snapshot after = write_merger(kind, statements, before);
  touched_.try_emplace({kind, slug}, History{before}).first->second.after = std::move(after);
  has_other_changes_ = true;
  return true;
} catch (const FieldError&) {
  return false;
}

void Batch::drop(RecordKind kind, const std::string& slug) {
  if (kind == RecordKind::hardware) {
    for (const nlohmann::json& rig : tables.rigs_with(slug)) {
      drop(kind, rig["slug"]);
    }
  }
  change(fmt::format("DELETE FROM {} WHERE slug = ?", name_of(kind)), {slug});
  change("DELETE FROM statements WHERE kind = ? AND slug = ?", {name_of(kind), slug});
  touched_.erase({kind, slug});
  shapes.read_again(slug);
}

void Batch::confirm(RecordKind kind, const std::string& slug) {
  const Snapshot now = snapshot(kind, slug, read_statements(tables, kind, slug));
  touched_.try_emplace({kind, slug}, History{now, now});
}

void Batch::change(const std::string& sql, const std::vector<nlohmann::json>& values) {
  has_other_changes_ = tables.change(sql, values) > 0 || has_other_changes_;
}

void Batch::checkpoint() {
  if (!strict && !dry_run && has_other_changes_) {
    transaction_->commit();
    transaction_ = std::make_unique<SQLite::Transaction>(tables.database());
  }
}

IngestReport Batch::finish() {
  if (std::ranges::any_of(touched_,
                          [](auto& entry) { return entry.first.first == RecordKind::hardware; })) {
    follow_likenesses();
  }
  variants.finish();
  overrulings_.report(tables, report);
  bool has_changes = has_other_changes_;
  for (const auto& [key, history] : touched_) {
    const auto& [before, after] = history;
    has_changes = has_changes || before.statements != after.statements || before.row.is_null();
    RecordCounts& counts = report.counts[key.first];
    Change change{.kind = key.first, .slug = key.second};
    if (before.row.is_null()) {
      ++counts.added;
    } else {
      change.differences =
          before.row == after.row ? change.differences : differences(before.row, after.row);
      std::ranges::move(differences(before.build_fields, after.build_fields),
                        std::back_inserter(change.differences));
      ++(change.differences.empty() ? counts.unchanged : counts.updated);
    }
    if (before.row.is_null() || !change.differences.empty()) {
      report.changes.push_back(std::move(change));
    }
  }
  const bool is_flawless = report.rejected.empty() && report.unreachable.empty();
  report.stored = !dry_run && (is_flawless || !strict);
  if (report.stored && has_changes) {
    transaction_->commit();
  }
  transaction_.reset();
  return std::move(report);
}

}  // namespace fitgrid
