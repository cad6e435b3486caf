#pragma once

#include <cstddef>
#include <vector>

#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {

/// Moves a word, or less, between a row and what lies `offset` bytes after each lane's place.
using MoveRow = void(const Places& places, std::size_t offset, Word* row);

/// The same for `count` lanes whose places are `stride` bytes apart.
using MoveStrided = void(std::byte* first, std::size_t stride, Word* words, std::size_t count);

struct Mover {
  MoveRow* anywhere;
  MoveStrided* strided;
};

Mover mover_of(Access::Kind kind, Type type, SimdTarget target);

/// The step of a load or a store, of rows that lie one after another in memory.
struct Transfer {
  Access::Kind kind;
  MemoryOperand memory;
  Mover move;
  std::size_t bytes_per_row;
  std::vector<Register> rows;
  bool is_strong;
  /// As in a Load.
  bool may_decide = false;

  void operator()(Batch& batch) const;
};

}  // namespace kerndiff::emulator
