// The exports that describe a kernel, whether as a CUfunction or as a library's CUkernel.

#include <algorithm>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

CUfunction as_function(CUkernel kernel) {
  return reinterpret_cast<CUfunction>(kernel);
}

Kernel& find_kernel(CUfunction kernel) {
  return driver().code.kernels.at(kernel);
}

Kernel& find_kernel(CUkernel kernel) {
  Kernel& found = find_kernel(as_function(kernel));
  require(found.context == nullptr, "this is a CUfunction", CUDA_ERROR_INVALID_HANDLE);
  return found;
}

void give_parameter(const Kernel& kernel, std::size_t index, std::size_t* offset,
                    std::size_t* size) {
  const std::vector<Slot>& slots = kernel.function().kernel_parameters;
  require(index < slots.size(), "the kernel has no such parameter");
  set_if_wanted(offset, slots[index].offset);
  set_if_wanted(size, slots[index].size);
}

void check_occupancy_flags(unsigned flags) {
  require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE, "occupancy has no such flags");
}

}  // namespace

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction kernel) {
  return in_driver([&] { *not_null(value) = find_kernel(kernel).attribute(attribute); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device) {
  return on_device(device, [&] { *not_null(value) = find_kernel(kernel).attribute(attribute); });
}

CUresult cuFuncSetAttribute(CUfunction kernel, CUfunction_attribute attribute, int value) {
  return in_context([&](Context&) { find_kernel(kernel).set_attribute(attribute, value); });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
  return on_device(device, [&] { find_kernel(kernel).set_attribute(attribute, value); });
}

/// The emulator has no caches or banks, and no call reads these preferences back.
CUresult cuFuncSetCacheConfig(CUfunction kernel, CUfunc_cache config) {
  return in_driver([&] {
    find_kernel(kernel);
    checked(config);
  });
}

/// PyCUDA calls this before each launch. The shape counts only for cuLaunchGrid and its like, which
/// the emulator does not have.
CUresult cuFuncSetBlockShape(CUfunction kernel, int x, int y, int z) {
  return in_driver([&] {
    find_kernel(kernel);
    require(x > 0 && y > 0 && z > 0, "a block's extents must be positive");
  });
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device) {
  return on_device(device, [&] {
    find_kernel(kernel);
    checked(config);
  });
}

CUresult cuFuncSetSharedMemConfig(CUfunction kernel, CUsharedconfig) {
  return in_driver([&] { find_kernel(kernel); });
}

CUresult cuFuncGetName(const char** name, CUfunction kernel) {
  return in_driver([&] { *not_null(name) = find_kernel(kernel).function().name.c_str(); });
}

CUresult cuKernelGetName(const char** name, CUkernel kernel) {
  return in_driver([&] { *not_null(name) = find_kernel(kernel).function().name.c_str(); });
}

CUresult cuFuncGetParamInfo(CUfunction kernel, std::size_t index, std::size_t* offset,
                            std::size_t* size) {
  return in_driver([&] { give_parameter(find_kernel(kernel), index, offset, size); });
}

CUresult cuKernelGetParamInfo(CUkernel kernel, std::size_t index, std::size_t* offset,
                              std::size_t* size) {
  return in_driver([&] { give_parameter(find_kernel(kernel), index, offset, size); });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction kernel) {
  return in_driver([&] {
    CUmodule own = find_kernel(kernel).module;
    *not_null(module) =
        own != nullptr ? own : driver().code.kernel_in(usable_context(), kernel).module;
  });
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return in_driver([&] { *not_null(library) = find_kernel(kernel).library; });
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return in_context([&](Context& context) {
    *not_null(function) = driver().code.kernel_in(context, find_kernel(kernel).handle).handle;
  });
}

CUresult cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction kernel) {
  return in_driver([&] {
    find_kernel(kernel);
    *not_null(state) = CU_FUNCTION_LOADING_STATE_LOADED;
  });
}

CUresult cuFuncLoad(CUfunction kernel) {
  return in_driver([&] { find_kernel(kernel); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction kernel,
                                                              int threads, std::size_t shared_bytes,
                                                              unsigned flags) {
  return in_driver([&] {
    check_occupancy_flags(flags);
    *not_null(blocks) = find_kernel(kernel).resident_blocks(std::max(threads, 0), shared_bytes);
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction kernel, int threads,
                                                     std::size_t shared_bytes) {
  return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared_bytes,
                                                              CU_OCCUPANCY_DEFAULT);
}

CUresult cuOccupancyMaxPotentialClusterSize(int* size, CUfunction kernel,
                                            const CUlaunchConfig* config) {
  return in_driver([&] {
    const Kernel& found = find_kernel(kernel);
    const Dimensions block{not_null(config)->blockDimX, config->blockDimY, config->blockDimZ};
    require(block.volume() > 0, "a block cannot be empty");
    *not_null(size) =
        block.volume() > max_block_threads ? 0 : static_cast<int>(found.max_cluster_blocks());
  });
}

/// Clusters run one after another.
CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction kernel,
                                      const CUlaunchConfig* config) {
  int size = 0;
  const CUresult result = cuOccupancyMaxPotentialClusterSize(&size, kernel, config);
  return result != CUDA_SUCCESS ? result : guarded([&] { *not_null(clusters) = size > 0 ? 1 : 0; });
}

/// The largest of the blocks that keep the most threads resident. The client's function runs
/// without the lock.
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, CUfunction kernel,
                                                   CUoccupancyB2DSize shared_bytes_for,
                                                   std::size_t shared_bytes, int limit,
                                                   unsigned flags) {
  int threads = 0;
  CUresult result = in_driver([&] {
    require(limit >= 0, "the limit on a block is negative");
    threads = find_kernel(kernel).max_threads();
    threads = limit == 0 ? threads : std::min(threads, limit);
    *not_null(grid) = 0;
    *not_null(block) = 0;
  });
  constexpr int warp = warp_size;
  for (int most = 0; threads > 0 && result == CUDA_SUCCESS; threads = (threads - 1) / warp * warp) {
    int blocks = 0;
    result = cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, kernel, threads,
        shared_bytes_for == nullptr ? shared_bytes : shared_bytes_for(threads), flags);
    if (blocks * threads > most) {
      most = blocks * threads;
      *grid = blocks * multiprocessors;
      *block = threads;
    }
  }
  return result;
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction kernel,
                                          CUoccupancyB2DSize shared_bytes_for,
                                          std::size_t shared_bytes, int limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(grid, block, kernel, shared_bytes_for,
                                                   shared_bytes, limit, CU_OCCUPANCY_DEFAULT);
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(std::size_t* shared_bytes, CUfunction kernel,
                                                 int blocks, int threads) {
  return in_driver([&] {
    const Kernel& found = find_kernel(kernel);
    const auto fits = [&](std::size_t bytes) {
      return found.resident_blocks(std::max(threads, 0), bytes) >= blocks;
    };
    require(blocks > 0 && fits(0), "so many blocks cannot be resident");
    std::size_t most = 0;
    for (std::size_t bit = 1 << 20; bit > 0; bit /= 2) {
      most += fits(most + bit) ? bit : 0;
    }
    *not_null(shared_bytes) = most;
  });
}
