// A kernel's attributes and occupancy.

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/driver/code.hpp"
#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

namespace kerndiff::emulator {
namespace {

int constant_bytes(const Module& module) {
  std::uint64_t bytes = 0;
  for (const auto& [name, variable] : module.variables()) {
    bytes += space_of(variable.address) == Space::constant ? variable.size : 0;
  }
  return static_cast<int>(bytes);
}

}  // namespace

int Kernel::max_threads() const {
  const std::uint64_t bound = function().required_block
                                  ? function().required_block->volume()
                                  : function().max_threads.value_or(max_block_threads);
  return static_cast<int>(std::min<std::uint64_t>(bound, max_block_threads));
}

int Kernel::attribute(CUfunction_attribute which) const {
  for (const Kernel* source = this; source != nullptr; source = source->origin) {
    if (const auto found = source->settings.find(which); found != source->settings.end()) {
      return found->second;
    }
  }
  const Dimensions cluster = function().required_cluster.value_or(Dimensions{0, 0, 0});
  switch (which) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return max_threads();
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
      return static_shared_bytes;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
      return constant_bytes(image->module());
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      return static_cast<int>(function().variables_end - function().signature_end);
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return registers_per_thread;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      return image->module().target();
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
      return emulated_architecture().number;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return static_cast<int>(default_shared_limit) - static_shared_bytes;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET:
      return function().needs_explicit_cluster ? 1 : 0;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
      return static_cast<int>(cluster.x);
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
      return static_cast<int>(cluster.y);
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      return static_cast<int>(cluster.z);
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      return CU_SHAREDMEM_CARVEOUT_DEFAULT;
    default:
      require(which < CU_FUNC_ATTRIBUTE_MAX, "there is no such attribute");
      return 0;
  }
}

Dimensions Kernel::required_cluster() const {
  const auto extent = [&](CUfunction_attribute which) {
    return static_cast<Word>(attribute(which));
  };
  return {extent(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
          extent(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
          extent(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)};
}

std::uint64_t Kernel::max_cluster_blocks() const {
  const std::uint64_t of_card =
      !image->module().program().settings.card.has_clusters()               ? 1
      : attribute(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) != 0 ? 16
                                                                            : 8;
  return std::min(of_card, function().max_cluster_blocks.value_or(of_card));
}

void Kernel::set_attribute(CUfunction_attribute which, int value) {
  switch (which) {
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      if (const int room = emulated_architecture().shared_bytes - static_shared_bytes;
          value < 0 || value > room) {
        throw Error(
            CUDA_ERROR_INVALID_VALUE,
            fmt::format("this kernel can have at most {} bytes of dynamic shared memory", room));
      }
      break;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      require(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED,
              "a carveout is a percentage, or -1");
      break;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      require(value >= 0, "an extent cannot be negative");
      require(!function().required_cluster, "the kernel is compiled for one cluster",
              CUDA_ERROR_NOT_PERMITTED);
      break;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
      break;
    default:
      throw Error(CUDA_ERROR_INVALID_VALUE, "this attribute cannot be set");
  }
  settings[which] = value;
}

int Kernel::resident_blocks(std::uint64_t threads, std::uint64_t dynamic_shared_bytes) const {
  require(threads > 0, "a block cannot be empty");
  const std::uint64_t dynamic_limit = attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  if (threads > static_cast<std::uint64_t>(max_threads()) || dynamic_shared_bytes > dynamic_limit) {
    return 0;
  }
  return static_cast<int>(std::min<std::uint64_t>(
      threads_per_multiprocessor / round_up(threads, warp_size),
      emulated_architecture().blocks_that_fit(static_shared_bytes + dynamic_shared_bytes)));
}

}  // namespace kerndiff::emulator
