#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "harness/emulator/machine/batch.hpp"
#include "harness/emulator/machine/places.hpp"

namespace kerndiff::emulator {

/// "offset 8 of the 64-byte buffer at 0x400000000000". `region` is the nearest, or null.
std::string describe_place(const Region* region, Address address);

/// "shared memory, offset 8 of the 64-byte variable tile at 0x100000".
std::string describe_access(const Batch& batch, const Accesses& accesses, Lane lane);

/// The one gate between device addresses and host memory, for the length of one step. It remembers
/// the last region, since neighbouring threads mostly use the same one.
class Access {
 public:
  enum class Kind { read, write };

  /// How an access to global memory is kept in order with those of blocks on other host threads.
  enum class Order {
    /// They are expected to use other bytes.
    independent,
    /// It is likely to depend on earlier blocks, so it waits for them.
    after_earlier_blocks,
    /// It is an atomic whose result is unused, which may be applied later.
    deferrable,
  };

  /// `size` is a power of two, and also the alignment.
  Access(Batch& batch, Space space, std::uint64_t size, Kind kind, Order order = Order::independent)
      : batch_(batch), space_(space), size_(size), kind_(kind), order_(order) {}

  /// The first byte at `address`. If that is not allowed, the lane faults and this is null.
  std::byte* locate(Lane lane, Address address) {
    std::byte* const place = find(lane, address);
    if (place != nullptr) {
      claim(place);
    }
    return place;
  }

  /// The same for a caller that will `claim` the place before it uses it.
  std::byte* find(Lane lane, Address address) {
    if (!reaches(address) && !admit(lane, address)) {
      return nullptr;
    }
    if (found_in_ == Space::local) {
      return batch_.local_memory.at(lane, local_offset_ + (address - first_));
    }
    const std::size_t block = shared_offsets_ != nullptr ? shared_offsets_[lane / warp_size] : 0;
    return data_ + block + (address - first_);
  }

  /// Keeps other host threads from a place in the region of the last access.
  void claim(const std::byte* place) const {
    if (needs_claims_) {
      claim_in_turn(place);
    }
  }
  /// Whether the place that was last located must be left to `Turn::defer`.
  bool is_deferred() const {
    return needs_claims_ && order_ == Order::deferrable && is_speculative();
  }

  /// How far from a located byte the one is that comes `offset` bytes later in the same access.
  std::size_t spread(std::size_t offset) const {
    return found_in_ == Space::local ? batch_.local_memory.index_of(0, static_cast<Word>(offset))
                                     : offset;
  }

  /// Up to 8 bytes of an access that was located at `place`.
  std::uint64_t load(const std::byte* place, std::size_t size) const {
    Word low = 0;
    Word high = 0;
    if (size < sizeof(Word)) {
      std::memcpy(&low, place, size);
    } else {
      std::memcpy(&low, place, sizeof low);
    }
    if (size > sizeof(Word)) {
      std::memcpy(&high, place + spread(sizeof(Word)), sizeof high);
    }
    return low | std::uint64_t{high} << 32;
  }

  void store(std::byte* place, std::size_t size, std::uint64_t value) const {
    const auto low = static_cast<Word>(value);
    const auto high = static_cast<Word>(value >> 32);
    if (size < sizeof(Word)) {
      std::memcpy(place, &low, size);
    } else {
      std::memcpy(place, &low, sizeof low);
    }
    if (size > sizeof(Word)) {
      std::memcpy(place + spread(sizeof(Word)), &high, sizeof high);
    }
  }

  /// Whether an access may start at `address`, in the region of the last one.
  bool reaches(Address address) const {
    return address - first_ < span_ && (address & (size_ - 1)) == 0;
  }

  /// Locates the active lanes, and calls `visit(places)` for those of each region in turn.
  template <class Visit>
  void for_each_region(const MemoryOperand& memory, const Visit& visit) {
    Places& places = batch_.places;
    // After a fault, only the set of the active lanes is up to date.
    if (batch_.outcome.code == CUDA_SUCCESS) {
      places.lanes = batch_.active();
      if (locate_together(memory, places)) {
        visit(places);
      }
      if (places.lanes.set == batch_.active().set) {
        return;
      }
    } else {
      places.lanes.set = {};
    }
    for (LaneSet pending = batch_.active().set - places.lanes.set; !pending.empty();
         pending -= places.lanes.set) {
      places.lanes = ActiveLanes::of(pending);
      if (locate_together(memory, places)) {
        visit(places);
      }
    }
  }

  /// Whether observers must be told of an access to the region of the last one.
  bool is_observed() const {
    return !batch_.observers.empty() && (found_in_ == Space::global || found_in_ == Space::shared);
  }
  /// For observers: accesses to that region, by the lanes of one warp and all at `place`.
  Accesses describe(const ActiveLanes& lanes, const std::byte* place, bool is_strong) const {
    return {lanes,
            found_in_,
            *region_,
            size_,
            is_strong,
            static_cast<std::size_t>(place - data_),
            LaneOffsets::none_around(lanes.first_lane())};
  }
  Accesses describe(const Places& places, bool is_strong) const {
    return {places.lanes,  found_in_, *region_,
            size_,         is_strong, static_cast<std::size_t>(places.base - data_),
            places.offsets};
  }

  /// Each of these is for one lane, and tells the observers, if there are any.
  void notify_of_load(Lane lane, const std::byte* place) const;
  void notify_of_update(Lane lane, const std::byte* place, const AtomicUpdate& update) const;
  /// A plain store, to a space other than local.
  void store_words(Lane lane, std::byte* place, const Word* words) const;

  std::uint64_t size() const { return size_; }
  /// The space that the last address turned out to be in.
  Space found_in() const { return found_in_; }

 private:
  /// Locates the first of `places.lanes`, and keeps with it only those that use the same region.
  /// If that one faults, it alone is kept and this is false.
  bool locate_together(const MemoryOperand& memory, Places& places);
  /// For affine addresses. The leader's is `address`, and the low word of its base `leaders`. False
  /// unless those of all lanes, even inactive ones, are allowed.
  bool try_pattern(Register low, Word leaders, Address address, Places& places) const;
  /// Without a low row, `places` has that row's groups.
  void survey_around(const BaseRows& rows, Word leaders, Address address, Places& places) const;
  bool admit(Lane lane, Address address);
  Address choose_block(Lane lane, Address address);
  void claim_in_turn(const std::byte* place) const;
  bool is_speculative() const;
  Region local_region(Address address) const;

  Batch& batch_;
  Space space_;
  std::uint64_t size_;
  Kind kind_;
  Order order_;

  /// An access may start at `span_` addresses from `first_` on.
  Address first_ = 0;
  std::uint64_t span_ = 0;
  Space found_in_ = Space::global;
  const Region* region_ = nullptr;  ///< Unless it is local.
  std::byte* data_ = nullptr;
  /// In shared memory: by warp, where the copy of the block that is addressed starts.
  const std::size_t* shared_offsets_ = nullptr;
  std::uint64_t local_offset_ = 0;
  bool needs_claims_ = false;
};

}  // namespace kerndiff::emulator
