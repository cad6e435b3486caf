#pragma once

#include <dlfcn.h>

#include <string>

#include "harness/support/error.hpp"

namespace kerndiff {

/// A library loaded for the rest of the process's life: compilers and drivers do not unload safely.
class SharedLibrary {
 public:
  /// Throws the loader's own explanation.
  explicit SharedLibrary(const std::string& name)
      : name_(name), handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) {
      throw Error("{}", dlerror());
    }
  }

  /// Null if the library lacks it.
  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(dlsym(handle_, symbol));
  }

  template <class Function>
  Function* get(const char* symbol) const {
    Function* function = find<Function>(symbol);
    if (function == nullptr) {
      throw Error("{} lacks {}", name_, symbol);
    }
    return function;
  }

 private:
  std::string name_;
  void* handle_;
};

}  // namespace kerndiff

/// Looks a function up under the name and with the type that its header declares.
#define KERNDIFF_IMPORT(library, function) (library).get<decltype(function)>(#function)
