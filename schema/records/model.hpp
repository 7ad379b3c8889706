#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "schema/architecture/architecture.hpp"
#include "schema/records/build.hpp"
#include "schema/records/facts.hpp"
#include "schema/support/fields.hpp"

namespace fitgrid {

// The columns are explained in schema/catalog/migrations.
struct Model {
  std::string slug;
  std::string name;
  std::optional<std::string> organization;
  std::optional<std::string> hf_repo;
  std::optional<double> nominal_params_b;
  std::optional<double> active_params_b;
  std::optional<std::int64_t> parameters;
  std::optional<int> context_limit;
  std::optional<std::string> license;
  std::optional<std::string> released;
  std::vector<std::string> capabilities;
  std::optional<std::string> base_model;
  std::optional<std::string> rated_as;
  // Headline figures that a source stated; never inferred, unlike parts of `architecture`.
  std::optional<int> layers;
  std::optional<int> heads;
  std::optional<int> kv_heads;
  std::optional<int> head_dim;
  Architecture architecture;
  std::map<std::string, double> benchmarks;
  std::vector<std::string> sources;
  std::vector<std::string> unverified;
  std::optional<double> reference_quality;
  std::optional<double> reference_decode_factor;
  std::optional<std::string> reference_default_quant;
  std::string origin;
  std::string loaded_from;
  std::vector<Build> builds;  // from their own table
  ModelFacts facts;
  std::shared_ptr<const Model> rating_base;  // whose quality it takes
  std::optional<std::string> variant_of;     // only where it was made of a VariantRow

  // The repo or the tag that this field of its record gives.
  [[nodiscard]] std::optional<std::string> named(BuildField field) const {
    const auto found = std::ranges::find(builds, field, &Build::stated_in);
    return found == builds.end() ? std::nullopt : found->repo;
  }

  FITGRID_FIELDS(slug, name, organization, hf_repo, nominal_params_b, active_params_b, parameters,
                 context_limit, license, released, capabilities, base_model, layers, heads,
                 kv_heads, head_dim, architecture, benchmarks, sources, unverified,
                 reference_quality, reference_decode_factor, reference_default_quant, rated_as,
                 origin, loaded_from);
};

}  // namespace fitgrid
