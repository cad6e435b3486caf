#pragma once

#include "harness/emulator/machine/simd.hpp"
#include "harness/ptx/architecture.hpp"

namespace kerndiff::emulator {

/// Where approximate results lie within their limits.
enum class Bias { nearest, low, high };

/// Threads run in step, or one at a time: the lowest or the highest that can go on.
enum class ThreadOrder { together, upward, downward };

using ptx::Architecture;

/// The one that the emulator stands for. Throws Error as Settings::from_environment does.
Architecture emulated_architecture();

/// The one that runs code for `target`: the chosen one, unless it is too old, and else the
/// target's.
Architecture card_for(int target);

/// The environment variables of extension.hpp.
struct Settings {
  SimdTarget simd_target = SimdTarget::portable;
  Bias bias = Bias::nearest;
  bool fuses = false;
  bool ignores_rn = false;
  bool finds_hazards = false;
  bool measures_coverage = false;
  ThreadOrder order = ThreadOrder::together;
  bool reverses_blocks = false;
  bool zeroes_shared = false;
  /// Which values the results take that PTX leaves open: see OpenResults.
  unsigned open = 0;
  /// As cuDriverGetVersion gives it. The default is the newest release that the emulator is for.
  int cuda_version = 13050;
  /// Ten times the major version plus the minor. The default takes any PTX 9.
  int newest_ptx = 99;

  /// Whose arithmetic the tensor cores have.
  Architecture card = ptx::roomiest_architecture;

  /// Throws Error if a variable has a value that means nothing.
  static Settings from_environment();
};

}  // namespace kerndiff::emulator
