#include <iterator>

#include "harness/capture/runtime/graph_memory.hpp"
#include "harness/capture/runtime/registry.hpp"
#include "harness/capture/runtime/releases.hpp"
#include "harness/capture/runtime/stream_capture.hpp"

namespace kerndiff::runtime {
namespace {

/// A request for no bytes succeeds and gives null, which the driver would refuse.
template <typename Allocator>
cudaError_t allocate_with(void** pointer, bool is_empty, const Allocator& allocate) {
  return in_context([&] {
    required(pointer) = nullptr;
    forbid_unsafe_call();
    if (!is_empty) {
      allocate();
    }
  });
}

/// Allocates in stream order, from the device's current pool if none is given.
void allocate_in_stream(void** pointer, size_t size, cudaMemPool_t pool, CUstream stream) {
  required(pointer) = nullptr;
  if (size == 0) {
    return;
  }
  if (is_capturing(stream)) {
    cudaMemAllocNodeParams parameters{.bytesize = size};
    parameters.poolProps.allocType = cudaMemAllocationTypePinned;
    parameters.poolProps.location.type = cudaMemLocationTypeDevice;
    parameters.poolProps.location.id = current_device();
    const Allocate allocation = graph_allocation(parameters);
    submit(allocation, stream);
    *pointer = allocation.memory->parameters.dptr;
  } else if (pool != nullptr) {
    DRIVER(cuMemAllocFromPoolAsync)(pointer, size, pool, stream);
  } else {
    DRIVER(cuMemAllocAsync)(pointer, size, stream);
  }
}

}  // namespace

cudaError_t advise(const void* pointer, size_t count, cudaMemoryAdvise advice,
                   cudaMemLocation location) {
  return in_context([&] { DRIVER(cuMemAdvise)(pointer, count, advice, location); });
}

cudaError_t prefetch(const void* pointer, size_t count, cudaMemLocation location, unsigned flags,
                     cudaStream_t stream) {
  return in_context([&] {
    forbid_capture(resolved(stream));
    DRIVER(cuMemPrefetchAsync)(pointer, count, location, flags, resolved(stream));
  });
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return allocate_with(pointer, size == 0, [&] { DRIVER(cuMemAlloc)(pointer, size); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return allocate_with(pointer, size == 0,
                       [&] { DRIVER(cuMemAllocManaged)(pointer, size, flags); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return allocate_with(pointer, false, [&] {
    required(pitch) = 0;
    if (width != 0 && height != 0) {
      constexpr unsigned widest_access = 16;
      DRIVER(cuMemAllocPitch)(pointer, pitch, width, height, widest_access);
    }
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  return guarded([&] {
    required(memory) = {nullptr, 0, extent.width, extent.height};
    size_t rows = 0;
    require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    const cudaError_t error = cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width, rows);
    require(error == cudaSuccess, error);
  });
}

cudaError_t cudaFree(void* pointer) {
  return in_context([&] {
    if (pointer == nullptr) {
      return;
    }
    forbid_unsafe_call();
    if (!free_if_graph_memory(pointer)) {
      DRIVER(cuMemFree)(pointer);
    }
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return allocate_with(pointer, size == 0, [&] { DRIVER(cuMemHostAlloc)(pointer, size, flags); });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void* pointer) {
  return in_context([&] {
    if (pointer != nullptr) {
      forbid_unsafe_call();
      DRIVER(cuMemFreeHost)(pointer);
    }
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return in_context([&] { DRIVER(cuMemHostRegister)(pointer, size, flags); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return in_context([&] { DRIVER(cuMemHostUnregister)(pointer); });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return in_context([&] { DRIVER(cuMemHostGetDevicePointer)(on_device, on_host, flags); });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return in_context([&] { DRIVER(cuMemHostGetFlags)(flags, pointer); });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return in_context([&] {
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    DRIVER(cuMemGetInfo)(&free_bytes, &total_bytes);
    set_if_wanted(free, free_bytes);
    set_if_wanted(total, total_bytes);
  });
}

/// The struct is shorter in 12.x, so only the fields that both releases have are written.
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* result, const void* pointer) {
  return in_context([&] {
    required(result).devicePointer = nullptr;
    result->hostPointer = nullptr;
    unsigned type = 0;
    unsigned is_managed = 0;
    CUpointer_attribute attributes[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void* values[] = {&type, &is_managed, &result->device,
                      static_cast<void*>(&result->devicePointer),
                      static_cast<void*>(&result->hostPointer)};
    DRIVER(cuPointerGetAttributes)(std::size(attributes), attributes, values, pointer);
    result->type = is_managed != 0 ? cudaMemoryTypeManaged : static_cast<cudaMemoryType>(type);
    if (result->type == cudaMemoryTypeUnregistered) {
      result->device = cudaInvalidDeviceId;
      result->hostPointer = const_cast<void*>(pointer);
    }
  });
}

cudaError_t cudaMemRangeGetAttribute(void* value, size_t size, cudaMemRangeAttribute attribute,
                                     const void* pointer, size_t count) {
  return in_context(
      [&] { DRIVER(cuMemRangeGetAttribute)(value, size, attribute, pointer, count); });
}

cudaError_t cudaMemRangeGetAttributes(void** values, size_t* sizes,
                                      cudaMemRangeAttribute* attributes, size_t attribute_count,
                                      const void* pointer, size_t count) {
  return in_context([&] {
    DRIVER(cuMemRangeGetAttributes)(values, sizes, attributes, attribute_count, pointer, count);
  });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return in_context([&] { required(address) = symbol_of(symbol).address; });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return in_context([&] { required(size) = symbol_of(symbol).size; });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return in_context([&] { allocate_in_stream(pointer, size, nullptr, resolved(stream)); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return in_context([&] {
    require(pool != nullptr);
    allocate_in_stream(pointer, size, pool, resolved(stream));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return in_context([&] {
    if (pointer == nullptr) {
      return;
    }
    if (is_capturing(resolved(stream))) {
      submit(graph_release(pointer), resolved(stream));
    } else if (!free_if_graph_memory(pointer)) {
      DRIVER(cuMemFreeAsync)(pointer, resolved(stream));
    }
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return in_context([&] { DRIVER(cuDeviceGetDefaultMemPool)(pool, device_at(device)); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return in_context([&] { DRIVER(cuDeviceGetMemPool)(pool, device_at(device)); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return in_context([&] { DRIVER(cuDeviceSetMemPool)(device_at(device), pool); });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                                     cudaMemAllocationType type) {
  return in_context([&] { DRIVER(cuMemGetDefaultMemPool)(pool, location, type); });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                              cudaMemAllocationType type) {
  return in_context([&] { DRIVER(cuMemGetMemPool)(pool, location, type); });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type,
                              cudaMemPool_t pool) {
  return in_context([&] { DRIVER(cuMemSetMemPool)(location, type, pool); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return in_context([&] { DRIVER(cuMemPoolCreate)(pool, properties); });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return in_context([&] { DRIVER(cuMemPoolDestroy)(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  return in_context([&] { DRIVER(cuMemPoolTrimTo)(pool, bytes_to_keep); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return in_context([&] { DRIVER(cuMemPoolGetAttribute)(pool, attribute, value); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return in_context([&] { DRIVER(cuMemPoolSetAttribute)(pool, attribute, value); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return in_context([&] { DRIVER(cuMemPoolGetAccess)(flags, pool, location); });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* access,
                                 size_t count) {
  return in_context([&] { DRIVER(cuMemPoolSetAccess)(pool, access, count); });
}

}  // extern "C"
}  // namespace kerndiff::runtime
