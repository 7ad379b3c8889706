#include "ingest/hub/listing.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fnmatch.h>

#include "ingest/validation/draft.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/support/enum_names.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// Both are judgements. The Hub allows 1,000 a page, but each may bring a long chat template.
constexpr int most_top_repos = 1'000'000;
constexpr int repos_a_page = 500;

// Models that see or hear are filed under the last two.
constexpr auto llm_pipelines = name_list("text-generation", "image-text-to-text", "any-to-any");

// With these in a list's reply, most repos cost no request of their own.
constexpr auto listed_fields =
    name_list("sha", "lastModified", "createdAt", "pipeline_tag", "library_name", "tags",
              "cardData", "config", "safetensors", "gguf", "baseModels", "downloads", "siblings");

}  // namespace

RepoSelection repo_selection(std::string_view source) {
  const std::string_view text = source.substr(source.find(':') + 1);
  if (text.starts_with("top:") || text.starts_with("top-gguf:")) {
    const std::string_view digits = text.substr(text.find(':') + 1);
    int most = 0;
    if (std::from_chars(digits.begin(), digits.end(), most).ptr != digits.end() || most < 1 ||
        most > most_top_repos) {
      throw FieldError(
          "", fmt::format("the count must be from 1 to {}, as in hf:top:50", most_top_repos));
    }
    if (text.starts_with("top-gguf:")) {
      return {.queries = {"filter=gguf"}, .most = most};
    }
    RepoSelection selection{.most = most};
    for (const std::string_view pipeline : llm_pipelines) {
      selection.queries.push_back(fmt::format("pipeline_tag={}", pipeline));
    }
    return selection;
  }
  const std::string_view author = text.substr(0, text.find('/'));
  if (text.find('*') != std::string_view::npos && author != text && is_repo_id(author)) {
    return {.queries = {fmt::format("author={}", author)}, .glob = lower_case(text)};
  }
  if (!is_repo_id(text)) {
    throw FieldError(
        "", "a Hub source is hf:ORG/REPO, 'hf:ORG/*', hf:top:N, hf:top-gguf:N or hf:builds");
  }
  return {.repo = std::string(text)};
}

RepoListing::RepoListing(HubClient& hub, RepoSelection selection)
    : selection_(std::move(selection)) {
  for (const std::string& query : selection_.queries) {
    const std::string path =
        fmt::format("/api/models?{}&sort=downloads&limit={}&expand={}", query,
                    std::min(selection_.most.value_or(repos_a_page), repos_a_page),
                    fmt::join(listed_fields, "&expand="));
    lists_.push_back({HubPages(hub, path, HubPages::Keep::nothing)});
  }
}

std::optional<RepoInfo> RepoListing::next() {
  while (std::ssize(given_) < selection_.most.value_or(most_top_repos)) {
    List* top = nullptr;
    for (List& list : lists_) {
      while (list.waiting.empty() && list.pages.has_more()) {
        std::ranges::transform(list.pages.next(), std::back_inserter(list.waiting), repo_info_in);
      }
      if (!list.waiting.empty() &&
          (top == nullptr || list.waiting.front().downloads > top->waiting.front().downloads)) {
        top = &list;
      }
    }
    if (top == nullptr) {
      break;
    }
    RepoInfo repo = std::move(top->waiting.front());
    top->waiting.pop_front();
    std::string id = lower_case(repo.id);
    if (::fnmatch(selection_.glob.c_str(), id.c_str(), 0) == 0 &&
        given_.insert(std::move(id)).second) {
      return repo;
    }
  }
  return std::nullopt;
}

}  // namespace fitgrid
