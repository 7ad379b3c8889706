#pragma once

// Writes variants. Unlike a model, a variant keeps only the most trusted origin's statement.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "ingest/validation/draft.hpp"
#include "schema/records/variant.hpp"

namespace fitgrid {

class Batch;
class CatalogTables;
struct TurnedDown;

struct VariantDraft {
  std::string slug;
  std::string name;
  std::optional<std::string> repo;
  std::string model;
  Relation relation = Relation::finetune;
  std::optional<std::int64_t> downloads;
  std::optional<int> context_limit;   // as it states; only one below its model's counts
  std::vector<nlohmann::json> files;  // as rows of `builds`
  std::optional<std::string> revision;
  Origin origin = Origin::user;
};

class VariantStore {
 public:
  explicit VariantStore(Batch& batch) : batch_(batch) {}

  // Its row with its list's, or null.
  nlohmann::json with_slug(const std::string& slug);
  nlohmann::json of_repo(const std::string& repo);

  [[nodiscard]] bool is_held_back(const std::string& slug);

  // Throws FieldError.
  void put(VariantDraft draft);

  // Counts a stored one of which a source has nothing new to say but this.
  void confirm(const nlohmann::json& row, std::optional<std::int64_t> downloads);

  // For a slug and a repo that now are a model's.
  void give_way(const std::string& slug, const std::string& repo);

  // Gives back to the variants that `source` changed in a catalog that was turned down what the
  // published one says of them. Returns their slugs.
  std::vector<std::string> withdraw(const std::string& source, TurnedDown& turned_down);

  // Whether it is as it was published, or is in neither catalog.
  [[nodiscard]] bool is_as_published(const std::string& slug, CatalogTables& published);

  // Drops the lists that are no longer in use.
  void finish();

 private:
  bool write(VariantDraft draft, const nlohmann::json& source);
  std::int64_t list_for(const VariantDraft& draft);
  void write_downloads(const std::string& slug, std::optional<std::int64_t> downloads);

  Batch& batch_;
  // By model and outline: the id and the sizes of each list.
  std::map<std::pair<std::string, std::string>,
           std::vector<std::pair<std::int64_t, std::vector<std::int64_t>>>>
      lists_;
  bool may_have_spare_lists_ = false;
};

// What such a row says, with its files under their own names.
VariantDraft draft_of_variant(const nlohmann::json& row);

}  // namespace fitgrid
