// The exports that copy memory. A copy is over when its call returns, whatever its stream.

#include <cstring>

#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

/// One end of a copy.
struct Side {
  Address address = 0;
  /// Whether it may be the host's pageable memory.
  bool is_unified = false;
  std::uint64_t pitch = 0;
  /// The rows of a layer.
  std::uint64_t height = 0;

  std::byte* bytes(std::uint64_t offset, std::uint64_t size) const {
    Memory& memory = driver().memory;
    require(address != 0, "a pointer argument is null");
    const Address first = address + offset;
    return (is_unified ? memory.unified_bytes(first, size) : memory.device_bytes(first, size))
        .data();
  }
};

struct Extent {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::uint64_t depth = 0;
};

Side unified_side(Address address) {
  return {address, true};
}

Side host_side(const void* pointer) {
  return unified_side(reinterpret_cast<Address>(pointer));
}

Side array_side(CUarray array) {
  const Texels& texels = driver().memory.arrays.at(array).texels;
  return {texels.address, false, texels.pitch, texels.extents[1]};
}

Side side_of(CUmemorytype type, const void* pointer, Address address, std::uint64_t pitch) {
  require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED, "there is no such memory");
  return {type == CU_MEMORYTYPE_HOST ? reinterpret_cast<Address>(pointer) : address,
          type != CU_MEMORYTYPE_DEVICE, pitch};
}

/// The first byte of a box, all of which is checked, so that a copy that fails has changed nothing.
std::byte* locate_box(const Side& side, const Extent& corner, const Extent& box) {
  const bool is_one_row = box.height == 1 && box.depth == 1;
  require(is_one_row || (box.width <= side.pitch && corner.width <= side.pitch - box.width),
          "the rows are longer than the pitch");
  require(
      box.depth == 1 || (box.height <= side.height && corner.height <= side.height - box.height),
      "the layers are higher than the memory's");
  const auto offset_of = [&](std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    std::uint64_t offset = 0;
    require(!__builtin_mul_overflow(z, side.height, &offset) &&
                !__builtin_add_overflow(offset, y, &offset) &&
                !__builtin_mul_overflow(offset, side.pitch, &offset) &&
                !__builtin_add_overflow(offset, x, &offset),
            "the copy is too large");
    return offset;
  };
  return side.bytes(offset_of(corner.width, corner.height, corner.depth),
                    offset_of(box.width, box.height - 1, box.depth - 1));
}

CUresult copy_bytes(const Side& to, const Side& from, std::size_t size, CUstream stream) {
  return on_stream(stream, [&] {
    if (size > 0) {
      std::memmove(to.bytes(0, size), from.bytes(0, size), size);
    }
  });
}

template <class Copy>
CUresult copy_rows(const Copy* description, CUstream stream) {
  return on_stream(stream, [&] {
    const Copy& copy = *not_null(description);
    Side to = side_of(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstPitch);
    Side from = side_of(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcPitch);
    Extent to_corner{copy.dstXInBytes, copy.dstY};
    Extent from_corner{copy.srcXInBytes, copy.srcY};
    Extent box{copy.WidthInBytes, copy.Height, 1};
    if constexpr (requires { copy.Depth; }) {
      to.height = copy.dstHeight;
      from.height = copy.srcHeight;
      to_corner.depth = copy.dstZ;
      from_corner.depth = copy.srcZ;
      box.depth = copy.Depth;
    }
    to = copy.dstMemoryType == CU_MEMORYTYPE_ARRAY ? array_side(copy.dstArray) : to;
    from = copy.srcMemoryType == CU_MEMORYTYPE_ARRAY ? array_side(copy.srcArray) : from;
    if (box.width == 0 || box.height == 0 || box.depth == 0) {
      return;
    }
    std::byte* const target = locate_box(to, to_corner, box);
    const std::byte* const source = locate_box(from, from_corner, box);
    for (std::uint64_t layer = 0; layer < box.depth; ++layer) {
      for (std::uint64_t row = 0; row < box.height; ++row) {
        std::memmove(target + (layer * to.height + row) * to.pitch,
                     source + (layer * from.height + row) * from.pitch, box.width);
      }
    }
  });
}

}  // namespace

KERNDIFF_PER_THREAD(_ptds, cuMemcpy)(CUdeviceptr to, CUdeviceptr from, std::size_t size) {
  return copy_bytes(unified_side(to), unified_side(from), size, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpyAsync)(CUdeviceptr to, CUdeviceptr from, std::size_t size,
                                          CUstream stream) {
  return copy_bytes(unified_side(to), unified_side(from), size, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpyHtoD)(CUdeviceptr to, const void* from, std::size_t size) {
  return copy_bytes({to}, host_side(from), size, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpyHtoDAsync)(CUdeviceptr to, const void* from, std::size_t size,
                                              CUstream stream) {
  return copy_bytes({to}, host_side(from), size, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpyDtoH)(void* to, CUdeviceptr from, std::size_t size) {
  return copy_bytes(host_side(to), {from}, size, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpyDtoHAsync)(void* to, CUdeviceptr from, std::size_t size,
                                              CUstream stream) {
  return copy_bytes(host_side(to), {from}, size, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpyDtoD)(CUdeviceptr to, CUdeviceptr from, std::size_t size) {
  return copy_bytes({to}, {from}, size, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpyDtoDAsync)(CUdeviceptr to, CUdeviceptr from, std::size_t size,
                                              CUstream stream) {
  return copy_bytes({to}, {from}, size, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpyHtoA)(CUarray to, std::size_t offset, const void* from,
                                         std::size_t size) {
  return on_stream(nullptr, [&] {
    std::memmove(array_side(to).bytes(offset, size), host_side(from).bytes(0, size), size);
  });
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpyAtoH)(void* to, CUarray from, std::size_t offset,
                                         std::size_t size) {
  return on_stream(nullptr, [&] {
    std::memmove(host_side(to).bytes(0, size), array_side(from).bytes(offset, size), size);
  });
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpyPeer)(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext,
                                         std::size_t size) {
  return copy_bytes({to}, {from}, size, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpyPeerAsync)(CUdeviceptr to, CUcontext, CUdeviceptr from,
                                              CUcontext, std::size_t size, CUstream stream) {
  return copy_bytes({to}, {from}, size, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpy2D)(const CUDA_MEMCPY2D* copy) {
  return copy_rows(copy, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpy2DAsync)(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return copy_rows(copy, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpy3D)(const CUDA_MEMCPY3D* copy) {
  return copy_rows(copy, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpy3DAsync)(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return copy_rows(copy, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpy3DPeer)(const CUDA_MEMCPY3D_PEER* copy) {
  return copy_rows(copy, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpy3DPeerAsync)(const CUDA_MEMCPY3D_PEER* copy, CUstream stream) {
  return copy_rows(copy, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemcpy2DUnaligned)(const CUDA_MEMCPY2D* copy) {
  return copy_rows(copy, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemcpyBatchAsync)
(CUdeviceptr* to, CUdeviceptr* from, std::size_t* sizes, std::size_t count, CUmemcpyAttributes*,
 std::size_t*, std::size_t, CUstream stream) {
  CUresult result = on_stream(stream, [&] {
    not_null(to);
    not_null(from);
    not_null(sizes);
  });
  for (std::size_t index = 0; index < count && result == CUDA_SUCCESS; ++index) {
    result = cuMemcpyAsync(to[index], from[index], sizes[index], stream);
  }
  return result;
}
