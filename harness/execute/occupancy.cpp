#include "harness/execute/occupancy.hpp"

#include <fmt/core.h>

#include "harness/case/arch.hpp"
#include "harness/model/volume.hpp"
#include "harness/ptx/architecture.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t threads_of_warp = 32;
/// A warp takes its registers from one quarter of the multiprocessor's, in steps of 8 a thread.
constexpr std::uint64_t quarters = 4;
constexpr std::uint64_t registers_of_quarter = 16384;
constexpr std::uint64_t register_step = 8;

std::uint64_t warps_with_room(std::uint64_t registers) {
  const std::uint64_t steps =
      std::max<std::uint64_t>((registers + register_step - 1) / register_step, 1);
  return registers_of_quarter / (steps * register_step * threads_of_warp) * quarters;
}

ptx::Architecture limits_of(const std::string& arch) {
  return ptx::architecture_numbered(arch_number(arch).value_or(0));
}

Failure refused(int code, const char* name, std::string message) {
  return {.stage = Stage::launch,
          .error_class = ErrorClass::launch,
          .code = code,
          .code_name = name,
          .message = std::move(message)};
}

}  // namespace

std::uint64_t resident_warps(const KernelResources& kernel, const Launch& launch,
                             const std::string& arch) {
  const ptx::Architecture limits = limits_of(arch);
  const std::uint64_t warps =
      std::max<std::uint64_t>((volume_of(launch.block) + threads_of_warp - 1) / threads_of_warp, 1);
  const std::uint64_t room =
      std::min<std::uint64_t>(warps_with_room(kernel.registers), limits.warps_per_multiprocessor);
  return warps *
         std::min(room / warps, limits.blocks_that_fit(kernel.shared_bytes + launch.shared_bytes));
}

std::optional<Failure> refusal_of_launch(const KernelResources& kernel, const Launch& launch,
                                         const std::string& arch) {
  const std::uint64_t shared_bytes = kernel.shared_bytes + launch.shared_bytes;
  if (const std::uint64_t most = limits_of(arch).shared_bytes; shared_bytes > most) {
    return refused(1, "CUDA_ERROR_INVALID_VALUE",
                   fmt::format("too much shared memory: a block needs {} bytes, and {} has {}",
                               shared_bytes, arch, most));
  }
  if (const std::uint64_t most = warps_with_room(kernel.registers) * threads_of_warp;
      volume_of(launch.block) > most) {
    return refused(701, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
                   fmt::format("too many registers: at {} for each thread, a block can have {} "
                               "threads, and this one has {}",
                               kernel.registers, most, volume_of(launch.block)));
  }
  return std::nullopt;
}

}  // namespace kerndiff
