#include "compute/sweep/gate.hpp"

#include <cmath>
#include <set>

#include "compute/scoring/model_size.hpp"
#include "compute/sweep/gate_words.hpp"
#include "compute/sweep/probe.hpp"
#include "schema/catalog/catalog_db.hpp"
#include "schema/catalog/fingerprint.hpp"
#include "schema/results/results_db.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// Every device is tried with this many models, from the smallest to the largest, and every model on
// this many devices.
constexpr std::size_t probe_size = 12;

// One record's results all rest on it, so more of them may flip than of the grid's.
constexpr double record_flips_per_grid_flip = 2;
// Over a grid with this many models and devices, honest corrections average out.
constexpr std::size_t fewest_for_an_average = 5;
// A fact may be far from the guess that it replaces, but not as far as a wrong unit puts it.
constexpr double guess_error_pct = 1900;
// A few picks are always near a tie.
constexpr std::int64_t fewest_picks_that_count = 12;
// One is a large share of a few, but no sign of a broken source.
constexpr std::int64_t fewest_variants_that_count = 2;

using Slugs = std::set<std::string>;

template <class Record>
Slugs even_sample(const std::vector<Record>& before, const std::vector<Record>& after,
                  std::size_t count, auto size_of) {
  std::vector<std::pair<double, std::string>> sized;
  for (const Twin& twin : twins(before, after)) {
    sized.emplace_back(size_of(before[twin.before]), before[twin.before].slug);
  }
  std::ranges::sort(sized);
  count = std::min(count, sized.size());
  Slugs sample;
  for (std::size_t step = 0; step < count; ++step) {
    sample.insert(sized[(2 * step + 1) * sized.size() / (2 * count)].second);
  }
  return sample;
}

template <class Record>
std::vector<Record> only(const std::vector<Record>& records, const Slugs& slugs) {
  std::vector<Record> kept;
  std::ranges::copy_if(records, std::back_inserter(kept),
                       [&](const Record& record) { return slugs.contains(record.slug); });
  return kept;
}

// A share of the limit on jumps.
double leeway_of(Figure figure) {
  switch (figure) {
    case Figure::usable_memory:
      return 0.75;  // a card's next size is a third larger
    case Figure::prefill_speed:
    case Figure::quant_loss:
    case Figure::power:
      return 2.5;  // these are known less well than the rest
    case Figure::context:
      return 10;  // it comes in doublings
    default:
      return 1;
  }
}

std::vector<std::string> too_many_flips(const Shift& shift, double max_flipped_pct, Axis axis) {
  std::vector<std::string> found;
  const auto object = [&](const char* what, std::int64_t count, std::int64_t of,
                          std::int64_t fewest) {
    const double pct =
        100.0 * static_cast<double>(count) / static_cast<double>(std::max<std::int64_t>(1, of));
    if (count >= fewest && pct > max_flipped_pct) {
      found.push_back(fmt::format("{:.0f}% of the {} (--max-flipped)", pct, what));
    }
  };
  object("fits flipped", shift.fits_flipped, shift.results, 1);
  object("verdicts flipped", shift.verdicts_flipped, shift.results, 1);
  object("picks flipped", shift.picks_flipped, shift.picks, fewest_picks_that_count);
  if (axis == Axis::none) {  // one model's repo may well be taken down
    object("picks lost their download", shift.downloads_lost, shift.picks, fewest_picks_that_count);
  }
  return found;
}

std::vector<std::string> excesses(const Shift& shift, double max_flipped_pct, double max_jump_pct,
                                  Axis axis) {
  std::vector<std::string> found = too_many_flips(shift, max_flipped_pct, axis);
  std::vector<std::string> jumps;
  for (std::size_t index = 0; index < names_of<Figure>.size(); ++index) {
    const auto figure = static_cast<Figure>(index);
    double ratio = 1;
    for (const auto& [runtime, ratios] : shift.ratios) {
      // One file of the wrong size spoils only one quant of its model.
      const double own = figure == Figure::weights && axis == Axis::models
                             ? ratios[index].furthest()
                             : ratios[index].typical();
      ratio = std::abs(std::log(own)) > std::abs(std::log(ratio)) ? own : ratio;
    }
    if (is_jump(ratio, max_jump_pct * leeway_of(figure))) {
      std::string name(name_of(figure));
      std::ranges::replace(name, '_', ' ');
      jumps.push_back(name + ' ' + moved_text(ratio));
    }
  }
  if (!jumps.empty()) {
    found.push_back(fmt::format("{} (--max-jump)", fmt::join(jumps, ", ")));
  }
  return found;
}

// The shifts of the records that both catalogs have: at most so many models and devices.
Shifts sampled_shifts(const Catalog& before, const Catalog& after, std::size_t model_count,
                      std::size_t device_count, Estimator estimator) {
  const Slugs models = even_sample(before.models, after.models, model_count,
                                   [](const Model& model) { return params_b(model); });
  const Slugs devices =
      even_sample(before.hardware, after.hardware, device_count,
                  [](const Hardware& device) { return device.memory_gib * device.gpu_count; });
  const auto sample_of = [&](Catalog sample) {
    sample.file_lists.clear();
    sample.variants_checksum.clear();
    sample.measurements.clear();
    sample.serving_measurements.clear();
    sample.prices.clear();
    sample.api_prices.clear();
    sample.models = only(sample.models, models);
    sample.hardware = only(sample.hardware, devices);
    return sample;
  };
  const Catalog old = sample_of(before);
  const Catalog now = sample_of(after);
  return fingerprint(old) == fingerprint(now) ? Shifts() : probe_shifts(old, now, estimator);
}

Shifts shifts_of_every_record(const Catalog& before, const Catalog& after, Estimator estimator) {
  Shifts shifts = sampled_shifts(before, after, after.models.size(), probe_size, estimator);
  if (after.hardware.size() > probe_size) {
    constexpr auto devices = static_cast<std::size_t>(Axis::hardware);
    shifts[devices] =
        sampled_shifts(before, after, probe_size, after.hardware.size(), estimator)[devices];
  }
  return shifts;
}

// What changed, under "" and under each word of a change's key, which names the records that it is
// about. A row that was only added is the least likely cause, and comes last.
std::map<std::string, std::vector<std::string>> causes_by_record(
    std::vector<RecordChange> changes) {
  std::ranges::stable_partition(changes,
                                [](auto& each) { return each.change != ChangeKind::added; });
  std::map<std::string, std::vector<std::string>> causes;
  for (const RecordChange& change : changes) {
    const std::string text = to_string(change);
    causes[""].push_back(text);
    for (const std::string& word : split_at(change.key, " ")) {
      causes[word].push_back(text);
    }
  }
  return causes;
}

void object_to_shifts(const Catalog& before, const Catalog& after,
                      const std::vector<RecordChange>& changes, Estimator estimator,
                      const GateLimits& limits, std::vector<std::string>& found) {
  Shifts shifts = shifts_of_every_record(before, after, estimator);
  auto causes = causes_by_record(changes);
  const std::string all_causes = first_few(causes[""], "; ");
  const bool averages =
      std::min(after.models.size(), after.hardware.size()) >= fewest_for_an_average;
  const auto of_grid = excesses(shifts[0][""], limits.max_flipped_pct,
                                limits.jump_pct() / (averages ? 2 : 1), Axis::none);
  if (!of_grid.empty()) {
    found.push_back(fmt::format("over the whole grid, {}. What changed: {}",
                                fmt::join(of_grid, ", "), all_causes));
  }
  // A record that did not change itself is named only where nothing else is.
  std::vector<std::string> bystanders;
  for (std::size_t axis = 1; axis < axis_count; ++axis) {
    for (auto& [slug, shift] : shifts[axis]) {
      if (!causes.contains(slug)) {  // all of a rare quant's picks may be on one changed device
        shift.picks_flipped = 0;
      }
      const auto wrong = excesses(shift, limits.max_flipped_pct * record_flips_per_grid_flip,
                                  limits.jump_pct(), static_cast<Axis>(axis));
      if (wrong.empty()) {
        continue;
      }
      if (causes.contains(slug)) {
        found.push_back(
            fmt::format("{}: {}", first_few(causes[slug], "; "), fmt::join(wrong, ", ")));
      } else {
        bystanders.push_back(
            fmt::format("for {}, {}. What changed: {}", slug, fmt::join(wrong, ", "), all_causes));
      }
    }
  }
  if (found.empty()) {
    found = std::move(bystanders);
  }
}

// What is gone is counted by its slug, so that new records do not hide the loss of old ones.
void object_to_losses(const Catalog& before, const Catalog& after, Estimator estimator,
                      const GateLimits& limits, std::vector<std::string>& found) {
  const auto object = [&](std::string_view kind, const auto& old, const auto& now) {
    object_to_loss(kind, slugs_only_in(old, now), old.size(), limits, found);
  };
  object("models", before.models, after.models);
  object("devices", before.hardware, after.hardware);
  object("workloads", before.workloads, after.workloads);
  object("modes", before.modes, after.modes);
  object("quants", swept_quants(before.quants, estimator), swept_quants(after.quants, estimator));
}

// A variant has its model's answers, so what can go wrong is that many vanish or change models.
void object_to_variants(SQLite::Database& before, const std::vector<RecordChange>& changes,
                        const GateLimits& limits, std::vector<std::string>& found) {
  for (const RecordChange& change : changes) {
    if (change.table != "variants" || change.count < fewest_variants_that_count) {
      continue;
    }
    const std::int64_t published = before.execAndGet("SELECT count(*) FROM variants").getInt64();
    const auto exceeds = [&](double pct) {
      return 100.0 * static_cast<double>(change.count) > pct * static_cast<double>(published);
    };
    if (change.change == ChangeKind::removed && exceeds(limits.max_shrink_pct)) {
      found.push_back(
          fmt::format("the catalog shrank: {} of the {} published variants are gone, more than {}% "
                      "(--max-shrink): {}",
                      change.count, published, limits.max_shrink_pct, change.key));
    } else if (change.fields.contains("variant_of") && exceeds(limits.max_flipped_pct)) {
      found.push_back(
          fmt::format("{} of the {} published variants moved to another model, more than {}% "
                      "(--max-flipped): {}",
                      change.count, published, limits.max_flipped_pct, change.key));
    }
  }
}

}  // namespace

std::vector<std::string> objections(SQLite::Database& before, const Catalog& after,
                                    const std::vector<RecordChange>& changes, Estimator estimator,
                                    const GateLimits& limits) {
  std::vector<std::string> found;
  const Catalog guessed = read_catalog(before);
  object_to_prices(guessed, after, limits, found);
  object_to_losses(guessed, after, estimator, limits, found);
  object_to_variants(before, changes, limits, found);
  if (!teach_new_facts(before, changes)) {
    object_to_shifts(guessed, after, changes, estimator, limits, found);
    return found;
  }
  const Catalog taught = read_catalog(before);
  object_to_shifts(taught, after, changes, estimator, limits, found);
  const GateLimits of_guesses{.max_flipped_pct = 100,
                              .max_jump_pct = std::max(guess_error_pct, limits.jump_pct())};
  object_to_shifts(guessed, taught, changes, estimator, of_guesses, found);
  return found;
}

void check_sweepable(const Dimensions& dimensions) {
  for (const auto& [kind, is_missing] : {std::pair("workload", dimensions.workloads.empty()),
                                         {"quant in the grid", dimensions.quants.empty()},
                                         {"mode", dimensions.modes.empty()}}) {
    if (is_missing) {
      throw Error(ExitCode::refused,
                  fmt::format("not published: the catalog has no {}. Ingest one, or bring back "
                              "what was removed with `fitgrid ingest --bundled`",
                              kind));
    }
  }
}

void check_not_empty(const GridShape& shape) {
  if (shape.cells() == 0) {
    throw Error(ExitCode::refused,
                fmt::format("not published: the catalog is empty, with {} models and {} devices "
                            "(`fitgrid ingest --bundled` adds the bundled ones). The published "
                            "results are as they were. If this is meant, run again with --force",
                            shape.models, shape.hardware));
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

}  // namespace fitgrid
