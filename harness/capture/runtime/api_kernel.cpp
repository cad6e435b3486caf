#include <utility>

#include "harness/capture/runtime/registry.hpp"
#include "harness/capture/runtime/stream_capture.hpp"

namespace kerndiff::runtime {
namespace {

struct CallConfiguration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
};

/// A stack, because evaluating a launch's arguments may launch other kernels. It has no destructor,
/// since static destructors launch kernels after those of the main thread's variables have run.
struct PendingLaunch {
  CallConfiguration configuration;
  PendingLaunch* outer;
};
thread_local PendingLaunch* pending_launch = nullptr;

void submit_launch(KernelLaunch launch, void** arguments, cudaStream_t stream) {
  if (is_capturing(resolved(stream))) {
    submit(with_arguments(std::move(launch), arguments), resolved(stream));
  } else {
    launch_kernel(launch, arguments, resolved(stream));
  }
}

CUlaunchConfig driver_config(const cudaLaunchConfig_t& config) {
  return {config.gridDim.x,
          config.gridDim.y,
          config.gridDim.z,
          config.blockDim.x,
          config.blockDim.y,
          config.blockDim.z,
          static_cast<unsigned>(config.dynamicSmemBytes),
          resolved(config.stream),
          as_driver_type<CUlaunchAttribute*>(config.attrs),
          config.numAttrs};
}

cudaFuncAttributes attributes_of(CUfunction function) {
  const auto get = [&](CUfunction_attribute attribute) {
    int value = 0;
    DRIVER(cuFuncGetAttribute)(&value, attribute, function);
    return value;
  };
  return {
      .sharedSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)),
      .constSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES)),
      .localSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)),
      .maxThreadsPerBlock = get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .numRegs = get(CU_FUNC_ATTRIBUTE_NUM_REGS),
      .ptxVersion = get(CU_FUNC_ATTRIBUTE_PTX_VERSION),
      .binaryVersion = get(CU_FUNC_ATTRIBUTE_BINARY_VERSION),
      .cacheModeCA = get(CU_FUNC_ATTRIBUTE_CACHE_MODE_CA),
      .maxDynamicSharedSizeBytes = get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
      .preferredShmemCarveout = get(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT),
      .clusterDimMustBeSet = get(CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET),
      .requiredClusterWidth = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
      .requiredClusterHeight = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
      .requiredClusterDepth = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH),
      .clusterSchedulingPolicyPreference =
          get(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE),
      .nonPortableClusterSizeAllowed = get(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the toolkit's crt/ headers name these.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                                cudaStream_t stream) {
  return guarded([&] {
    pending_launch = new PendingLaunch{{grid, block, shared_bytes, stream}, pending_launch};
  });
}

extern "C" cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                                  void* stream) {
  return guarded([&] {
    require(pending_launch != nullptr, cudaErrorMissingConfiguration);
    const CallConfiguration configuration = pending_launch->configuration;
    delete std::exchange(pending_launch, pending_launch->outer);
    *grid = configuration.grid;
    *block = configuration.block;
    *shared_bytes = configuration.shared_bytes;
    *static_cast<cudaStream_t*>(stream) = configuration.stream;
  });
}
// NOLINTEND(readability-identifier-naming)

extern "C" {

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return in_context([&] { submit_launch({kernel, grid, block, shared_bytes}, arguments, stream); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return in_context([&] {
    cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
    attribute.val.cooperative = 1;
    submit_launch({kernel, grid, block, shared_bytes, {attribute}}, arguments, stream);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return in_context([&] {
    require(required(config).numAttrs == 0 || config->attrs != nullptr);
    submit_launch({kernel,
                   config->gridDim,
                   config->blockDim,
                   config->dynamicSmemBytes,
                   {config->attrs, config->attrs + config->numAttrs}},
                  arguments, config->stream);
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  return in_context([&] { required(function) = function_of(kernel); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return in_context([&] { required(attributes) = attributes_of(function_of(kernel)); });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return in_context([&] { DRIVER(cuFuncSetAttribute)(function_of(kernel), attribute, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) {
  return in_context([&] { DRIVER(cuFuncSetCacheConfig)(function_of(kernel), config); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig config) {
  return in_context([&] { DRIVER(cuFuncSetSharedMemConfig)(function_of(kernel), config); });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return in_context([&] { DRIVER(cuFuncGetName)(name, function_of(kernel)); });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* size) {
  return in_context([&] { DRIVER(cuFuncGetParamInfo)(function_of(kernel), index, offset, size); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, block_size,
                                                                shared_bytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int block_size,
                                                                   size_t shared_bytes,
                                                                   unsigned flags) {
  return in_context([&] {
    DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(blocks, function_of(kernel),
                                                                 block_size, shared_bytes, flags);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel,
                                                      int blocks, int block_size) {
  return in_context([&] {
    DRIVER(cuOccupancyAvailableDynamicSMemPerBlock)(shared_bytes, function_of(kernel), blocks,
                                                    block_size);
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* kernel,
                                                 const cudaLaunchConfig_t* config) {
  return in_context([&] {
    const CUlaunchConfig converted = driver_config(required(config));
    DRIVER(cuOccupancyMaxPotentialClusterSize)(size, function_of(kernel), &converted);
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                           const cudaLaunchConfig_t* config) {
  return in_context([&] {
    const CUlaunchConfig converted = driver_config(required(config));
    DRIVER(cuOccupancyMaxActiveClusters)(clusters, function_of(kernel), &converted);
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
