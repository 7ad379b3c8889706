#include "ingest/hub/repo_info.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "ingest/hub/http.hpp"
#include "ingest/tables/limits.hpp"
#include "ingest/tables/table.hpp"
#include "ingest/validation/slugs.hpp"
#include "schema/records/names.hpp"

namespace fitgrid {
namespace {

const nlohmann::json& member_of(const nlohmann::json& object, const char* key) {
  static const nlohmann::json nothing;
  return object.is_object() && object.contains(key) ? object[key] : nothing;
}

// A text, or a list that holds just one.
std::string only_text(const nlohmann::json& value) {
  const nlohmann::json& item = value.is_array() && value.size() == 1 ? value[0] : value;
  const std::string text = item.is_string() ? item.get<std::string>() : "";
  return text.size() <= max_text_bytes ? text : "";
}

std::optional<std::int64_t> count_in(const nlohmann::json& value, double most) {
  return value.is_number() && value >= 1 && value <= most ? std::optional(value.get<std::int64_t>())
                                                          : std::nullopt;
}

std::string day_of(const nlohmann::json& time) {
  try {
    return cell_date({only_text(time)}, {}).value_or("");
  } catch (const CellError&) {
    return "";
  }
}

// Tags such as "license:mit" and "base_model:quantized:org/repo" repeat the model card.
void read_tags(const nlohmann::json& tags, RepoInfo& info) {
  for (const nlohmann::json& item : tags) {
    const std::string& tag = info.tags.emplace_back(only_text(item));
    const std::size_t first = tag.find(':');
    const std::size_t last = tag.rfind(':');
    if (tag.starts_with("license:") && info.license.empty()) {
      info.license = tag.substr(first + 1);
    } else if (tag.starts_with("base_model:") && first != last && info.relation.empty()) {
      info.relation = tag.substr(first + 1, last - first - 1);
      info.base_model = info.base_model.empty() && info.relation != "merge" ? tag.substr(last + 1)
                                                                            : info.base_model;
    }
  }
}

void read_counts(const nlohmann::json& reply, RepoInfo& info) {
  constexpr double most_parameters = 1e14;
  const nlohmann::json& safetensors = member_of(reply, "safetensors");
  const nlohmann::json& gguf = member_of(reply, "gguf");
  const nlohmann::json& by_type = member_of(safetensors, "parameters");
  const std::optional<std::int64_t> total =
      count_in(member_of(safetensors, "total"), most_parameters);
  std::int64_t in_words = 0;
  for (const char* type : {"I32", "U32", "U8"}) {
    in_words += count_in(member_of(by_type, type), most_parameters).value_or(0);
  }
  constexpr int share_of_mere_buffers = 20;  // such as attention masks
  info.parameters = total && in_words < *total / share_of_mere_buffers
                        ? total
                        : count_in(member_of(gguf, "total"), most_parameters);
  if (const auto context = count_in(member_of(gguf, "context_length"), 1e9)) {
    info.context_limit = static_cast<int>(*context);
  }
  info.sampled_file_bytes = count_in(member_of(gguf, "totalFileSize"), most_parameters);
  if (const nlohmann::json& downloads = member_of(reply, "downloads"); downloads.is_number()) {
    info.downloads = count_in(downloads, most_parameters).value_or(0);
  }
  info.is_quantized = member_of(member_of(reply, "config"), "quantization_config").is_object() ||
                      (total && info.parameters != total) || by_type.contains("F8_E4M3") ||
                      by_type.contains("I8");
  info.has_safetensors = safetensors.is_object();
  info.has_gguf = gguf.is_object() || info.has_tag("gguf") || lower_case(info.id).ends_with("gguf");
}

}  // namespace

bool RepoInfo::has_tag(const std::string& tag) const {
  return std::ranges::find(tags, tag) != tags.end();
}

std::string RepoInfo::tree_path() const {
  return fmt::format("/api/models/{}/tree/main?recursive=true", id);
}

std::string RepoInfo::file_path(const std::string& file) const {
  return fmt::format("/{}/resolve/main/{}", id, url_path(file));
}

RepoInfo repo_info_in(const nlohmann::json& reply) {
  const auto text = [](const nlohmann::json& object, const char* key) {
    return only_text(member_of(object, key));
  };
  const auto either = [](const std::string& first, const std::string& second) {
    return first.empty() ? second : first;
  };
  const nlohmann::json& card = member_of(reply, "cardData");
  RepoInfo info{.id = either(text(reply, "id"), text(reply, "modelId")),
                .revision = either(text(reply, "sha"), text(reply, "lastModified")),
                .task = text(reply, "pipeline_tag"),
                .library = text(reply, "library_name"),
                .family = either(text(member_of(reply, "config"), "model_type"),
                                 text(member_of(reply, "gguf"), "architecture")),
                .class_name = text(member_of(reply, "config"), "architectures"),
                .license = text(card, "license"),
                .created = day_of(member_of(reply, "createdAt")),
                .modified = day_of(member_of(reply, "lastModified")),
                .base_model = text(card, "base_model"),
                .relation = text(card, "base_model_relation")};
  if (const nlohmann::json& bases = member_of(reply, "baseModels"); bases.is_object()) {
    const nlohmann::json& models = member_of(bases, "models");
    info.relation = either(text(bases, "relation"), info.relation);
    // The parts of a merge have one shape, so the first will do.
    if (models.is_array() && !models.empty()) {
      info.base_model = either(text(models[0], "id"), info.base_model);
    }
  }
  for (const nlohmann::json& file : member_of(reply, "siblings")) {
    info.file_names.push_back(text(file, "rfilename"));
  }
  read_tags(member_of(reply, "tags"), info);
  read_counts(reply, info);
  if (!is_repo_id(info.base_model) || lower_case(info.base_model) == lower_case(info.id)) {
    info.base_model.clear();
  }
  return info;
}

}  // namespace fitgrid
