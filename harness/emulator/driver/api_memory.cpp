// The exports for device memory. A copy is over when its call returns, whatever its stream.

#include <algorithm>
#include <cstring>

#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

template <class Element>
CUresult fill(CUdeviceptr address, Element value, std::size_t count) {
  return in_context([&](Context& context) {
    const std::size_t size = std::min<std::size_t>(count, max_allocation_bytes + 1) * sizeof value;
    std::byte* const bytes = context.bytes_at(address, size).data();
    // The stores might change `value`, for all that the compiler knows, but not a copy of it.
    const Element element = value;
    for (std::size_t offset = 0; offset < size; offset += sizeof element) {
      std::memcpy(bytes + offset, &element, sizeof element);
    }
  });
}

}  // namespace

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t size) {
  return in_context([&](Context& context) {
    not_null(address);
    *address = context.allocate(size);
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return in_context([&](Context& context) { context.release(address); });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t size) {
  return in_context([&](Context& context) {
    std::copy_n(static_cast<const std::byte*>(size == 0 ? from : not_null(from)), size,
                context.bytes_at(to, size).begin());
  });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t size) {
  return in_context([&](Context& context) {
    std::ranges::copy(context.bytes_at(from, size),
                      static_cast<std::byte*>(size == 0 ? to : not_null(to)));
  });
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, std::size_t size) {
  return in_context([&](Context& context) {
    std::ranges::copy(context.bytes_at(from, size), context.bytes_at(to, size).begin());
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t size, CUstream) {
  return cuMemcpyHtoD(to, from, size);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t size, CUstream) {
  return cuMemcpyDtoH(to, from, size);
}

CUresult cuMemsetD8(CUdeviceptr address, unsigned char value, std::size_t count) {
  return fill(address, value, count);
}

CUresult cuMemsetD32(CUdeviceptr address, unsigned value, std::size_t count) {
  return fill(address, value, count);
}
