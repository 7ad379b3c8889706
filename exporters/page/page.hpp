#pragma once

// The whole answer for one model on one device: what `show` prints and the `pages` export writes.

#include <cstdint>
#include <optional>

#include "exporters/page/lists.hpp"
#include "exporters/page/wording.hpp"

namespace fitgrid {

// Indexes into the Dimensions.
struct PageChoice {
  std::int64_t device = 0;
  std::int64_t workload = 0;
  std::int64_t mode = 0;
  std::optional<std::int64_t> quant;  // none: the plan
};

// Coding in the balanced mode, or else the first workload and mode.
PageChoice default_page_choice(const Dimensions& dimensions, std::int64_t device);

// Keeps the rankings that it has read, so make one for each thread and use it for many pages.
class PageBuilder {
 public:
  PageBuilder(SQLite::Database& results, const Dimensions& dimensions)
      : dimensions_(dimensions), lists_(results, dimensions) {}
  PageBuilder(const Dimensions& dimensions, RankedLists lists)
      : dimensions_(dimensions), lists_(std::move(lists)) {}

  Json page(const ModelBlock& block, const PageChoice& choice);

 private:
  const Dimensions& dimensions_;
  RankedLists lists_;
};

}  // namespace fitgrid
