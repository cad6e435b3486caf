#pragma once

// What bulk copies of bytes and of tensors have in common. A copy is done at once, which is one of
// the orders that PTX allows. Observers are told until when it might have lasted.

#include <functional>
#include <optional>

#include "harness/emulator/decode/decoder.hpp"
#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {

inline constexpr std::uint64_t bulk_unit_bytes = 16;

using Piece = std::array<Word, bulk_unit_bytes / sizeof(Word)>;

Address address_in(Batch& batch, const MemoryOperand& memory, Lane lane);

/// Makes the lane fault if it is not. `what` has a place for the number.
bool is_multiple(Batch& batch, Lane lane, std::string_view what, std::int64_t number,
                 std::int64_t unit);

/// Where a byte of shared memory lies if `width` chunks of 16 bytes are permuted. `first_row` is
/// the row of 128 bytes at which the pattern starts.
constexpr Address swizzled(Address address, std::uint64_t width, std::uint64_t first_row = 0) {
  return address ^ ((address >> 7) - first_row) % width * bulk_unit_bytes;
}

/// What a reduction does to each element. A plain copy has no update.
struct Reduction {
  LaneFunction update;
  unsigned element_bytes = 0;
};

/// Moves one thread's bytes, in pieces of one size.
class PieceMover {
 public:
  PieceMover(Batch& batch, Lane lane, Space to, Space from, std::uint64_t piece_bytes,
             const Reduction& reduction);

  /// Each is for one piece, and is false if the lane faults.
  bool move(Address to, Address from);
  bool fill(Address to, Word pattern);
  /// The same for a piece that is at hand. It gives the piece's place, or null.
  const std::byte* put(Address to, const Piece& piece);

 private:
  Lane lane_;
  const Reduction& reduction_;
  Access reader_;
  Access writer_;
};

/// Which blocks get a copy, and how they learn of its end.
class Delivery {
 public:
  /// Decodes the operands from `first` on, which the modifiers call for.
  Delivery(Decoder& decoder, std::size_t first);

  /// Returns what it has copied, or nothing if the lane faults.
  using Copy = std::function<std::optional<AsynchronousCopy>(Address destination)>;

  /// Calls `copy` for each block that gets it. `bytes` count as arrived there.
  void deliver(Batch& batch, Lane lane, Address destination, Word bytes, const Copy& copy) const;

 private:
  bool deliver_once(Batch& batch, Lane lane, Address barrier, Word bytes,
                    std::optional<AsynchronousCopy> copy) const;

  /// Without one, the copy joins its thread's open group.
  std::optional<MemoryOperand> barrier_;
  /// A bit for each rank in the cluster.
  std::optional<Register> receivers_;
};

}  // namespace kerndiff::emulator
