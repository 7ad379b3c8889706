#include "exporters/page/lists.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include "exporters/page/costs.hpp"
#include "exporters/page/facts.hpp"
#include "schema/sqlite/record_io.hpp"

namespace fitgrid {
namespace {

using Ranked = RankedLists::Ranked;

constexpr const char* ranking_query =
    "SELECT model, quant, fit, grade, score, rank_score, decode_tok_s FROM rankings "
    "WHERE hardware = ? AND workload = ? AND mode = ? "
    "ORDER BY rank_score DESC, decode_tok_s DESC, model";

std::vector<Ranked> read_ranking(SQLite::Statement& query, const std::array<std::string, 3>& key) {
  query.reset();
  for (int index = 0; index < std::ssize(key); ++index) {
    query.bind(index + 1, key[index]);
  }
  return read_records<Ranked>(query);
}

std::vector<Ranked> ranking_of(const std::vector<ResultRow>& plans, const Mode& mode) {
  std::vector<Ranked> ranking;
  ranking.reserve(plans.size());
  for (const ResultRow& row : plans) {
    ranking.push_back({row.model.slug, row.quant.slug, row.outcome.fit, row.outcome.grade,
                       row.cell.score, rank_score(row.cell, row.pick, mode).value.real(),
                       Decimal<2>{row.cell.decode_centi_tok_s}.real()});
  }
  std::ranges::sort(ranking, {}, [](const Ranked& ranked) {
    return std::tuple(-ranked.rank_score, -ranked.decode_tok_s, std::string_view(ranked.model));
  });
  return ranking;
}

// Models and hardware are stored in the order of their slugs.
template <class Record>
const Record& sorted_record(const std::vector<Record>& records, const std::string& slug) {
  return *std::ranges::lower_bound(records, slug, {}, &Record::slug);
}

Json with_ranking(Json entry, const Ranked& ranked) {
  entry.update(Json{{"quant", ranked.quant},
                    {"fit", name_of(ranked.fit)},
                    {"grade", name_of(ranked.grade)},
                    {"score", ranked.score},
                    {"rank_score", ranked.rank_score},
                    {"decode_tok_s", ranked.decode_tok_s}});
  return entry;
}

// All that any page of the device can list: the best few, and each model that is smaller than all
// its better relatives. Where larger ones are listed, those are the models that fewer than five
// larger ones of higher quality precede.
void keep_listable(std::vector<Ranked>& ranking, const Dimensions& dimensions, bool larger_only) {
  const auto model_of = [&](const Ranked& ranked) -> const GridModel& {
    return sorted_record(dimensions.models, ranked.model);
  };
  std::vector<Ranked> kept;
  if (!larger_only) {
    std::map<std::string, double> least_params_b;
    for (Ranked& ranked : ranking) {
      const GridModel& model = model_of(ranked);
      const auto [least, is_first] = least_params_b.try_emplace(model.lineage, model.params_b);
      if (kept.size() <= listed_count || is_first || model.params_b < least->second) {
        kept.push_back(std::move(ranked));
      }
      least->second = std::min(least->second, model.params_b);
    }
    ranking = std::move(kept);
    return;
  }
  std::ranges::stable_sort(ranking, std::greater(),
                           [&](const Ranked& ranked) { return model_of(ranked).quality; });
  for (Ranked& ranked : ranking) {
    const double size = model_of(ranked).params_b;
    const auto hides_it = [&](const Ranked& other) { return model_of(other).params_b >= size; };
    if (std::ranges::count_if(kept, hides_it) < static_cast<std::ptrdiff_t>(listed_count)) {
      kept.push_back(std::move(ranked));
    }
  }
  ranking = std::move(kept);
}

const HardwareLists& stored_lists(const ResultRow& row, const Mode& mode) {
  return row.block.advice.hardware_lists.at(row.workload.slug).at(mode.slug);
}

Json listed_device(const ResultRow& row, const std::string& slug, const Mode& mode) {
  const GridHardware& device = sorted_record(row.dimensions.hardware, slug);
  const ResultRow there = result_row(row.dimensions, row.block, device.id, row.workload.id);
  Json standing = Json::object();
  standing_columns(device, there.quant, there.cell, there.outcome, adder_to(standing));
  standing["rank_score"] = term_json(rank_score(there.cell, there.pick, mode));
  Json entry = {{"hardware", device.slug},
                {"name", device.name},
                {"launch_price_usd", json_or_null(device.total_price_usd())}};
  entry.update(members(standing, {"tok_s_per_usd", "tok_s_per_watt", "quant", "fit", "grade",
                                  "score", "rank_score", "decode_tok_s"}));
  entry.update(price_members(row.dimensions, device));
  entry["rent_usd_per_hour"] = json_or_null(device.rent_usd_per_hour);
  entry["tok_s_per_machine_usd"] =
      term_json(tok_s_per_machine_usd(device, standing.at("decode_tok_s").get<double>()));
  return entry;
}

}  // namespace

RankedLists::RankedLists(SQLite::Database& results, const Dimensions& dimensions)
    : dimensions_(dimensions),
      ranking_of_([query = std::make_shared<SQLite::Statement>(results, ranking_query)](
                      const Key& key, const Mode& /*mode*/) { return read_ranking(*query, key); }) {
}

RankedLists::RankedLists(const Dimensions& dimensions, std::vector<ResultRow> plans)
    : dimensions_(dimensions),
      ranking_of_([plans = std::move(plans)](const Key& /*key*/, const Mode& mode) {
        return ranking_of(plans, mode);
      }) {}

const std::vector<Ranked>& RankedLists::listable_models(const ResultRow& row, const Mode& mode) {
  const Key key = {row.hardware.slug, row.workload.slug, mode.slug};
  const auto [ranking, is_new] = device_lists_.try_emplace(key);
  if (is_new) {
    ranking->second = ranking_of_(key, mode);
    keep_listable(ranking->second, dimensions_, row.block.advice.more_models == MoreModels::larger);
  }
  return ranking->second;
}

const Ranked* RankedLists::smaller_relative(const ResultRow& row, const Mode& mode) {
  const int score_to_beat = std::max(row.cell.score, in_quant(row, std::nullopt).cell.score);
  for (const Ranked& ranked : listable_models(row, mode)) {
    const GridModel& model = sorted_record(dimensions_.models, ranked.model);
    if (model.params_b < row.model.params_b && model.lineage == row.model.lineage) {
      return ranked.score > score_to_beat ? &ranked : nullptr;
    }
  }
  return nullptr;
}

Json RankedLists::alternatives(const ResultRow& row, const Mode& mode) {
  Json list = Json::array();
  const auto add = [&](AlternativeKind kind, Json facts, const std::string& model,
                       const std::string& hardware) {
    facts["speed_digits"] = json_or_null(row.block.advice.speed_digits);
    list.push_back(coded("alternative", name_of(kind), facts));
    list.back().update(Json{{"model", model}, {"hardware", hardware}});
  };
  if (row.pick.alternatives.has(AlternativeKind::smaller_model)) {
    if (const Ranked* relative = smaller_relative(row, mode)) {
      const std::string& name = sorted_record(dimensions_.models, relative->model).name;
      add(AlternativeKind::smaller_model, with_ranking({{"name", name}}, *relative),
          relative->model, row.hardware.slug);
    }
  }
  if (row.pick.alternatives.has(AlternativeKind::rent)) {
    const std::string& slug = stored_lists(row, mode).at("to_rent").front();
    add(AlternativeKind::rent, listed_device(row, slug, mode), row.model.slug, slug);
  }
  return list;
}

Json RankedLists::more_models(const ResultRow& row, const Mode& mode) {
  const bool larger_only = row.block.advice.more_models == MoreModels::larger;
  Json list = Json::array();
  for (const Ranked& ranked : listable_models(row, mode)) {
    const GridModel& model = sorted_record(dimensions_.models, ranked.model);
    const bool listed =
        larger_only ? model.params_b > row.model.params_b : model.slug != row.model.slug;
    if (listed && list.size() < listed_count) {
      list.push_back(with_ranking(
          {{"model", model.slug}, {"name", model.name}, {"params_b", model.params_b}}, ranked));
    }
  }
  return list;
}

Json hardware_lists_section(const ResultRow& row, const Mode& mode) {
  Json section = Json::object();
  for (const auto& [name, slugs] : stored_lists(row, mode)) {
    Json& list = section[name] = Json::array();
    for (const std::string& slug : slugs) {
      list.push_back(listed_device(row, slug, mode));
    }
  }
  return section;
}

}  // namespace fitgrid
