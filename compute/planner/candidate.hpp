#pragma once

// A group of choices on one device, and what earlier searches there have learnt of it.

#include <limits>

#include "compute/planner/choices.hpp"

namespace fitgrid {

// How hard a task is. A choice is no faster where each of these is as large.
struct TaskLoad {
  int context_tokens = 0;
  int depth_tokens = 0;
  int prompt_tokens = 0;
  int users = 0;
};

// What a trial of a group's first choice says of the whole group.
struct PaceBound {
  TaskLoad load;
  double expected_tok_s = std::numeric_limits<double>::infinity();
  double token_ms = 0;  // cautious and as it is scored, like the next two
  double ttft_ms = 0;
  double batched_ttft_ms = 0;  // the least with a larger micro-batch
  bool is_offloaded = false;
};

struct Trials {
  PaceBound alone;
  PaceBound shorter;  // for a context under that of `alone`
  PaceBound several;
  const Task* paced = nullptr;  // whose pace on the device the first choice has in `pace`
  Pace pace;

  PaceBound& alone_at(const TaskLoad& load) {
    return load.context_tokens < alone.load.context_tokens ? shorter : alone;
  }

  // As much of them as holds under this load.
  PaceBound bound_under(const TaskLoad& load);
};

// Every search reads hundreds of these, so they are small, and copy what it needs of the offer.
struct Candidate {
  const ChoiceGroup* group = nullptr;
  const Offer* offer = nullptr;
  double ease = 1;  // of its runtime on this device
  double ceiling = 0;
  std::int64_t room_mgib = 0;  // for weights, cache and buffers
  int gpu_count = 1;
  int cache_copies = 1;
  int trials_place = -1;  // none, until its bounds are first asked for
  bool embedding_on_host = false;
  bool can_offload = false;
};

Candidate candidate_of(const ChoiceGroup& group, const Offer& offer, double ease);

}  // namespace fitgrid
