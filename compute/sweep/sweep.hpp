#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "compute/sweep/grid_estimator.hpp"

namespace fitgrid {

class ResultsWriter;

// Runs `work` with that many threads, or with one for each core if it is 0. It bounds every
// parallel loop inside, in `sweep` and in `grid_estimator` alike.
void with_threads(int threads, const std::function<void()>& work);

// Called in order, by one thread at a time, with the number of results done.
using OnProgress = std::function<void(std::int64_t)>;

struct SweepReport {
  std::int64_t results = 0;
  std::array<std::int64_t, names_of<Fit>.size()> results_by_fit{};
  std::optional<std::string> contradiction;  // the first one found
};

// Workers estimate a model each, and one writer copies their blocks in order, so the file is the
// same for any number of threads. With no writer, the results are only counted and checked.
SweepReport sweep(const GridEstimator& estimator, ResultsWriter* writer,
                  const OnProgress& on_progress);

}  // namespace fitgrid
