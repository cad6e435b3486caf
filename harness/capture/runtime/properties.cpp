// cudaDeviceProp has a layout for each major release. After the device's name and memory, both are
// device attributes in one order, so one table gives both.

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "harness/capture/runtime/context.hpp"
#include "harness/capture/runtime/releases.hpp"

namespace kerndiff::runtime {
namespace {

enum class Field { integer, size, int_of_12, int_of_13 };

struct Property {
  CUdevice_attribute attribute;
  Field field = Field::integer;
};

constexpr Property properties_in_order[] = {
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, Field::size},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK},
    {CU_DEVICE_ATTRIBUTE_WARP_SIZE},
    {CU_DEVICE_ATTRIBUTE_MAX_PITCH, Field::size},
    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
    {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, Field::int_of_12},
    {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, Field::size},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
    {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, Field::size},
    {CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT, Field::size},
    {CU_DEVICE_ATTRIBUTE_GPU_OVERLAP, Field::int_of_12},
    {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
    {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, Field::int_of_12},
    {CU_DEVICE_ATTRIBUTE_INTEGRATED},
    {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, Field::int_of_12},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH, Field::int_of_12},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH},
    {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS},
    {CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT, Field::size},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS},
    {CU_DEVICE_ATTRIBUTE_ECC_ENABLED},
    {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID},
    {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID},
    {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID},
    {CU_DEVICE_ATTRIBUTE_TCC_DRIVER},
    {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT},
    {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING},
    {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, Field::int_of_12},
    {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
    {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
    {CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE},
    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
    {CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, Field::size},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR},
    {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY},
    {CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD},
    {CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID},
    {CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, Field::int_of_12},
    {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM},
    {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH},
    {CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH, Field::int_of_12},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, Field::size},
    {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES},
    {CU_DEVICE_ATTRIBUTE_DIRECT_MANAGED_MEM_ACCESS_FROM_HOST},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR},
    {CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE},
    {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, Field::size},
    {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS},
    {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING},
    {CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES},
    {CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED},
    {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH},
    {CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS},
    {CU_DEVICE_ATTRIBUTE_NUMA_CONFIG, Field::int_of_13},
    {CU_DEVICE_ATTRIBUTE_NUMA_ID, Field::int_of_13},
    {CU_DEVICE_ATTRIBUTE_MPS_ENABLED, Field::int_of_13},
    {CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, Field::int_of_13},
    {CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID, Field::int_of_13},
    {CU_DEVICE_ATTRIBUTE_GPU_PCI_SUBSYSTEM_ID, Field::int_of_13},
    {CU_DEVICE_ATTRIBUTE_HOST_NUMA_MULTINODE_IPC_SUPPORTED, Field::int_of_13},
};

/// Calls `visit` with each attribute of the release, its offset and its size. Returns their end.
template <typename Visit>
constexpr size_t lay_out_properties(int major, const Visit& visit) {
  size_t offset = offsetof(cudaDeviceProp, sharedMemPerBlock);
  for (const auto& [attribute, field] : properties_in_order) {
    if (field != (major == 12 ? Field::int_of_13 : Field::int_of_12)) {
      const size_t size = field == Field::size ? sizeof(size_t) : sizeof(int);
      offset = (offset + size - 1) / size * size;
      visit(attribute, offset, size);
      offset += size;
    }
  }
  return offset;
}

static_assert(lay_out_properties(13, [](auto...) {}) ==
              offsetof(cudaDeviceProp, hostNumaMultinodeIpcSupported) + sizeof(int));

}  // namespace

cudaError_t get_device_properties(void* properties, int device) {
  return guarded([&] {
    require(properties != nullptr);
    const CUdevice handle = device_at(device);
    // The layout of 12.x is the longer, and its end is reserved.
    cudaDeviceProp filled{};
    DRIVER(cuDeviceGetName)(filled.name, sizeof filled.name, handle);
    DRIVER(cuDeviceGetUuid)(&filled.uuid, handle);
    DRIVER(cuDeviceTotalMem)(&filled.totalGlobalMem, handle);
    std::memcpy(properties, &filled, sizeof filled);
    lay_out_properties(runtime_version / 1000, [&](auto attribute, size_t offset, size_t size) {
      int value = 0;
      // A driver that is older than an attribute lacks the feature.
      const CUresult result = DRIVER(cuDeviceGetAttribute).result(&value, attribute, handle);
      check(result == CUDA_ERROR_INVALID_VALUE ? CUDA_SUCCESS : result);
      const size_t wide = value;
      std::memcpy(static_cast<char*>(properties) + offset,
                  size == sizeof wide ? static_cast<const void*>(&wide) : &value, size);
    });
  });
}

/// The first device with at least the wanted compute capability, or else the newest.
extern "C" cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return guarded([&] {
    require(device != nullptr && wanted != nullptr);
    const auto rank = [](CUdevice_attribute attribute, int value) {
      return attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? 100 * value
             : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? value
                                                                         : 0;
    };
    int enough = 0;
    lay_out_properties(runtime_version / 1000, [&](auto attribute, size_t offset, size_t) {
      int value = 0;
      std::memcpy(&value, reinterpret_cast<const char*>(wanted) + offset, sizeof value);
      enough += rank(attribute, value);
    });
    int count = 0;
    initialize_driver();
    DRIVER(cuDeviceGetCount)(&count);
    int best = -1;
    *device = 0;
    for (int candidate = 0; candidate < count && best < enough; ++candidate) {
      int capability = 0;
      for (const auto attribute : {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                                   CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR}) {
        capability += rank(attribute, device_attribute(attribute, candidate));
      }
      *device = capability > best ? candidate : *device;
      best = std::max(best, capability);
    }
  });
}

}  // namespace kerndiff::runtime
