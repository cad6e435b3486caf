#include "harness/capture/runtime/operation.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "harness/capture/runtime/arrays.hpp"
#include "harness/capture/runtime/registry.hpp"

namespace kerndiff::runtime {
namespace {

void check_shape(const KernelLaunch& launch) {
  const auto [x, y, z] = launch.block;
  const std::pair<size_t, CUdevice_attribute> limits[] = {
      {launch.grid.x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
      {launch.grid.y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y},
      {launch.grid.z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
      {x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X},
      {y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y},
      {z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
      {size_t{x} * y * z, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK}};
  const int device = current_device();
  for (const auto& [size, limit] : limits) {
    require(size > 0 && std::cmp_less_equal(size, device_attribute(limit, device)),
            cudaErrorInvalidConfiguration);
  }
  require(launch.shared_bytes <= std::numeric_limits<unsigned>::max());
}

/// The buffer of arguments that a launch's `extra` list describes.
std::pair<const std::byte*, size_t> packed_arguments(void** extra) {
  std::pair<const std::byte*, size_t> buffer;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer.first = static_cast<const std::byte*>(extra[1]);
    } else {
      require(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
      buffer.second = required(static_cast<const size_t*>(extra[1]));
    }
  }
  return buffer;
}

/// With unified addresses a copy works even if its kind calls device memory the host's.
CUmemorytype memory_type(const void* pointer, bool is_said_to_be_on_device) {
  unsigned type = CU_MEMORYTYPE_DEVICE;
  if (!is_said_to_be_on_device) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    void* result = &type;
    type = 0;
    DRIVER(cuPointerGetAttributes)(1, &attribute, &result, pointer);
  }
  return type == CU_MEMORYTYPE_DEVICE ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
}

char* first_byte(const cudaPitchedPtr& memory, const cudaPos& position) {
  return static_cast<char*>(memory.ptr) + position.x +
         (position.z * memory.ysize + position.y) * memory.pitch;
}

/// With an array on either side, a copy counts texels.
cudaExtent extent_in_bytes(const Copy& copy) {
  const size_t texel = texel_bytes_of(copy.srcArray != nullptr ? copy.srcArray : copy.dstArray);
  return {copy.extent.width * texel, copy.extent.height, copy.extent.depth};
}

void enqueue(const Copy& copy, CUstream stream) {
  const auto [width, height, depth] = extent_in_bytes(copy);
  if (width == 0 || height == 0 || depth == 0) {
    return;
  }
  const bool is_from_array = copy.srcArray != nullptr;
  const bool is_to_array = copy.dstArray != nullptr;
  char* source = is_from_array ? nullptr : first_byte(copy.srcPtr, copy.srcPos);
  char* destination = is_to_array ? nullptr : first_byte(copy.dstPtr, copy.dstPos);
  const bool is_within_device = copy.kind == cudaMemcpyDeviceToDevice;
  const auto from =
      is_from_array ? CU_MEMORYTYPE_ARRAY
                    : memory_type(source, is_within_device || copy.kind == cudaMemcpyDeviceToHost);
  const auto to = is_to_array ? CU_MEMORYTYPE_ARRAY
                              : memory_type(destination, is_within_device ||
                                                             copy.kind == cudaMemcpyHostToDevice);
  if (height > 1 || depth > 1 || is_from_array || is_to_array) {
    const cudaPos start = is_from_array ? copy.srcPos : cudaPos{};
    const cudaPos end = is_to_array ? copy.dstPos : cudaPos{};
    const CUDA_MEMCPY3D box{.srcXInBytes = start.x * texel_bytes_of(copy.srcArray),
                            .srcY = start.y,
                            .srcZ = start.z,
                            .srcMemoryType = from,
                            .srcHost = source,
                            .srcDevice = reinterpret_cast<CUdeviceptr>(source),
                            .srcArray = reinterpret_cast<CUarray>(copy.srcArray),
                            .srcPitch = copy.srcPtr.pitch,
                            .srcHeight = std::max(copy.srcPtr.ysize, height),
                            .dstXInBytes = end.x * texel_bytes_of(copy.dstArray),
                            .dstY = end.y,
                            .dstZ = end.z,
                            .dstMemoryType = to,
                            .dstHost = destination,
                            .dstDevice = reinterpret_cast<CUdeviceptr>(destination),
                            .dstArray = reinterpret_cast<CUarray>(copy.dstArray),
                            .dstPitch = copy.dstPtr.pitch,
                            .dstHeight = std::max(copy.dstPtr.ysize, height),
                            .WidthInBytes = width,
                            .Height = height,
                            .Depth = depth};
    DRIVER(cuMemcpy3DAsync)(&box, stream);
  } else if (from == CU_MEMORYTYPE_DEVICE && to == CU_MEMORYTYPE_DEVICE) {
    DRIVER(cuMemcpyDtoDAsync)(destination, source, width, stream);
  } else if (from == CU_MEMORYTYPE_DEVICE) {
    DRIVER(cuMemcpyDtoHAsync)(destination, source, width, stream);
  } else if (to == CU_MEMORYTYPE_DEVICE) {
    DRIVER(cuMemcpyHtoDAsync)(destination, source, width, stream);
  } else {
    DRIVER(cuMemcpyAsync)(destination, source, width, stream);
  }
}

void enqueue(const Fill& fill, CUstream stream) {
  if (fill.width == 0 || fill.height == 0) {
    return;
  }
  const auto fill_with = [&](auto row, auto rows) {
    if (fill.height == 1) {
      row(fill.dst, fill.value, fill.width, stream);
    } else {
      rows(fill.dst, fill.pitch, fill.value, fill.width, fill.height, stream);
    }
  };
  if (fill.elementSize == 1) {
    fill_with(DRIVER(cuMemsetD8Async), DRIVER(cuMemsetD2D8Async));
  } else if (fill.elementSize == 2) {
    fill_with(DRIVER(cuMemsetD16Async), DRIVER(cuMemsetD2D16Async));
  } else {
    fill_with(DRIVER(cuMemsetD32Async), DRIVER(cuMemsetD2D32Async));
  }
}

void enqueue(const KernelLaunch& launch, CUstream stream) {
  launch_kernel(launch, argument_pointers(launch).data(), stream);
}

void enqueue(const HostCall& call, CUstream stream) {
  DRIVER(cuLaunchHostFunc)(stream, call.fn, call.userData);
}

void enqueue(const EventRecord& record, CUstream stream) {
  DRIVER(cuEventRecord)(record.event, stream);
}

void enqueue(const EventWait& wait, CUstream stream) {
  DRIVER(cuStreamWaitEvent)(stream, wait.event, 0);
}

}  // namespace

cudaGraphNodeType type_of(const Operation& operation) {
  static constexpr std::array types{cudaGraphNodeTypeEmpty,       cudaGraphNodeTypeKernel,
                                    cudaGraphNodeTypeMemcpy,      cudaGraphNodeTypeMemset,
                                    cudaGraphNodeTypeHost,        cudaGraphNodeTypeGraph,
                                    cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeWaitEvent,
                                    cudaGraphNodeTypeMemAlloc,    cudaGraphNodeTypeMemFree};
  static_assert(types.size() == std::variant_size_v<Operation>);
  return types[operation.index()];
}

KernelLaunch with_arguments(KernelLaunch launch, void** arguments, void** extra) {
  CUfunction function = function_of(launch.kernel);
  check_shape(launch);
  require(arguments == nullptr || extra == nullptr);
  const auto [packed, packed_size] = packed_arguments(extra);
  for (size_t index = 0;; ++index) {
    size_t offset = 0;
    size_t size = 0;
    const CUresult result = DRIVER(cuFuncGetParamInfo).result(function, index, &offset, &size);
    if (result == CUDA_ERROR_INVALID_VALUE) {
      return launch;
    }
    check(result);
    require(arguments != nullptr ? arguments[index] != nullptr
                                 : packed != nullptr && offset + size <= packed_size);
    const auto* value =
        arguments != nullptr ? static_cast<const std::byte*>(arguments[index]) : packed + offset;
    launch.arguments.emplace_back(value, value + size);
  }
}

Copy checked(const Copy& copy) {
  require(static_cast<unsigned>(copy.kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const auto [width, height, depth] = extent_in_bytes(copy);
  if (width == 0 || height == 0 || depth == 0) {
    return copy;
  }
  for (const auto& [array, memory, position] :
       {std::tuple(copy.srcArray, copy.srcPtr, copy.srcPos),
        std::tuple(copy.dstArray, copy.dstPtr, copy.dstPos)}) {
    if (array != nullptr) {
      continue;
    }
    require(memory.ptr != nullptr);
    require((height == 1 && depth == 1) || position.x + width <= memory.pitch,
            cudaErrorInvalidPitchValue);
    require(depth == 1 || position.y + height <= memory.ysize);
  }
  return copy;
}

Fill checked(const Fill& fill) {
  require(fill.elementSize == 1 || fill.elementSize == 2 || fill.elementSize == 4);
  require(fill.height <= 1 || fill.width * fill.elementSize <= fill.pitch);
  return fill;
}

HostCall checked(const HostCall& call) {
  require(call.fn != nullptr);
  return call;
}

Copy linear_copy(void* destination, const void* source, size_t count, cudaMemcpyKind kind) {
  return checked(Copy{.srcPtr = {const_cast<void*>(source), count, count, 1},
                      .dstPtr = {destination, count, count, 1},
                      .extent = {count, 1, 1},
                      .kind = kind});
}

Copy copy_to_symbol(const void* symbol, const void* source, size_t count, size_t offset,
                    cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
          cudaErrorInvalidMemcpyDirection);
  return linear_copy(symbol_range(symbol, offset, count), source, count, kind);
}

Copy copy_from_symbol(void* destination, const void* symbol, size_t count, size_t offset,
                      cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
          cudaErrorInvalidMemcpyDirection);
  return linear_copy(destination, symbol_range(symbol, offset, count), count, kind);
}

std::vector<void*> argument_pointers(const KernelLaunch& launch) {
  std::vector<void*> pointers;
  for (const auto& argument : launch.arguments) {
    pointers.push_back(const_cast<std::byte*>(argument.data()));
  }
  return pointers;
}

void launch_kernel(const KernelLaunch& launch, void** arguments, CUstream stream) {
  CUfunction function = function_of(launch.kernel);
  check_shape(launch);
  const dim3 grid = launch.grid;
  const dim3 block = launch.block;
  const auto shared_bytes = static_cast<unsigned>(launch.shared_bytes);
  if (launch.attributes.empty()) {
    DRIVER(cuLaunchKernel)(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                           shared_bytes, stream, arguments, nullptr);
    return;
  }
  const CUlaunchConfig config{grid.x,
                              grid.y,
                              grid.z,
                              block.x,
                              block.y,
                              block.z,
                              shared_bytes,
                              stream,
                              as_driver_type<CUlaunchAttribute*>(launch.attributes.data()),
                              static_cast<unsigned>(launch.attributes.size())};
  DRIVER(cuLaunchKernelEx)(&config, function, arguments, nullptr);
}

void perform(const Operation& operation, CUstream stream) {
  std::visit(
      [&](const auto& work) {
        if constexpr (requires { enqueue(work, stream); }) {
          enqueue(work, stream);
        }
      },
      operation);
}

}  // namespace kerndiff::runtime
