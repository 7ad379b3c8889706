#include "compute/builds/choice.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "compute/builds/long_context.hpp"
#include "compute/builds/publishers.hpp"
#include "compute/builds/supply.hpp"
#include "schema/records/build_name.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

// The least of the builds that are wanted, by a rank.
const Build* least_build(const Model& model, auto is_wanted, auto rank_of) {
  const Build* best = nullptr;
  std::optional<decltype(rank_of(model.builds.front()))> best_rank;
  for (const Build& build : model.builds) {
    if (!is_wanted(build)) {
      continue;
    }
    if (auto rank = rank_of(build); !best_rank || rank < *best_rank) {
      best = &build;
      best_rank = std::move(rank);
    }
  }
  return best;
}

bool is_users_repo(const Model& model, const Build& build) {
  return build.origin == "user" || std::ranges::any_of(model.builds, [&](const Build& other) {
           return other.origin == "user" && other.repo == build.repo && !other.is_in_ollama();
         });
}

// The maker's repos come first, with those that the model's record names.
auto repo_rank(const Model& model, const Build& build) {
  const std::string repo = build.repo.value_or("");
  const bool is_own = is_makers_repo(model, repo) || repo == model.named(BuildField::gguf_repo) ||
                      repo == model.named(BuildField::mlx_repo);
  return std::tuple(!is_own, publisher_preference(model, repo), repo);
}

// Of a GGUF's towers, llama.cpp takes the one whose type is nearest in bits to the weights'.
const Build* tower_in(const Model& model, const std::optional<std::string>& repo, int bits) {
  return least_build(
      model,
      [&](const Build& build) { return build.role == BuildRole::mmproj && build.repo == repo; },
      [&](const Build& build) {
        constexpr int usual_bits = 16;
        const std::string type = build.quant.value_or("");
        const std::size_t digit = type.find_first_of("123456789");
        const int own = digit == std::string::npos ? usual_bits : std::stoi(type.substr(digit, 2));
        return std::pair(std::abs(own - bits), -build.weights_bytes.value_or(0));
      });
}

// A repo without a tower borrows another's.
const Build* tower_for(const Model& model, const Quant& quant, const Build& weights) {
  if (const Build* own = tower_in(model, weights.repo, quant.bits)) {
    return own;
  }
  const bool is_listed = weights.weights_bytes && !weights.stated_in && weights.origin != "user" &&
                         !weights.origin.empty();
  const Build* other = least_build(
      model,
      [&](const Build& build) {
        return is_listed && build.role == BuildRole::mmproj && is_usable_name(build.file_name);
      },
      [&](const Build& build) { return std::pair(build.quant != "F16", repo_rank(model, build)); });
  return model.architecture.vision_parameters > 0 ? other : nullptr;
}

// 0 for the quant's own label, 1 for one such as UD-Q4_K_M, and 2 for a relative such as Q4_K_L.
int label_distance(const Build& build) {
  const std::string label = label_key(build.label_or_quant());
  const std::string own = label_key(*build.quant);
  if (label == own) {
    return 0;
  }
  return label.ends_with(own) || label.starts_with(own + "-") ? 1 : 2;
}

bool may_hold_mtp(const Model& model, const Build& weights) {
  // Where some files were made apart in order to keep the layers, the others lack them.
  return weights.has_mtp.value_or(std::ranges::none_of(model.builds, [](const Build& build) {
    return build.role == BuildRole::weights && build.has_mtp == true && build.file_name;
  }));
}

// How well weights can draft with prediction layers: by themselves, with a sidecar, or perhaps.
int mtp_rank(const Build& weights, bool has_sidecar) {
  if (weights.has_mtp == true) {
    return 0;
  }
  return has_sidecar ? 1 : 2;
}

// Some publishers leave so much wider that their file is no longer what its label leads one to
// expect.
bool is_outsized(const Model& model, const Build& build) {
  constexpr std::int64_t most_excess_parts = 8;
  return build.weights_bytes && std::ranges::any_of(model.builds, [&](const Build& other) {
           return other.weights_bytes && other.role == build.role && other.quant == build.quant &&
                  other.label == build.label && !other.is_in_ollama() &&
                  *build.weights_bytes - *other.weights_bytes >
                      *other.weights_bytes / most_excess_parts;
         });
}

auto build_rank(const Model& model, const Build& build, int drafting_rank) {
  const bool lacks_tower = model.architecture.vision_parameters > 0 && build.file_name &&
                           tower_in(model, build.repo, 0) == nullptr;
  // A model that was trained again for four bits is not quite the one whose scores we have.
  const bool is_retrained = lower_case(build.repo.value_or("")).find("qat") != std::string::npos;
  return std::tuple(!build.is_named, build.stated_in != BuildField::files,
                    !is_users_repo(model, build), build.is_in_ollama(), drafting_rank > 1,
                    !build.weights_bytes, is_retrained, label_distance(build), drafting_rank,
                    is_outsized(model, build), lacks_tower, repo_rank(model, build),
                    build.weights_bytes, build.label_or_quant());
}

// Prediction layers that are not used only take room.
int plain_rank(const Build& build) {
  return build.has_mtp == true ? 1 : 0;
}

bool can_be_fetched(const Build& build, bool is_gguf) {
  if (build.is_in_ollama()) {
    return is_usable_name(build.repo);
  }
  return is_usable_name(build.repo) || (is_gguf && !build.repo && is_usable_name(build.file_name));
}

bool stands_for(const Build& build, const Quant& quant) {
  if (build.role != BuildRole::weights || build.quant != quant.slug ||
      !can_be_fetched(build, reads_gguf(quant.runtime))) {
    return false;
  }
  // Without its file's name, llama.cpp would take BF16 for F16.
  if (quant.slug == "F16" && !build.file_name && !build.is_named) {
    return false;
  }
  // What was placed by its size alone may need a runtime of its own.
  return !build.label || build.is_named || build.origin == "user" ||
         quant_of_label({&quant, 1}, *build.label, traits_of(quant.runtime).container) != nullptr;
}

// A repo whose files are not on record, but which should have this quant.
const Build* unlisted_repo(const Model& model, const Quant& quant) {
  const auto is_listed = [&](const Build& repo) {
    return std::ranges::any_of(model.builds, [&](const Build& build) {
      return build.repo == repo.repo && build.role == BuildRole::weights && build.quant;
    });
  };
  const auto has_it = [&](const Build& build) {
    if (build.stated_in == BuildField::mlx_repo) {
      const Quant* named =
          quant_of_label({&quant, 1}, build_name(*build.repo).label, Container::mlx);
      return named != nullptr;
    }
    return reads_gguf(quant.runtime) && !build.is_in_ollama() &&
           (!build.stated_in || !is_listed(build)) && usually_has(model, *build.repo, quant);
  };
  return least_build(
      model,
      [&](const Build& build) {
        return build.role == BuildRole::weights && !build.quant && is_usable_name(build.repo) &&
               has_it(build);
      },
      [&](const Build& build) {
        return std::pair(!is_users_repo(model, build), repo_rank(model, build));
      });
}

// A listed build beats a presumed one, but for a bare Ollama tag, and the user's own MLX repo.
bool gives_way(const Build* listed, const Build& unlisted) {
  return listed == nullptr || (listed->is_in_ollama() && !listed->weights_bytes) ||
         (unlisted.stated_in == BuildField::mlx_repo && unlisted.origin == "user");
}

const Build* best_drafter(const Model& model, const Quant& quant, bool is_mtp_wanted) {
  return least_build(
      model,
      [&](const Build& build) {
        return reads_gguf(quant.runtime) && build.role == BuildRole::drafter &&
               build.weights_bytes && is_usable_name(build.file_name) && is_usable_name(build.repo);
      },
      [&](const Build& build) {
        // Drafts are checked, so fewer bits cost them little, and a large file takes the cache's
        // room.
        constexpr std::int64_t small_bytes = 1'500'000'000;
        return std::tuple((build.has_mtp == true) != is_mtp_wanted, !is_users_repo(model, build),
                          lower_case(*build.repo).find("qat") != std::string::npos,
                          std::max(small_bytes, *build.weights_bytes), build.quant != "Q8_0",
                          repo_rank(model, build), *build.file_name);
      });
}

const Build* mtp_sidecar(const Model& model, const Quant& quant) {
  const Build* best = best_drafter(model, quant, true);
  return best != nullptr && best->has_mtp == true ? best : nullptr;
}

std::vector<const Build*> best_of_each_label(const Model& model, auto is_wanted,
                                             auto drafting_rank) {
  std::map<std::string_view, const Build*> by_label;
  const auto rank_of = [&](const Build& build) {
    return build_rank(model, build, drafting_rank(build));
  };
  for (const Build& build : model.builds) {
    if (build.role == BuildRole::weights && build.quant && is_wanted(build)) {
      const Build*& best = by_label[build.label_or_quant()];
      best = best == nullptr || rank_of(build) < rank_of(*best) ? &build : best;
    }
  }
  std::vector<const Build*> builds;
  builds.reserve(by_label.size());
  for (const auto& [label, build] : by_label) {
    builds.push_back(build);
  }
  return builds;
}

}  // namespace

bool is_same_size(std::int64_t bytes, std::int64_t other_bytes) {
  constexpr std::int64_t parts = 100;  // published sizes are rounded by about this much
  return std::abs(bytes - other_bytes) <= bytes / parts;
}

bool has_mtp_layers(const Model& model, const BuildChoice& choice) {
  return model.architecture.prediction_layers > 0 &&
         (!reads_gguf(choice.quant.runtime) || choice.weights == nullptr ||
          choice.drafter != nullptr || may_hold_mtp(model, *choice.weights));
}

bool counts_mtp_layers(const BuildChoice& choice) {
  return choice.weights != nullptr && choice.weights_bytes && choice.weights->has_mtp == true;
}

const Build* stated_file(const Model& model, const Quant& quant) {
  const bool is_checkpoint = is_published_as(model.architecture, quant.slug) && !quant.mix;
  return least_build(
      model,
      [&](const Build& build) {
        return build.stated_in == BuildField::files &&
               (build.quant == quant.slug ||
                (is_checkpoint && build.quant == model.architecture.published_quant));
      },
      [&](const Build& build) { return build.quant != quant.slug; });
}

const Build* drafter_build(const Model& model, const Quant& quant) {
  return best_drafter(model, quant, model.architecture.prediction_layers == 0);
}

BuildChoice with_companions(const Model& model, const Quant& quant, const Build* weights,
                            const Launch& launch) {
  BuildChoice choice{.quant = quant, .weights = weights};
  if (weights != nullptr) {
    choice.weights_bytes = weights->weights_bytes;
    if (reads_gguf(quant.runtime) && weights->repo && !weights->is_in_ollama()) {
      choice.tower = tower_for(model, quant, *weights);
    }
  }
  if (launch.speculative == Speculative::draft) {
    choice.drafter = drafter_build(model, quant);
  } else if (launch.speculative == Speculative::mtp && weights != nullptr &&
             weights->has_mtp != true) {
    choice.drafter = mtp_sidecar(model, quant);
  }
  return choice;
}

bool ollama_can_start(const Model& model, const Launch& launch) {
  const bool moves_tower =
      model.architecture.vision_parameters > 0 && (!launch.has_vision || launch.is_tower_in_ram);
  return launch.kv_type == KvType::f16 && !moves_tower && launch.speculative == Speculative::none &&
         !launch.micro_batch_tokens && launch.split_mode != SplitMode::tensor &&
         !takes_yarn(model, launch.context_tokens.value_or(0));
}

BuildChoice choose_build(const Model& model, const Quant& quant, const Launch& launch) {
  const bool wants_mtp = launch.speculative == Speculative::mtp && reads_gguf(quant.runtime) &&
                         model.architecture.prediction_layers > 0;
  const bool has_sidecar = wants_mtp && mtp_sidecar(model, quant) != nullptr;
  const auto can_draft = [&](const Build& build) {
    return !wants_mtp || has_sidecar || may_hold_mtp(model, build);
  };
  // A size that the record states holds, so only a download of that size can be named.
  const Build* stated = stated_file(model, quant);
  const bool takes_ollama = ollama_can_start(model, launch);
  const auto is_wanted = [&](const Build& build) {
    return stands_for(build, quant) && (takes_ollama || !build.is_in_ollama()) &&
           (build.is_named ||
            (can_draft(build) && (stated == nullptr || !build.weights_bytes ||
                                  is_same_size(*stated->weights_bytes, *build.weights_bytes))));
  };
  const Build* best = least_build(model, is_wanted, [&](const Build& build) {
    return build_rank(model, build, wants_mtp ? mtp_rank(build, has_sidecar) : plain_rank(build));
  });
  const bool is_insisted_on = best != nullptr && (best->is_named || is_users_repo(model, *best));
  if (!is_insisted_on && checkpoint_repo_in(model, quant) &&
      (best == nullptr || best->repo != model.hf_repo)) {
    best = nullptr;
  } else if (const Build* unlisted = is_insisted_on ? nullptr : unlisted_repo(model, quant);
             unlisted != nullptr && can_draft(*unlisted) && gives_way(best, *unlisted)) {
    best = unlisted;
  }
  BuildChoice choice = with_companions(model, quant, best, launch);
  if (stated != nullptr && (best == nullptr || !best->is_named || stated->is_named)) {
    choice.weights_bytes = stated->weights_bytes;
  }
  return choice;
}

std::vector<const Build*> builds_by_label(const Model& model) {
  return best_of_each_label(
      model, [](const Build& build) { return can_be_fetched(build, true); }, plain_rank);
}

std::vector<BuildChoice> loadable_builds(const Model& model, std::span<const Quant> quants,
                                         const Launch& launch) {
  const auto quant_of = [&](const Build& build) {
    return std::ranges::find(quants, *build.quant, &Quant::slug);
  };
  const auto is_loadable = [&](const Build& build) {
    const auto quant = quant_of(build);
    return quant != quants.end() && stands_for(build, *quant);
  };
  const auto rank_of = [&](const Build& build) {
    return launch.speculative == Speculative::mtp ? 1 - plain_rank(build) : plain_rank(build);
  };
  std::vector<BuildChoice> choices;
  for (const Build* build : best_of_each_label(model, is_loadable, rank_of)) {
    choices.push_back(with_companions(model, *quant_of(*build), build, launch));
  }
  return choices;
}

}  // namespace fitgrid
