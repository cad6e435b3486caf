#pragma once

#include <climits>
#include <cstdint>
#include <vector>

#include "harness/model/scalar.hpp"

namespace kerndiff {

/// What the error of a sum follows from, whatever the order of its terms.
class TermTally {
 public:
  /// The true term is `term + residue`. A kernel may add either, since it may fuse a product.
  void add(double term, double residue = 0);
  void add(const TermTally& partial_sum);

  /// The true sum, rounded to a double.
  double total() const;

  /// How far from `centre` a sum in `type` can be, if each term may be off by `ulp` steps. Infinite
  /// if that rules nothing out: the sum may overflow, or the error may be as large as the terms.
  double bound(ScalarType type, std::uint64_t ulp, double centre) const;

  /// Whether a lost term of average size could stay within `bound`.
  bool hides_a_term(double bound) const;

 private:
  void accumulate(double value);

  /// Of the finite terms that are not zero.
  std::uint64_t count_ = 0;
  double magnitude_ = 0;
  double residues_ = 0;
  /// All of them are multiples of two to this power.
  int lowest_bit_ = INT_MAX;
  /// Their sum, as two doubles.
  double high_ = 0;
  double low_ = 0;
  /// The sum of the infinities and NaNs.
  double special_ = 0;
};

/// The bounds of a buffer's sums. The fields mean what they do in an ExpectedBuffer.
struct SumBounds {
  std::vector<double> allowed;
  std::size_t coarse_sums = 0;

  void append(const TermTally& terms, ScalarType type, std::uint64_t ulp, Bits expected);
};

}  // namespace kerndiff
