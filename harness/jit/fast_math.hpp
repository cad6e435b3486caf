#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace kerndiff {

/// What a compiler's options allow it to do to single-precision arithmetic.
struct FastMath {
  bool flushes_subnormals = false;
  bool approximates_division = false;
  bool approximates_square_root = false;
  /// Math functions such as `expf` become intrinsics such as `__expf`.
  bool uses_intrinsics = false;

  bool any() const {
    return flushes_subnormals || approximates_division || approximates_square_root ||
           uses_intrinsics;
  }
};

/// The last value that the options give a switch, as `--fmad=false` and `-fma=0` do. `names` lists
/// its spellings: "fmad|fma".
std::optional<bool> switch_in(std::span<const std::string> options, std::string_view names);

/// Takes the spellings of NVRTC, libNVVM and nvJitLink.
FastMath fast_math_in(std::span<const std::string> options);

bool is_fast_math_option(const std::string& option);

}  // namespace kerndiff
