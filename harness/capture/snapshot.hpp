#pragma once

// A launch as a device sees it: bytes at addresses, with no names and no types.

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "harness/capture/format/recording.hpp"
#include "harness/scaffold/slot.hpp"

namespace kerndiff::capture {

/// An allocation, a part of one, a variable of the module, or the elements of a view.
struct Block {
  std::uint64_t address = 0;
  std::string bytes;
  /// The symbol, if it is a variable.
  std::string variable;
  /// What a GPU left there, or empty.
  std::string after;
  /// Set if the kernel sees it as a texture, a surface or a tensor. Its address is then made up.
  std::optional<RecordedView> view;

  /// A pointer may lie just past the end.
  bool holds(std::uint64_t pointer) const { return pointer - address <= bytes.size(); }
  Block part(std::size_t offset, std::size_t size) const;
};

struct Snapshot {
  Launch launch;
  std::vector<std::string> parameters;
  /// In rising order of address.
  std::vector<Block> blocks;
  DeviceLimits limits;
  /// What the parameters may stand for, until `with_views` has chosen.
  std::vector<Block> possible_views;

  static Snapshot of(const RecordedLaunch& launch, const Recording& recording);

  /// Each tensor map, and each member that is a handle, becomes a pointer to a block of its own.
  Snapshot with_views(const std::vector<Slot>& members) const;

  /// The position of the block that a pointer belongs to.
  std::optional<std::size_t> block_at(std::uint64_t pointer) const;
  std::size_t bytes() const;
};

inline constexpr std::size_t pointer_size = sizeof(std::uint64_t);

/// The eight bytes there, which must exist.
inline std::uint64_t word_at(const std::string& bytes, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

}  // namespace kerndiff::capture
