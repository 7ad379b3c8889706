#include "exporters/formats/site/addresses.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "schema/support/error.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

constexpr std::string_view scheme_end = "://";
constexpr std::size_t longest_base_url = 1024;  // a sitemap takes addresses of 2,048

std::size_t host_start(std::string_view url) {
  return url.find(scheme_end) + scheme_end.size();
}

}  // namespace

std::string checked_base_url(std::string_view typed) {
  const auto refuse = [&](std::string_view why) {
    return Error(ExitCode::usage,
                 fmt::format("--base-url '{}' {}. Give the address of the site's front page, as in "
                             "https://example.com/llm/",
                             typed.substr(0, longest_base_url), why));
  };
  const std::string lower = lower_case(typed);
  if (!lower.starts_with("https://") && !lower.starts_with("http://")) {
    throw refuse("does not start with https:// or http://");
  }
  if (typed.size() > longest_base_url) {
    throw refuse(fmt::format("is longer than {} characters", longest_base_url));
  }
  const auto is_plain = [](char letter) {
    return is_ascii_letter(letter) || is_ascii_digit(letter) ||
           std::string_view("-._~:/[]@!$&'()*+,;=%").find(letter) != std::string_view::npos;
  };
  if (!std::ranges::all_of(typed, is_plain)) {
    throw refuse("has a query, a #, a space or another character that must be percent-encoded");
  }
  const std::string url = std::string(typed.substr(0, typed.find_last_not_of('/') + 1)) + '/';
  if (url.find(scheme_end) == std::string::npos ||
      url.find("//", host_start(url) - 1) < url.size()) {
    throw refuse("has no host, or a doubled slash");
  }
  return url;
}

std::string Addresses::base_path() const {
  return base_url_.substr(base_url_.find('/', host_start(base_url_)));
}

// The layout's "chosen" tells a reader without JavaScript that a file is not what the query asks
// for.
std::string Addresses::of(const std::string& view, const std::string& slug,
                          const std::string& query) const {
  const std::string page = slug.empty() ? view : view + '/' + slug;
  if (base_url_.empty()) {
    return "#/" + page + query;
  }
  return fmt::format("{}{}{}{}", page, page.empty() ? "" : "/", query,
                     query.empty() ? "" : "#chosen");
}

}  // namespace fitgrid
