#pragma once

// Rewrites PTX so that it rounds as a compiler or a chip would be allowed to. Launching many such
// copies shows how far that freedom can move each element of the result, on any device.

#include <set>
#include <string>
#include <string_view>

#include "harness/jit/fast_math.hpp"

namespace kerndiff {

/// Whether the code has a float product that is fused with a sum, or that ptxas may fuse.
bool may_contract(std::string_view ptx);

/// Makes copies of code that was compiled without contraction, with each product that is then added
/// to something rounded up or down. The exact product, which a fused operation uses, lies between
/// the two.
class ProductPerturber {
 public:
  explicit ProductPerturber(std::string ptx);

  /// Samples 0 and 1 go one way throughout, and the others choose by each product's bits.
  std::string sample(unsigned number) const;

 private:
  std::string ptx_;
  std::set<std::string, std::less<>> addends_;
};

/// Code that was compiled with these options, with each approximation that they allow moved by
/// its documented error. Every other pair of samples also does without flushing to zero.
std::string with_approximations_perturbed(std::string_view ptx, const FastMath& fast,
                                          unsigned sample);

}  // namespace kerndiff
