// The exports that launch a kernel. It runs to its end in the call, and a failure of the kernel
// itself is left for the next call to return, as on a GPU.

#include <fmt/core.h>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>

#include "harness/emulator/checks/hazards.hpp"
#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

constexpr std::uint64_t max_parameter_bytes = 32764;
/// As cooperative_groups/details/driver_abi.h lays it out: a size and the barrier.
constexpr std::uint64_t grid_workspace_bytes = 8;

struct LaunchRequest {
  CUfunction kernel = nullptr;
  LaunchShape shape;
  CUstream stream = nullptr;
  void** arguments = nullptr;
  void** extra = nullptr;
  bool is_cooperative = false;
  /// To record when it is over.
  std::vector<CUevent> events;
};

bool is_within(const Dimensions& extent, const Dimensions& limit) {
  return extent.x <= limit.x && extent.y <= limit.y && extent.z <= limit.z && extent.volume() > 0;
}

void require_extent(bool condition, fmt::string_view complaint, const Dimensions& extent) {
  if (!condition) {
    const std::string text = fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
    throw Error(CUDA_ERROR_INVALID_VALUE, fmt::format(fmt::runtime(complaint), text));
  }
}

void check_shape(const LaunchShape& shape, const Kernel& kernel) {
  const Function& function = kernel.function();
  require_extent(is_within(shape.grid, max_grid), "a grid cannot be {}", shape.grid);
  require_extent(is_within(shape.block, max_block) && shape.block.volume() <= max_block_threads,
                 "a block cannot be {}", shape.block);
  require_extent(shape.block.volume() <= function.max_threads.value_or(max_block_threads) &&
                     shape.block == function.required_block.value_or(shape.block),
                 "a block of {} is outside the kernel's launch bounds", shape.block);
  const unsigned limit = kernel.attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  if (shape.dynamic_shared_bytes > limit) {
    throw Error(
        CUDA_ERROR_INVALID_VALUE,
        fmt::format("{} bytes of dynamic shared memory are over the kernel's limit of {}; a "
                    "block can opt in to {} in all",
                    shape.dynamic_shared_bytes, limit, emulated_architecture().shared_bytes));
  }
}

/// With the cluster that the launch or else the kernel names.
LaunchShape with_cluster(LaunchShape shape, const Kernel& kernel) {
  const auto check = [](bool condition, const char* complaint) {
    require(condition, complaint, CUDA_ERROR_INVALID_CLUSTER_SIZE);
  };
  if (const Dimensions required = kernel.required_cluster(); required.volume() > 0) {
    check(!shape.is_cluster_explicit || shape.cluster == required,
          "the kernel is compiled for another cluster");
    shape.cluster = required;
    shape.is_cluster_explicit = true;
  }
  const Dimensions& cluster = shape.cluster;
  check(shape.is_cluster_explicit || !kernel.function().needs_explicit_cluster,
        "the kernel needs a cluster, and the launch names none");
  check(cluster.volume() > 0 && cluster.volume() <= kernel.max_cluster_blocks(),
        "a cluster cannot have so many blocks");
  check(shape.grid.x % cluster.x + shape.grid.y % cluster.y + shape.grid.z % cluster.z == 0,
        "the cluster does not divide the grid");
  return shape;
}

/// A grid that is sized by occupancy is small, and so is quick. One that is sized for a real card
/// gets room too.
void check_cooperative(const LaunchShape& shape) {
  require(shape.grid.volume() <= max_lanes / round_up(shape.block.volume(), warp_size),
          "the blocks cannot all run at once", CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

/// The arguments that the caller has packed itself.
std::span<const std::byte> packed_in(void* const* extra) {
  const void* bytes = nullptr;
  const std::size_t* size = nullptr;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      bytes = extra[1];
    } else {
      require(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE, "`extra` has no such key");
      size = static_cast<const std::size_t*>(extra[1]);
    }
  }
  return {static_cast<const std::byte*>(bytes), bytes == nullptr || size == nullptr ? 0 : *size};
}

std::vector<std::byte> pack_parameters(const std::vector<Slot>& slots,
                                       const LaunchRequest& request) {
  const std::uint64_t size = slots.empty() ? 0 : slots.back().offset + slots.back().size;
  require(size <= max_parameter_bytes, "the kernel's parameters are too large");
  std::vector<std::byte> bytes(size);
  if (request.extra != nullptr && request.extra[0] != CU_LAUNCH_PARAM_END) {
    require(request.arguments == nullptr, "the arguments are given twice");
    const std::span<const std::byte> packed = packed_in(request.extra);
    require(packed.size() >= size, "`extra` holds fewer bytes than the kernel's parameters have");
    std::copy_n(packed.begin(), size, bytes.begin());
    return bytes;
  }
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (request.arguments == nullptr || request.arguments[index] == nullptr) {
      throw Error(CUDA_ERROR_INVALID_VALUE, fmt::format("argument {} is missing", index));
    }
    std::copy_n(static_cast<const std::byte*>(request.arguments[index]), slots[index].size,
                bytes.data() + slots[index].offset);
  }
  return bytes;
}

void run_request(const LaunchRequest& request, Context& context) {
  const Kernel& kernel = driver().code.kernel_in(context, request.kernel);
  check_shape(request.shape, kernel);
  if (request.is_cooperative) {
    check_cooperative(request.shape);
  }
  for (CUevent event : request.events) {
    driver().events.at(event);
  }
  DeviceMemory& memory = driver().memory.device;
  memory.limits = context.limits;
  Launch launch{kernel.image->module().program(), kernel.function(),
                with_cluster(request.shape, kernel),
                pack_parameters(kernel.function().kernel_parameters, request)};
  const AddressSpace::Owner owner = AddressSpace::Owner::module;
  const Address workspace =
      request.is_cooperative
          ? memory.global.allocate(grid_workspace_bytes, "grid's workspace", owner).address
          : 0;
  launch.shape.grid_workspace = workspace;
  launch.shape.grid_number = ++memory.grids_launched;
  context.deferred = run(std::move(launch), memory, add_hazard_checks);
  driver().code.modules.at(kernel.module).coverage.add(kernel.function(), context.deferred);
  if (workspace != 0) {
    memory.global.release(workspace, owner);
  }
  std::fflush(stdout);
  this_thread().latest = context.deferred;
  for (CUevent event : request.events) {
    driver().events.at(event).time = std::chrono::steady_clock::now();
  }
}

CUresult launch_kernel(const LaunchRequest& request) {
  const CUresult result =
      on_stream(request.stream, [&](Stream&, Context& context) { run_request(request, context); });
  const char* const blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
  const bool waits = blocking != nullptr && std::string_view(blocking) == "1";
  return waits && result == CUDA_SUCCESS ? cuStreamSynchronize(request.stream) : result;
}

void apply_launch_attribute(const CUlaunchAttribute& attribute, LaunchRequest& request) {
  const CUlaunchAttributeValue& value = attribute.value;
  switch (attribute.id) {
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
      request.is_cooperative = value.cooperative != 0;
      break;
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
      request.shape.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
      request.shape.is_cluster_explicit = true;
      break;
    case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT:
      request.events.push_back(value.programmaticEvent.event);
      break;
    case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT:
      request.events.push_back(value.launchCompletionEvent.event);
      break;
    // These only let a GPU be quicker.
    case CU_LAUNCH_ATTRIBUTE_IGNORE:
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
    case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
    case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
    case CU_LAUNCH_ATTRIBUTE_PRIORITY:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
    case CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION:
    case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    case CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING:
      break;
    default:
      throw Unsupported(fmt::format("the launch attribute {}", static_cast<int>(attribute.id)));
  }
}

}  // namespace

KERNDIFF_PER_THREAD(_ptsz, cuLaunchKernel)
(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
 unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments,
 void** extra) {
  const LaunchShape shape{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
  return launch_kernel({kernel, shape, stream, arguments, extra});
}

KERNDIFF_PER_THREAD(_ptsz, cuLaunchCooperativeKernel)
(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
 unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void** arguments) {
  const LaunchShape shape{{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};
  return launch_kernel({.kernel = kernel,
                        .shape = shape,
                        .stream = stream,
                        .arguments = arguments,
                        .is_cooperative = true});
}

KERNDIFF_PER_THREAD(_ptsz, cuLaunchKernelEx)
(const CUlaunchConfig* config, CUfunction kernel, void** arguments, void** extra) {
  LaunchRequest request{.kernel = kernel, .arguments = arguments, .extra = extra};
  const CUresult result = guarded([&] {
    request.stream = not_null(config)->hStream;
    request.shape = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                     {config->blockDimX, config->blockDimY, config->blockDimZ},
                     config->sharedMemBytes};
    for (unsigned index = 0; index < config->numAttrs; ++index) {
      apply_launch_attribute(not_null(config->attrs)[index], request);
    }
  });
  return result == CUDA_SUCCESS ? launch_kernel(request) : result;
}
