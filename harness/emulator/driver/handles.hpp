#pragma once

#include <cuda.h>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>

#include "harness/emulator/error.hpp"

namespace kerndiff::emulator {

/// Never the same twice, whatever it is for, so a stale handle cannot pass for a later one. It
/// looks like a pointer, but is the address of nothing.
std::uint64_t new_handle();

/// The objects of one kind that clients hold handles to. An object stays where it is.
template <class Handle, class Object>
class Handles {
 public:
  explicit Handles(const char* kind, CUresult failure = CUDA_ERROR_INVALID_HANDLE)
      : kind_(kind), failure_(failure) {}

  /// Sets the object's `handle`.
  Object& add(Object object) {
    object.handle = reinterpret_cast<Handle>(new_handle());
    return objects_.emplace(Handle{object.handle}, std::move(object)).first->second;
  }

  Object* find(Handle handle) {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : &found->second;
  }

  /// Throws Error for a handle that is stale or was never one.
  Object& at(Handle handle) {
    Object* const object = find(handle);
    if (object == nullptr) {
      throw Error(failure_, std::string("there is no such ") + kind_);
    }
    return *object;
  }

  void erase(Handle handle) {
    at(handle);
    objects_.erase(handle);
  }

  void erase_those_of(CUcontext context) {
    std::erase_if(objects_, [&](const auto& entry) { return entry.second.context == context; });
  }

  bool empty() const { return objects_.empty(); }

 private:
  const char* kind_;
  CUresult failure_;
  std::unordered_map<Handle, Object> objects_;
};

}  // namespace kerndiff::emulator
