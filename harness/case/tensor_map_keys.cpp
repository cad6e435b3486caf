#include "harness/case/tensor_map_keys.hpp"

#include <fmt/ranges.h>

namespace kerndiff {
namespace {

/// The rows of a map and of its box are multiples of it.
constexpr std::uint64_t tensor_unit_bytes = 16;

template <class Number>
std::vector<Number> read_dimensions(const JsonField& field, std::size_t count, std::uint64_t most) {
  std::vector<Number> numbers;
  for (const JsonField& item : field.items()) {
    numbers.push_back(static_cast<Number>(item.whole_number(1, most)));
  }
  if (numbers.size() != count) {
    field.fail(fmt::format("must list {} numbers, as 'extents' has it", count));
  }
  return numbers;
}

void read_layout(const JsonField& field, const BufferSpec& buffer, TensorMap& map) {
  const JsonField extents = field.at("extents");
  const std::size_t rank = extents.items().size();
  if (rank == 0 || rank > TensorMap::most_dimensions) {
    extents.fail("must list one to five extents");
  }
  map.extents = read_dimensions<std::uint64_t>(extents, rank, buffer.count);
  const std::optional<JsonField> strides = field.find("strides");
  if (strides) {
    map.strides = read_dimensions<std::uint64_t>(*strides, rank - 1, buffer.count);
  }
  std::uint64_t span = map.extents[0];
  for (std::size_t axis = 1; axis < rank && span <= buffer.count; ++axis) {
    if (!strides) {
      map.strides.push_back(span);
    }
    if (map.strides[axis - 1] * size_of(buffer.type) % tensor_unit_bytes != 0) {
      strides.value_or(extents).fail("each stride must be a multiple of 16 bytes");
    }
    span += (map.extents[axis] - 1) * map.strides[axis - 1];
  }
  if (span > buffer.count) {
    extents.fail(fmt::format("the tensor reaches past the buffer's {} elements", buffer.count));
  }
}

}  // namespace

TensorMap read_tensor_map(const JsonField& field, const BufferSpec& buffer) {
  field.allow_keys({"extents", "strides", "box", "swizzle", "fill"});
  if (buffer.by_value || !buffer.variable.empty()) {
    field.fail("a value or a variable cannot have a tensor map");
  }
  TensorMap map;
  read_layout(field, buffer, map);
  map.box = read_dimensions<std::uint32_t>(field.at("box"), map.extents.size(), 256);
  const std::uint64_t row_bytes = map.box[0] * size_of(buffer.type);
  if (row_bytes % tensor_unit_bytes != 0) {
    field.at("box").fail("its first extent must be a multiple of 16 bytes");
  }
  if (const std::optional<JsonField> swizzle = field.find("swizzle")) {
    map.swizzle_bytes = static_cast<unsigned>(swizzle->whole_number(0, 128));
    const unsigned bytes = map.swizzle_bytes;
    if (bytes != 0 && ((bytes != 32 && bytes != 64 && bytes != 128) || bytes < row_bytes)) {
      swizzle->fail(
          fmt::format("must be 0, or 32, 64 or 128 and hold a row of the box, which has "
                      "{} bytes",
                      row_bytes));
    }
  }
  if (const std::optional<JsonField> fill = field.find("fill")) {
    map.fills_with_nan = fill->choice(std::to_array<std::string_view>({"zero", "nan"})) == 1;
    if (map.fills_with_nan && (!is_float(buffer.type) || size_of(buffer.type) == 1)) {
      fill->fail("only floats of 16 bits or more can be filled with NaN");
    }
  }
  return map;
}

std::string tensor_map_text(const TensorMap& map) {
  return fmt::format(R"({{"extents": {}, "strides": {}, "box": {}, "swizzle": {}, "fill": "{}"}})",
                     map.extents, map.strides, map.box, map.swizzle_bytes,
                     map.fills_with_nan ? "nan" : "zero");
}

}  // namespace kerndiff
