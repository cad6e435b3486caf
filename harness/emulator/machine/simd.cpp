#include "harness/emulator/machine/simd.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "harness/emulator/error.hpp"

namespace kerndiff::emulator {
namespace {

SimdTarget widest_target() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool has_avx512 =
        __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return has_avx512 ? SimdTarget::avx512 : SimdTarget::avx2;
  }
#endif
  return SimdTarget::portable;
}

}  // namespace

SimdTarget choose_simd_target() {
  const char* const limit = std::getenv("KERNDIFF_EMULATOR_SIMD");
  if (limit == nullptr) {
    return widest_target();
  }
  constexpr auto names = std::to_array<std::string_view>({"portable", "avx2", "avx512"});
  const auto* found = std::ranges::find(names, limit);
  if (found == names.end()) {
    throw Error(CUDA_ERROR_INVALID_VALUE,
                "KERNDIFF_EMULATOR_SIMD must be portable, avx2 or avx512");
  }
  return std::min(widest_target(), static_cast<SimdTarget>(found - names.begin()));
}

}  // namespace kerndiff::emulator
