#include "harness/capture/runtime/registry.hpp"

#include <dlfcn.h>

#include <list>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace kerndiff::runtime {
namespace {

struct FatBinary {
  const void* wrapper;
  std::map<ContextId, CUmodule> modules;
  /// Host code reaches each managed variable through a pointer, which loading fills in.
  std::vector<std::pair<void**, const char*>> managed;
  bool is_managed_in_use = false;
};

/// A kernel or a variable.
struct Registered {
  FatBinary* binary;
  const char* name;
};

struct Registry {
  std::list<FatBinary> binaries;
  /// Several libraries may each register an inline kernel or variable at the same address.
  std::unordered_multimap<const void*, Registered> kernels;
  std::unordered_multimap<const void*, Registered> variables;
};

FatBinary* binary_of(void** handle) {
  return reinterpret_cast<FatBinary*>(handle);
}

/// Not after the program has destroyed the memory's context.
bool is_managed_memory(const void* pointer) {
  unsigned is_managed = 0;
  DRIVER(cuPointerGetAttribute).result(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, pointer);
  return is_managed != 0;
}

CUmodule module_of(FatBinary& binary) {
  const ContextId context = current_context_id();
  if (const auto found = binary.modules.find(context); found != binary.modules.end()) {
    return found->second;
  }
  // Each module has its own copy of a managed variable, and a program must see only one.
  for (const auto& [pointer, name] : binary.managed) {
    if (!binary.modules.empty() && is_managed_memory(*pointer)) {
      stop_unsupported(std::string("the __managed__ variable ") + name + " in a second context");
    }
    global<Registry>().variables.erase(*pointer);
  }
  CUmodule module = nullptr;
  DRIVER(cuModuleLoadData)(&module, binary.wrapper);
  binary.modules[context] = module;
  for (const auto& [pointer, name] : binary.managed) {
    size_t size = 0;
    // The device linker drops the variables that nothing uses.
    if (DRIVER(cuModuleGetGlobal).result(pointer, &size, module, name) == CUDA_SUCCESS) {
      global<Registry>().variables.emplace(*pointer, Registered{&binary, name});
    }
  }
  return module;
}

}  // namespace

CUfunction function_of(const void* kernel) {
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  const auto lock = lock_state();
  const auto& kernels = global<Registry>().kernels;
  CUfunction function = nullptr;
  if (const auto found = kernels.find(kernel); found != kernels.end()) {
    const auto [binary, name] = found->second;
    const CUresult result = DRIVER(cuModuleGetFunction).result(&function, module_of(*binary), name);
    require(result != CUDA_ERROR_NOT_FOUND, cudaErrorInvalidDeviceFunction);
    check(result);
    return function;
  }
  // An address inside the program is no handle, and a driver might follow it blindly.
  Dl_info library{};
  require(dladdr(kernel, &library) == 0, cudaErrorInvalidDeviceFunction);
  DRIVER(cuKernelGetFunction)(&function, static_cast<CUkernel>(const_cast<void*>(kernel)));
  return function;
}

Symbol symbol_of(const void* variable) {
  const auto lock = lock_state();
  const auto& variables = global<Registry>().variables;
  const auto found = variables.find(variable);
  require(found != variables.end(), cudaErrorInvalidSymbol);
  const auto [binary, name] = found->second;
  Symbol symbol{};
  const CUresult result =
      DRIVER(cuModuleGetGlobal).result(&symbol.address, &symbol.size, module_of(*binary), name);
  require(result != CUDA_ERROR_NOT_FOUND, cudaErrorInvalidSymbol);
  check(result);
  return symbol;
}

void* symbol_range(const void* variable, size_t offset, size_t count) {
  const Symbol symbol = symbol_of(variable);
  require(offset <= symbol.size && count <= symbol.size - offset);
  return symbol.address + offset;
}

void forget_modules(ContextId context) {
  for (FatBinary& binary : global<Registry>().binaries) {
    binary.modules.erase(context);
  }
}

void restore_managed_variables() {
  for (FatBinary& binary : global<Registry>().binaries) {
    if (binary.is_managed_in_use && binary.modules.empty()) {
      module_of(binary);
    }
  }
}

// NOLINTBEGIN(readability-identifier-naming): the toolkit's crt/host_runtime.h names these.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const auto lock = lock_state();
  return reinterpret_cast<void**>(&global<Registry>().binaries.emplace_back(FatBinary{wrapper}));
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

/// The modules stay loaded, because this also runs at exit and in forked children, where a driver
/// must not be called.
void __cudaUnregisterFatBinary(void** handle) {
  const auto lock = lock_state();
  auto& registry = global<Registry>();
  const auto is_inside = [&](const auto& entry) {
    return entry.second.binary == binary_of(handle);
  };
  std::erase_if(registry.kernels, is_inside);
  std::erase_if(registry.variables, is_inside);
  registry.binaries.remove_if([&](const auto& binary) { return &binary == binary_of(handle); });
}

void __cudaRegisterFunction(void** handle, const char* host_function, char*, const char* name, int,
                            uint3*, uint3*, dim3*, dim3*, int*) {
  const auto lock = lock_state();
  global<Registry>().kernels.emplace(host_function, Registered{binary_of(handle), name});
}

void __cudaRegisterVar(void** handle, char* host_variable, char*, const char* name, int, size_t,
                       int, int) {
  const auto lock = lock_state();
  global<Registry>().variables.emplace(host_variable, Registered{binary_of(handle), name});
}

void __cudaRegisterManagedVar(void** handle, void** pointer, char*, const char* name, int, size_t,
                              int, int) {
  const auto lock = lock_state();
  binary_of(handle)->managed.emplace_back(pointer, name);
}

/// Runs before host code first touches a managed variable, and has no way to report a failure.
char __cudaInitModule(void** handle) {
  const cudaError_t error = in_context([&] {
    const auto lock = lock_state();
    module_of(*binary_of(handle));
    binary_of(handle)->is_managed_in_use = true;
  });
  if (error != cudaSuccess) {
    stop(std::string("__managed__ variables cannot be loaded: ") + cudaGetErrorName(error));
  }
  return 1;
}

/// The caller keeps the handle for good, so it must not belong to a context.
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* host_function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(host_function));
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)

/// The handle is the driver's function, which both APIs can launch and ask about.
cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* host_function) {
  return in_context([&] {
    const auto lock = lock_state();
    auto& kernels = global<Registry>().kernels;
    require(kernels.contains(host_function), cudaErrorInvalidDeviceFunction);
    const Registered registered = kernels.find(host_function)->second;
    required(kernel) = reinterpret_cast<cudaKernel_t>(function_of(host_function));
    kernels.erase(*kernel);
    kernels.emplace(*kernel, registered);
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
