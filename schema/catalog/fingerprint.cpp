#include "schema/catalog/fingerprint.hpp"

#include <span>

#include "schema/catalog/hashed_records.hpp"
#include "schema/support/sha256.hpp"

namespace fitgrid {
namespace {

template <class Record>
std::string hash_of(std::span<const Record> records) {
  Sha256 hash;
  for (const Record& record : records) {
    hash_record(hash, record);
  }
  return hash.finish();
}

}  // namespace

std::string fingerprint(const Model& model) {
  return hash_of<Model>({&model, 1});
}

std::string fingerprint(const Hardware& hardware) {
  return hash_of<Hardware>({&hardware, 1});
}

std::string fingerprint(const Quant& quant) {
  return hash_of<Quant>({&quant, 1});
}

std::string fingerprint(const Workload& workload) {
  return hash_of<Workload>({&workload, 1});
}

std::string fingerprint(const std::vector<Coefficient>& calibration) {
  return hash_of<Coefficient>(calibration);
}

std::string fingerprint(const Catalog& catalog) {
  std::string facts;
  WorldFacts::fields(catalog.facts,
                     [&]<class Row>(const char* /*table*/, const std::vector<Row>& rows) {
                       facts += hash_of<Row>(rows);
                     });
  return sha256_hex(hash_of<Model>(catalog.models) + hash_of<Hardware>(catalog.hardware) +
                    hash_of<Quant>(catalog.quants) + hash_of<Workload>(catalog.workloads) +
                    hash_of<Mode>(catalog.modes) + hash_of<Measurement>(catalog.measurements) +
                    hash_of<ServingMeasurement>(catalog.serving_measurements) +
                    hash_of<Credit>(catalog.credits) + hash_of<Price>(catalog.prices) +
                    hash_of<ApiPrice>(catalog.api_prices) +
                    hash_of<CostSetting>(catalog.cost_settings) + facts +
                    fingerprint(catalog.calibration) + catalog.variants_checksum);
}

}  // namespace fitgrid
