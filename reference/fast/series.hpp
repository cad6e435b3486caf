#pragma once

#include <cmath>

namespace kerndiff::fast {

/// 1 + ratio(1) + ratio(1) ratio(2) + ..., until a term no longer counts.
double series(const auto& ratio) {
  double term = 1;
  double sum = 1;
  for (int k = 1; std::fabs(term) > sum * 0x1p-55; ++k) {
    term *= ratio(static_cast<double>(k));
    sum += term;
  }
  return sum;
}

}  // namespace kerndiff::fast
