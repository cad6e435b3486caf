// The exports that describe a tensor to bulk copies.

#include <array>
#include <cstring>

#include "harness/emulator/driver/state.hpp"
#include "harness/emulator/machine/tensor_map.hpp"

using namespace kerndiff::emulator;

namespace {

constexpr std::uint64_t tensor_alignment = 16;

std::uint64_t bytes_of(CUtensorMapDataType type) {
  constexpr auto sizes = std::to_array<std::uint64_t>({1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4});
  if (static_cast<std::size_t>(type) >= sizes.size()) {
    throw Unsupported("tensor maps of tf32 and of packed elements");
  }
  return sizes[type];
}

Address tensor_address(const void* pointer) {
  const auto address = reinterpret_cast<Address>(pointer);
  require(address % tensor_alignment == 0, "a tensor must be aligned to 16 bytes");
  return address;
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* encoded, CUtensorMapDataType type, cuuint32_t rank,
                                void* address, const cuuint64_t* extents, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion /*promotion*/,
                                CUtensorMapFloatOOBfill fill) {
  return guarded([&] {
    if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE || swizzle > CU_TENSOR_MAP_SWIZZLE_128B) {
      throw Unsupported("interleaved tensors, and swizzles of more than 16 bytes at a time");
    }
    require(rank >= 1 && rank <= TiledMap::most_dimensions, "a tensor has one to five dimensions");
    TiledMap map{.address = tensor_address(address),
                 .strides = {bytes_of(type)},
                 .rank = static_cast<std::uint8_t>(rank),
                 .type = type,
                 .swizzle_width = static_cast<std::uint8_t>(1 << swizzle),
                 .fills_with_nan = fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE};
    require(!map.fills_with_nan || type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
            "only floats can be filled with NaN");
    for (std::size_t axis = 0; axis < rank; ++axis) {
      require(not_null(extents)[axis] - 1 <= UINT32_MAX, "an extent is from 1 to 2^32");
      require(not_null(box)[axis] - 1 < 256, "an extent of the box is from 1 to 256");
      require(not_null(steps)[axis] - 1 < 8, "a stride of elements is from 1 to 8");
      map.last_indices[axis] = static_cast<std::uint32_t>(extents[axis] - 1);
      map.box[axis] = static_cast<std::uint16_t>(box[axis]);
      // Without interleaving, that of the first dimension has no effect.
      map.steps[axis] = static_cast<std::uint8_t>(axis == 0 ? 1 : steps[axis]);
      if (axis > 0) {
        map.strides[axis] = not_null(strides)[axis - 1];
        require(map.strides[axis] % tensor_alignment == 0 && map.strides[axis] >> 40 == 0,
                "a stride is a multiple of 16 bytes, and less than 2^40");
      }
    }
    const std::uint64_t row_bytes = map.box[0] * map.element_bytes();
    require(row_bytes % tensor_alignment == 0, "a row of the box is a multiple of 16 bytes");
    require(map.swizzle_width == 1 || row_bytes <= map.swizzle_width * tensor_alignment,
            "a row of the box is longer than the swizzle");
    *not_null(encoded) = {};
    std::memcpy(encoded->opaque, &map, sizeof map);
  });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* encoded, void* address) {
  return guarded([&] {
    not_null(encoded)->opaque[offsetof(TiledMap, address) / sizeof(Address)] =
        tensor_address(address);
  });
}
