// The layout is that of ggml's docs/gguf.md. No count in a header is trusted before the bytes that
// it promises are there.

#include "ingest/checkpoints/gguf_header.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <fmt/format.h>

#include "schema/architecture/limits.hpp"

namespace fitgrid {
namespace {

static_assert(std::endian::native == std::endian::little);

// Real files have under a hundred keys and a few thousand tensors.
constexpr std::uint64_t max_gguf_keys = 10'000;
constexpr std::uint64_t max_gguf_tensors = 100'000;
constexpr std::size_t max_gguf_name_bytes = 1024;
constexpr std::uint32_t max_tensor_dimensions = 4;
constexpr int max_list_nesting = 4;
constexpr std::size_t max_kept_list_items = 100'000;

enum class ValueType : std::uint32_t {
  u8,
  i8,
  u16,
  i16,
  u32,
  i32,
  f32,
  flag,
  text,
  list,
  u64,
  i64,
  f64
};
constexpr std::array<std::size_t, 13> least_value_bytes = {1, 1, 2, 2, 4, 4, 4, 1, 8, 12, 8, 8, 8};

[[noreturn]] void refuse_header(const std::string& problem) {
  throw Error(ExitCode::bad_input, "damaged GGUF header: " + problem);
}

// Bytes that are not UTF-8 become U+FFFD.
std::string valid_text(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) {
    return std::string(text);
  }
  return nlohmann::json::parse(
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

class HeaderReader {
 public:
  explicit HeaderReader(std::string_view prefix) : prefix_(prefix) {}

  [[nodiscard]] std::size_t position() const { return position_; }

  void expect(std::uint64_t count, std::size_t bytes_each) const {
    if (count > (max_gguf_header_bytes - position_) / bytes_each) {
      refuse_header(fmt::format("at byte {} it claims to run past the limit of {} MiB", position_,
                                max_gguf_header_bytes >> 20));
    }
    if (position_ + count * bytes_each > prefix_.size()) {
      throw GgufCutShort(position_ + count * bytes_each);
    }
  }

  std::string_view take(std::uint64_t bytes) {
    expect(bytes, 1);
    position_ += bytes;
    return prefix_.substr(position_ - bytes, bytes);
  }

  template <class Number>
  Number number() {
    Number value;
    const std::string_view bytes = take(sizeof value);
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  std::string_view text() { return take(number<std::uint64_t>()); }

  std::uint64_t count(std::string_view what, std::uint64_t most) {
    const auto value = number<std::uint64_t>();
    if (value > most) {
      refuse_header(fmt::format("at byte {} it claims {} {}; the limit is {}",
                                position_ - sizeof value, value, what, most));
    }
    return value;
  }

  std::string name() { return valid_text(take(count("bytes in a name", max_gguf_name_bytes))); }

  ValueType value_type() {
    const auto type = number<std::uint32_t>();
    if (type >= least_value_bytes.size()) {
      refuse_header(fmt::format("unknown value type {} at byte {}", type, position_ - sizeof type));
    }
    return static_cast<ValueType>(type);
  }

 private:
  std::string_view prefix_;
  std::size_t position_ = 0;
};

nlohmann::json read_scalar(HeaderReader& reader, ValueType type) {
  // clang-format off
  switch (type) {
    case ValueType::u8:   return reader.number<std::uint8_t>();
    case ValueType::i8:   return reader.number<std::int8_t>();
    case ValueType::u16:  return reader.number<std::uint16_t>();
    case ValueType::i16:  return reader.number<std::int16_t>();
    case ValueType::u32:  return reader.number<std::uint32_t>();
    case ValueType::i32:  return reader.number<std::int32_t>();
    case ValueType::u64:  return reader.number<std::uint64_t>();
    case ValueType::i64:  return reader.number<std::int64_t>();
    case ValueType::f32:  return reader.number<float>();
    case ValueType::f64:  return reader.number<double>();
    case ValueType::flag: return reader.number<std::uint8_t>() != 0;
    case ValueType::text:
    case ValueType::list: break;
  }
  // clang-format on
  const std::string_view text = reader.text();
  return text.size() > max_gguf_name_bytes ? nlohmann::json() : nlohmann::json(valid_text(text));
}

void skip_items(HeaderReader& reader, ValueType type, std::uint64_t count, int depth) {
  const std::size_t bytes_each = least_value_bytes[static_cast<std::size_t>(type)];
  reader.expect(count, bytes_each);
  if (depth > max_list_nesting) {
    refuse_header(fmt::format("lists are nested more than {} deep", max_list_nesting));
  }
  if (type != ValueType::text && type != ValueType::list) {
    reader.take(count * bytes_each);
    return;
  }
  for (std::uint64_t item = 0; item < count; ++item) {
    if (type == ValueType::text) {
      reader.text();
    } else {
      const ValueType inner = reader.value_type();
      skip_items(reader, inner, reader.number<std::uint64_t>(), depth + 1);
    }
  }
}

void read_metadata(HeaderReader& reader, std::uint64_t keys, nlohmann::json& metadata) {
  std::size_t kept_items = 0;
  for (std::uint64_t index = 0; index < keys; ++index) {
    const std::string key = reader.name();
    if (const ValueType type = reader.value_type(); type != ValueType::list) {
      metadata[key] = read_scalar(reader, type);
      continue;
    }
    const ValueType type = reader.value_type();
    const auto count = reader.number<std::uint64_t>();
    if (type == ValueType::text || type == ValueType::list || count > max_layers ||
        kept_items > max_kept_list_items) {
      skip_items(reader, type, count, 1);
      metadata[key + ".length"] = count;
      continue;
    }
    kept_items += count;
    nlohmann::json& list = metadata[key] = nlohmann::json::array();
    for (std::uint64_t item = 0; item < count; ++item) {
      list.push_back(read_scalar(reader, type));
    }
  }
}

GgufTensor read_tensor(HeaderReader& reader, const std::string& name) {
  const auto dimensions = reader.number<std::uint32_t>();
  if (dimensions > max_tensor_dimensions) {
    refuse_header(fmt::format("tensor {:.80} has {} dimensions", name, dimensions));
  }
  GgufTensor tensor;
  for (std::uint32_t index = 0; index < dimensions; ++index) {
    const auto length = reader.number<std::int64_t>();
    if (length < 1 || length > max_parameters / tensor.weights) {
      refuse_header(fmt::format("tensor {:.80} is empty, or larger than any model", name));
    }
    tensor.shape.push_back(length);
    tensor.weights *= length;
  }
  tensor.shape.resize(max_tensor_dimensions, 1);
  const auto type = reader.number<std::uint32_t>();
  tensor.type = static_cast<GgmlType>(std::min<std::uint32_t>(type, UINT8_MAX));
  const GgmlBlock block = block_of(tensor.type);
  if (block.values == 0) {
    throw Error(ExitCode::bad_input,
                fmt::format("tensor {:.80} has storage type {}, which is not one of llama.cpp's "
                            "that fitgrid knows",
                            name, type));
  }
  if (tensor.shape[0] % block.values != 0) {
    refuse_header(fmt::format("the rows of tensor {:.80} are not whole blocks", name));
  }
  tensor.bytes = row_bytes(tensor.type, tensor.weights);
  reader.number<std::uint64_t>();  // its offset
  return tensor;
}

void read_version(HeaderReader& reader) {
  if (!starts_like_gguf(reader.take(4))) {
    throw Error(ExitCode::bad_input, "not a GGUF file: it does not start with \"GGUF\"");
  }
  const auto version = reader.number<std::uint32_t>();
  if (version != 2 && version != 3) {
    const bool is_swapped = version != 0 && version % (1U << 24) == 0;
    throw Error(ExitCode::bad_input,
                is_swapped ? "a big-endian GGUF file; only little-endian ones are read"
                           : fmt::format("GGUF version {}; only 2 and 3 are read", version));
  }
}

}  // namespace

bool starts_like_gguf(std::string_view bytes) {
  return bytes.starts_with("GGUF");
}

GgufHeader parse_gguf_header(std::string_view prefix) {
  HeaderReader reader(prefix);
  read_version(reader);
  const std::uint64_t tensors = reader.count("tensors", max_gguf_tensors);
  GgufHeader header;
  read_metadata(reader, reader.count("keys", max_gguf_keys), header.metadata);
  for (std::uint64_t index = 0; index < tensors; ++index) {
    const std::string name = reader.name();
    if (!header.tensors.emplace(name, read_tensor(reader, name)).second) {
      refuse_header(fmt::format("tensor {:.80} is listed twice", name));
    }
  }
  header.bytes = reader.position();
  return header;
}

const GgufTensor* find_layer_tensor(const GgufTensors& tensors, int layer, std::string_view name) {
  const auto found = tensors.find(fmt::format("blk.{}.{}", layer, name));
  return found == tensors.end() ? nullptr : &found->second;
}

}  // namespace fitgrid
