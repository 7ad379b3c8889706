#include "exporters/formats/site/top_picks.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "exporters/page/facts.hpp"
#include "exporters/page/plan.hpp"

namespace fitgrid {
namespace {

// "Good" is this share of the best score. The bar is lowered until one is clearly faster.
constexpr std::array good_score_shares = {0.8, 0.7, 0.6, 0.5};
constexpr double clearly_faster = 1.25;

// The longest of these at which a plan still has the least of those shares.
constexpr std::array long_contexts_tokens = {131'072, 65'536, 32'768};

// The order of a ranking in the balanced mode.
auto merit_of(const Standing& standing) {
  return std::tuple(100 * standing.score + standing.score_remainder_centi,
                    standing.decode_centi_tok_s);
}

}  // namespace

TopPicks::TopPicks(ExportSource& source, const PlanTables& tables)
    : dimensions_(source.dimensions()),
      selection_(source.selection()),
      tables_(tables),
      by_device_(dimensions_.hardware.size()),
      words_by_model_(dimensions_.models.size()) {
  const auto pick_for = [&](const Lane& /*lane*/, int device) {
    for (const int workload : selection_.workloads.ids) {
      for (const double ram_gib : dimensions_.hardware[device].ram_sizes_gib()) {
        by_device_[device][{workload, ram_gib}] = choose(device, workload, ram_gib);
      }
    }
  };
  source.for_each(selection_.hardware.ids, pick_for);
  for (const auto& of_device : by_device_) {
    for (const auto& [key, picks] : of_device) {
      for (const Picked& picked : picks) {
        words_by_model_[picked.model].try_emplace(picked.plan);
      }
    }
  }
  std::vector<int> models = selection_.models.ids;
  std::erase_if(models, [&](int model) { return words_by_model_[model].empty(); });
  source.for_each(models, [&](Lane& lane, int model) {
    lane.reader.read(dimensions_, model, lane.block);
    for (auto& [plan, words] : words_by_model_[model]) {
      const Need& need = lane.block.needs[plan->need_id];
      words = {setup_text(dimensions_, need),
               first_command(lane.block, need, plan->machine_words_id)};
    }
  });
}

std::vector<TopPicks::Picked> TopPicks::choose(int device, int workload, double ram_gib) const {
  const auto running = [&](std::string_view kind, const auto& is_task) {
    std::vector<Picked> found;
    for (const int model : selection_.models.ids) {
      const ListedPlan* last = nullptr;
      for (const ListedPlan& plan : tables_.of_pair(model, device)) {
        last = is_task(plan) && plan.least_ram_gib <= static_cast<float>(ram_gib) ? &plan : last;
      }
      if (last != nullptr && last->standing.grade != Grade::f) {
        found.push_back({kind, model, last});
      }
    }
    std::ranges::stable_sort(found, std::greater(),
                             [](const Picked& each) { return merit_of(each.plan->standing); });
    return found;
  };
  const std::vector<Picked> usual = running("best", [&](const ListedPlan& plan) {
    return plan.is_usual && plan.workload_id == workload;
  });
  if (usual.empty()) {
    return {};
  }
  const Standing& best = usual.front().plan->standing;
  const auto speed_of = [](const Picked& each) { return each.plan->standing.decode_centi_tok_s; };
  std::vector<Picked> picks = {usual.front(), usual.front()};
  for (const double share : good_score_shares) {
    const auto end = std::ranges::find_if(
        usual, [&](const Picked& each) { return each.plan->standing.score < share * best.score; });
    const Picked& fastest = *std::ranges::max_element(usual.begin(), end, {}, speed_of);
    if (speed_of(fastest) >= clearly_faster * best.decode_centi_tok_s) {
      picks.back() = fastest;
      break;
    }
  }
  picks.back().kind = "fastest";
  for (const int tokens : long_contexts_tokens) {
    const std::vector<Picked> found = running("long", [&](const ListedPlan& plan) {
      return plan.is_rung && plan.context_tokens == tokens;
    });
    if (!found.empty() && found[0].plan->standing.score >= good_score_shares.back() * best.score) {
      picks.push_back(found[0]);
      break;
    }
  }
  return picks;
}

Json TopPicks::entry(const Picked& picked, int device) const {
  const ListedPlan& plan = *picked.plan;
  const GridModel& model = dimensions_.models[picked.model];
  const Worded& words = words_by_model_[picked.model].at(&plan);
  const GridCell cell = plan.standing.cell();
  constexpr auto figures = name_list("fit", "grade", "score", "decode_tok_s", "ttft_ms");
  Json json = {{"kind", picked.kind},
               {"model", model.slug},
               {"name", model.name},
               {"context_tokens", plan.context_tokens},
               {"chosen_context", picked.kind == "long" ? Json(plan.context_tokens) : Json()},
               {"setup", words.setup},
               {"command", json_or_null(words.command)}};
  standing_columns(dimensions_.hardware[device], dimensions_.quant(plan.standing.quant_id), cell,
                   cell.outcome, adder_to(json, figures));
  return json;
}

Json TopPicks::by_ram(int device, int workload) const {
  const GridHardware& hardware = dimensions_.hardware[device];
  const auto list = [&](double ram_gib) {
    Json entries = Json::array();
    for (const Picked& picked : by_device_[device].at({workload, ram_gib})) {
      entries.push_back(entry(picked, device));
    }
    return entries;
  };
  Json lists = {{"usual", list(hardware.installed_ram_gib())}};
  if (hardware.used_host_ram_gib) {
    for (const double ram_gib : usual_ram_sizes_gib) {
      lists[fmt::to_string(ram_gib)] = list(ram_gib);
    }
  }
  return lists;
}

}  // namespace fitgrid
