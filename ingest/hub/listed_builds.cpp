#include "ingest/hub/listed_builds.hpp"

#include <set>

#include <fmt/format.h>

#include "ingest/hub/gguf_repo.hpp"
#include "ingest/importers/file_names.hpp"
#include "ingest/importers/place_build.hpp"
#include "ingest/validation/rules.hpp"
#include "schema/records/build_name.hpp"
#include "schema/support/sets.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

std::vector<std::string> words_of_name(std::string_view name) {
  return split_at(lower_case(name), "-_./");
}

// "Qwen3-8B-APEX-Compact.gguf" in "a/Qwen3-8B-GGUF" has the label APEX-Compact.
std::string label_of_gguf(const std::string& path, const std::string& repo) {
  if (std::string label = build_name(path.substr(path.rfind('/') + 1)).label; !label.empty()) {
    return label;
  }
  const std::string repo_words = "-" + fmt::format("{}-", fmt::join(words_of_name(repo), "-"));
  std::vector<std::string> words = split_at(gguf_name(path).stem, "-");
  words.erase(words.begin(), std::ranges::find_if(words, [&](const std::string& word) {
                return repo_words.find(fmt::format("-{}-", fmt::join(words_of_name(word), "-"))) ==
                       std::string::npos;
              }));
  return fmt::format("{}", fmt::join(words, "-"));
}

std::vector<nlohmann::json> gguf_rows(const RepoGgufs& ggufs, const RepoInfo& repo) {
  std::vector<nlohmann::json> rows;
  const auto add = [&](const RepoGguf& gguf, const std::string& label) -> nlohmann::json& {
    return rows.emplace_back(nlohmann::json{
        {"file_name", gguf.paths.front()}, {"weights_bytes", gguf.bytes}, {"label", label}});
  };
  for (const RepoGguf& gguf : ggufs.of_model) {
    nlohmann::json& row = add(gguf, label_of_gguf(gguf.paths.front(), repo.id));
    if (is_one_of("mtp", words_of_name(repo.id + "/" + gguf.paths.front()))) {
      row["has_mtp"] = true;
    }
  }
  for (const RepoGguf& gguf : ggufs.companions) {
    const std::string& path = gguf.paths.front();
    describe_companion(add(gguf, build_name(path.substr(path.rfind('/') + 1)).label));
  }
  return rows;
}

// Where its name gives no quant, the one that is on record for it.
nlohmann::json checkpoint_row(const std::vector<RepoFile>& files, const RepoInfo& repo,
                              const std::string& model, CatalogTables& tables) {
  const Architecture architecture = stored_architecture(tables.row(RecordKind::models, model));
  nlohmann::json row = {
      {"weights_bytes", safetensors_bytes(files) - 2 * architecture.vision_parameters},
      {"label", build_name(repo.id).label}};
  const auto known = tables.query(
      "SELECT quant, runtime FROM builds JOIN quants ON slug = quant WHERE (model, repo) = (?, ?) "
      "AND runtime <> 'llama.cpp' ORDER BY builds.origin DESC",
      {model, repo.id});
  if (!known.empty()) {
    row["quant"] = known.front()["quant"];
  }
  return row;
}

}  // namespace

std::vector<nlohmann::json> builds_among(const std::vector<RepoFile>& files, const RepoInfo& repo,
                                         const std::string& model, CatalogTables& tables,
                                         const std::vector<Quant>& quants) {
  const RepoGgufs ggufs = sort_ggufs(files, quants);
  std::vector<nlohmann::json> rows = gguf_rows(ggufs, repo);
  Container container = Container::gguf;
  if (ggufs.of_model.empty()) {
    const bool is_mlx = build_name(repo.id).container == Container::mlx || repo.has_tag("mlx") ||
                        repo.library == "mlx";
    container = is_mlx ? Container::mlx : Container::safetensors;
    rows = {checkpoint_row(files, repo, model, tables)};
    const std::string label = rows[0]["label"];
    const bool is_for_no_runtime = !is_mlx && !label.empty() && !rows[0].contains("quant") &&
                                   quant_of_label(quants, label, container) == nullptr;
    if (rows[0]["weights_bytes"] <= 0 || is_for_no_runtime) {
      return {};
    }
  }
  std::vector<nlohmann::json> builds;
  std::set<std::string> taken;
  for (nlohmann::json& row : rows) {
    row.update({{"model", model}, {"repo", repo.id}, {"source", "huggingface"}});
    row.emplace("role", "weights");
    if (const Quant* quant = nearest_quant(tables, quants, row, container)) {
      row.emplace("quant", quant->slug);
    }
    const std::string label = row["label"];
    if (label.empty() || lower_case(label) == lower_case(row.value("quant", ""))) {
      row.erase("label");
    }
    const bool is_placed = row.contains("quant") || row["role"] != "weights";
    const std::string key = row.value("role", "") + row.value("label", row.value("quant", ""));
    if (is_placed && taken.insert(lower_case(key)).second) {
      builds.push_back(std::move(row));
    }
  }
  return builds;
}

}  // namespace fitgrid
