#pragma once

// What CUDA leaves to the compiler and the chip, and the host build can vary.

#include <cstdint>
#include <string>
#include <vector>

namespace kerndiff {

/// Of the blocks, and of the threads in each.
enum class ThreadOrder { forward, backward, scattered };

/// Where in its bound a math function's result lies. With `mixed`, its operands choose the end.
enum class MathBias { none, up, down, mixed };

/// A result may be as far from the correctly rounded one as the widest of these allows.
struct MathBound {
  /// As CUDA names it, with a float's suffix: "exp", "expf" or "__expf".
  std::string function;
  std::uint64_t ulp = 0;
  double absolute = 0;
  double relative = 0;
};

/// The choices that one host run makes among legal results. The default is the reference's own.
struct Freedoms {
  ThreadOrder order = ThreadOrder::forward;
  MathBias bias = MathBias::none;
  /// For a scattered order and a mixed bias.
  std::uint64_t seed = 0;
  /// A function without one is not biased.
  std::vector<MathBound> bounds;
  /// Whether the result lists the math functions that were called.
  bool lists_math = false;
};

struct MathUse {
  std::string function;
  /// The operands of some calls: for each operand, where it was least, greatest and nearest to 0.
  std::vector<std::vector<double>> extremes;
};

}  // namespace kerndiff
