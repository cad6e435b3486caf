#include "harness/emulator/driver/context.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstdio>
#include <utility>

#include "harness/emulator/checks/hazards.hpp"
#include "harness/emulator/error.hpp"

namespace kerndiff::emulator {
namespace {

constexpr std::string_view cubin_magic = "\177ELF";
constexpr std::string_view fatbin_magic = "\x50\xed\x55\xba";
constexpr std::uint64_t max_parameter_bytes = 32764;

void require(bool condition, const std::string& complaint) {
  if (!condition) {
    throw Error(CUDA_ERROR_INVALID_VALUE, complaint);
  }
}

bool fits(const Dimensions& extent, const Dimensions& limit) {
  return extent.x <= limit.x && extent.y <= limit.y && extent.z <= limit.z && extent.volume() > 0;
}

std::string describe(const Dimensions& extent) {
  return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
}

void check_shape(const LaunchShape& shape, const Function& kernel) {
  require(fits(shape.grid, max_grid), "a grid cannot be " + describe(shape.grid));
  require(fits(shape.block, max_block) && shape.block.volume() <= max_lanes,
          "a block cannot be " + describe(shape.block));
  require(shape.block.volume() <= kernel.max_threads.value_or(max_lanes) &&
              shape.block == kernel.required_block.value_or(shape.block),
          "a block of " + describe(shape.block) + " is outside the kernel's launch bounds");
}

std::vector<std::byte> pack_parameters(const std::vector<Slot>& slots, void* const* arguments) {
  const std::uint64_t size = slots.empty() ? 0 : slots.back().offset + slots.back().size;
  require(size <= max_parameter_bytes, "the kernel's parameters are too large");
  std::vector<std::byte> bytes(size);
  for (std::size_t index = 0; index < slots.size(); ++index) {
    require(arguments != nullptr && arguments[index] != nullptr,
            fmt::format("argument {} is missing", index));
    std::copy_n(static_cast<const std::byte*>(arguments[index]), slots[index].size,
                bytes.data() + slots[index].offset);
  }
  return bytes;
}

}  // namespace

CUmodule Context::load(std::string_view image) {
  if (image.starts_with(cubin_magic) || image.starts_with(fatbin_magic)) {
    throw Error(CUDA_ERROR_NO_BINARY_FOR_GPU, "the emulator runs PTX, not machine code");
  }
  LoadedModule& loaded = modules_.emplace_back(image, memory_);
  const Program& program = loaded.module.program();
  for (const Function& function : program.functions) {
    if (function.is_kernel && function.is_defined) {
      loaded.kernels.push_back(
          {&program, &function, default_shared_limit - static_shared_bytes(program, function)});
    }
  }
  return reinterpret_cast<CUmodule>(&loaded);
}

void Context::unload(CUmodule module) {
  modules_.erase(find(module));
  // What one module's kernels leaked must not change the addresses or the room that the next gets.
  if (modules_.empty()) {
    memory_.global.release_all(AddressSpace::Owner::device_heap);
    memory_.heap_bytes_in_use = 0;
  }
}

CUfunction Context::find_kernel(CUmodule module, std::string_view name) {
  for (Kernel& kernel : find(module)->kernels) {
    if (kernel.function->name == name) {
      return reinterpret_cast<CUfunction>(&kernel);
    }
  }
  throw Error(CUDA_ERROR_NOT_FOUND, fmt::format("the module has no kernel named {}", name));
}

const Variable& Context::find_variable(CUmodule module, std::string_view name) {
  const auto& variables = find(module)->module.variables();
  const auto found = variables.find(name);
  if (found == variables.end()) {
    throw Error(CUDA_ERROR_NOT_FOUND, fmt::format("the module has no variable named {}", name));
  }
  return found->second;
}

void Context::allow_dynamic_shared(CUfunction kernel, std::int64_t bytes) {
  Kernel& found = find(kernel);
  const std::uint64_t room =
      max_shared_bytes - static_shared_bytes(*found.program, *found.function);
  require(bytes >= 0 && std::cmp_less_equal(bytes, room),
          fmt::format("this kernel can have at most {} bytes of dynamic shared memory", room));
  found.dynamic_shared_limit = bytes;
}

std::uint64_t& Context::find(CUlimit limit) {
  switch (limit) {
    case CU_LIMIT_STACK_SIZE:
      return memory_.limits.stack_bytes;
    case CU_LIMIT_MALLOC_HEAP_SIZE:
      return memory_.limits.heap_bytes;
    case CU_LIMIT_PRINTF_FIFO_SIZE:
      return memory_.limits.print_buffer_bytes;
    default:
      throw Error(CUDA_ERROR_UNSUPPORTED_LIMIT,
                  fmt::format("the emulator lacks the limit {}", static_cast<int>(limit)));
  }
}

void Context::set_limit(CUlimit limit, std::uint64_t bytes) {
  require(limit != CU_LIMIT_STACK_SIZE || bytes <= max_stack_bytes,
          fmt::format("a thread's stack can have at most {} bytes", max_stack_bytes));
  if (limit == CU_LIMIT_MALLOC_HEAP_SIZE && bytes > max_allocation_bytes) {
    throw Error(CUDA_ERROR_OUT_OF_MEMORY, fmt::format("the heap cannot have {} bytes", bytes));
  }
  find(limit) = bytes;
}

Address Context::allocate(std::uint64_t size) {
  require(size > 0, "a buffer cannot be empty");
  if (size > max_allocation_bytes) {
    throw Error(CUDA_ERROR_OUT_OF_MEMORY, fmt::format("a buffer cannot have {} bytes", size));
  }
  return memory_.global.allocate(size, "buffer", AddressSpace::Owner::host).address;
}

void Context::release(Address address) {
  require(address == 0 || memory_.global.release(address, AddressSpace::Owner::host),
          fmt::format("{:#x} is not the start of a buffer", address));
}

std::span<std::byte> Context::bytes_at(Address address, std::uint64_t size) {
  if (size == 0) {
    return {};
  }
  const bool is_constant = space_of(address) == Space::constant;
  const Address first = is_constant ? address - window_of(Space::constant) : address;
  const Region* region = (is_constant ? memory_.constant : memory_.global).nearest(first);
  require(region != nullptr && region->holds(first, size),
          fmt::format("the {} bytes at {:#x} are not all in one buffer", size, address));
  return {region->data + (first - region->address), size};
}

Outcome Context::launch(CUfunction kernel, const LaunchShape& shape, void* const* arguments) {
  const Kernel& found = find(kernel);
  const Function& function = *found.function;
  check_shape(shape, function);
  require(shape.dynamic_shared_bytes <= found.dynamic_shared_limit,
          fmt::format("{} bytes of dynamic shared memory are over the kernel's limit of {}; a "
                      "block can opt in to {} in all",
                      shape.dynamic_shared_bytes, found.dynamic_shared_limit, max_shared_bytes));
  Outcome outcome =
      run({*found.program, function, shape, pack_parameters(function.kernel_parameters, arguments)},
          memory_, add_hazard_checks);
  std::fflush(stdout);
  deferred_error_ = outcome.code;
  return outcome;
}

CUresult Context::take_deferred_error() {
  return deferred_error_ == CUDA_ERROR_NOT_SUPPORTED ? std::exchange(deferred_error_, CUDA_SUCCESS)
                                                     : deferred_error_;
}

std::list<Context::LoadedModule>::iterator Context::find(CUmodule module) {
  const auto found = std::ranges::find_if(modules_, [&](LoadedModule& loaded) {
    return reinterpret_cast<CUmodule>(&loaded) == module;
  });
  if (found == modules_.end()) {
    throw Error(CUDA_ERROR_INVALID_HANDLE, "the module is not loaded");
  }
  return found;
}

Context::Kernel& Context::find(CUfunction kernel) {
  for (LoadedModule& loaded : modules_) {
    for (Kernel& candidate : loaded.kernels) {
      if (reinterpret_cast<CUfunction>(&candidate) == kernel) {
        return candidate;
      }
    }
  }
  throw Error(CUDA_ERROR_INVALID_HANDLE, "the kernel's module is not loaded");
}

}  // namespace kerndiff::emulator
