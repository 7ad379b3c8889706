#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ingest/hub/hub_client.hpp"
#include "ingest/store/source.hpp"

namespace fitgrid {

constexpr bool is_hub_source(std::string_view name) {
  return name.starts_with("hf:");
}

// The Hub sources of one batch, which share a client.
class HubSources {
 public:
  explicit HubSources(bool shows_progress) : shows_progress_(shows_progress) {}

  // hf:ORG/REPO is a model. What hf:ORG/GLOB, hf:top:N and hf:top-gguf:N list becomes variants
  // where it can, and is stored as it arrives. A Hub that is down goes into the report's
  // `unreachable`, and is not tried again.
  void load(Batch& batch, const Source& source);

 private:
  bool shows_progress_;
  std::optional<HubClient> hub_;
  std::optional<std::string> outage_;
};

}  // namespace fitgrid
