// The exports that tell what an address is.

#include <vector>

#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

template <class T>
void put(void* result, T value) {
  *static_cast<T*>(not_null(result)) = value;
}

CUmemorytype memory_type_of(const Buffer& buffer) {
  return buffer.is_host_memory() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

/// A variable belongs to whichever context asks.
CUcontext context_of(const Buffer& buffer) {
  const std::vector<CUcontext>& stack = this_thread().contexts;
  return buffer.is_variable && !stack.empty() ? stack.back() : buffer.context;
}

unsigned access_to(const Buffer& buffer) {
  return buffer.kind == Buffer::Kind::mapped ? buffer.flags
                                             : unsigned{CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE};
}

/// An address that the driver does not know has the attributes of an empty buffer: mostly zeros.
void put_pointer_attribute(void* result, CUpointer_attribute attribute, Address address) {
  const Buffer unknown;
  const Buffer* const found = driver().memory.find(address);
  const bool is_known = found != nullptr;
  const Buffer& buffer = is_known ? *found : unknown;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return put(result, context_of(buffer));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return put<unsigned>(result, is_known ? unsigned{memory_type_of(buffer)} : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return put<Address>(result, is_known ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return put<Address>(result, is_device_only(address) ? 0 : address);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
      return put<unsigned>(result, buffer.syncs_operations);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
      return put(result, buffer.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return put<unsigned>(result, buffer.kind == Buffer::Kind::managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return put<int>(result, is_known ? 0 : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
      return put(result, buffer.address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
      return put(result, buffer.size);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return put<unsigned>(result, is_known);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return put<unsigned>(result, is_known ? access_to(buffer) : 0);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return put(result, buffer.pool);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
      return put(result, buffer.physical == nullptr ? CU_MEM_HANDLE_TYPE_NONE
                                                    : CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
      return put(result, 0U);
    default:
      throw Error(CUDA_ERROR_INVALID_VALUE, "a pointer has no such attribute");
  }
}

}  // namespace

CUresult cuPointerGetAttribute(void* result, CUpointer_attribute attribute, CUdeviceptr address) {
  return in_driver([&] {
    driver().memory.at(address);
    require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || !is_device_only(address),
            "the host cannot use this memory");
    put_pointer_attribute(result, attribute, address);
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** results,
                                CUdeviceptr address) {
  return in_driver([&] {
    for (unsigned index = 0; index < count; ++index) {
      put_pointer_attribute(not_null(results)[index], not_null(attributes)[index], address);
    }
  });
}

CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute,
                               CUdeviceptr address) {
  return in_driver([&] {
    require(attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, "this attribute cannot be set");
    driver().memory.at(address).syncs_operations = *static_cast<const char*>(not_null(value)) != 0;
  });
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, std::size_t* size, CUdeviceptr address) {
  return in_driver([&] {
    const Buffer* const buffer = driver().memory.find(address);
    require(buffer != nullptr, "the address is in no buffer", CUDA_ERROR_NOT_FOUND);
    set_if_wanted(start, buffer->address);
    set_if_wanted(size, buffer->size);
  });
}
