// The exports for contexts.

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

/// What a driver reports for every context since CUDA 3.2.
constexpr unsigned context_api_version = 3020;

unsigned checked_context_flags(unsigned flags) {
  require(flags <= CU_CTX_FLAGS_MASK, "a context has no such flags");
  return flags;
}

void release_contents(CUcontext context) {
  driver().code.unload_those_of(context);
  driver().memory.release_those_of(context);
  driver().streams.erase_those_of(context);
  driver().events.erase_those_of(context);
}

void reset_primary(unsigned flags) {
  Context& primary = driver().primary;
  release_contents(primary.handle);
  primary = {.handle = primary.handle, .flags = flags, .holders = primary.holders};
}

void destroy_context(CUcontext context) {
  require(&driver().contexts.at(context) != &driver().primary,
          "the primary context is released, not destroyed", CUDA_ERROR_INVALID_CONTEXT);
  release_contents(context);
  driver().contexts.erase(context);
  std::erase(this_thread().contexts, context);
}

std::uint64_t& limit_of(Context& context, CUlimit limit) {
  switch (limit) {
    case CU_LIMIT_STACK_SIZE:
      return context.limits.stack_bytes;
    case CU_LIMIT_MALLOC_HEAP_SIZE:
      return context.limits.heap_bytes;
    case CU_LIMIT_PRINTF_FIFO_SIZE:
      return context.limits.print_buffer_bytes;
    default:
      if (!context.idle_limits.contains(limit)) {
        throw Error(CUDA_ERROR_UNSUPPORTED_LIMIT,
                    fmt::format("the emulator lacks the limit {}", static_cast<int>(limit)));
      }
      return context.idle_limits[limit];
  }
}

}  // namespace

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return on_device(device, [&] {
    Context& primary = driver().primary;
    *not_null(context) = primary.handle;
    ++primary.holders;
    primary.is_active = true;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return on_device(device, [&] {
    Context& primary = driver().primary;
    require(primary.holders > 0, "the primary context is not retained", CUDA_ERROR_INVALID_CONTEXT);
    if (--primary.holders == 0) {
      reset_primary(primary.flags);
    }
  });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return on_device(device, [] { reset_primary(0); });
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return on_device(device, [&] { driver().primary.flags = checked_context_flags(flags); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return on_device(device, [&] {
    *not_null(flags) = driver().primary.flags;
    *not_null(is_active) = driver().primary.is_active ? 1 : 0;
  });
}

CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                     CUdevice device) {
  return on_device(device, [&] {
    not_null(context);
    if (parameters != nullptr) {
      require(parameters->execAffinityParams == nullptr || parameters->numExecAffinityParams == 0,
              "a context has the whole device", CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
      if (parameters->cigParams != nullptr) {
        throw Unsupported("contexts that are shared with graphics");
      }
    }
    *context = driver().contexts.add({.flags = checked_context_flags(flags), .holders = 1}).handle;
    this_thread().contexts.push_back(*context);
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return in_driver([&] { destroy_context(context); });
}

CUresult cuCtxAttach(CUcontext* context, unsigned flags) {
  return in_driver([&] {
    require(flags == 0, "cuCtxAttach takes no flags");
    *not_null(context) = usable_context().handle;
    ++usable_context().holders;
  });
}

CUresult cuCtxDetach(CUcontext context) {
  return in_driver([&] {
    if (Context& found = driver().contexts.at(context); found.holders > 1) {
      --found.holders;
    } else {
      destroy_context(context);
    }
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return in_driver([&] { this_thread().contexts.push_back(driver().contexts.at(context).handle); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return in_driver([&] {
    std::vector<CUcontext>& stack = this_thread().contexts;
    require(!stack.empty(), "no context is current", CUDA_ERROR_INVALID_CONTEXT);
    set_if_wanted(context, stack.back());
    stack.pop_back();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return in_driver([&] {
    std::vector<CUcontext>& stack = this_thread().contexts;
    if (context != nullptr) {
      driver().contexts.at(context);
    }
    if (!stack.empty()) {
      stack.pop_back();
    }
    if (context != nullptr) {
      stack.push_back(context);
    }
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return in_driver([&] {
    const std::vector<CUcontext>& stack = this_thread().contexts;
    *not_null(context) = stack.empty() ? nullptr : stack.back();
  });
}

CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return in_driver([&] {
    usable_context(context);
    *not_null(device) = 0;
  });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return cuCtxGetDevice_v2(device, nullptr);
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return in_driver([&] { *not_null(flags) = usable_context().flags; });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return in_driver([&] { usable_context().flags = checked_context_flags(flags); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return in_driver([&] {
    Context& found = usable_context(context);
    found.id = found.id == 0 ? new_handle() : found.id;
    *not_null(id) = found.id;
  });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return in_driver([&] {
    usable_context(context);
    *not_null(version) = context_api_version;
  });
}

CUresult cuCtxGetLimit(std::size_t* value, CUlimit limit) {
  return in_context([&](Context& context) { *not_null(value) = limit_of(context, limit); });
}

CUresult cuCtxSetLimit(CUlimit limit, std::size_t value) {
  return in_context([&](Context& context) {
    if (limit == CU_LIMIT_STACK_SIZE && value > max_stack_bytes) {
      throw Error(CUDA_ERROR_INVALID_VALUE,
                  fmt::format("a thread's stack can have at most {} bytes", max_stack_bytes));
    }
    if (limit == CU_LIMIT_MALLOC_HEAP_SIZE && value > device_memory_bytes) {
      throw Error(CUDA_ERROR_OUT_OF_MEMORY, fmt::format("the heap cannot have {} bytes", value));
    }
    require(limit != CU_LIMIT_MAX_L2_FETCH_GRANULARITY || value <= 128,
            "the cache fetches at most 128 bytes at once");
    limit_of(context, limit) = limit == CU_LIMIT_PERSISTING_L2_CACHE_SIZE
                                   ? std::min<std::size_t>(value, persisting_cache_bytes)
                                   : value;
  });
}

CUresult cuCtxGetCacheConfig(CUfunc_cache* config) {
  return in_context([&](Context& context) { *not_null(config) = context.cache_config; });
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  return in_context([&](Context& context) { context.cache_config = checked(config); });
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig* config) {
  return in_context(
      [&](Context&) { *not_null(config) = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE; });
}

/// As on every GPU since Kepler, the banks have one size.
CUresult cuCtxSetSharedMemConfig(CUsharedconfig) {
  return cuCtxSynchronize();
}

CUresult cuCtxResetPersistingL2Cache() {
  return cuCtxSynchronize();
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return in_context([&](Context&) {
    set_if_wanted(least, least_priority);
    set_if_wanted(greatest, greatest_priority);
  });
}

CUresult cuCtxSynchronize_v2(CUcontext context) {
  return in_context(context, [](Context&) {});
}

CUresult cuCtxSynchronize() {
  return cuCtxSynchronize_v2(nullptr);
}
