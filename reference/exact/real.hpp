#pragma once

#include <array>
#include <cstdint>
#include <span>

// It comes last because it declares its uintmax_t functions only if that type is known.
#include <mpfr.h>

namespace kerndiff {

/// The precisions at which a value is tried, in bits. The last holds any sum of products of two
/// doubles exactly.
inline constexpr std::array<mpfr_prec_t, 3> precisions{128, 1024, 8192};

/// Owns an MPFR number whose precision is chosen at run time. Boost's type for that keeps its
/// precision in a global, which threads would fight over.
class Real {
 public:
  /// Starts as NaN.
  explicit Real(mpfr_prec_t precision) { mpfr_init2(number_, precision); }
  Real(const Real& other) : Real(other.precision()) { mpfr_set(number_, other, MPFR_RNDN); }
  Real(Real&& other) noexcept : Real(MPFR_PREC_MIN) { mpfr_swap(number_, other.number_); }
  Real& operator=(Real other) noexcept {
    mpfr_swap(number_, other.number_);
    return *this;
  }
  ~Real() { mpfr_clear(number_); }

  mpfr_prec_t precision() const { return mpfr_get_prec(number_); }

  operator mpfr_ptr() { return number_; }
  operator mpfr_srcptr() const { return number_; }

 private:
  mpfr_t number_;
};

using Operands = std::span<const mpfr_srcptr>;

}  // namespace kerndiff
