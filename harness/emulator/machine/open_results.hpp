#pragma once

#include <array>
#include <cstdint>

namespace kerndiff::emulator {

/// Chooses the results that PTX leaves open. Choice 0 gives the usual ones. Choices 1 to 3 differ
/// from it and from each other in as many ways as they can, so that whatever a kernel computes from
/// such a result is likely to change under one of them.
class OpenResults {
 public:
  explicit OpenResults(unsigned choice) : choice_(choice) {}

  /// Its complement, a large positive number that is new each time, or the opposite truth value.
  std::uint64_t instead_of(std::uint64_t usual) {
    switch (choice_) {
      case 0:
        return usual;
      case 1:
        return ~usual;
      case 2:
        return (++results_ * 0x9e37'79b9'7f4a'7c15 & 0x3fff'3fff'3fff'3fff) | 0x4000'4000'4000'4000;
      default:
        return usual == 0 ? 1 : 0;
    }
  }

  /// A reading of a clock, which rises with `steps`.
  std::uint64_t time(std::uint64_t steps) {
    const Clock& clock = clocks[choice_];
    return clock.start + steps * clock.per_step + ++readings_ * clock.per_reading;
  }

  /// Grids are numbered from wherever the clock starts.
  std::uint64_t grid_number(std::uint64_t launches) const {
    return clocks[choice_].start + launches;
  }

 private:
  struct Clock {
    std::uint64_t start;
    std::uint64_t per_step;
    std::uint64_t per_reading;
  };

  /// The first other clock flips the lowest bit of every reading. The difference of two readings in
  /// a row is even on the second and odd on the third.
  static constexpr auto clocks = std::to_array<Clock>({
      {0, 1, 0},
      {0x0000'0012'5a5a'5a5b, 37, 0},
      {0x0123'4567'89ab'cdef, 4'094, 0},
      {0x1edc'ba98'7654'3210, 3'000'018, 1},
  });

  unsigned choice_;
  std::uint64_t results_ = 0;
  std::uint64_t readings_ = 0;
};

}  // namespace kerndiff::emulator
