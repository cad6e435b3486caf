// The hooks that load modules and libraries. Each of those calls takes the place for the handle
// first and the image or its file second.

#include <fmt/core.h>

#include <array>
#include <memory>
#include <type_traits>

#include "harness/capture/recorder/call.hpp"
#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/modules.hpp"
#include "harness/capture/recorder/origin.hpp"

namespace kerndiff::capture {
namespace {

template <class Handle>
CUresult load_code(Call& call, const Handle* handle, std::optional<Code> code,
                   std::string_view what) {
  constexpr bool is_library = std::is_same_v<Handle, CUlibrary>;
  const auto module = std::make_shared<Module>(Module{std::move(code)});
  std::string source;
  bool is_compiled = false;
  if (is_emulated()) {
    require_ptx(module->code, what);
    call.replace_argument(1, module->code->ptx.c_str());
    if (call.name != "cuModuleLoadDataEx") {
      call.function = driver_function(is_library ? "cuLibraryLoadData" : "cuModuleLoadData");
    }
    const std::vector<Unit>& units = module->code->units;
    is_compiled = !units.empty() && units.front().language != Language::ptx;
    source = is_compiled ? units.front().source.path : "";
  }
  const CUresult result = call.proceed(source);
  if (result == CUDA_SUCCESS) {
    if constexpr (is_library) {
      module->library = *handle;
    } else {
      module->module = *handle;
    }
    add_module(module);
  } else if (is_compiled && result == CUDA_ERROR_INVALID_PTX) {
    // The program gave no PTX, so the error alone would puzzle its user.
    print_line(fmt::format("the emulator cannot load {}: {}", source, emulator_message()));
  }
  return result;
}

template <class Handle>
CUresult load_image(Call& call, const Handle* handle, const void* pointer) {
  if (pointer == nullptr) {
    return is_emulated() ? CUDA_ERROR_INVALID_VALUE : call.proceed();
  }
  const std::string_view image = image_at(pointer);
  if (image.empty() && is_emulated()) {
    return CUDA_ERROR_INVALID_IMAGE;
  }
  std::optional<Code> code = origin_of(image);
  // The wrapper of unknown code stays, since a closed library may keep more in it.
  if (code) {
    call.replace_argument(1, image.data());
  }
  return load_code(call, handle, std::move(code), call.name);
}

template <class Handle>
CUresult load_file(Call& call, const Handle* handle, const char* file) {
  if (file == nullptr) {
    return is_emulated() ? CUDA_ERROR_INVALID_VALUE : call.proceed();
  }
  const std::optional<std::string> image = read_image(file);
  if (is_emulated() && (!image || image->empty())) {
    return image ? CUDA_ERROR_INVALID_IMAGE : CUDA_ERROR_FILE_NOT_FOUND;
  }
  return load_code(call, handle, image ? origin_of(*image) : std::nullopt,
                   fmt::format("{} of {}", call.name, file));
}

}  // namespace

std::span<const Hook> load_hooks() {
  static constexpr std::array hooks{
      hook<load_image<CUmodule>>("cuModuleLoadData"),
      hook<load_image<CUmodule>>("cuModuleLoadDataEx"),
      hook<load_image<CUmodule>>("cuModuleLoadFatBinary"),
      hook<load_image<CUlibrary>>("cuLibraryLoadData"),
      hook<load_file<CUmodule>>("cuModuleLoad"),
      hook<load_file<CUlibrary>>("cuLibraryLoadFromFile"),
  };
  return hooks;
}

}  // namespace kerndiff::capture
