#include "exporters/reader/view_query.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <sqlite3.h>

#include "schema/support/sets.hpp"
#include "schema/support/stop_signal.hpp"

namespace fitgrid {
namespace {

using OwnedStatement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

[[noreturn]] void throw_view_error(SQLite::Database& results, const std::string& view) {
  throw_if_stopped();
  const Error cause =
      database_error(SQLite::Exception(results.getHandle()),
                     sqlite3_db_filename(results.getHandle(), "main"), results_format);
  throw Error(cause.code(), fmt::format("cannot read the view {} of {}", view, cause.what()));
}

OwnedStatement prepare_on_view(SQLite::Database& results, const std::string& view,
                               const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(results.getHandle(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    throw_view_error(results, view);
  }
  return {statement, sqlite3_finalize};
}

}  // namespace

ViewQuery::ViewQuery(ExportSource& source, std::string view) : view_(std::move(view)) {
  const OwnedStatement all =
      prepare_on_view(source.database(), view_, "SELECT * FROM " + quoted_identifier(view_));
  std::vector<std::string> quoted;
  for (int column = 0; column < sqlite3_column_count(all.get()); ++column) {
    const std::string name = sqlite3_column_name(all.get(), column);
    // The time of the run is in the manifest alone, or unchanged data would change a file.
    if (view_ != "run" || name != "computed_at") {
      columns_.push_back(name);
      const char* type = sqlite3_column_decltype(all.get(), column);
      declared_types_.emplace_back(type != nullptr ? type : "");
      quoted.push_back(quoted_identifier(name));
    }
  }
  const Dimensions& dimensions = source.dimensions();
  const Selection& selection = source.selection();
  model_filter_ = condition("model", "models", selection.models,
                            kept_slugs(dimensions.models, selection.models));
  select_ = fmt::format("SELECT {} FROM {} WHERE {} AND {} AND {}", fmt::join(quoted, ", "),
                        quoted_identifier(view_),
                        condition("hardware", "hardware", selection.hardware,
                                  kept_slugs(dimensions.hardware, selection.hardware)),
                        condition("quant", "quants", selection.quants,
                                  kept_slugs(dimensions.quants, selection.quants)),
                        condition("workload", "workloads", selection.workloads,
                                  kept_slugs(dimensions.workloads, selection.workloads)));
}

bool ViewQuery::grows_with_models() const {
  return is_one_of(view_, {"best_fits", "plans", "build_results", "context_fits", "context_results",
                           "costs", "improvements", "model_needs", "rankings", "results", "serving",
                           "trades", "upgrades"});
}

// ExportSource has checked that no slug holds a quote.
std::string ViewQuery::condition(const std::string& column, const std::string& own_view,
                                 const Kept& kept, const std::vector<std::string>& slugs) const {
  const bool has_column = std::ranges::find(columns_, column) != columns_.end();
  if (!kept.is_filtered || (!has_column && view_ != own_view)) {
    return "1";
  }
  return fmt::format("{} IN ('{}')", has_column ? column : "slug", fmt::join(slugs, "', '"));
}

void ViewQuery::for_each_row(SQLite::Database& results, const Visit& visit) const {
  run(results, model_filter_, visit);
}

void ViewQuery::for_each_row_of(const GridModel& model, SQLite::Database& results,
                                const Visit& visit) const {
  run(results, fmt::format("model = '{}'", model.slug), visit);
}

void ViewQuery::run(SQLite::Database& results, const std::string& model_condition,
                    const Visit& visit) const {
  const OwnedStatement rows = prepare_on_view(results, view_, select_ + " AND " + model_condition);
  int status = 0;
  while ((status = sqlite3_step(rows.get())) == SQLITE_ROW) {
    visit(rows.get());
  }
  if (status != SQLITE_DONE) {
    throw_view_error(results, view_);
  }
}

}  // namespace fitgrid
