#pragma once

#include <cuda.h>
#include <cstdint>
#include <list>
#include <span>
#include <string_view>

#include "harness/emulator/decode/module.hpp"
#include "harness/emulator/machine/launch.hpp"

namespace kerndiff::emulator {

inline constexpr Dimensions max_block{1024, 1024, 64};
inline constexpr Dimensions max_grid{0x7fffffff, 0xffff, 0xffff};
inline constexpr std::uint64_t max_shared_bytes = 227 << 10;
inline constexpr std::uint64_t max_allocation_bytes = std::uint64_t{16} << 30;

/// A context: modules, memory and the deferred error. A failure throws Error, and that
/// includes a handle that is stale or was never one.
class Context {
 public:
  CUmodule load(std::string_view image);
  void unload(CUmodule module);
  CUfunction find_kernel(CUmodule module, std::string_view name);
  const Variable& find_variable(CUmodule module, std::string_view name);
  void allow_dynamic_shared(CUfunction kernel, std::int64_t bytes);

  std::uint64_t limit(CUlimit which) { return find(which); }
  void set_limit(CUlimit limit, std::uint64_t bytes);

  Address allocate(std::uint64_t size);
  void release(Address address);
  /// Device memory, which must all lie in one buffer or variable.
  std::span<std::byte> bytes_at(Address address, std::uint64_t size);

  /// Runs the kernel to its end. A failure of the kernel itself is not thrown but kept.
  Outcome launch(CUfunction kernel, const LaunchShape& shape, void* const* arguments);
  /// What the launches so far have left for the next call to return. A fault stays for good. A
  /// missing feature is returned once, since it has damaged nothing.
  CUresult take_deferred_error();

 private:
  struct Kernel {
    const Program* program;
    const Function* function;
    std::uint64_t dynamic_shared_limit;
  };

  struct LoadedModule {
    LoadedModule(std::string_view ptx, DeviceMemory& memory) : module(ptx, memory) {}

    Module module;
    std::list<Kernel> kernels;
  };

  std::list<LoadedModule>::iterator find(CUmodule module);
  Kernel& find(CUfunction kernel);
  std::uint64_t& find(CUlimit limit);

  DeviceMemory memory_;
  std::list<LoadedModule> modules_;
  CUresult deferred_error_ = CUDA_SUCCESS;
};

}  // namespace kerndiff::emulator
