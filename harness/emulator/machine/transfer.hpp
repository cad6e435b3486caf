#pragma once

#include <cstddef>
#include <vector>

#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {

/// Moves a word, or less, between a row and what lies `offset` bytes after each lane's place.
using MoveRow = void(const Places& places, std::size_t offset, Word* row);

/// The same for a store, which gives the lanes that did not find their value there.
using ReplaceRow = LaneSet(const Places& places, std::size_t offset, const Word* row);

struct Mover {
  MoveRow* move;
  ReplaceRow* replace;
  /// For one place.
  void (*move_one)(std::byte* place, Word& word);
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
