#pragma once

// The Hugging Face Hub's conventions: its token, redirects, retries, rate limit, pages and errors.

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "ingest/hub/http.hpp"
#include "schema/support/error.hpp"

namespace fitgrid {

// The Hub cannot be had just now, which is no fault of what was asked for.
class HubDown : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The Hub answered, and the answer is no.
class HubRefusal : public Error {
 public:
  enum class Reason : std::uint8_t { gated, no_such_file, other };
  HubRefusal(Reason why, const std::string& message)
      : Error(ExitCode::bad_input, message), reason(why) {}
  Reason reason;
};

// Ends early, by throwing Stopped, on a stop signal.
void sleep_unless_stopped(std::chrono::seconds length);

struct HubSettings {
  std::string endpoint;
  std::string token;  // sent to the endpoint's own host only, and never shown
  bool offline = false;
  std::function<void(std::chrono::seconds)> wait = sleep_unless_stopped;
};

// From the variables and the token file that huggingface_hub reads. Throws HubDown.
HubSettings hub_settings_from_environment();

// Paths start with "/". Every request may throw HubDown or HubRefusal. Recent answers are kept,
// refusals too, so that a base which many repos name is asked for once.
class HubClient {
 public:
  explicit HubClient(HubSettings settings);

  [[nodiscard]] bool has_token() const { return !settings_.token.empty(); }

  nlohmann::json object(const std::string& path);

  // Gives `take` each item of a paged list, until it returns false.
  void for_each_item(const std::string& path,
                     const std::function<bool(const nlohmann::json&)>& take);

  std::string whole_file(const std::string& path);

  // Fewer bytes come back only if the file is shorter.
  std::string start_of_file(const std::string& path, std::size_t bytes);

  // Is told before each wait for a retry or for the rate limit.
  std::function<void(std::chrono::seconds)> on_wait;

 private:
  friend class HubPages;

  HttpReply fetch(const std::string& url, std::optional<std::size_t> first_bytes,
                  bool keeps_reply = true);
  void keep(const std::string& url, const HttpReply& reply);
  HttpReply fetch_with_retries(const std::string& url, std::optional<std::size_t> first_bytes);

  HubSettings settings_;
  HttpSession session_;
  std::map<std::string, HttpReply> kept_;
  std::deque<std::string> kept_order_;
  std::size_t kept_bytes_ = 0;
  bool has_been_rationed_ = false;
};

// A paged list, a page at a time.
class HubPages {
 public:
  enum class Keep : std::uint8_t { replies, nothing };

  HubPages(HubClient& hub, const std::string& path, Keep keep);

  [[nodiscard]] bool has_more() const { return url_.has_value(); }
  nlohmann::json next();

 private:
  HubClient* hub_;
  Keep keep_;
  std::optional<std::string> url_;
  std::set<std::string> visited_;
};

}  // namespace fitgrid
