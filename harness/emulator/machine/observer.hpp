#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "harness/emulator/machine/address_map.hpp"
#include "harness/emulator/machine/places.hpp"
#include "harness/emulator/machine/registers.hpp"

namespace kerndiff::emulator {

/// The threads that a fence is for. One for a cluster of several blocks counts as the device's.
enum class Scope { block, device };

/// What some lanes access with one instruction, all in one region of global or shared memory.
struct Accesses {
  const ActiveLanes& lanes;
  Space space;
  const Region& region;
  std::size_t size;
  /// PTX's word for an access that other threads may make at the same time, such as a volatile one.
  bool is_strong;

  std::size_t start;
  LaneOffsets offsets;

  /// From the region's data. In shared memory that is the copy of the batch's first block.
  std::size_t offset_of(Lane lane) const { return start + offsets[lane]; }
};

/// What becomes of the values of a load.
struct Load {
  /// Has the first word that each lane got, unless that went straight to memory.
  std::optional<Register> values;
  /// Whether they may decide on an atomic update. Known only while hazards are looked for.
  bool may_decide = false;
};

/// What an atomic instruction did in some lanes.
struct AtomicUpdate {
  /// Whether it is of a kind that a thread may prepare or skip by looking first: a
  /// compare-and-swap, an exchange, a minimum, a maximum, `and` or `or`.
  bool is_conditional = false;
  bool is_compare_and_swap = false;
  /// Whether the thread gets to know the old value.
  bool returns_value = true;
  /// Whether it came to a read, as a compare-and-swap does that fails, or an addition of zero.
  bool only_read = false;
};

/// A bulk copy. Its places are those of the host. That of a tensor, which is in many pieces, is
/// null.
struct AsynchronousCopy {
  Lane lane = 0;
  const std::byte* source = nullptr;
  const std::byte* destination = nullptr;
  std::size_t bytes = 0;
  /// Whether it updates the destination atomically.
  bool reduces = false;
  /// The barrier object whose current phase waits for it. Without one, it joins a group.
  const std::byte* barrier = nullptr;
};

struct GroupWait {
  /// So many of a thread's latest groups of bulk copies may go on.
  std::uint64_t groups_left = 0;
  /// Whether the others need only have read their sources.
  bool only_for_reads = false;
};

/// Is told what the threads of one launch do, in the order that they do it, and changes nothing but
/// the outcome's notes. A check overrides the events that it needs, and adds itself to
/// `Batch::observers` before the launch. Lanes of one event act in ascending order.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The batch's lanes now belong to other blocks, and its shared memory is unwritten.
  virtual void blocks_started() {}

  virtual void loaded(const Accesses&, const Load&) {}
  /// A wide store may come as one for each word. The lanes not in `changed` found their value
  /// there.
  virtual void stored(const Accesses&, const LaneSet& /*changed*/) {}
  virtual void updated(const Accesses&, const AtomicUpdate&) {}
  /// The heap block that started at this address is gone.
  virtual void freed(Address) {}

  /// Also told before a store or an atomic that releases.
  virtual void fenced(const ActiveLanes&, Scope) {}
  /// Comes before the arrival, at a barrier that the whole block must reach by one instruction.
  virtual void reached_aligned_barrier(Lane /*leader*/, std::size_t /*barrier*/) {}
  /// All the lanes are of one block.
  virtual void barrier_opened(const ActiveLanes& /*arrived*/, const LaneSet& /*waiting*/) {}
  virtual void warp_met(std::size_t /*warp*/, Word /*lanes*/) {}
  /// The two halves of a cluster's barrier. An arrival that releases comes after its fence.
  virtual void arrived_in_cluster(const ActiveLanes&) {}
  virtual void waited_in_cluster(const ActiveLanes&) {}

  /// Comes after the copy's accesses, which are told as its thread's own. On a GPU they may happen
  /// at any time from now until a wait for the copy ends.
  virtual void copy_started(const AsynchronousCopy&) {}
  virtual void copies_committed(const ActiveLanes&) {}
  virtual void groups_awaited(const ActiveLanes&, const GroupWait&) {}
  /// The same for `cp.async`, whose groups are others than those of bulk copies. A wait for all
  /// has no number.
  virtual void small_copy_started(Lane, const std::byte* /*destination*/, std::size_t /*bytes*/) {}
  virtual void small_copies_committed(const ActiveLanes&) {}
  virtual void small_copies_awaited(const ActiveLanes&, std::optional<std::uint64_t> /*left*/) {}
  virtual void phase_completed(const std::byte* /*barrier*/) {}
  /// The lane has tested a barrier object, and found the phase over that it asked about.
  virtual void phase_awaited(Lane, const std::byte* /*barrier*/) {}

  /// Whether it needs no more events. It may still get those of the current step.
  virtual bool is_done() const { return false; }
};

class Observers {
 public:
  void add(std::unique_ptr<Observer> observer) { observers_.push_back(std::move(observer)); }
  bool empty() const { return observers_.empty(); }

  template <class... Parameters, class... Arguments>
  void notify(void (Observer::*event)(Parameters...), const Arguments&... arguments) const {
    for (const std::unique_ptr<Observer>& observer : observers_) {
      (*observer.*event)(arguments...);
    }
  }

  void drop_those_done() {
    std::erase_if(observers_, [](const auto& observer) { return observer->is_done(); });
  }

 private:
  std::vector<std::unique_ptr<Observer>> observers_;
};

}  // namespace kerndiff::emulator
