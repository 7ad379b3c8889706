#include "compute/planner/planner.hpp"

#include <atomic>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <oneapi/tbb/concurrent_vector.h>
#include <oneapi/tbb/parallel_for_each.h>

#include "ingest/ingest.hpp"

namespace fitgrid {
namespace {

class Planning : public testing::Test {
 protected:
  static constexpr double quality = 70;

  template <class Records>
  const auto& any_of(const Records& records) {
    return records[random() % records.size()];
  }

  bool one_in(unsigned count) { return random() % count == 0; }

  PlanLimits any_limits() {
    PlanLimits limits;
    limits.users = one_in(3) ? any_of(std::array{2, 4, 16, 64}) : 1;
    limits.raises_gpu_share = one_in(5);
    limits.is_on_device = one_in(6);
    limits.min_decode_tok_s = one_in(4) ? any_of(std::array{5, 20, 60}) : 0;
    limits.least_score = one_in(8) ? 45 : 0;
    limits.least_objective = one_in(8) ? 0.7 : 0;
    if (one_in(2)) {
      limits.host_ram_gib = any_of(usual_ram_sizes_gib);
    }
    if (one_in(8)) {
      limits.other_than = Runtime::llama_cpp;
    }
    if (one_in(8)) {
      limits.max_ttft_ms = 3000;
    }
    if (limits.users > 1 && one_in(3)) {
      limits.tokens_each = 1500;
    }
    return limits;
  }

  std::deque<Task> every_task() {
    std::deque<Task> tasks;
    for (const Workload& workload : catalog.workloads) {
      tasks.push_back({workload, quality});
    }
    return tasks;
  }

  Catalog catalog = bundled_catalog();
  SpeedModel speeds = speed_model(catalog.calibration);
  std::mt19937 random{26};
};

std::optional<std::pair<int, double>> choice_and_objective(const std::optional<FoundPlan>& found) {
  return found ? std::optional(std::pair(found->choice, found->objective)) : std::nullopt;
}

// What one search learns prunes the next, so each planner answers many questions in any order.
TEST_F(Planning, ThePrunedSearchEqualsTheExhaustiveOne) {
  int planned = 0;
  for (int trial = 0; trial < 120; ++trial) {
    const Model& model = any_of(catalog.models);
    Launch launch;
    launch.states_vision = one_in(5);
    Choices choices(model, catalog.quants, launch);
    FittedOffers offers(model);
    Planner planner(choices, offers);
    FittedOffers same_offers(model);
    Planner exhaustive(choices, same_offers);
    std::deque<Task> tasks = every_task();
    for (const int tokens : {2048, 32768, 131072}) {
      tasks.push_back({any_of(catalog.workloads), quality, tokens});
    }
    for (int visit = 0; visit < 4; ++visit) {
      const Hardware& hardware = any_of(catalog.hardware);
      const DeviceOffers device(speeds, setup_of(hardware), catalog.quants);
      offers.move_to(device);
      planner.start_device();
      same_offers.move_to(device);
      for (int question = 0; question < 15; ++question) {
        Task& task = tasks[random() % tasks.size()];
        const PlanLimits limits = any_limits();
        exhaustive.start_device();
        const auto expected = choice_and_objective(exhaustive.best_of_all(task, limits));
        ASSERT_EQ(choice_and_objective(planner.best(task, limits)), expected)
            << model.slug << " on " << hardware.slug << ", question " << question;
        planned += expected ? 1 : 0;
      }
    }
  }
  EXPECT_GT(planned, 3000);
}

TEST_F(Planning, AnOfferThatQuantsShareIsTheOneThatEachWouldHaveAlone) {
  const Model& model = *find_slug(catalog.models, "qwen-3.6-35b-a3b");
  std::deque<QuantizedModel> builds;
  for (const Quant& quant : catalog.quants) {
    builds.push_back(quantized_model(model, quant, quant.runtime));
  }
  int running = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const Hardware& hardware = any_of(catalog.hardware);
    const DeviceOffers shared(speeds, setup_of(hardware), catalog.quants);
    for (int quant = 0; quant < std::ssize(builds); ++quant) {
      const DeviceOffers alone(speeds, setup_of(hardware), {&catalog.quants[quant], 1});
      const Demand demand = demand_of(builds[quant], catalog.workloads.front(), quality);
      const GridCell cell = estimate_fit_and_speed(demand, *alone.of(0));
      ASSERT_TRUE(estimate_fit_and_speed(demand, *shared.of(quant)) == cell)
          << catalog.quants[quant].slug << " on " << hardware.slug;
      running += cell.has_speed ? 1 : 0;
    }
  }
  EXPECT_GT(running, 1000);
}

// Every model, device and workload: once for each size of RAM, and once with half as much memory
// again on the device.
TEST_F(Planning, MoreRamOrMoreDeviceMemoryNeverGivesAWorsePlan) {
#ifndef NDEBUG
  std::erase_if(catalog.models, [&](const Model&) { return !one_in(60); });
#endif
  std::deque<std::pair<DeviceOffers, DeviceOffers>> devices;
  for (const Hardware& hardware : catalog.hardware) {
    auto larger = setup_of(hardware);
    for (Hardware& card : larger.cards) {
      card.memory_gib *= 1.5;
      card.usable_memory_gib =
          card.usable_memory_gib ? *card.usable_memory_gib * 1.5 : card.usable_memory_gib;
    }
    devices.emplace_back(DeviceOffers(speeds, setup_of(hardware), catalog.quants),
                         DeviceOffers(speeds, larger, catalog.quants));
  }
  const auto objective_of = [](const std::optional<FoundPlan>& plan) {
    return plan ? plan->objective : 0;
  };
  const auto score_of = [](const std::optional<FoundPlan>& plan) {
    return plan ? estimate_fit_and_speed(*plan->demand, *plan->offer, plan->memory).score : 0;
  };
  tbb::concurrent_vector<std::string> faults;
  std::atomic gains_by_ram = 0;
  std::atomic gains_by_memory = 0;
  tbb::parallel_for_each(catalog.models, [&](const Model& model) {
    Choices choices(model, catalog.quants, {});
    FittedOffers offers(model);
    FittedOffers larger_offers(model);
    Planner planner(choices, offers);
    Planner larger_planner(choices, larger_offers);
    std::deque<Task> tasks = every_task();
    const auto compare = [&](Task& task) {
      const auto check = [&](bool holds, std::string_view with) {
        if (!holds) {
          faults.push_back(fmt::format("{} on {} for {} with more {}", model.slug,
                                       offers.setup().card().slug, task.workload.slug, with));
        }
      };
      const auto plans = plans_by_ram(planner, task, {}, usual_ram_sizes_gib);
      check(std::ranges::is_sorted(plans, {}, objective_of), "RAM");
      check(std::ranges::is_sorted(plans, {}, score_of), "RAM, by score");
      gains_by_ram += objective_of(plans.back()) > objective_of(plans.front()) ? 1 : 0;
      const double gain =
          objective_of(larger_planner.best(task)) - objective_of(planner.best(task));
      // Unlike cards share the layers by their room, so more of it can favour the slower one.
      const double allowed_loss = offers.setup().has_unlike_cards() ? 0.01 : 1e-9;
      check(gain >= -allowed_loss, fmt::format("device memory, by {}", gain));
      gains_by_memory += gain > 0 ? 1 : 0;
    };
    for (const auto& [device, larger] : devices) {
      offers.move_to(device);
      planner.start_device();
      larger_offers.move_to(larger);
      larger_planner.start_device();
      std::ranges::for_each(tasks, compare);
    }
  });
  EXPECT_THAT(faults, testing::IsEmpty()) << faults.size();
  EXPECT_GT(gains_by_ram, 100);
  EXPECT_GT(gains_by_memory, 100);
}

}  // namespace
}  // namespace fitgrid
