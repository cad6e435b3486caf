#pragma once

#include <memory>
#include <span>
#include <vector>

#include "harness/model/sweep.hpp"
#include "harness/model/truth.hpp"

namespace kerndiff {

/// The reference of a sweep, in two tiers: doubles with an error radius, and MPFR for each element
/// whose rounding that radius leaves in doubt. One thread may use it at a time.
class Oracle {
 public:
  /// `sweep` must outlive it, and have passed check_references.
  explicit Oracle(const Sweep& sweep);
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle();

  /// Whether it knows most inputs' results. Each of the others costs some microseconds.
  bool has_fast_tier();

  /// `truths` has one for each output. Throws, naming the place, if a reference has no answer.
  void tell(std::span<const Column> operands, std::size_t count, std::vector<Truth>& truths);

  /// The exact tier's answer for one input, whose f32 subnormals `flushes` reads as zero.
  Rounded tell_exactly(std::size_t output, Tuple input, bool flushes) const;

 private:
  class Tiers;
  std::unique_ptr<Tiers> tiers_;
};

}  // namespace kerndiff
