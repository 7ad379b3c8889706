#pragma once

// Which repos a Hub source names, and their entries from the most downloaded down.

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ingest/hub/hub_client.hpp"
#include "ingest/hub/repo_info.hpp"

namespace fitgrid {

struct RepoSelection {
  std::string repo;                  // just this one; or else
  std::vector<std::string> queries;  // those of these lists
  std::string glob = "*";
  std::optional<int> most;
};

// Throws FieldError.
RepoSelection repo_selection(std::string_view source);

// Merges the lists, and asks for a page only once the one before is used up.
class RepoListing {
 public:
  RepoListing(HubClient& hub, RepoSelection selection);

  // Nothing at the end.
  std::optional<RepoInfo> next();

 private:
  struct List {
    HubPages pages;
    std::deque<RepoInfo> waiting;
  };

  RepoSelection selection_;
  std::vector<List> lists_;
  std::unordered_set<std::string> given_;  // a repo may move to the next page while they are read
};

}  // namespace fitgrid
