#include "harness/capture/runtime/call.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <filesystem>
#include <new>
#include <string>

namespace kerndiff::runtime {
namespace {

/// Found while the library loads, because the name may be relative to the working folder.
const std::filesystem::path& own_folder() {
  static const auto* const folder = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&own_folder), &library);
    std::error_code ignored;
    return new auto(std::filesystem::canonical(library.dli_fname, ignored).parent_path());
  }();
  return *folder;
}

[[gnu::constructor]] void prepare_library() {
  own_folder();
  // The thread that held the lock does not exist in a child, whose exit handlers need it.
  pthread_atfork(nullptr, nullptr,
                 [] { new (&global<std::recursive_mutex>()) std::recursive_mutex; });
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_state() {
  return std::unique_lock(global<std::recursive_mutex>());
}

void* driver_symbol(const char* name) {
  static void* const recorder = [] {
    void* library = dlopen((own_folder() / "libkerndiff-recorder.so").c_str(), RTLD_NOW);
    if (library == nullptr) {
      stop(dlerror());
    }
    return library;
  }();
  void* symbol = dlsym(recorder, name);
  if (symbol == nullptr) {
    stop(std::string(name) + " is missing from the driver");
  }
  return symbol;
}

}  // namespace kerndiff::runtime
