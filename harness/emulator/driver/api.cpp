// The exports for the device, modules and launches. cuda.h renames each to its versioned name.

#include <cuda.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "harness/emulator/driver/entry_points.hpp"
#include "harness/emulator/driver/result_names.hpp"
#include "harness/emulator/driver/state.hpp"
#include "harness/emulator/extension.hpp"

namespace kerndiff::emulator {
namespace {

std::uint64_t attribute_value(CUdevice_attribute attribute) {
  static const std::map<CUdevice_attribute, std::uint64_t> values{
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 8},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 1},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, warp_size},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, max_lanes},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, max_block.x},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, max_block.y},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, max_block.z},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, max_grid.x},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, max_grid.y},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, max_grid.z},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, default_shared_limit},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, max_shared_bytes},
  };
  const auto found = values.find(attribute);
  if (found == values.end()) {
    throw Unsupported("the device attribute " + std::to_string(attribute));
  }
  return found->second;
}

/// As the driver does, this replaces the size option with the length of the log.
void write_error_log(std::span<const CUjit_option> options, void** values, const std::string& log) {
  const auto buffer = std::ranges::find(options, CU_JIT_ERROR_LOG_BUFFER);
  const auto size = std::ranges::find(options, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  if (buffer == options.end() || size == options.end() || values == nullptr) {
    return;
  }
  auto* const text = static_cast<char*>(values[buffer - options.begin()]);
  void*& size_value = values[size - options.begin()];
  const auto capacity = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(size_value));
  if (text != nullptr && capacity > 0) {
    const std::size_t length = log.copy(text, capacity - 1);
    text[length] = '\0';
    size_value = reinterpret_cast<void*>(length);
  }
}

CUresult describe_result(CUresult code, const char* ResultName::* field, const char** text) {
  if (text == nullptr) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  const auto* found = std::ranges::find(result_names, code, &ResultName::code);
  *text = found == result_names.end() ? nullptr : found->*field;
  return *text == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

}  // namespace
}  // namespace kerndiff::emulator

using namespace kerndiff::emulator;

void kerndiff_emulator_report(KerndiffEmulatorReport* report) {
  const Outcome& latest = driver.latest;
  *report = {latest.message.c_str(),  latest.unspecified.c_str(),
             latest.faulting_threads, latest.approximated,
             latest.fusable,          latest.hazard.c_str(),
             latest.barriers,         latest.overflowed_stack};
}

CUresult cuGetErrorName(CUresult code, const char** name) {
  return describe_result(code, &ResultName::name, name);
}

CUresult cuGetErrorString(CUresult code, const char** description) {
  return describe_result(code, &ResultName::description, description);
}

/// As with the driver, a name that is not found gives success and a null pointer.
CUresult cuGetProcAddress(const char* name, void** function, int cuda_version, cuuint64_t,
                          CUdriverProcAddressQueryResult* status) {
  return guarded([&] {
    bool is_known = false;
    *not_null(function) = nullptr;
    for (const EntryPoint& entry : entry_points) {
      if (entry.name == not_null(name)) {
        is_known = true;
        *function = cuda_version >= entry.since ? entry.function : *function;
      }
    }
    if (status != nullptr) {
      const auto failure = is_known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                                    : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
      *status = *function != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : failure;
    }
  });
}

/// The tables are undocumented, so the emulator has none. NVRTC and nvJitLink call this without
/// looking whether it is there, and carry on after a refusal.
CUresult cuGetExportTable(const void** table, const CUuuid*) {
  if (table == nullptr) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  *table = nullptr;
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuInit(unsigned flags) {
  driver.is_initialized |= flags == 0;
  return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int* version) {
  return guarded([&] { *not_null(version) = Settings::from_environment().cuda_version; });
}

CUresult cuDeviceGetCount(int* count) {
  return on_device(0, [&] { *not_null(count) = 1; });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return on_device(ordinal, [&] { *not_null(device) = ordinal; });
}

CUresult cuDeviceGetName(char* name, int capacity, CUdevice device) {
  return on_device(device,
                   [&] { std::snprintf(not_null(name), std::max(capacity, 0), "emulator"); });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return on_device(device,
                   [&] { *not_null(value) = static_cast<int>(attribute_value(attribute)); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned option_count,
                            CUjit_option* options, void** option_values) {
  const CUresult result = in_context([&](Context& context) {
    driver.latest = {};
    not_null(module);
    *module = context.load(static_cast<const char*>(not_null(image)));
  });
  if (options != nullptr) {
    write_error_log({options, option_count}, option_values, driver.latest.message);
  }
  return result;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleUnload(CUmodule module) {
  return in_context([&](Context& context) { context.unload(module); });
}

CUresult cuModuleGetFunction(CUfunction* kernel, CUmodule module, const char* name) {
  return in_context(
      [&](Context& context) { *not_null(kernel) = context.find_kernel(module, not_null(name)); });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* size, CUmodule module,
                           const char* name) {
  return in_context([&](Context& context) {
    const Variable& variable = context.find_variable(module, not_null(name));
    if (address != nullptr) {
      *address = variable.address;
    }
    if (size != nullptr) {
      *size = variable.size;
    }
  });
}

CUresult cuFuncSetAttribute(CUfunction kernel, CUfunction_attribute attribute, int value) {
  return in_context([&](Context& context) {
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
      throw Unsupported("the function attribute " + std::to_string(attribute));
    }
    context.allow_dynamic_shared(kernel, value);
  });
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream, void** arguments, void** extra) {
  const CUresult result = in_context([&](Context& context) {
    if (extra != nullptr) {
      throw Unsupported("kernel arguments packed in `extra`");
    }
    driver.latest = context.launch(
        kernel, {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes}, arguments);
  });
  const char* const blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
  const bool waits = blocking != nullptr && std::string_view(blocking) == "1";
  return waits && result == CUDA_SUCCESS ? cuCtxSynchronize() : result;
}
