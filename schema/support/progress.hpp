#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "schema/support/clock.hpp"

namespace fitgrid {

// One line on a terminal, redrawn with the rate and the time left, and erased at the end.
// Where stderr is no terminal it prints nothing.
class ProgressLine {
 public:
  // `things` are what is counted. A total of 0 is not known.
  ProgressLine(std::string title, std::string things, std::int64_t total, bool wanted);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(std::int64_t done);
  // Draws at once, with why nothing moves.
  void pause(std::string_view reason) const;

 private:
  void draw(std::string_view ending) const;

  std::string title_;
  std::string things_;
  std::int64_t total_;
  std::int64_t done_ = 0;
  bool is_shown_;
  Stopwatch stopwatch_;
  double next_draw_seconds_ = 0;
};

}  // namespace fitgrid
