#include <cstddef>

#include "tests/fuzz/targets/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  fitgrid::fuzz::FUZZ_TARGET({bytes, size});
  return 0;
}
