#pragma once

// Where a site's pages are. views/routes.js reads and writes the same addresses.

#include <set>
#include <string>
#include <string_view>

namespace fitgrid {

// With a slash at its end. Throws ExitCode::usage for what is not a plain web address.
std::string checked_base_url(std::string_view typed);

class Addresses {
 public:
  // With no base URL, every view is behind the "#" of the front page.
  Addresses(std::string base_url, std::set<std::string> exported)
      : base_url_(std::move(base_url)), exported_(std::move(exported)) {}

  [[nodiscard]] const std::string& base_url() const { return base_url_; }
  // "/" or "/folder/".
  [[nodiscard]] std::string base_path() const;

  // `page` is "model/{slug}" or "hardware/{slug}". A filter may have left it out.
  [[nodiscard]] bool is_exported(const std::string& page) const { return exported_.contains(page); }

  // From the site's root. `query` is empty, or starts with its "?".
  [[nodiscard]] std::string of(const std::string& view, const std::string& slug,
                               const std::string& query = "") const;

 private:
  std::string base_url_;
  std::set<std::string> exported_;
};

}  // namespace fitgrid
