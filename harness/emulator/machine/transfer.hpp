#pragma once

#include <cstddef>
#include <vector>

#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {

/// Moves a word, or less, between a row and what lies `offset` bytes after each lane's place.
using MoveRow = void(const Places& places, std::size_t offset, Word* row);

MoveRow* mover_of(Access::Kind kind, Type type, SimdTarget target);

/// The step of a load or a store, of rows that lie one after another in memory.
struct Transfer {
  Access::Kind kind;
  MemoryOperand memory;
  MoveRow* move;
  std::size_t bytes_per_row;
  std::vector<Register> rows;
  bool synchronizes;

  void operator()(Batch& batch) const;
};

/// A load of whole words from a fixed address, which is the same for every lane.
struct Broadcast {
  Transfer load;

  void operator()(Batch& batch) const;
};

}  // namespace kerndiff::emulator
