#include "ingest/hub/gguf_repo.hpp"

#include <algorithm>
#include <map>

#include "ingest/importers/file_names.hpp"
#include "ingest/model_config/module_patterns.hpp"
#include "schema/records/build_name.hpp"
#include "schema/records/names.hpp"

namespace fitgrid {
namespace {

// Judgements: enough for the header of a later part, and a step toward one with a tokenizer in it.
constexpr std::size_t first_request_bytes = std::size_t{1} << 20;
constexpr std::size_t request_growth = 4;

struct Parts {
  GgufName name;
  std::map<int, RepoFile> files;
};

std::string header_of(HubClient& hub, const std::string& path) {
  for (std::size_t bytes = first_request_bytes;;) {
    std::string start = hub.start_of_file(path, bytes);
    try {
      start.resize(std::min(start.size(), read_gguf_part(start).header_bytes));
      return start;
    } catch (const GgufCutShort& cut) {
      if (start.size() < bytes || bytes >= max_gguf_header_bytes) {
        throw;
      }
      bytes = std::min(std::max(bytes * request_growth, cut.needed_bytes()), max_gguf_header_bytes);
    }
  }
}

bool is_tower(const std::string& path) {
  return lower_case(path).find("mmproj") != std::string::npos;
}

// Of each file that has all its parts. Whole files come before split ones, and plain names first.
std::vector<RepoGguf> whole_ggufs(const std::vector<RepoFile>& files,
                                  const std::vector<Quant>& quants) {
  std::map<std::tuple<int, std::size_t, std::string>, Parts> sets;
  for (const RepoFile& file : files) {
    const GgufName name = gguf_name(file.path);
    if (lower_case(file.path).ends_with(".gguf") && (!name.is_companion || is_tower(file.path))) {
      const std::string folder = file.path.substr(0, file.path.rfind('/') + 1);
      Parts& parts = sets[{name.parts, name.stem.size(), folder + name.stem}];
      parts.name = name;
      parts.files[name.part] = file;
    }
  }
  std::vector<RepoGguf> ggufs;
  for (const auto& [key, parts] : sets) {
    if (std::ssize(parts.files) == parts.name.parts) {
      RepoGguf& gguf = ggufs.emplace_back(RepoGguf{
          lower_case(parts.name.model), find_quant(quants, parts.name.quant.value_or(""))});
      for (const auto& [part, file] : parts.files) {
        gguf.paths.push_back(file.path);
        gguf.bytes += file.bytes;
      }
    }
  }
  return ggufs;
}

// A drafter is named after its model, in no set way: "x-Q8_0-mtp" may be either. But it is far
// smaller than the model would be in its quant. An unknown quant is taken for the narrowest.
bool is_drafter_for(const RepoGguf& gguf, const RepoGguf& model) {
  constexpr double most_share_of_its_model = 0.4;  // a judgement
  const double bits = gguf.quant == nullptr ? 1 : gguf.quant->bits_per_weight;
  const double model_bits = model.quant == nullptr ? 16 : model.quant->bits_per_weight;
  const bool is_namesake = gguf.model.find(model.model) != std::string::npos ||
                           has_any_part(lower_case(gguf.paths.front()), {"mtp", "draft"});
  return is_namesake && static_cast<double>(gguf.bytes) < most_share_of_its_model *
                                                              static_cast<double>(model.bytes) *
                                                              std::min(1.0, bits / model_bits);
}

}  // namespace

RepoGgufs sort_ggufs(const std::vector<RepoFile>& files, const std::vector<Quant>& quants) {
  std::vector<RepoGguf> all;
  RepoGgufs sorted;
  for (RepoGguf& gguf : whole_ggufs(files, quants)) {
    const bool is_companion = is_tower(gguf.paths[0]) || !drafter_kind(gguf.paths[0]).empty();
    (is_companion ? sorted.companions : all).push_back(std::move(gguf));
  }
  std::map<std::string, int> files_of_model;
  for (const RepoGguf& gguf : all) {
    if (std::ranges::any_of(all,
                            [&](const RepoGguf& other) { return is_drafter_for(gguf, other); })) {
      sorted.too_small.push_back(gguf.paths.front());
    } else {
      sorted.of_model.push_back(gguf);
      files_of_model[gguf.model] += gguf_name(gguf.paths[0]).quant ? 2 : 1;
    }
  }
  const auto main_model =
      std::ranges::max_element(files_of_model, {}, [](auto& entry) { return entry.second; });
  // A label that is not known stays a part of the model's name, and tells no two models apart.
  std::erase_if(sorted.of_model, [&](const RepoGguf& gguf) {
    const std::string& main = main_model->first;
    const auto shared = std::ranges::mismatch(gguf.model, main).in1 - gguf.model.begin();
    const bool is_unlabelled = !gguf_name(gguf.paths[0]).quant;
    return gguf.model != main && (!is_unlabelled || 2 * shared < std::ssize(main));
  });
  return sorted;
}

std::vector<KnownFile> known_files_of(const std::vector<RepoGguf>& ggufs) {
  std::vector<KnownFile> files;
  for (const RepoGguf& gguf : ggufs) {
    if (gguf.quant != nullptr) {
      files.push_back(
          {gguf.quant->slug, static_cast<double>(gguf.bytes), gguf.quant->bits_per_weight, true});
    }
  }
  return files;
}

GgufModel read_remote_gguf(HubClient& hub, const RepoInfo& repo, const RepoGguf& gguf) {
  std::vector<std::string> headers;
  headers.reserve(gguf.paths.size());
  for (const std::string& path : gguf.paths) {
    headers.push_back(header_of(hub, repo.file_path(path)));
  }
  return read_gguf_model({headers.begin(), headers.end()});
}

}  // namespace fitgrid
