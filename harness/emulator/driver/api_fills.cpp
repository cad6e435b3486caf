// The exports that fill memory with a value.

#include <cstring>

#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

template <class Element>
void fill_row(std::byte* bytes, Element value, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    std::memcpy(bytes + index * sizeof value, &value, sizeof value);
  }
}

template <class Element>
CUresult fill_rows(CUdeviceptr address, std::size_t pitch, Element value, std::size_t width,
                   std::size_t height, CUstream stream) {
  return on_stream(stream, [&] {
    if (width == 0 || height == 0) {
      return;
    }
    const std::size_t step = height == 1 ? 0 : pitch;
    require((address | step) % sizeof value == 0, "the address or the pitch is misaligned");
    require(height == 1 || width <= pitch / sizeof value, "the rows are longer than the pitch");
    std::size_t last_row = 0;
    std::size_t size = 0;
    require(!__builtin_mul_overflow(height - 1, step, &last_row) &&
                !__builtin_mul_overflow(width, sizeof value, &size) &&
                !__builtin_add_overflow(last_row, size, &size),
            "the range is too large");
    std::byte* const bytes = driver().memory.device_bytes(address, size).data();
    for (std::size_t row = 0; row < height; ++row) {
      fill_row(bytes + row * step, value, width);
    }
  });
}

}  // namespace

KERNDIFF_PER_THREAD(_ptds, cuMemsetD8)(CUdeviceptr address, unsigned char value,
                                       std::size_t count) {
  return fill_rows(address, 0, value, count, 1, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemsetD8Async)(CUdeviceptr address, unsigned char value,
                                            std::size_t count, CUstream stream) {
  return fill_rows(address, 0, value, count, 1, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemsetD2D8)(CUdeviceptr address, std::size_t pitch,
                                         unsigned char value, std::size_t width,
                                         std::size_t height) {
  return fill_rows(address, pitch, value, width, height, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemsetD2D8Async)(CUdeviceptr address, std::size_t pitch,
                                              unsigned char value, std::size_t width,
                                              std::size_t height, CUstream stream) {
  return fill_rows(address, pitch, value, width, height, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemsetD16)(CUdeviceptr address, unsigned short value,
                                        std::size_t count) {
  return fill_rows(address, 0, value, count, 1, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemsetD16Async)(CUdeviceptr address, unsigned short value,
                                             std::size_t count, CUstream stream) {
  return fill_rows(address, 0, value, count, 1, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemsetD2D16)(CUdeviceptr address, std::size_t pitch,
                                          unsigned short value, std::size_t width,
                                          std::size_t height) {
  return fill_rows(address, pitch, value, width, height, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemsetD2D16Async)(CUdeviceptr address, std::size_t pitch,
                                               unsigned short value, std::size_t width,
                                               std::size_t height, CUstream stream) {
  return fill_rows(address, pitch, value, width, height, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemsetD32)(CUdeviceptr address, unsigned value, std::size_t count) {
  return fill_rows(address, 0, value, count, 1, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemsetD32Async)(CUdeviceptr address, unsigned value, std::size_t count,
                                             CUstream stream) {
  return fill_rows(address, 0, value, count, 1, stream);
}

KERNDIFF_PER_THREAD(_ptds, cuMemsetD2D32)(CUdeviceptr address, std::size_t pitch, unsigned value,
                                          std::size_t width, std::size_t height) {
  return fill_rows(address, pitch, value, width, height, nullptr);
}

KERNDIFF_PER_THREAD(_ptsz, cuMemsetD2D32Async)(CUdeviceptr address, std::size_t pitch,
                                               unsigned value, std::size_t width,
                                               std::size_t height, CUstream stream) {
  return fill_rows(address, pitch, value, width, height, stream);
}
