#include "schema/support/progress.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include <unistd.h>

namespace fitgrid {
namespace {

constexpr double seconds_between_draws = 0.1;
constexpr const char* erase_line = "\r\033[K";

}  // namespace

ProgressLine::ProgressLine(std::string title, std::string things, std::int64_t total, bool wanted)
    : title_(std::move(title)),
      things_(std::move(things)),
      total_(total),
      is_shown_(wanted && ::isatty(STDERR_FILENO) == 1) {}

ProgressLine::~ProgressLine() {
  if (is_shown_) {
    std::fputs(erase_line, stderr);
  }
}

void ProgressLine::update(std::int64_t done) {
  done_ = done;
  const double seconds = stopwatch_.seconds();
  if (!is_shown_ || seconds < next_draw_seconds_ || done == 0) {
    return;
  }
  next_draw_seconds_ = seconds + seconds_between_draws;
  const double per_second = static_cast<double>(done) / seconds;
  const std::string rate = per_second >= 1e5
                               ? fmt::format("{:.2f} million {}/s", per_second / 1e6, things_)
                               : fmt::format("{:.0f} {}/s", per_second, things_);
  draw(total_ == 0 ? rate
                   : fmt::format("{}, {:.0f} s left", rate,
                                 static_cast<double>(total_ - done) / per_second));
}

void ProgressLine::pause(std::string_view reason) const {
  if (is_shown_) {
    draw(reason);
  }
}

void ProgressLine::draw(std::string_view ending) const {
  constexpr std::int64_t bar_width = 20;
  std::string share = fmt::format("{} {}", done_, things_);
  if (total_ > 0) {
    const std::string bar(std::min(bar_width, bar_width * done_ / total_), '#');
    share = fmt::format("{:3}% [{:.<{}}]", 100 * done_ / total_, bar, bar_width);
  }
  std::fputs(fmt::format("{}{}: {} {}", erase_line, title_, share, ending).c_str(), stderr);
}

}  // namespace fitgrid
