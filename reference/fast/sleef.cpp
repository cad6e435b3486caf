#include "reference/fast/sleef.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#include <sleef.h>
#endif

namespace kerndiff::fast {

#ifdef __AVX2__
namespace {

template <auto Function, int... Position>
void each(const double* const* operands, std::size_t count, double* values) {
  std::size_t index = 0;
  for (; index + 4 <= count; index += 4) {
    _mm256_storeu_pd(values + index, Function(_mm256_loadu_pd(operands[Position] + index)...));
  }
  for (; index < count; ++index) {
    values[index] = _mm256_cvtsd_f64(Function(_mm256_set1_pd(operands[Position][index])...));
  }
}

template <auto Function>
constexpr SleefRoutine unary = each<Function, 0>;

template <auto Function>
constexpr SleefRoutine binary = each<Function, 0, 1>;

__m256d reciprocal_cube_root(__m256d x) {
  return 1 / Sleef_cbrtd4_u35avx2(x);
}

}  // namespace
#endif

// SLEEF limits log1p to 1e307, which no tame operand reaches. Beyond 709, sinh and cosh may be
// infinite, as any result past 2^1000 may. Its sinpi stops at 1e9, its lgamma is loose below 0,
// and its erf, erfc, asinh and acosh are no quicker than the C library's, so those are not here.
//
// Powers and logarithms take the tighter routines, so that floor(log2(x)) has its plain value.
const SleefRow sleef_rows[] = {
#ifdef __AVX2__
    {"cbrt", unary<Sleef_cbrtd4_u10avx2>},
    {"rcbrt", unary<reciprocal_cube_root>},
    {"exp", unary<Sleef_expd4_u10avx2>},
    {"exp2", unary<Sleef_exp2d4_u10avx2>},
    {"exp10", unary<Sleef_exp10d4_u10avx2>},
    {"expm1", unary<Sleef_expm1d4_u10avx2>},
    {"log", unary<Sleef_logd4_u35avx2>},
    {"log2", unary<Sleef_log2d4_u10avx2>},
    {"log10", unary<Sleef_log10d4_u10avx2>},
    {"log1p", unary<Sleef_log1pd4_u10avx2>},
    {"pow", binary<Sleef_powd4_u10avx2>},
    {"sin", unary<Sleef_sind4_u10avx2>},
    {"cos", unary<Sleef_cosd4_u10avx2>},
    {"tan", unary<Sleef_tand4_u35avx2>},
    {"asin", unary<Sleef_asind4_u35avx2>},
    {"acos", unary<Sleef_acosd4_u35avx2>},
    {"atan", unary<Sleef_atand4_u35avx2>},
    {"atan2", binary<Sleef_atan2d4_u35avx2>},
    {"sinh", unary<Sleef_sinhd4_u35avx2>},
    {"cosh", unary<Sleef_coshd4_u35avx2>},
    {"tanh", unary<Sleef_tanhd4_u35avx2>},
    {"atanh", unary<Sleef_atanhd4_u10avx2>},
#endif
    {nullptr, nullptr},
};

}  // namespace kerndiff::fast
