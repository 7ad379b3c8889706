#include "exporters/page/variants.hpp"

#include <nlohmann/json.hpp>

#include "exporters/page/facts.hpp"
#include "exporters/page/wording.hpp"

namespace fitgrid {

Json variants_section(const GridModel& model) {
  Json rows = Json::array();
  for (const VariantRow& variant : model.top_variants) {
    rows.push_back({{"slug", variant.slug},
                    {"name", variant.name},
                    {"repo", json_or_null(variant.repo)},
                    {"model", model.slug},
                    {"relation", name_of(variant.relation)},
                    {"downloads", json_or_null(variant.downloads)}});
  }
  return rows;
}

Json variant_of_section(const GridModel& model) {
  if (!model.variant_of) {
    return nullptr;
  }
  return {{"model", *model.variant_of},
          {"text", worded("page", "variant_of", {{"base_name", model.rating_base->name}})}};
}

}  // namespace fitgrid
