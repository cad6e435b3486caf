#pragma once

// A copy may end at any time before its wait. Here it ends at once, so nothing is left to wait for.

#include "language.hpp"

namespace kerndiff {
namespace shim {

/// Goes through a type of that alignment, so that a misaligned address faults as it does on a GPU.
template <size_t Size>
void copy_aligned(void* to, const void* from, size_t zeros) {
  struct alignas(Size) Piece {
    unsigned char bytes[Size];
  };
  for (size_t index = 0; index < Size; ++index) {
    static_cast<Piece*>(to)->bytes[index] =
        index + zeros < Size ? static_cast<const Piece*>(from)->bytes[index] : 0;
  }
}

}  // namespace shim
}  // namespace kerndiff

/// The last `zeros` bytes are not read, and become zero. A size other than 4, 8 or 16 traps.
inline void __pipeline_memcpy_async(void* to, const void* from, size_t size, size_t zeros = 0) {
  switch (size) {
    case 4:
      return kerndiff::shim::copy_aligned<4>(to, from, zeros);
    case 8:
      return kerndiff::shim::copy_aligned<8>(to, from, zeros);
    case 16:
      return kerndiff::shim::copy_aligned<16>(to, from, zeros);
    default:
      __trap();
  }
}

inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(size_t /*batches*/) {}
