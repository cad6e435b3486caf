#include "harness/device/identification.hpp"

#include <cuda.h>
#include <link.h>

#include "harness/device/start.hpp"
#include "harness/support/files.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {
namespace {

void identify_jit(DeviceDescription& driver) {
  const Path own = Path(driver.loaded_file).parent_path() /
                   ("libnvidia-ptxjitcompiler.so." + driver.driver_version);
  const char* const usual = "libnvidia-ptxjitcompiler.so.1";
  void* jit = dlopen(usual, RTLD_NOW | RTLD_NOLOAD);
  if (jit == nullptr) {
    jit = dlopen(std::filesystem::exists(own) ? own.c_str() : usual, RTLD_NOW | RTLD_LOCAL);
  }
  if (jit == nullptr) {
    return;
  }
  link_map* map = nullptr;
  dlinfo(jit, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  driver.jit_file = std::filesystem::weakly_canonical(map->l_name);
  driver.has_jit_calls = dlsym(jit, "nvPTXCompilerCompile") != nullptr;
}

}  // namespace

SharedLibrary open_driver_library(const std::string& name) {
  try {
    return SharedLibrary(name);
  } catch (const Error& error) {
    // Only the loader's words tell an absent library from a damaged one.
    if (name == system_library && error.cause().starts_with(name + ": cannot open")) {
      throw CannotStart({DriverProblem::Kind::no_library,
                         fmt::format("no NVIDIA driver is installed ({} was not found)", name)});
    }
    throw CannotStart({DriverProblem::Kind::broken_driver, error.what()});
  }
}

DeviceDescription identify(const SharedLibrary& libcuda, bool is_emulator) {
  Dl_info place{};
  dladdr(reinterpret_cast<void*>(KERNDIFF_IMPORT(libcuda, cuInit)), &place);
  DeviceDescription driver{.is_emulator = is_emulator,
                           .loaded_file = std::filesystem::weakly_canonical(place.dli_fname)};
  if (KERNDIFF_IMPORT(libcuda, cuDriverGetVersion)(&driver.cuda_version) != CUDA_SUCCESS) {
    throw Error("cannot query the driver for its version");
  }
  if (!is_emulator) {
    driver.driver_version = driver_version_in(driver.loaded_file);
    identify_jit(driver);
  }
  return driver;
}

}  // namespace kerndiff
