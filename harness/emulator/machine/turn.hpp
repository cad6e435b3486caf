#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/emulator/machine/claims.hpp"
#include "harness/emulator/machine/launch.hpp"
#include "harness/emulator/machine/places.hpp"
#include "harness/emulator/machine/relay.hpp"

namespace kerndiff::emulator {

/// The buffers that a launch has written so far. Reads of the others need no claims. They are known
/// by their host memory.
class WrittenBuffers {
 public:
  void insert(const Region& region);
  bool contains(const Region& region) const;
  bool overlaps(const Region& region) const;
  std::size_t bytes() const;

 private:
  struct Range {
    std::uintptr_t first;
    std::uintptr_t end;
  };

  static Range range_of(const Region& region);

  std::vector<Range> ranges_;
};

/// What the finished turns of a launch have come to. Only the oldest turn may use it, except that
/// all read `written`, which only a turn that is alone changes.
struct Progress {
  Outcome outcome;
  std::uint64_t batches = 0;
  std::uint64_t steps = 0;
  WrittenBuffers written;
};

/// Keeps one host thread's run of a few batches the same as on one core, while other threads run
/// earlier and later batches.
///
/// A turn is speculative until all earlier ones have finished: it claims the global memory that it
/// uses, saves what it overwrites, and holds back its output and the atomics whose results it does
/// not use. For anything else that depends on the order, it waits until it is the oldest. If a
/// later turn is in its way even then, it cancels all later turns and goes on alone. The oldest
/// turn is never undone, so a launch always advances as it would on one core.
///
/// Whatever may wait throws Cancelled in a turn that was cancelled.
class Turn {
 public:
  using Update = std::function<void(std::byte* place, std::uint64_t operand)>;

  /// For turns that are alone from their start.
  explicit Turn(Progress& progress) : progress_(progress) {}
  Turn(Progress& progress, Relay& relay, ClaimTable& table);

  void start(Stretch batches);
  /// After `wait_until_oldest`, and after the turn's results have been added to the progress.
  void finish();
  /// After Cancelled.
  void abandon();

  /// To be called often: notices that the turn was cancelled, or has become the oldest.
  void poll();
  void wait_until_oldest();
  /// For what no claim covers, such as a fault or a change of the heap.
  void go_alone();
  bool is_speculative() const { return state_ == State::speculative; }

  /// Comes before accesses to a region of global memory, and tells whether they need claims.
  bool prepare(const Region& region, Use use);
  void claim(const std::byte* place, std::size_t size, Use use);
  void claim(const Places& places, std::size_t size, Use use);

  /// For a speculative turn that has claimed the place. `update` must outlive the launch.
  void defer(const Update& update, std::byte* place, std::uint64_t operand);
  void print(std::string_view text);
  std::uint64_t earlier_steps();

 private:
  enum class State { speculative, oldest, alone };

  struct DeferredUpdate {
    const Update* update;
    std::byte* place;
    std::uint64_t operand;
  };

  void want(const std::byte* first, std::size_t size, Use use);
  void claim_wanted(Use use);

  Progress& progress_;
  Relay* relay_ = nullptr;
  std::optional<Claims> claims_;
  Stretch batches_;
  State state_ = State::alone;
  /// Neighbouring lanes' bytes are gathered here, so that one lock serves them all.
  PageBytes wanted_;
  std::vector<DeferredUpdate> updates_;
  std::string output_;
};

}  // namespace kerndiff::emulator
