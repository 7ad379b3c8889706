#include "cli/nightly/progress.hpp"

#include <cstdio>

#include <unistd.h>

namespace fitgrid {
namespace {

constexpr double seconds_between_draws = 0.1;
constexpr const char* erase_line = "\r\033[K";

}  // namespace

ProgressLine::ProgressLine(std::int64_t total, bool wanted)
    : total_(total), is_shown_(wanted && ::isatty(STDERR_FILENO) == 1) {}

ProgressLine::~ProgressLine() {
  if (is_shown_) {
    std::fputs(erase_line, stderr);
  }
}

void ProgressLine::update(std::int64_t done) {
  const double seconds = stopwatch_.seconds();
  if (!is_shown_ || seconds < next_draw_seconds_ || done == 0) {
    return;
  }
  next_draw_seconds_ = seconds + seconds_between_draws;
  const double per_second = static_cast<double>(done) / seconds;
  std::fputs(fmt::format("{}sweep: {:3}%, {:.2f} million results/s, {:.0f} s left", erase_line,
                         100 * done / total_, per_second / 1e6,
                         static_cast<double>(total_ - done) / per_second)
                 .c_str(),
             stderr);
}

}  // namespace fitgrid
