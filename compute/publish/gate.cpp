#include "compute/publish/gate.hpp"

#include <array>
#include <numeric>
#include <vector>

#include <fmt/format.h>

namespace fitgrid {
namespace {

// Gives the share to within about two points; comparing every result would take as long as the
// sweep.
constexpr std::int64_t sampled_results = 4'000;

Error refusal(const std::string& reason) {
  return {ExitCode::refused,
          "not published: " + reason +
              ". The published results are as they were. If this is meant, run again with --force"};
}

void check_shrinkage(std::string_view kind, std::int64_t before, std::int64_t now,
                     const GateLimits& limits) {
  // One record is a large share of a small catalog, but no sign of a truncated source.
  const std::int64_t always_allowed = limits.max_shrink_pct > 0 ? 1 : 0;
  const std::int64_t lost = before - now;
  if (lost > always_allowed &&
      100.0 * static_cast<double>(lost) > limits.max_shrink_pct * static_cast<double>(before)) {
    throw refusal(
        fmt::format("the catalog shrank from {} {} to {}, by more than {}% (--max-shrink)", before,
                    kind, now, limits.max_shrink_pct));
  }
}

using IdPairs = std::vector<std::array<std::int64_t, 2>>;

// The ids, in each of the two files, of the records that both have.
IdPairs shared_ids(SQLite::Database& first, SQLite::Database& second, std::string_view table) {
  SQLite::Statement records(first, fmt::format("SELECT id, slug FROM {} ORDER BY id", table));
  SQLite::Statement twin(second, fmt::format("SELECT id FROM {} WHERE slug = ?", table));
  IdPairs pairs;
  while (records.executeStep()) {
    twin.bind(1, records.getColumn(1).getString());
    if (twin.executeStep()) {
      pairs.push_back({records.getColumn(0).getInt64(), twin.getColumn(0).getInt64()});
    }
    twin.reset();
  }
  return pairs;
}

class FitLookup {
 public:
  explicit FitLookup(SQLite::Database& results)
      : shape_(read_run_info(results).shape),
        query_(results,
               "SELECT fit FROM _cells c JOIN _outcomes o ON o.id = c.judgement >> 24 "
               "WHERE c.rowid = 1 + ?") {}

  // The place is a model, a device, a workload and a quant.
  std::string fit_at(const std::array<std::int64_t, 4>& place) {
    query_.reset();
    query_.bind(
        1, place[0] * shape_.cells_per_model() + shape_.cell_index(place[1], place[2], place[3]));
    return query_.executeStep() ? query_.getColumn(0).getString() : "";
  }

 private:
  GridShape shape_;
  SQLite::Statement query_;
};

}  // namespace

void check_catalog_size(const GridShape& shape, SQLite::Database* published,
                        const GateLimits& limits) {
  if (shape.cells() == 0) {
    throw refusal(fmt::format(
        "the catalog is empty, with {} models and {} devices (`fitgrid ingest --bundled` adds the "
        "bundled ones)",
        shape.models, shape.hardware));
  }
  if (published != nullptr) {
    const GridShape before = read_run_info(*published).shape;
    check_shrinkage("models", before.models, shape.models, limits);
    check_shrinkage("devices", before.hardware, shape.hardware, limits);
  }
}

void check_results_are_whole(SQLite::Database& results, const SweepReport& report) {
  const GridShape shape = read_run_info(results).shape;
  const std::int64_t stored = results.execAndGet("SELECT count(*) FROM _cells").getInt64();
  const std::int64_t picks = results.execAndGet("SELECT count(*) FROM _picks").getInt64();
  std::optional<std::string> fault = report.contradiction;
  if (stored != shape.cells() || picks != shape.models * shape.picks_per_model()) {
    fault = fmt::format("{} results were stored, of {}", stored, shape.cells());
  }
  if (fault) {
    throw Error(ExitCode::refused,
                fmt::format("not published: {}. This is a fault in fitgrid: please report it. The "
                            "published results are as they were",
                            *fault));
  }
}

void check_flipped_fits(SQLite::Database& results, SQLite::Database& published,
                        const GateLimits& limits) {
  // Changing the estimator is a choice, and the two mean different things by a fit.
  if (read_run_info(results).estimator != read_run_info(published).estimator) {
    return;
  }
  std::vector<IdPairs> shared;
  std::int64_t total = 1;
  for (const char* table : {"_models", "_hardware", "_workloads", "_quants"}) {
    total *= std::ssize(shared.emplace_back(shared_ids(results, published, table)));
  }
  // A stride that shares no factor with any dimension visits all their members evenly.
  std::int64_t stride = std::max<std::int64_t>(1, total / sampled_results);
  while (total > 0 && std::gcd(stride, total) != 1) {
    ++stride;
  }
  FitLookup now(results);
  FitLookup before(published);
  double compared = 0;
  double flipped = 0;
  for (std::int64_t index = 0; index < total; index += stride) {
    std::array<std::array<std::int64_t, 4>, 2> places{};
    std::int64_t rest = index;
    for (auto axis = std::ssize(shared) - 1; axis >= 0; --axis) {
      const auto [new_id, old_id] = shared[axis][rest % shared[axis].size()];
      places[0][axis] = new_id;
      places[1][axis] = old_id;
      rest /= std::ssize(shared[axis]);
    }
    const std::string new_fit = now.fit_at(places[0]);
    const bool differs = new_fit != before.fit_at(places[1]);
    flipped += differs ? 1 : 0;
    compared += differs || new_fit != name_of(Fit::unsupported) ? 1 : 0;
  }
  if (100 * flipped > limits.max_flipped_pct * compared) {
    throw refusal(fmt::format("{:.0f}% of the verdicts flipped, more than {}% (--max-flipped)",
                              100 * flipped / compared, limits.max_flipped_pct));
  }
}

}  // namespace fitgrid
