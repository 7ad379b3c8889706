#pragma once

// light/: the data of the JSON export, cut so that one page reads little. client/light.js opens it.

#include <cstddef>
#include <string>
#include <vector>

#include "exporters/directory/output_directory.hpp"
#include "exporters/formats/json/summaries.hpp"
#include "exporters/formats/site/gzipped.hpp"
#include "exporters/formats/site/plan_tables.hpp"
#include "exporters/formats/site/templates.hpp"
#include "exporters/formats/site/top_picks.hpp"
#include "exporters/reader/export_source.hpp"

namespace fitgrid {

class LightData {
 public:
  // Unless the results are vouched for, no file is taken from the earlier export, or by a later
  // one.
  LightData(ExportSource& source, const Json& site, bool is_vouched_for,
            OutputDirectory& directory);

  // In this order. The models' files also fill the tables that the devices' are made from.
  void write_indexes(const TemplateTexts& expanded);
  void write_models(PlanTables& plans);
  void write_devices(const PlanTables& plans, const TopPicks& top);

  // Empty unless they are vouched for.
  [[nodiscard]] std::string digest_of_results() const {
    return is_vouched_for_ ? digest_of_all_ : "";
  }

 private:
  void add(const std::string& stem, const std::string& made_from, Packing packing,
           const auto& append);
  [[nodiscard]] std::string packed_part(const ModelBlock& block, std::ptrdiff_t first,
                                        std::ptrdiff_t count) const;
  std::vector<std::ptrdiff_t> pack_parts(const ModelBlock& block, const auto& store) const;
  void write_shard(int model, const auto& whole_block);
  void write_model(Lane& lane, int model, PlanTables& plans);

  ExportSource& source_;
  const Json& site_;
  bool is_vouched_for_;
  OutputDirectory& directory_;
  Summaries summaries_;
  std::vector<std::string> model_digests_;  // by id, of the results and the filters
  std::string digest_of_all_;
  std::vector<std::string> device_records_;  // what brief_facts leaves out, for the parts
  std::string digest_of_devices_;
};

}  // namespace fitgrid
