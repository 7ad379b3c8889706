#include "exporters/reports/diff_report.hpp"

#include <limits>
#include <map>

#include <fmt/format.h>

#include "exporters/reports/changed_pages.hpp"
#include "exporters/reports/night_report.hpp"
#include "exporters/reports/results_diff.hpp"
#include "exporters/terminal/text.hpp"
#include "schema/catalog/changes.hpp"
#include "schema/sqlite/record_json.hpp"

namespace fitgrid {
namespace {

constexpr std::int64_t rows_in_a_table = 40;
constexpr std::size_t changes_shown_for_a_night = 10;

// Counts changes by their kind, and says which are within the limit.
class Tally {
 public:
  explicit Tally(std::int64_t limit) : limit_(limit) {}

  bool add(std::string_view kind) {
    ++counts_[kind];
    return total_++ < limit_;
  }

  [[nodiscard]] Json json(std::span<const std::string_view> kinds) {
    Json counts = {{"total", total_}};
    for (const std::string_view kind : kinds) {
      counts[std::string(kind)] = counts_[kind];
    }
    return counts;
  }

  void print(std::string_view title, std::string_view none, std::string_view joiner,
             const TextTable& table) const {
    const Style style = stdout_style();
    std::vector<std::string> parts;
    parts.reserve(counts_.size());
    for (const auto& [kind, count] : counts_) {
      parts.push_back(fmt::format("{} {} {}", with_commas(count), joiner, kind));
    }
    if (total_ == 0) {
      fmt::print("\n{}\n", style.bold(none));
      return;
    }
    fmt::print("\n{}\n{}", style.bold(fmt::format("{}: {}", title, fmt::join(parts, ", "))),
               table.text(style, "  "));
    if (total_ > limit_) {
      fmt::print("  and {} more; see --limit and --format json\n", with_commas(total_ - limit_));
    }
  }

 private:
  std::int64_t limit_;
  std::int64_t total_ = 0;
  std::map<std::string_view, std::int64_t> counts_;
};

Json answer_json(const ResultRow& row) {
  return {{"quant", row.quant.slug},
          {"fit", name_of(row.outcome.fit)},
          {"verdict", name_of(row.outcome.verdict)},
          {"grade", name_of(row.outcome.grade)},
          {"score", row.cell.score}};
}

std::string answer_text(const ResultRow& row) {
  return fmt::format("{} {} {}", name_of(row.outcome.grade), row.quant.slug,
                     name_of(row.outcome.verdict));
}

Json place_json(const ResultRow& row) {
  return {
      {"model", row.model.slug}, {"hardware", row.hardware.slug}, {"workload", row.workload.slug}};
}

// Without what both have, since a list of commands is long.
std::string advice_text(std::vector<std::string> these, const std::vector<std::string>& others) {
  if (!std::ranges::is_permutation(these, others)) {
    std::erase_if(these, [&](auto& item) { return std::ranges::count(others, item) > 0; });
  }
  return these.empty() ? "-" : fmt::format("{:.70}", fmt::format("{}", fmt::join(these, ", ")));
}

void print_records(const Json& changes, const Json& nights, const Style& style) {
  TextTable table({{}, {}, {}, {}});
  for (const char* kind : {"models", "hardware", "quants", "workloads"}) {
    for (const char* change : {"added", "removed"}) {
      for (const Json& slug : changes.at(kind).at(change)) {
        table.add_row({kind, change, slug});
      }
    }
    for (const Json& record : changes.at(kind).at("changed")) {
      table.add_row({kind, "changed", record.at("slug"), field_changes_text(record.at("fields"))});
    }
  }
  if (changes.at("calibration_changed")) {
    table.add_row({"calibration", "changed"});
  }
  if (table.row_count() == 0 &&
      std::ranges::any_of(nights, [](const Json& night) { return !night.at("changes").empty(); })) {
    return;  // such as prices and variants, which the nights list
  }
  fmt::print("\n{}\n{}", style.bold(table.row_count() > 0 ? "Records" : "No record changed."),
             table.text(style, "  "));
}

void print_nights(const Json& nights, const Style& style) {
  for (const Json& night : nights) {
    fmt::print("\n{} ({}), by {}, fitgrid {}, {}\n", style.bold(shown("", night.at("night"))),
               shown("", night.at("published_at")), published_by_text(night),
               shown("", night.at("fitgrid_version")), shown("", night.at("estimator")));
    const Json& changes = night.at("changes");
    for (std::size_t place = 0; place < std::min(changes.size(), changes_shown_for_a_night);
         ++place) {
      fmt::print("  {}\n", printable(changes[place].at("text").get<std::string>()));
    }
    if (changes.size() > changes_shown_for_a_night) {
      fmt::print("  and {} more; see --format json\n", changes.size() - changes_shown_for_a_night);
    }
  }
}

void print_pages(const ChangedPages& pages, const Style& style) {
  fmt::print("\n{}\n",
             style.bold(fmt::format(
                 "Pages: {} changed, {} added, {} removed", with_commas(std::ssize(pages.changed)),
                 with_commas(std::ssize(pages.added)), with_commas(std::ssize(pages.removed)))));
  ChangedPages::fields(pages, [](const char* change, const std::vector<std::string>& slugs) {
    for (const std::string& slug : slugs) {
      fmt::print("  {:7}  {}\n", change, slug);
    }
  });
}

}  // namespace

void print_diff_table(const DiffRequest& request) {
  ResultsDiff diff(request);
  const Json changes = diff.catalog_changes();
  const Style style = stdout_style();
  for (const char* side : {"before", "after"}) {
    const Json& run = changes.at(side);
    fmt::print("{:6}  {}, fitgrid {}, {}\n", side, shown("", run.at("computed_at")),
               shown("", run.at("fitgrid_version")), shown("", run.at("estimator")));
  }
  if (request.recomputed && changes.at("before").at("fitgrid_version") != FITGRID_VERSION) {
    fmt::print(
        "This fitgrid computed the earlier night again, so what an upgrade did to the "
        "answers is not listed.\n");
  }
  print_records(changes, request.nights, style);
  print_nights(request.nights, style);

  TextTable verdicts({{"Model"},
                      {"Hardware"},
                      {"Workload"},
                      {"Before"},
                      {"After"},
                      {"Fits changed", true},
                      {"Cause"}});
  TextTable advice({{"Model"}, {"Hardware"}, {"Workload"}, {"Of"}, {"No longer"}, {"Now"}});
  Tally causes(request.limit.value_or(rows_in_a_table));
  Tally parts = causes;
  diff.for_each_changed_answer([&](const ChangedAnswer& change) {
    const ResultRow& row = change.after;
    if (change.has_other_verdict && causes.add(change.cause)) {
      verdicts.add_row({row.model.slug, row.hardware.slug, row.workload.slug,
                        answer_text(change.before), answer_text(row),
                        fmt::to_string(change.fits_changed), std::string(change.cause)});
    }
    for (const auto& [part, before, after] : change.advice) {
      if (parts.add(name_of(part))) {
        advice.add_row({row.model.slug,
                        part == AdvicePart::best_hardware ? "any" : row.hardware.slug,
                        row.workload.slug, std::string(name_of(part)), advice_text(before, after),
                        advice_text(after, before)});
      }
    }
  });
  causes.print("Verdicts changed", "No verdict changed.", "by", verdicts);
  parts.print("Advice changed", "No advice changed.", "in", advice);
  if (request.with_pages) {
    print_pages(changed_pages(request.before, request.after), style);
  } else {
    fmt::print("\nTo list the pages whose documents changed, add --pages.\n");
  }
}

// There can be millions of changes, so the document is written around them as they come.
void print_diff_json(const DiffRequest& request) {
  ResultsDiff diff(request);
  Json head = diff.catalog_changes();
  head["nights"] = request.nights;
  head["pages"] =
      request.with_pages ? record_json(changed_pages(request.before, request.after)) : Json();
  fmt::print("{{\n");
  for (const auto& [name, value] : head.items()) {
    fmt::print("\"{}\": {},\n", name, json_text(value));
  }
  const char* separator = "\n";
  const auto print_item = [&](const ResultRow& row, const Json& members) {
    Json item = place_json(row);
    item.update(members);
    fmt::print("{}{}", std::exchange(separator, ",\n"), json_text(item));
  };
  Tally causes(request.limit.value_or(std::numeric_limits<std::int64_t>::max()));
  Tally parts = causes;
  std::int64_t with_other_advice = 0;
  fmt::print("\"verdicts\": [");
  diff.for_each_changed_answer([&](const ChangedAnswer& change) {
    with_other_advice += change.advice.empty() ? 0 : 1;
    if (change.has_other_verdict && causes.add(change.cause)) {
      print_item(change.after, {{"before", answer_json(change.before)},
                                {"after", answer_json(change.after)},
                                {"fits_changed", change.fits_changed},
                                {"cause", change.cause}});
    }
  });
  fmt::print("\n],\n\"verdict_counts\": {},\n\"advice\": [",
             json_text(causes.json(name_list("data", "engine", "both"))));
  separator = "\n";
  if (with_other_advice > 0) {
    diff.for_each_changed_answer([&](const ChangedAnswer& change) {
      for (const ChangedAdvice& advice : change.advice) {
        if (parts.add(name_of(advice.part))) {
          Json members = record_json(advice);
          if (advice.part == AdvicePart::best_hardware) {
            members["hardware"] = nullptr;
          }
          print_item(change.after, members);
        }
      }
    });
  }
  fmt::print("\n],\n\"advice_counts\": {}\n}}\n", json_text(parts.json(names_of<AdvicePart>)));
}

}  // namespace fitgrid
