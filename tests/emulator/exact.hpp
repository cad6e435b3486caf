#pragma once

// Floats of any format by way of MPFR, sharing nothing with the emulator's own arithmetic.

#include <cstdint>

#include <mpfr.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <random>
#include <string>

namespace kerndiff::emulator::test {

struct Mode {
  std::string name;
  mpfr_rnd_t mpfr;
};

inline const std::array<Mode, 4> modes{
    {{"rn", MPFR_RNDN}, {"rz", MPFR_RNDZ}, {"rm", MPFR_RNDD}, {"rp", MPFR_RNDU}}};

class Real {
 public:
  explicit Real(double value, mpfr_prec_t precision = 64) {
    mpfr_init2(number_, precision);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(number_); }

  operator mpfr_ptr() { return number_; }

 private:
  mpfr_t number_;
};

struct Format {
  std::string name;
  int exponent_bits;
  int fraction_bits;

  int bits() const { return 1 + exponent_bits + fraction_bits; }
  int max_exponent() const { return 1 << (exponent_bits - 1); }

  double value(std::uint64_t pattern) const {
    const auto field = static_cast<int>(pattern >> fraction_bits & ((1U << exponent_bits) - 1));
    const double fraction = std::ldexp(pattern & ((1ULL << fraction_bits) - 1), -fraction_bits);
    double magnitude = std::ldexp(fraction + (field > 0), std::max(field, 1) - max_exponent() + 1);
    if (field == 2 * max_exponent() - 1) {
      magnitude = fraction == 0 ? INFINITY : NAN;
    }
    return (pattern >> (bits() - 1) & 1) != 0 ? -magnitude : magnitude;
  }

  /// Rounds once, with this format's precision, overflow and subnormals. `compute` returns MPFR's
  /// ternary value.
  double round(mpfr_rnd_t mode, const std::function<int(mpfr_ptr)>& compute) const {
    Real result(0, fraction_bits + 1);
    const int ternary = compute(result);
    const mpfr_exp_t lowest = mpfr_get_emin();
    const mpfr_exp_t highest = mpfr_get_emax();
    mpfr_set_emin(3 - max_exponent() - fraction_bits);
    mpfr_set_emax(max_exponent());
    mpfr_subnormalize(result, mpfr_check_range(result, ternary, mode), mode);
    mpfr_set_emin(lowest);
    mpfr_set_emax(highest);
    return mpfr_get_d(result, MPFR_RNDN);
  }

  /// Favours zeros, subnormals, infinities, numbers near 1, and short fractions, which make ties.
  std::uint64_t random_pattern(std::mt19937_64& random) const {
    const std::uint64_t top = 2 * max_exponent() - 1;
    const std::array<std::uint64_t, 6> fields{
        random() % 2,           top - random() % 2,      random(),
        top / 2 + random() % 3, top / 2 + random() % 66, top / 2 - random() % 28};
    const std::uint64_t ones = (1ULL << fraction_bits) - 1;
    const std::array<std::uint64_t, 5> fractions{0, ones, random(), random(),
                                                 random() << (random() % fraction_bits)};
    const std::uint64_t sign = random() % 2;
    const std::uint64_t field = fields[random() % fields.size()] & top;
    return (sign << exponent_bits | field) << fraction_bits |
           (fractions[random() % fractions.size()] & ones);
  }
};

inline const Format f16{"f16", 5, 10};
inline const Format bf16{"bf16", 8, 7};
inline const Format f32{"f32", 8, 23};
inline const Format f64{"f64", 11, 52};

}  // namespace kerndiff::emulator::test
