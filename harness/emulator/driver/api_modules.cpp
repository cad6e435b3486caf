// The exports for modules and libraries.

#include <fmt/core.h>
#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <span>
#include <sstream>
#include <string>

#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

/// The options of a load. Those that steer an assembler mean nothing here.
class JitOptions {
 public:
  JitOptions(const CUjit_option* names, void** values, unsigned count)
      : names_(names, names == nullptr || values == nullptr ? 0 : count), values_(values) {}

  /// Gives the caller the logs and the time that it asked for, and passes `result` on.
  CUresult finish(CUresult result) const {
    write_log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    write_log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
              this_thread().latest.message);
    if (void** const time = find(CU_JIT_WALL_TIME)) {
      const float milliseconds =
          std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start_)
              .count();
      std::memcpy(static_cast<void*>(time), &milliseconds, sizeof milliseconds);
    }
    return result;
  }

 private:
  void** find(CUjit_option name) const {
    const auto found = std::ranges::find(names_, name);
    return found == names_.end() ? nullptr : values_ + (found - names_.begin());
  }

  /// As the driver does, this replaces the size option with the length of the log.
  void write_log(CUjit_option buffer_name, CUjit_option size_name, const std::string& log) const {
    void** const buffer = find(buffer_name);
    void** const size = find(size_name);
    if (buffer == nullptr || size == nullptr) {
      return;
    }
    auto* const text = static_cast<char*>(*buffer);
    const auto capacity = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(*size));
    if (text != nullptr && capacity > 0) {
      const std::size_t length = log.copy(text, capacity - 1);
      text[length] = '\0';
      *size = reinterpret_cast<void*>(length);
    }
  }

  std::span<const CUjit_option> names_;
  void** values_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::string read_image(const char* path) {
  const std::ifstream file(not_null(path), std::ios::binary);
  if (!file) {
    throw Error(CUDA_ERROR_FILE_NOT_FOUND, fmt::format("cannot open {}", path));
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  const std::string text = contents.str();
  return text.substr(0, text.find('\0'));
}

void load_into(CUmodule* module, std::string_view text, const Context& context) {
  this_thread().latest = {};
  not_null(module);
  *module = driver().code.load_module(text, context);
}

void load_into(CUlibrary* library, std::string_view text) {
  this_thread().latest = {};
  not_null(library);
  *library = driver().code.load_library(text);
}

void give_place(const Variable& variable, CUdeviceptr* address, std::size_t* size) {
  set_if_wanted(address, variable.address);
  set_if_wanted(size, variable.size);
}

template <class Handle>
void list_kernels(const std::vector<CUfunction>& kernels, Handle* handles, unsigned capacity) {
  for (std::size_t index = 0; index < std::min<std::size_t>(capacity, kernels.size()); ++index) {
    not_null(handles)[index] = reinterpret_cast<Handle>(kernels[index]);
  }
}

}  // namespace

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned option_count,
                            CUjit_option* options, void** option_values) {
  const JitOptions jit(options, option_values, option_count);
  return jit.finish(in_context([&](Context& context) {
    load_into(module, static_cast<const char*>(not_null(image)), context);
  }));
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return in_context([&](Context& context) { load_into(module, read_image(path), context); });
}

CUresult cuModuleUnload(CUmodule module) {
  return in_context([&](Context&) {
    require(driver().code.modules.at(module).library == nullptr, "the module goes with its library",
            CUDA_ERROR_NOT_PERMITTED);
    driver().code.unload(module);
  });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return in_driver([&] { *not_null(mode) = CU_MODULE_EAGER_LOADING; });
}

CUresult cuModuleGetFunction(CUfunction* kernel, CUmodule module, const char* name) {
  return in_context([&](Context&) {
    const LoadedModule& loaded = driver().code.modules.at(module);
    *not_null(kernel) = loaded.kernels[loaded.image->index_of_kernel(not_null(name))];
  });
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return in_driver([&] {
    *not_null(count) = static_cast<unsigned>(driver().code.modules.at(module).kernels.size());
  });
}

CUresult cuModuleEnumerateFunctions(CUfunction* kernels, unsigned capacity, CUmodule module) {
  return in_driver(
      [&] { list_kernels(driver().code.modules.at(module).kernels, kernels, capacity); });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* size, CUmodule module,
                           const char* name) {
  return in_context([&](Context&) {
    give_place(driver().code.modules.at(module).image->variable(not_null(name)), address, size);
  });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options,
                           void** option_values, unsigned option_count, CUlibraryOption*, void**,
                           unsigned) {
  const JitOptions jit(options, option_values, option_count);
  return jit.finish(
      in_driver([&] { load_into(library, static_cast<const char*>(not_null(image))); }));
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options,
                               void** option_values, unsigned option_count, CUlibraryOption*,
                               void**, unsigned) {
  const JitOptions jit(options, option_values, option_count);
  return jit.finish(in_driver([&] { load_into(library, read_image(path)); }));
}

CUresult cuLibraryUnload(CUlibrary library) {
  return in_driver([&] { driver().code.unload(library); });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return in_driver([&] {
    const Library& loaded = driver().code.libraries.at(library);
    *not_null(kernel) =
        reinterpret_cast<CUkernel>(loaded.kernels[loaded.image->index_of_kernel(not_null(name))]);
  });
}

CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
  return in_driver([&] {
    *not_null(count) = static_cast<unsigned>(driver().code.libraries.at(library).kernels.size());
  });
}

CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned capacity, CUlibrary library) {
  return in_driver(
      [&] { list_kernels(driver().code.libraries.at(library).kernels, kernels, capacity); });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return in_context([&](Context& context) {
    *not_null(module) = driver().code.module_of(library, context).handle;
  });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, std::size_t* size, CUlibrary library,
                            const char* name) {
  return in_context([&](Context& context) {
    const Image& image = *driver().code.module_of(library, context).image;
    give_place(image.variable(not_null(name)), address, size);
  });
}

CUresult cuLibraryGetManaged(CUdeviceptr* address, std::size_t* size, CUlibrary library,
                             const char* name) {
  return in_driver([&] {
    const Image& image = this_thread().contexts.empty()
                             ? *driver().code.libraries.at(library).image
                             : *driver().code.module_of(library, usable_context()).image;
    const Variable& variable = image.variable(not_null(name));
    require(!is_device_only(variable.address), "the variable is not managed", CUDA_ERROR_NOT_FOUND);
    give_place(variable, address, size);
  });
}
