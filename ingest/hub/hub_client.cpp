#include "ingest/hub/hub_client.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "ingest/model_config/describe.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/stop_signal.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// These three as in the huggingface_hub client. The rate limit's window is five minutes.
constexpr int most_retries = 5;
constexpr int longest_backoff_seconds = 8;
constexpr int longest_wait_seconds = 310;

// Judgements: far past what the Hub needs.
constexpr std::size_t most_pages = 10'000;
constexpr std::size_t most_reply_bytes = std::size_t{32} << 20;
constexpr std::size_t most_kept_bytes = std::size_t{32} << 20;

constexpr long too_many_requests = 429;

bool is_worth_retrying(long status) {
  return is_one_of(status, {0, 408, too_many_requests, 500, 502, 503, 504});
}

std::optional<int> leading_number(std::string_view text) {
  int number = 0;
  const bool is_read =
      std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return is_read && number >= 0 ? std::optional(std::min(number, longest_wait_seconds))
                                : std::nullopt;
}

// RateLimit: "api";r=0;t=55 means that the window resets within 56 seconds.
int seconds_to_wait(const HttpReply& reply, int retries_so_far) {
  for (const std::string& part : split_at(reply.header("ratelimit"), ";,")) {
    if (reply.status == too_many_requests && part.starts_with("t=")) {
      return leading_number(part.substr(2)).value_or(longest_backoff_seconds) + 1;
    }
  }
  return leading_number(reply.header("retry-after"))
      .value_or(std::min(1 << retries_so_far, longest_backoff_seconds));
}

HubRefusal refusal_in(const HttpReply& reply, bool has_token) {
  using Reason = HubRefusal::Reason;
  const std::string code = reply.header("x-error-code");
  if (code == "GatedRepo") {
    return {Reason::gated,
            has_token
                ? "the repo is gated, and the token has no access. Accept its terms on the Hub"
                : "the repo is gated. Accept its terms on the Hub, and set HF_TOKEN or run `hf "
                  "auth login`"};
  }
  if (code == "RepoNotFound" || reply.status == 401) {
    return {Reason::other,
            fmt::format("the Hub has no such repo, or it is private and {}",
                        has_token ? "the token is not valid for it" : "HF_TOKEN is not set")};
  }
  if (reply.status == 404) {
    return {Reason::no_such_file, "not found on the Hub"};
  }
  return {Reason::other, fmt::format("the Hub refused it with status {}", reply.status)};
}

// Link: <url>; rel="next"
std::optional<std::string> next_page_link(const std::string& links) {
  for (const std::string& link : split_at(links, "<")) {
    const std::size_t end = link.find('>');
    if (end != std::string::npos &&
        squashed(link.substr(end)).find("relnext") != std::string::npos) {
      return link.substr(0, end);
    }
  }
  return std::nullopt;
}

// A proxy's or a captive portal's page is a Hub that cannot be reached.
nlohmann::json api_reply(const HttpReply& reply, nlohmann::json::value_t type) {
  try {
    if (nlohmann::json value = parse_config_json(reply.body); value.type() == type) {
      return value;
    }
  } catch (const Error& error) {
    throw HubDown(fmt::format("the Hub's reply is {}", error.what()));
  }
  throw HubDown("the Hub's reply is not the JSON that its API documents");
}

}  // namespace

void sleep_unless_stopped(std::chrono::seconds length) {
  constexpr std::chrono::milliseconds step(100);
  for (auto steps = length / step; steps > 0; --steps) {
    throw_if_stopped();
    std::this_thread::sleep_for(step);
  }
}

HubClient::HubClient(HubSettings settings) : settings_(std::move(settings)) {
  if (settings_.offline) {
    throw HubDown("HF_HUB_OFFLINE is set, so the Hub is not asked");
  }
  if (!origin_of(settings_.endpoint)) {
    throw HubDown("HF_ENDPOINT must be a URL that starts with http:// or https://");
  }
  if (std::ranges::any_of(settings_.token, [](unsigned char letter) { return letter <= ' '; })) {
    throw HubDown("the Hub token (HF_TOKEN, or the saved one) holds a space or a line break");
  }
}

HttpReply HubClient::fetch_with_retries(const std::string& url,
                                        std::optional<std::size_t> first_bytes) {
  const std::optional<std::string> origin = origin_of(url);
  if (!origin) {
    throw HubDown("the Hub links to something that is no HTTP address");
  }
  // A link to the next page may name any host.
  const HttpRequest request{.url = url,
                            .token = origin == origin_of(settings_.endpoint) ? settings_.token : "",
                            .most_bytes = first_bytes.value_or(most_reply_bytes),
                            .asks_for_range = first_bytes.has_value()};
  for (int retries = 0;; ++retries) {
    HttpReply reply = session_.get(request);
    if (reply.is_misdirected) {
      throw HubDown(fmt::format("the Hub's redirects cannot be followed ({})", reply.failure));
    }
    if (!is_worth_retrying(reply.status)) {
      return reply;
    }
    const std::string failure =
        reply.status == 0 ? reply.failure : fmt::format("status {}", reply.status);
    if (retries == most_retries) {
      throw HubDown(
          fmt::format("the Hub at {} failed {} times ({})", *origin, retries + 1, failure));
    }
    const int seconds = seconds_to_wait(reply, retries);
    // A long sync meets the rate limit every five minutes, and need say so only once.
    const bool is_a_problem =
        seconds > longest_backoff_seconds &&
        (reply.status != too_many_requests || !std::exchange(has_been_rationed_, true));
    spdlog::log(is_a_problem ? spdlog::level::warn : spdlog::level::info,
                "{}: {}; trying again in {} s", *origin, failure, seconds);
    if (on_wait) {
      on_wait(std::chrono::seconds(seconds));
    }
    settings_.wait(std::chrono::seconds(seconds));
  }
}

void HubClient::keep(const std::string& url, const HttpReply& reply) {
  constexpr std::size_t bytes_beside_body = 2000;
  kept_.emplace(url, reply);
  kept_order_.push_back(url);
  kept_bytes_ += reply.body.size() + bytes_beside_body;
  while (kept_bytes_ > most_kept_bytes) {
    kept_bytes_ -= kept_.extract(kept_order_.front()).mapped().body.size() + bytes_beside_body;
    kept_order_.pop_front();
  }
}

HttpReply HubClient::fetch(const std::string& url, std::optional<std::size_t> first_bytes,
                           bool keeps_reply) {
  const auto kept = first_bytes ? kept_.end() : kept_.find(url);
  HttpReply reply = kept != kept_.end() ? kept->second : fetch_with_retries(url, first_bytes);
  if (keeps_reply && !first_bytes && kept == kept_.end()) {
    keep(url, reply);
  }
  if (reply.status / 100 != 2) {
    throw refusal_in(reply, has_token());
  }
  if (reply.is_cut && !first_bytes) {
    throw HubRefusal(
        HubRefusal::Reason::other,
        fmt::format("the Hub's reply is past the limit of {} MiB", most_reply_bytes >> 20));
  }
  return reply;
}

nlohmann::json HubClient::object(const std::string& path) {
  return api_reply(fetch(settings_.endpoint + path, std::nullopt), nlohmann::json::value_t::object);
}

void HubClient::for_each_item(const std::string& path,
                              const std::function<bool(const nlohmann::json&)>& take) {
  for (HubPages pages(*this, path, HubPages::Keep::replies); pages.has_more();) {
    if (!std::ranges::all_of(pages.next(), take)) {
      return;
    }
  }
}

HubPages::HubPages(HubClient& hub, const std::string& path, Keep keep)
    : hub_(&hub), keep_(keep), url_(hub.settings_.endpoint + path) {}

nlohmann::json HubPages::next() {
  if (!visited_.insert(url_.value()).second || visited_.size() > most_pages) {
    throw HubDown("the Hub's pages never end");
  }
  const HttpReply reply = hub_->fetch(*url_, std::nullopt, keep_ == Keep::replies);
  const std::optional<std::string> link = next_page_link(reply.header("link"));
  url_ = link ? std::optional(resolved_url(reply.url, *link).value_or("")) : std::nullopt;
  return api_reply(reply, nlohmann::json::value_t::array);
}

std::string HubClient::whole_file(const std::string& path) {
  return fetch(settings_.endpoint + path, std::nullopt).body;
}

std::string HubClient::start_of_file(const std::string& path, std::size_t bytes) {
  return fetch(settings_.endpoint + path, bytes).body;
}

}  // namespace fitgrid
