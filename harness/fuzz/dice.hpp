#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace kerndiff {

/// Draws that are the same with every standard library, as those of its distributions are not.
/// Make one draw a statement: the order in which arguments are evaluated varies too.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  int below(std::size_t count) { return static_cast<int>(bits() % count); }
  /// Both ends included.
  int between(int low, int high) { return low + below(high - low + 1); }
  bool chance(int percent) { return below(100) < percent; }

  template <class List>
  auto pick(const List& list) {
    return *std::next(std::begin(list), below(std::size(list)));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace kerndiff
