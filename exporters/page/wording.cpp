#include "exporters/page/wording.hpp"

#include <cmath>
#include <cstdint>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace fitgrid {
namespace {

nlohmann::json& all_wording() {
  static nlohmann::json parsed =
      nlohmann::json::parse(embedded_content(wording_files(), "wording.json"));
  return parsed;
}

// Half rounds up, as in JavaScript, so that the viewer shows the same digits.
std::int64_t nearest(double value) {
  return static_cast<std::int64_t>(std::floor(value + 0.5));
}

std::string one_decimal(double value) {
  return fmt::format("{:.1f}", static_cast<double>(nearest(value * 10)) / 10);
}

// What is counted in cache cells has a K of 1,024, as typed contexts do, and is never overstated.
std::string shown_tokens(double tokens) {
  const bool is_binary = std::fmod(tokens, 256) == 0 && std::fmod(tokens, 1000) != 0;
  const double kilo = is_binary ? 1024 : 1000;
  if (tokens >= kilo * kilo) {
    return one_decimal(tokens / kilo / kilo) + "M";
  }
  if (tokens < kilo) {
    return fmt::format("{}", tokens);
  }
  return fmt::format("{}K", nearest(is_binary ? std::floor(tokens / kilo) : tokens / kilo));
}

std::string shown_duration(double ms) {
  if (ms >= 120'000) {
    return fmt::format("{} min", nearest(ms / 60'000));
  }
  return ms < 10'000 ? fmt::format("{} ms", nearest(ms)) : one_decimal(ms / 1000) + " s";
}

// 57,000 or 49 or 5.3. Zeros after the point are significant, and stay.
std::string significant(double value, int digits) {
  constexpr int most_places = 2;
  int places = most_places;
  while (nearest(value * std::pow(10, places)) >= nearest(std::pow(10, digits))) {
    --places;
  }
  const std::int64_t units = nearest(value * std::pow(10, places));
  return places > 0
             ? fmt::format("{:.{}f}", static_cast<double>(units) / std::pow(10, places), places)
             : with_commas(units * nearest(std::pow(10, -places)));
}

std::string rough_duration(double ms, int digits) {
  constexpr double nearly_a_second_ms = 995;
  constexpr double two_minutes_ms = 120'000;
  if (ms < nearly_a_second_ms) {
    return (ms < 10 ? fmt::to_string(nearest(ms)) : significant(ms, digits)) + " ms";
  }
  return ms < two_minutes_ms ? significant(ms / 1000, digits) + " s"
                             : significant(ms / 60'000, digits) + " min";
}

// Two places, or as many more as show two digits.
std::string small_amount(double value) {
  const int places = 2 + static_cast<int>(value < 0.1) + static_cast<int>(value < 0.01);
  const double scale = std::pow(10, places);
  return fmt::format("{:.{}f}", static_cast<double>(nearest(value * scale)) / scale, places);
}

}  // namespace

std::string with_commas(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) {
    digits.insert(place, ",");
  }
  return digits;
}

Json wording_document() {
  Json document = Json::parse(embedded_content(wording_files(), "wording.json"));
  document.update(all_wording(), true);  // this keeps the file's order
  return document;
}

void reword(const std::string& group, const std::string& code, const std::string& text) {
  all_wording()[group][code] = text;
}

bool has_wording(std::string_view group, std::string_view code) {
  return all_wording().contains(group) && all_wording().at(group).contains(code);
}

const std::string& wording(std::string_view group, std::string_view code) {
  return all_wording().at(group).at(code).get_ref<const std::string&>();
}

std::string worded(std::string_view group, std::string_view code, const Json& facts) {
  return filled(wording(group, code), [&](const std::string& name) {
    return shown(name, facts.at(name), speed_digits_of(facts));
  });
}

std::string worded_variant(std::string_view group, std::string_view code, std::string_view variant,
                           const Json& facts) {
  const std::string special = fmt::format("{}.{}", code, variant);
  return worded(group, has_wording(group, special) ? special : code, facts);
}

std::optional<int> speed_digits_of(const Json& facts) {
  const auto digits = facts.find("speed_digits");
  return digits == facts.end() || digits->is_null() ? std::nullopt
                                                    : std::optional(digits->get<int>());
}

std::string shown(std::string_view name, const Json& value, std::optional<int> speed_digits) {
  if (value.is_null()) {
    return wording("page", "unknown");
  }
  if (!value.is_number()) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  }
  const double number = value.get<double>();
  if (name == "over_gib" && number > 0 && number < 0.05) {
    return "under 0.1 GiB";
  }
  if (name.ends_with("_gib")) {
    return one_decimal(number) + " GiB";
  }
  if (name.ends_with("_tok_s")) {
    return (speed_digits ? significant(number, *speed_digits) : one_decimal(number)) + " tok/s";
  }
  if (name.ends_with("_ms")) {
    return speed_digits ? rough_duration(number, *speed_digits) : shown_duration(number);
  }
  if (name.ends_with("_prompt_s")) {
    return speed_digits ? rough_duration(number * 1000, *speed_digits)
                        : shown_duration(number * 1000);
  }
  if (name.ends_with("_usd_per_m_tokens") || name.ends_with("_usd_per_hour") ||
      name.ends_with("_usd_per_kwh")) {
    return "$" + small_amount(number);
  }
  if (name.ends_with("_kwh_per_m_tokens")) {
    return small_amount(number) + " kWh";
  }
  if (name.ends_with("_tokens_per_day")) {
    return significant(number / 1e6, 2) + "M tokens a day";
  }
  if (name.ends_with("_tokens")) {
    return shown_tokens(number);
  }
  if (name.ends_with("_usd")) {
    return "$" + with_commas(nearest(number));
  }
  return fmt::format("{}{}", number, name.ends_with("_pct") ? "%" : "");
}

}  // namespace fitgrid
