#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {

/// Where some lanes of one warp have their bytes.
struct Places {
  enum class Pattern { scattered, consecutive, same };

  Word lanes = 0;
  Pattern pattern = Pattern::scattered;  ///< Anything else only for a whole warp.
  std::byte* base = nullptr;
  std::array<Word, warp_size> offsets;

  std::byte* of(std::size_t lane_in_warp) const { return base + offsets[lane_in_warp]; }
};

/// The one gate between device addresses and host memory, for the length of one step. It remembers
/// the last region, since neighbouring threads mostly use the same one.
class Access {
 public:
  enum class Kind { read, write };

  /// `size` is a power of two, and also the alignment.
  Access(Batch& batch, Space space, std::uint64_t size, Kind kind)
      : batch_(batch), space_(space), size_(size), kind_(kind) {}

  /// The bytes at `address`. If that is not allowed, the lane faults and this is null.
  std::byte* locate(Lane lane, Address address) {
    if ((address - first_ >= span_ || (address & (size_ - 1)) != 0) && !admit(lane, address)) {
      return nullptr;
    }
    if (found_in_ == Space::local) {
      return batch_.local_memory.at(lane, local_offset_ + (address - first_));
    }
    const std::size_t block =
        found_in_ == Space::shared ? batch_.shared_offset(lane / warp_size) : 0;
    return data_ + block + (address - first_);
  }

  /// Locates the first of a warp's `lanes`, and with it all that use the same region. If that one
  /// faults, `places.base` is null.
  void locate_together(const MemoryOperand& memory, std::size_t warp, Word lanes, Places& places);

  /// Tells the batch's watch of a plain access to `size` bytes that have been located. It must
  /// come before a write, which brings its `value`.
  void watch(Lane lane, const std::byte* place, std::size_t size, Word value) const;
  /// The same for an atomic, volatile or asynchronous access, which is never said to race.
  void watch_synchronized(const std::byte* place) const;

  /// The space that the last address turned out to be in.
  Space found_in() const { return found_in_; }

 private:
  bool admit(Lane lane, Address address);
  Region local_region(Address address) const;

  Batch& batch_;
  Space space_;
  std::uint64_t size_;
  Kind kind_;

  /// An access may start at `span_` addresses from `first_` on.
  Address first_ = 0;
  std::uint64_t span_ = 0;
  Space found_in_ = Space::global;
  const Region* region_ = nullptr;  ///< Unless it is local.
  std::byte* data_ = nullptr;
  std::uint64_t local_offset_ = 0;
};

}  // namespace kerndiff::emulator
