#include "exporters/formats/site/gzipped.hpp"

#include <map>
#include <memory>
#include <new>

#include <libdeflate.h>

namespace fitgrid {

// libdeflate packs as tightly as zlib in half the time.
std::string gzipped(std::string_view text, Packing packing) {
  thread_local std::map<Packing, std::shared_ptr<libdeflate_compressor>> packers;
  std::shared_ptr<libdeflate_compressor>& packer = packers[packing];
  if (!packer) {
    packer = {libdeflate_alloc_compressor(static_cast<int>(packing)), libdeflate_free_compressor};
  }
  if (!packer) {
    throw std::bad_alloc();
  }
  std::string packed(libdeflate_gzip_compress_bound(packer.get(), text.size()), '\0');
  packed.resize(libdeflate_gzip_compress(packer.get(), text.data(), text.size(), packed.data(),
                                         packed.size()));
  return packed;
}

}  // namespace fitgrid
