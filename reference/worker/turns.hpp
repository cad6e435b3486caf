#pragma once

#include <cstdint>
#include <numeric>

#include "harness/model/scalar.hpp"
#include "reference/host/freedoms.hpp"

namespace kerndiff {

/// Who goes at each turn, among `count` blocks or threads.
class Turns {
 public:
  Turns(const Freedoms& freedoms, std::uint64_t count) : count_(count) {
    if (freedoms.order == ThreadOrder::backward) {
      first_ = step_ = count - 1;
    } else if (freedoms.order == ThreadOrder::scattered) {
      const std::uint64_t mixed = (freedoms.seed + 1) * 0x9e3779b97f4a7c15;
      first_ = (mixed >> 40) % count;
      step_ = (mixed >> 8) % count;
      while (std::gcd(step_, count) != 1) {
        ++step_;
      }
    }
  }

  std::uint64_t operator[](std::uint64_t turn) const {
    return step_ == 1 && first_ == 0
               ? turn
               : static_cast<std::uint64_t>((first_ + WideInteger{turn} * step_) % count_);
  }

 private:
  std::uint64_t count_;
  std::uint64_t first_ = 0;
  std::uint64_t step_ = 1;
};

}  // namespace kerndiff
