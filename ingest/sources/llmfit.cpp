#include "ingest/sources/source.hpp"
namespace fitgrid {
void load_llmfit(Batch& /*batch*/, const Source& /*source*/, const Table& /*table*/) {
  throw FieldError("", "llmfit's catalog is not read yet");
}
}  // namespace fitgrid
