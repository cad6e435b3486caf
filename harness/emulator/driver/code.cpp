#include "harness/emulator/driver/code.hpp"

#include <fmt/core.h>
#include <utility>

#include "harness/emulator/driver/state.hpp"

namespace kerndiff::emulator {
namespace {

constexpr std::string_view cubin_magic = "\177ELF";
constexpr std::string_view fatbin_magic = "\x50\xed\x55\xba";

std::string_view unless_machine_code(std::string_view image) {
  require(!image.starts_with(cubin_magic) && !image.starts_with(fatbin_magic),
          "the emulator runs PTX, not machine code", CUDA_ERROR_NO_BINARY_FOR_GPU);
  return image;
}

}  // namespace

Image::Image(std::string_view text, Memory& memory)
    : memory_(memory), module_(unless_machine_code(text), memory.device) {
  for (const Function& function : module_.program().functions) {
    if (function.is_kernel && function.is_defined) {
      indices_[function.name] = kernels_.size();
      kernels_.push_back(&function);
    }
  }
  for (const auto& [name, place] : module_.variables()) {
    memory.add(
        {.kind = is_device_only(place.address) ? Buffer::Kind::device : Buffer::Kind::managed,
         .address = place.address,
         .size = place.size,
         .is_variable = true});
  }
}

Image::~Image() {
  for (const auto& [name, place] : module_.variables()) {
    if (const Buffer* const buffer = memory_.find(place.address)) {
      memory_.release(*buffer);
    }
  }
}

std::size_t Image::index_of_kernel(std::string_view name) const {
  const auto found = indices_.find(name);
  if (found == indices_.end()) {
    throw Error(CUDA_ERROR_NOT_FOUND, fmt::format("the module has no kernel named {}", name));
  }
  return found->second;
}

const Variable& Image::variable(std::string_view name) const {
  const auto found = module_.variables().find(name);
  if (found == module_.variables().end()) {
    throw Error(CUDA_ERROR_NOT_FOUND, fmt::format("the module has no variable named {}", name));
  }
  return found->second;
}

CUmodule Code::load_module(std::string_view text, const Context& context) {
  return add_module(std::make_shared<Image>(text, memory_), context.handle, nullptr).handle;
}

void Code::unload(CUmodule module) {
  for (CUfunction kernel : modules.at(module).kernels) {
    kernels.erase(kernel);
  }
  modules.erase(module);
  free_heap_if_unused();
}

CUlibrary Code::load_library(std::string_view text) {
  Library& library =
      libraries.add({.text = std::string(text), .image = std::make_shared<Image>(text, memory_)});
  library.kernels = add_kernels({.library = library.handle, .image = library.image.get()});
  return library.handle;
}

void Code::unload(CUlibrary library) {
  for (CUmodule module : libraries.at(library).modules) {
    if (const LoadedModule* const loaded = modules.find(module)) {
      driver().contexts.at(loaded->context).library_modules.erase(library);
      unload(module);
    }
  }
  for (CUfunction kernel : libraries.at(library).kernels) {
    kernels.erase(kernel);
  }
  libraries.erase(library);
}

void Code::unload_those_of(CUcontext context) {
  kernels.erase_those_of(context);
  modules.erase_those_of(context);
  free_heap_if_unused();
}

LoadedModule& Code::module_of(CUlibrary library, Context& context) {
  if (const auto found = context.library_modules.find(library);
      found != context.library_modules.end()) {
    return modules.at(found->second);
  }
  Library& source = libraries.at(library);
  LoadedModule& module = add_module(std::exchange(source.has_lent_image, true)
                                        ? std::make_shared<const Image>(source.text, memory_)
                                        : source.image,
                                    context.handle, library);
  for (std::size_t index = 0; index < module.kernels.size(); ++index) {
    kernels.at(module.kernels[index]).origin = &kernels.at(source.kernels[index]);
  }
  source.modules.push_back(module.handle);
  context.library_modules[library] = module.handle;
  return module;
}

Kernel& Code::kernel_in(Context& context, CUfunction kernel) {
  Kernel& found = kernels.at(kernel);
  if (found.context == nullptr) {
    return kernels.at(module_of(found.library, context).kernels[found.index]);
  }
  require(found.context == context.handle, "the kernel's module is loaded in another context",
          CUDA_ERROR_INVALID_HANDLE);
  return found;
}

LoadedModule& Code::add_module(std::shared_ptr<const Image> image, CUcontext context,
                               CUlibrary library) {
  LoadedModule& module =
      modules.add({.context = context, .library = library, .image = std::move(image)});
  module.kernels = add_kernels({.context = context,
                                .module = module.handle,
                                .library = library,
                                .image = module.image.get()});
  return module;
}

std::vector<CUfunction> Code::add_kernels(Kernel model) {
  std::vector<CUfunction> handles;
  for (; model.index < model.image->kernels().size(); ++model.index) {
    model.static_shared_bytes =
        static_cast<int>(static_shared_bytes(model.image->module().program(), model.function()));
    handles.push_back(kernels.add(model).handle);
  }
  return handles;
}

/// What one module's kernels leaked must not change the addresses or the room that the next gets.
void Code::free_heap_if_unused() {
  if (modules.empty()) {
    memory_.device.global.release_all(AddressSpace::Owner::device_heap);
    memory_.device.heap_bytes_in_use = 0;
  }
}

}  // namespace kerndiff::emulator
