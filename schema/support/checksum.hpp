#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace fitgrid {

// XXH3, of 128 bits. It is ten times as fast as SHA-256, and tells only accidents apart.
class Checksum {
 public:
  Checksum();

  Checksum& add(std::string_view bytes);
  // As much of it as can be read.
  Checksum& add_file(const std::filesystem::path& path);

  template <class T>
    requires std::has_unique_object_representations_v<T>
  Checksum& add(std::span<const T> values) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
    return add({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

  [[nodiscard]] std::string hex() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

// Of this very build, since another may make something else of the same inputs.
const std::string& program_checksum();

}  // namespace fitgrid
