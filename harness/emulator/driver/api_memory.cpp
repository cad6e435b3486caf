// The exports that allocate and free device, managed and host memory.

#include <fmt/core.h>
#include <algorithm>
#include <initializer_list>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

void free_buffer(Address address, std::initializer_list<Buffer::Kind> kinds) {
  if (address == 0) {
    return;
  }
  const Buffer* const buffer = driver().memory.find(address);
  if (buffer == nullptr || buffer->address != address || buffer->is_variable ||
      (buffer->pool == nullptr && std::ranges::find(kinds, buffer->kind) == kinds.end())) {
    throw Error(CUDA_ERROR_INVALID_VALUE,
                fmt::format("{:#x} is not the start of a buffer that this call frees", address));
  }
  driver().memory.release(*buffer);
}

Buffer& host_buffer_at(const void* pointer) {
  Buffer& buffer = driver().memory.at(reinterpret_cast<Address>(pointer));
  require(!is_device_only(buffer.address), "this is not host memory");
  return buffer;
}

}  // namespace

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  return in_context([&](Context&) {
    set_if_wanted(free, driver().memory.free_bytes());
    set_if_wanted(total, device_memory_bytes);
  });
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t size) {
  return in_context([&](Context& context) {
    not_null(address);
    *address = driver().memory.allocate({.size = size, .context = context.handle}).address;
  });
}

CUresult cuMemAllocPitch(CUdeviceptr* address, std::size_t* pitch, std::size_t width,
                         std::size_t height, unsigned element_size) {
  const CUresult result = guarded([&] {
    require(element_size == 4 || element_size == 8 || element_size == 16,
            "an element has 4, 8 or 16 bytes");
    require(width <= max_pitch && height <= device_memory_bytes / pitch_alignment,
            "the rows are too long or too many", CUDA_ERROR_OUT_OF_MEMORY);
    *not_null(pitch) = round_up(width, pitch_alignment);
  });
  return result == CUDA_SUCCESS ? cuMemAlloc(address, *pitch * height) : result;
}

CUresult cuMemAllocManaged(CUdeviceptr* address, std::size_t size, unsigned flags) {
  return in_context([&](Context& context) {
    require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST,
            "managed memory is attached globally or to the host");
    not_null(address);
    *address =
        driver()
            .memory
            .allocate({.kind = Buffer::Kind::managed, .size = size, .context = context.handle})
            .address;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return in_context(
      [&](Context&) { free_buffer(address, {Buffer::Kind::device, Buffer::Kind::managed}); });
}

KERNDIFF_PER_THREAD(_ptsz, cuMemFreeAsync)(CUdeviceptr address, CUstream stream) {
  return on_stream(stream,
                   [&] { free_buffer(address, {Buffer::Kind::device, Buffer::Kind::managed}); });
}

CUresult cuMemHostAlloc(void** pointer, std::size_t size, unsigned flags) {
  return in_context([&](Context& context) {
    constexpr unsigned known =
        CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
    require((flags & ~known) == 0, "host memory has no such flags");
    *not_null(pointer) = nullptr;
    if (size > 0) {
      const Buffer& buffer = driver().memory.allocate({.kind = Buffer::Kind::pinned,
                                                       .size = size,
                                                       .context = context.handle,
                                                       .flags = flags | CU_MEMHOSTALLOC_DEVICEMAP});
      *pointer = reinterpret_cast<void*>(buffer.address);
    }
  });
}

CUresult cuMemAllocHost(void** pointer, std::size_t size) {
  return cuMemHostAlloc(pointer, size, 0);
}

CUresult cuMemFreeHost(void* pointer) {
  return in_context(
      [&](Context&) { free_buffer(reinterpret_cast<Address>(pointer), {Buffer::Kind::pinned}); });
}

CUresult cuMemHostRegister(void* pointer, std::size_t size, unsigned flags) {
  return in_context([&](Context& context) {
    const auto address = reinterpret_cast<Address>(not_null(pointer));
    // A GPU without these features answers so too, and programs carry on, so there is no message.
    require((flags & (CU_MEMHOSTREGISTER_READ_ONLY | CU_MEMHOSTREGISTER_IOMEMORY)) == 0, "",
            CUDA_ERROR_NOT_SUPPORTED);
    require(flags <= (CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP),
            "registered memory has no such flags");
    require(size > 0 && address + size > address && !is_device_only(address),
            "this is no range of host memory");
    Memory& memory = driver().memory;
    require(!memory.overlaps(address, size), "some of the range is known to the device already",
            CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    memory.device.global.adopt(
        {address, size, "registered buffer", static_cast<std::byte*>(pointer)},
        AddressSpace::Owner::host);
    memory.add({.kind = Buffer::Kind::registered,
                .address = address,
                .size = size,
                .context = context.handle,
                .flags = flags | CU_MEMHOSTALLOC_DEVICEMAP});
  });
}

CUresult cuMemHostUnregister(void* pointer) {
  return in_context([&](Context&) {
    const auto address = reinterpret_cast<Address>(not_null(pointer));
    const Buffer* const buffer = driver().memory.find(address);
    require(buffer != nullptr && buffer->kind == Buffer::Kind::registered,
            "the memory is not registered", CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    free_buffer(address, {Buffer::Kind::registered});
  });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned flags) {
  return in_context([&](Context&) {
    require(flags == 0, "cuMemHostGetDevicePointer takes no flags");
    host_buffer_at(pointer);
    *not_null(address) = reinterpret_cast<Address>(pointer);
  });
}

CUresult cuMemHostGetFlags(unsigned* flags, void* pointer) {
  return in_context([&](Context&) { *not_null(flags) = host_buffer_at(pointer).flags; });
}
