#pragma once

// What the asynchronous copies of cooperative groups and of libcu++ share.

#include "language.hpp"

namespace cuda {

template <size_t Alignment>
struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;

  constexpr explicit aligned_size_t(size_t size) : value(size) {}
  constexpr operator size_t() const { return value; }
};

}  // namespace cuda

namespace kerndiff {
namespace shim {

/// Each thread copies a share, so the whole is there only once the group has met again.
template <class Group>
void copy_share(const Group& group, void* to, const void* from, size_t bytes) {
  for (size_t index = group.thread_rank(); index < bytes; index += group.size()) {
    static_cast<char*>(to)[index] = static_cast<const char*>(from)[index];
  }
}

}  // namespace shim
}  // namespace kerndiff
