#pragma once

#include <cuda.h>
#include <array>
#include <cstdint>

#include "harness/emulator/machine/address_map.hpp"

namespace kerndiff::emulator {

/// Texels in global memory, row after row and layer after layer.
struct Texels {
  Address address = 0;
  CUarray_format format = CU_AD_FORMAT_UNSIGNED_INT8;
  unsigned channels = 1;
  /// Each is 1 at least. The last counts the layers or the faces, if there are any.
  std::array<std::uint64_t, 3> extents{};
  std::uint64_t pitch = 0;

  bool is_float() const { return format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT; }
  bool is_signed() const {
    return format >= CU_AD_FORMAT_SIGNED_INT8 && format <= CU_AD_FORMAT_SIGNED_INT32;
  }
  unsigned channel_bytes() const {
    return format == CU_AD_FORMAT_HALF ? 2
           : format == CU_AD_FORMAT_FLOAT
               ? 4
               : 1U << (format - (is_signed() ? CU_AD_FORMAT_SIGNED_INT8 : 1));
  }
  std::uint64_t texel_bytes() const { return std::uint64_t{channel_bytes()} * channels; }
  Address row(std::uint64_t y, std::uint64_t z) const {
    return address + (z * extents[1] + y) * pitch;
  }
};

/// A texture object, or a surface object, which has no sampling.
struct Texture {
  Texels texels;
  CUDA_TEXTURE_DESC sampling{};
  CUcontext context = nullptr;

  /// Whether integer channels are read as fractions of their range.
  bool gives_fractions() const {
    return !texels.is_float() && texels.channel_bytes() < 4 &&
           (sampling.flags & CU_TRSF_READ_AS_INTEGER) == 0;
  }
};

}  // namespace kerndiff::emulator
