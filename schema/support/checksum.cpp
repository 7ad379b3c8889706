#include "schema/support/checksum.hpp"

#include <array>
#include <fstream>
#include <new>

#include <fmt/format.h>
#include <xxhash.h>

namespace fitgrid {

Checksum::Checksum() : state_(XXH3_createState(), XXH3_freeState) {
  if (XXH3_128bits_reset(state_.get()) != XXH_OK) {
    throw std::bad_alloc();
  }
}

Checksum& Checksum::add(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

Checksum& Checksum::add_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> piece;
  while (file.read(piece.data(), piece.size()).gcount() > 0) {
    add(std::string_view(piece.data(), file.gcount()));
  }
  return *this;
}

std::string Checksum::hex() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

const std::string& program_checksum() {
  static const std::string hex = Checksum().add_file("/proc/self/exe").add(FITGRID_VERSION).hex();
  return hex;
}

}  // namespace fitgrid
