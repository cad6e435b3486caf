#include "harness/capture/recorder/modules.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "harness/capture/recorder/allocations.hpp"
#include "harness/capture/recorder/call.hpp"
#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/state.hpp"

namespace kerndiff::capture {
namespace {

/// Handles that went with their context stay until the driver gives them out again.
using Modules = std::unordered_map<const void*, std::shared_ptr<Module>>;
using Functions = std::unordered_map<const void*, std::shared_ptr<Function>>;

template <class Handles>
typename Handles::mapped_type known_as(const void* handle) {
  const std::lock_guard lock(state_mutex());
  const auto found = lasting<Handles>().find(handle);
  return found == lasting<Handles>().end() ? nullptr : found->second;
}

template <class Handles>
void add_alias(const void* alias, const void* handle) {
  if (const auto known = known_as<Handles>(handle)) {
    const std::lock_guard lock(state_mutex());
    lasting<Handles>()[alias] = known;
  }
}

void add_function(const void* handle, const void* owner, const std::string& symbol) {
  const std::shared_ptr<Module> module = known_as<Modules>(owner);
  const std::lock_guard lock(state_mutex());
  std::shared_ptr<Function>& function = lasting<Functions>()[handle];
  if (function == nullptr || function->module != module || function->symbol != symbol) {
    function = std::make_shared<Function>(Function{module, symbol});
  }
}

std::string name_by_driver(CUfunction function) {
  const char* name = nullptr;
  return KERNDIFF_DRIVER(cuFuncGetName)(&name, function) == CUDA_SUCCESS ? name : "";
}

std::string name_by_driver(CUkernel kernel) {
  const char* name = nullptr;
  return KERNDIFF_DRIVER(cuKernelGetName)(&name, kernel) == CUDA_SUCCESS ? name : "";
}

unsigned count_in(CUmodule module) {
  unsigned count = 0;
  KERNDIFF_DRIVER(cuModuleGetFunctionCount)(&count, module);
  return count;
}

unsigned count_in(CUlibrary library) {
  unsigned count = 0;
  KERNDIFF_DRIVER(cuLibraryGetKernelCount)(&count, library);
  return count;
}

CUresult get_by_name(Call& call, void** function, const void* owner, const char* symbol) {
  return call.proceed_then([&] { add_function(*function, owner, symbol); });
}

template <class Handle, class Owner>
CUresult enumerate(Call& call, const Handle* functions, unsigned room, Owner owner) {
  return call.proceed_then([&] {
    for (const Handle function : std::span(functions, std::min(room, count_in(owner)))) {
      add_function(function, owner, name_by_driver(function));
    }
  });
}

template <class Handles>
CUresult get_alias(Call& call, void** alias, const void* handle) {
  return call.proceed_then([&] { add_alias<Handles>(*alias, handle); });
}

/// The program may hand a variable's address to the kernels of other modules.
CUresult get_variable(Call& call, CUdeviceptr* address, std::size_t* size, const void* owner,
                      const char* symbol) {
  std::size_t own_size = 0;
  if (address != nullptr && size == nullptr) {
    size = &own_size;
    call.replace_argument(1, size);
  }
  return call.proceed_then([&] {
    if (address != nullptr) {
      track({*address, *size, Allocation::Kind::variable, nullptr, known_as<Modules>(owner).get(),
             symbol});
    }
  });
}

CUresult unload(Call& call, const void* handle) {
  const std::shared_ptr<Module> module = known_as<Modules>(handle);
  return call.proceed_then([&] {
    if (module == nullptr) {
      return;
    }
    forget_variables_of(module.get());
    const std::lock_guard lock(state_mutex());
    std::erase_if(lasting<Functions>(),
                  [&](const auto& entry) { return entry.second->module == module; });
    std::erase_if(lasting<Modules>(), [&](const auto& entry) { return entry.second == module; });
  });
}

CUresult find_variable(const Module& module, const char* symbol, CUdeviceptr* address,
                       std::size_t* size) {
  if (module.module != nullptr) {
    return KERNDIFF_DRIVER(cuModuleGetGlobal)(address, size, module.module, symbol);
  }
  return KERNDIFF_DRIVER(cuLibraryGetGlobal)(address, size, module.library, symbol) == CUDA_SUCCESS
             ? CUDA_SUCCESS
             : KERNDIFF_DRIVER(cuLibraryGetManaged)(address, size, module.library, symbol);
}

}  // namespace

void add_module(const std::shared_ptr<Module>& module) {
  const void* const handle =
      module->module != nullptr ? static_cast<const void*>(module->module) : module->library;
  const std::lock_guard lock(state_mutex());
  lasting<Modules>()[handle] = module;
}

std::shared_ptr<Function> function_of(CUfunction handle) {
  if (std::shared_ptr<Function> known = known_as<Functions>(handle)) {
    return known;
  }
  // It is not kept, because nothing would say when the handle comes to mean another.
  std::string symbol = name_by_driver(handle);
  if (symbol.empty()) {
    symbol = name_by_driver(reinterpret_cast<CUkernel>(handle));
  }
  return std::make_shared<Function>(Function{nullptr, symbol.empty() ? "(unnamed)" : symbol});
}

void track_variables(const Module& module) {
  for (const std::string& symbol : module.outline->variables()) {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    // An assembler may drop a private variable, which then has no value but its first.
    if (find_variable(module, symbol.c_str(), &address, &size) == CUDA_SUCCESS) {
      track({address, size, Allocation::Kind::variable, nullptr, &module, symbol});
    }
  }
}

std::span<const Hook> handle_hooks() {
  static constexpr std::array hooks{
      hook<get_by_name>("cuModuleGetFunction"),
      hook<get_by_name>("cuLibraryGetKernel"),
      hook<enumerate<CUfunction, CUmodule>>("cuModuleEnumerateFunctions"),
      hook<enumerate<CUkernel, CUlibrary>>("cuLibraryEnumerateKernels"),
      hook<get_alias<Functions>>("cuKernelGetFunction"),
      hook<get_alias<Modules>>("cuLibraryGetModule"),
      hook<get_variable>("cuModuleGetGlobal_v2"),
      hook<get_variable>("cuLibraryGetGlobal"),
      hook<get_variable>("cuLibraryGetManaged"),
      hook<unload>("cuModuleUnload"),
      hook<unload>("cuLibraryUnload"),
  };
  return hooks;
}

}  // namespace kerndiff::capture
