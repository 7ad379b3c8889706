#pragma once

// Finds the model whose shape a repo or a file has. A stated base or a name only chooses among the
// models that its figures bear out. docs/variants.md has the rules.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "ingest/model_config/cross_check.hpp"
#include "ingest/store/tables.hpp"
#include "schema/architecture/architecture.hpp"

namespace fitgrid {

struct ShapeEvidence {
  std::string name;                // a repo's id, or a file's name
  std::vector<std::string> bases;  // the repo that it states as its base, then that one's
  std::string family;              // a model_type, or llama.cpp's name
  std::optional<double> parameters;
  bool is_count_sound = true;  // else the count may be of packed words, and refutes nothing
  std::optional<int> context_limit;
  // The best of these three decides, and without any the count does.
  std::optional<Architecture> architecture;
  nlohmann::json figures = nlohmann::json::object();  // a part of a record's `shape`
  std::vector<KnownFile> files;
  bool takes_inferred = false;  // a base whose own shape is a guess will do
  bool takes_unvouched = true;  // a base that only the Hub or a list has stated will do
};

struct KnownShape {
  std::string slug;
  std::string repo;
  std::string released;
  std::optional<int> context_limit;
  bool is_vouched = false;
  Architecture architecture;
  std::vector<double> counts;      // that its checkpoints may have, in order
  std::vector<std::string> names;  // squashed, by which a name may claim it
  std::vector<double> named_sizes;
};

struct ProvenBase {
  const KnownShape& model;
  bool is_claimed = false;  // and not only of the same shape
  bool has_rivals = false;  // other models have that shape too
};

class KnownShapes {
 public:
  explicit KnownShapes(CatalogTables& tables) : tables_(tables) {}

  // Both hold until a model is next written.
  std::optional<ProvenBase> base_of(const ShapeEvidence& evidence);
  const KnownShape* find(const std::string& slug);

  // After a model was written or dropped.
  void read_again(const std::string& slug);

 private:
  std::map<std::string, KnownShape>& shapes();
  bool bears_out(const ShapeEvidence& evidence, const KnownShape& model, bool is_claimed);
  std::optional<double> size_over_published(const KnownShape& model,
                                            const std::vector<KnownFile>& files);

  CatalogTables& tables_;
  std::optional<std::map<std::string, KnownShape>> shapes_;
};

}  // namespace fitgrid
